"""Calls a function with arguments that fit its annotations.

An argument annotated as one value may be many, and the function then spreads over them. `Any` takes them as they are.
"""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any, Literal, get_type_hints

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, BadEntry
from sitegen.values.annotations import Demand, One, demand_of
from sitegen.values.budget import spend
from sitegen.values.conversion import adopted, fitted, is_distribution
from sitegen.values.demands import describe
from sitegen.values.lists import packed
from sitegen.values.many import Many, Operation, varies

_ONE_VALUE = (Approx, Fraction, float, int, bool, str, Literal, One)
_SEVERAL = (Many, list)


class Callee:  # not an `ABC`, which would slow every call
    """A function that looks after its own arguments."""

    @property
    @abstractmethod
    def usage(self) -> str: ...

    @abstractmethod
    def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...


class _Form:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.signature = inspect.signature(function)
        self.annotations = get_type_hints(function, include_extras=True)


class _Slot:
    """Where one argument of a call goes. Its `position` is among those without a keyword, and then the others."""

    def __init__(self, position: int, name: str, demand: Demand | None, may_spread: bool) -> None:
        self.position = position
        self.name = name
        self.demand = demand  # None without an annotation: it is taken as it is, and spreads as a list would
        self.may_spread = may_spread


_form_of = lru_cache(maxsize=1024)(_Form)


@lru_cache(maxsize=1024)
def _slots_of(function: Any, count: int, *keywords: str) -> list[_Slot]:
    """For any call with so many arguments and these keywords, in the order of the function's parameters."""
    form = _form_of(function)
    try:
        places = form.signature.bind(*range(count), **{key: i for i, key in enumerate(keywords, count)}).arguments
    except TypeError as error:
        raise Mistake(f"the call should look like `{usage(function)}`: {error}") from None
    slots = []
    for name, place in places.items():
        demand = demand_of(form.annotations[name]) if name in form.annotations else None
        if isinstance(place, int):
            slots.append(_Slot(place, name, demand, may_spread=name != "self"))
        elif isinstance(place, tuple):  # of `*name`
            slots += [_Slot(position, name, demand, may_spread=False) for position in place]
    return slots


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
    """The arguments by name, for a function without `*name` or `**name`."""
    given = [*arguments, *keywords.values()]
    return {slot.name: given[slot.position] for slot in _slots_of(function, len(arguments), *keywords)}


def takes_one_value(function: Any, name: str) -> bool:
    return demand_of(_form_of(function).annotations.get(name, list)).base in _ONE_VALUE


def call(function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Any:
    spend(0)
    if isinstance(function, Callee):
        return function(*arguments, **keywords)
    if isinstance(function, Many):
        raise function.is_not("a function")
    if isinstance(function, MethodType):
        arguments = [function.__self__, *arguments]
        function = function.__func__
    if not isinstance(function, FunctionType):
        raise Mistake(f"this is {describe(function)}, not a function; leave out the brackets")
    slots = _slots_of(function, len(arguments), *keywords)
    given = [*arguments, *keywords.values()]
    many = {}
    for slot in slots:
        value = given[slot.position]
        if isinstance(value, _SEVERAL) and slot.may_spread and (spread := _as_many(value, slot.demand)) is not None:
            many[slot] = spread
    if many:
        return _spread(function, slots, given, keywords, many)
    return _checked_call(function, slots, given, keywords)


def _as_many(value: Any, demand: Demand | None) -> Any:
    """The value, if it stands for more than the function takes at once."""
    if demand and demand.base in _ONE_VALUE:
        return value if isinstance(value, Many) else None
    if demand and (demand.base not in (list, tuple) or any(is_distribution(part.base) for part in demand.parts)):
        return None
    value = packed(value)
    return value if varies(value) else None


def _spread(
    function: Any, slots: list[_Slot], given: list[Any], keywords: Collection[str], many: dict[_Slot, Any]
) -> Any:
    def for_one(*values: object) -> Any:
        single = given.copy()
        for slot, value in zip(many, values, strict=True):
            single[slot.position] = value
        return _checked_call(function, slots, single, keywords)

    on_floats = getattr(function, "on_floats", "")
    spreading = Operation(
        on_floats,
        for_one,
        whole=frozenset(position for position, slot in enumerate(many) if not takes_one_value(function, slot.name)),
        gives="item" if takes_one_value(function, "return") else "anything",
        on_floats=on_floats,
    )
    return spreading(*many.values())


def _checked_call(function: Any, slots: list[_Slot], given: list[Any], keywords: Collection[str]) -> Any:
    checked = given.copy()
    for slot in slots:
        if slot.demand:
            checked[slot.position] = fitted(given[slot.position], slot.demand)
    count = len(given) - len(keywords)
    try:
        return adopted(function(*checked[:count], **dict(zip(keywords, checked[count:], strict=True))))
    except BadEntry as bad:
        for slot in slots:
            if slot.may_spread and hasattr(column := given[slot.position], "mistake"):
                raise column.mistake(bad.position, bad.reason) from None
        raise
