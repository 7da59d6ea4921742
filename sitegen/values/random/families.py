"""The families as functions in expressions. Each call makes a new quantity."""

from functools import cached_property
from typing import Any

from sitegen.problems import Mistake
from sitegen.stats import families
from sitegen.values.calls import Callee, bound, call, takes_one_value, usage
from sitegen.values.many import Many, Operation
from sitegen.values.random.nodes import FamilyDraw, Random


class FamilyFunction(Callee):
    """The family's file is imported on first use."""

    draws = True

    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def family(self) -> families.Family:
        return families.named(self._name)

    @property
    def usage(self) -> str:
        return usage(self.family.make)

    @property
    def meaning(self) -> str:
        return self.family.make.__doc__ or ""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        make = self.family.make
        if ("variance" in keywords or "var" in keywords) and "sd" in self.usage:
            raise Mistake(f"`{self.usage}` takes the standard deviation `sd`, which is `sqrt(variance)`")
        if not any(isinstance(value, Many) for value in (*arguments, *keywords.values())):
            return call(make, arguments, keywords)
        given = bound(make, arguments, keywords)
        if not all(takes_one_value(make, name) for name in given):
            return call(make, arguments, keywords)
        for value in given.values():
            if isinstance(value, Many) and value.varies and not isinstance(value, Random):
                raise value.is_not("a number")
        for_plain = Operation("", lambda *values: call(make, (), dict(zip(given, values, strict=True))))
        return FamilyDraw(self.family, for_plain, given)


def mentioned(value: object) -> object:
    """A family that needs no brackets, such as `uniform`, is a new quantity at each mention."""
    return value() if type(value) is FamilyFunction and value.family.is_bare else value
