"""Checks a value against the annotation of a parameter or argument, and converts it."""

from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import Any, Literal

from sitegen.problems import Mistake, hint
from sitegen.stats.numbers import Approx, Number, approx
from sitegen.values.annotations import Demand, One, Within, demand_of
from sitegen.values.budget import spend
from sitegen.values.demands import LISTS, as_list, as_number, as_truth, as_whole, needed
from sitegen.values.formats import reads
from sitegen.values.languages import unmarked
from sitegen.values.members import Values
from sitegen.values.random.nodes import Draw, Random
from sitegen.values.random.quantity import Quantity


def convert(value: Any, annotation: Any) -> Any:
    return fitted(value, demand_of(annotation))


def fitted(value: Any, demand: Demand) -> Any:
    converted = _converted(value, demand)
    check_range(converted, demand)
    return float(converted) if demand.base is float else converted


def adopted(value: Any, tie: object = None) -> Any:
    """What Python code returned, with floats, numpy's types and distributions as expressions hold them."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return approx(value)
    if isinstance(value, str):  # it may be compared, so it is the same in every language
        return unmarked(value)
    if type(value) in (list, tuple):
        return [adopted(item, tie) for item in value]
    return Draw(value, tie) if is_distribution(value) else value


def _converted(value: Any, demand: Demand) -> Any:
    base, arguments = demand.base, demand.arguments
    if base is object:
        return value
    if base in (Approx, Fraction, float):
        return as_number(value)
    if base is int:
        return as_whole(value)
    if base is bool:
        return as_truth(value)
    if base is list:
        return _as_items(value, demand.parts)
    if base is tuple:
        items = as_list(value)
        if len(items) != len(arguments):
            raise Mistake(f"a list of {len(arguments)} values is needed here, not of {len(items)}")
        return tuple(map(fitted, items, demand.parts))
    if base is Literal:
        if value not in arguments:
            raise Mistake(f"`{value}` is not a choice here{hint(str(value), arguments)}")
        return value
    if base is str and isinstance(value, Number | date):
        return unmarked(reads(value))
    if base is One or isinstance(value, base):
        return value
    if is_distribution(base):
        return _as_distribution(value, base)
    if hasattr(base, "demanded"):  # a class that knows what else may stand for it
        return base.demanded(value)
    raise needed("text in quotes" if base is str else f"a {base.__name__.lower()}", value)


def is_distribution(kind: object) -> bool:
    """Told without importing the class, which would bring in numpy."""
    return hasattr(kind, "outcomes") and hasattr(kind, "sum_of")


def _as_distribution(value: object, kind: Any) -> Any:
    is_prior = hasattr(kind, "of_distribution")
    if not isinstance(value, Random):
        raise needed("a prior" if is_prior else "a random quantity", value)
    distribution = Quantity(value).distribution
    return kind.of_distribution(distribution) if is_prior else distribution


def _as_items(value: Any, parts: list[Demand]) -> list[Any]:
    """One value stands for a list of one, and a table for its rows."""
    is_table = isinstance(value, Values) and "rows" in value.declared
    items = as_list(value) if is_table or isinstance(value, LISTS) else [value]
    spend(len(items))
    return _converted_items(items, parts[0]) if parts else list(items)


def _converted_items(items: Sequence[Any], demand: Demand) -> list[Any]:
    converted: list[Any] = []
    try:
        for item in items:
            converted.append(fitted(item, demand))
    except Mistake as mistake:
        if hasattr(items, "mistake") and not mistake.place:
            raise items.mistake(len(converted), mistake) from None
        raise
    return converted


def check_range(value: Any, demand: Demand) -> None:
    for bounds in demand.ranges:
        _check_within(value, bounds)


def _check_within(value: Any, bounds: Within) -> None:
    least, most, ends = bounds
    is_collection = isinstance(value, (LISTS, dict))
    size = len(value) if is_collection else value
    if least <= size and (most is None or size <= most) and (ends or size not in (least, most)):
        return
    if most is None:
        span = f"at least {least:,}" if ends else f"above {least:,}"
    else:
        span = f"from {least:,} to {most:,}" if ends else f"strictly between {least:,} and {most:,}"
    if is_collection:
        raise Mistake(f"the number of items must be {span}, not {size:,}")
    advice = f"; did you mean {reads(size)}%?" if most == 1 and 1 < size < 100 else ""
    raise Mistake(f"this must be {span}, not {reads(size)}{advice}")
