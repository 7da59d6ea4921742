"""Calls a function with arguments that fit its annotations.

An argument annotated as one value may be many, and the function then spreads over them. `Any` takes them as they are.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple, get_type_hints

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, BadEntry
from sitegen.values.annotations import One, demand_of
from sitegen.values.budget import spend
from sitegen.values.conversion import adopted, convert, is_distribution
from sitegen.values.demands import describe
from sitegen.values.lists import packed
from sitegen.values.many import Many, Operation, varies

_ONE_VALUE = (Approx, Fraction, float, int, bool, str, Literal, One)


class Callee(ABC):
    """A function that looks after its own arguments."""

    @property
    @abstractmethod
    def usage(self) -> str: ...

    @abstractmethod
    def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...


class _Form(NamedTuple):
    signature: inspect.Signature
    annotations: dict[str, Any]


@cache
def _form_of(function: Callable[..., Any]) -> _Form:
    return _Form(inspect.signature(function), get_type_hints(function, include_extras=True))


def usage(function: Any) -> str:
    if isinstance(function, Callee):
        return function.usage
    function = getattr(function, "__func__", function)
    parameters = [p for p in _form_of(function).signature.parameters.values() if p.name not in ("self", "_")]
    written: dict[object, str] = {
        inspect.Parameter.VAR_POSITIONAL: "{}…",
        inspect.Parameter.KEYWORD_ONLY: "{}=",
        inspect.Parameter.VAR_KEYWORD: "name=…",
    }
    names = [written.get(p.kind, "{}").format(p.name) for p in parameters]
    return f"{function.__name__.strip('_')}({', '.join(names)})"


def bound(function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments by name."""
    try:
        return _form_of(function).signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Mistake(f"the call should look like `{usage(function)}`: {error}") from None


def takes_one_value(function: Any, name: str) -> bool:
    return demand_of(_form_of(function).annotations.get(name, list)).base in _ONE_VALUE


def call(function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Any:
    spend(0)
    if isinstance(function, Callee):
        return function(*arguments, **keywords)
    if isinstance(function, Many):
        raise function.is_not("a function")
    if inspect.ismethod(function):
        arguments = [function.__self__, *arguments]
        function = function.__func__
    if not inspect.isfunction(function):
        raise Mistake(f"this is {describe(function)}, not a function; leave out the brackets")
    given = bound(function, arguments, keywords)
    many = _many_among(given, _form_of(function).annotations)
    return _spread(function, given, many) if many else _checked_call(function, given)


def _many_among(given: dict[str, Any], annotations: dict[str, Any]) -> dict[str, Any]:
    """The arguments that stand for more than the function takes at once."""
    many = {}
    for name, value in given.items():
        if not isinstance(value, Many | list) or name == "self":
            continue
        demand = demand_of(annotations.get(name, list))
        if demand.base in _ONE_VALUE and isinstance(value, Many):
            many[name] = value
        elif demand.base in (list, tuple) and not _takes_quantities(demand.arguments) and varies(packed(value)):
            many[name] = packed(value)
    return many


def _takes_quantities(item_annotations: tuple[Any, ...]) -> bool:
    return any(is_distribution(demand_of(annotation).base) for annotation in item_annotations)


def _spread(function: Any, given: dict[str, Any], many: dict[str, Any]) -> Any:
    def for_one(*values: object) -> Any:
        return _checked_call(function, given | dict(zip(many, values, strict=True)))

    on_floats = getattr(function, "on_floats", "")
    spreading = Operation(
        on_floats,
        for_one,
        whole=frozenset(position for position, name in enumerate(many) if not takes_one_value(function, name)),
        gives="item" if takes_one_value(function, "return") else "anything",
        on_floats=on_floats,
    )
    return spreading(*many.values())


def _checked_call(function: Any, given: dict[str, Any]) -> Any:
    signature, annotations = _form_of(function)
    checked = {
        name: _checked(value, annotations[name], signature.parameters[name]) if name in annotations else value
        for name, value in given.items()
    }
    arguments = inspect.BoundArguments(signature, checked)
    try:
        return adopted(function(*arguments.args, **arguments.kwargs))
    except BadEntry as bad:
        for column in given.values():
            if hasattr(column, "mistake"):
                raise column.mistake(bad.position, bad.reason) from None
        raise


def _checked(value: Any, annotation: Any, parameter: inspect.Parameter) -> Any:
    if parameter.kind is parameter.VAR_POSITIONAL:
        return tuple(convert(item, annotation) for item in value)
    return value if parameter.kind is parameter.VAR_KEYWORD else convert(value, annotation)
