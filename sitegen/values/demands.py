"""Insisting that a value is of some kind, and saying what it is instead."""

import keyword
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import Any

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, Number, Undefined
from sitegen.values.cells import CellText
from sitegen.values.formats import reads
from sitegen.values.many import Listing, Many
from sitegen.values.members import Values

LISTS = (list, tuple, range, Listing)


def describe(value: object) -> str:
    match value:
        case bool():
            return "a test's result"
        case int() | Fraction() | Approx():
            return f"the number {reads(value)[:40]}"
        case str():
            return f"the text `{value[:40]}`"
        case date():
            return f"the date {value}"
        case Many():
            return value.noun
        case list() | tuple() | range() | Listing():
            return "a list"
        case None:
            return "a value that does not exist"
        case Values():
            return "a block or a part of one"
    return "a function" if callable(value) else f"a {type(value).__name__.lower()}"


def needed(wanted: str, value: object) -> Mistake:
    if isinstance(value, CellText | Many):
        return value.is_not(wanted)
    has_one = wanted in ("a prior", "a random quantity") and "posterior" in getattr(value, "declared", ())
    advice = "; add `.posterior`" if has_one else ""
    return Mistake(f"{wanted} is needed here, not {describe(value)}{advice}")


def as_number(value: object) -> Number:
    if isinstance(value, Number):
        return value
    if value is None:
        raise Undefined("a value here does not exist")
    raise needed("a number", value)


def as_whole(value: object) -> int:
    if type(value) is int:
        return value
    number = as_number(value)
    if isinstance(number, Approx):
        raise Mistake(f"an exact whole number is needed here, and {reads(number)} is inexact or too long")
    if number.denominator != 1:
        raise Mistake(f"a whole number is needed here, not {reads(number)}; `round(…)` makes one")
    return int(number)


def as_truth(value: object) -> bool:
    if isinstance(value, Many):
        value = value.as_single()
    if isinstance(value, bool):
        return value
    raise needed("a test such as `x > 0`", value)


def as_list(value: object) -> Sequence[Any]:
    if isinstance(value, Values):  # a data block stands for its rows
        value = getattr(value, "rows", value)
    if isinstance(value, LISTS):
        return value
    raise needed("a list", value)


def fault_in_name(name: str) -> str:
    """Why expressions could not use this name. Empty if they can."""
    is_usable = name.isidentifier() and not keyword.iskeyword(name)
    return "" if is_usable else f"`{name}` cannot be a name; use one word of letters, digits and `_`"
