"""Whether two single values are equal, and which comes first."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime
from fractions import Fraction
from functools import cache
from typing import Any

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, certain_sign
from sitegen.values.budget import spend
from sitegen.values.cells import CellText
from sitegen.values.demands import LISTS, as_list, as_number, needed
from sitegen.values.formats import Code, Setting

_NUMBERS = (int, Fraction, Approx)
_PLAINLY_COMPARED = {(a, b) for a in (int, Fraction) for b in (int, Fraction)} | {(date, date)}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:)")


def comparable(left: Any, right: Any) -> tuple[Any, Any]:
    """Two values of one kind. Comparing a number with text is a mistake, never merely false."""
    if isinstance(left, _NUMBERS) or isinstance(right, _NUMBERS):
        return certain_sign(as_number(left), as_number(right)), 0
    if _is_date(left) or _is_date(right):
        left, right = as_date(left), as_date(right)
        if type(left) is not type(right):  # a day holds all of its hours
            return left.toordinal(), right.toordinal()
    return left, right


def _is_date(value: object) -> bool:
    return isinstance(value, date) or (type(value) is str and _ISO_DATE.match(value) is not None)


def as_date(value: object) -> date:
    if isinstance(value, date):
        return value
    if isinstance(value, str) and not isinstance(value, CellText):
        return _written_date(value)
    raise needed("a date", value)


@cache
def _written_date(text: str) -> date:
    try:
        return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        raise Mistake(f'`{text}` is not a date; write it like "2027-01-31"') from None


def equal(left: Any, right: Any) -> bool:
    if (type(left), type(right)) in _PLAINLY_COMPARED or (isinstance(left, str) and left == right):
        return bool(left == right)
    if isinstance(left, LISTS) and isinstance(right, LISTS):
        spend(len(left))
        return len(left) == len(right) and all(map(equal, left, right))
    if _is_a_name_beside(left, right) or _is_a_name_beside(right, left):
        return False
    return bool(operator.eq(*comparable(left, right)))


def _is_a_name_beside(one: object, other: object) -> bool:
    """`row.n != ""` skips blank cells, and a column of names may hold both `101` and `B2`."""
    if isinstance(one, Code | Setting):
        return isinstance(other, CellText) and not other.is_unclear
    if type(one) is not str or isinstance(other, str):
        return False
    return not one or (isinstance(other, _NUMBERS) and not re.fullmatch(r"[-\d., %]+", one))


def ordering(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def apply(left: Any, right: Any) -> bool:
        if (type(left), type(right)) in _PLAINLY_COMPARED:
            return test(left, right)
        left, right = comparable(left, right)
        for side in (left, right):
            if isinstance(side, CellText) and side.is_unclear:
                raise side.is_not("a number or a date")
            if not isinstance(side, (*_NUMBERS, str, date)):
                raise needed("a number", side)
        return test(left, right)

    return apply


def contains(item: Any, collection: Any) -> bool:
    if isinstance(collection, str) and isinstance(item, str):
        return item in collection
    spend(len(as_list(collection)) >> 3)
    return any(equal(item, other) for other in as_list(collection))
