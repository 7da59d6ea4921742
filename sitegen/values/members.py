"""Values that hold further values by name, as a block does."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., object])


class Values:
    """What expressions can reach: members marked `@value` or `@function`, `members()`, and nothing else."""

    declared: ClassVar[dict[str, Any]] = {}
    synonyms: ClassVar[Mapping[str, str]] = {}  # for hints: what other tools call its members

    def __init_subclass__(cls) -> None:
        everything = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        cls.declared = {n: m for n, m in everything.items() if isinstance(m, value) or hasattr(m, "is_function")}

    def members(self) -> Mapping[str, object]:
        """Values whose names come from the parameters, such as methods and groups."""
        return {}


class value(cached_property[T]):
    """Marks a value. It is computed when first used, and may raise `Undefined`."""


def function(method: Method) -> Method:
    """Marks a value that takes arguments. They are checked against its annotations."""
    vars(method)["is_function"] = True
    return method
