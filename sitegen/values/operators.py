"""Arithmetic, comparison and logic. Each is written for single values, and spreads over many by itself."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from sitegen.problems import Mistake
from sitegen.stats import numbers
from sitegen.stats.numbers import Approx, Number, bits, bounded
from sitegen.values import comparing, dates
from sitegen.values.budget import LONGEST_LIST, spend
from sitegen.values.demands import LISTS, as_number, as_truth, as_whole
from sitegen.values.many import Many, Operation, attempted, operation, succeeded

_NUMBERS = (int, Fraction, Approx)


def _arithmetic(compute: Callable[[Any, Any], Number], left: object, right: object) -> Number:
    result = compute(as_number(left), as_number(right))
    if not isinstance(result, Approx) and (size := bits(result)) > 64:
        spend(size >> 7)
        return bounded(result)
    return result


@operation()
def add(left: Any, right: Any) -> Any:
    if isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS):
        return _arithmetic(operator.add, left, right)
    are_lists = isinstance(left, LISTS) and isinstance(right, LISTS)
    # Two cells that failed to be numbers must not be joined as words.
    are_words = isinstance(left, str) and isinstance(right, str) and str in (type(left), type(right))
    if not (are_lists or are_words):
        return dates.added(left, right) or _arithmetic(operator.add, left, right)
    if len(left) + len(right) > LONGEST_LIST:
        raise Mistake(f"a list or text may hold at most {LONGEST_LIST:,} items")
    spend(len(left) + len(right))
    return [*left, *right] if are_lists else f"{left}{right}"


@operation()
def subtract(left: Any, right: Any) -> Any:
    in_time = dates.subtracted(left, right)
    return _arithmetic(operator.sub, left, right) if in_time is None else in_time


@operation()
def multiply(left: object, right: object) -> Any:
    if isinstance(left, list) or isinstance(right, list):
        return _repeated(left, right) if isinstance(left, list) else _repeated(right, left)
    return _arithmetic(operator.mul, left, right)


def _repeated(items: Any, times: object) -> list[object]:
    """As in `["red"] * 3 + ["blue"] * 5`. Of several numbers, it could as well mean their multiples."""
    if isinstance(times, LISTS) or (len(items) > 1 and any(type(item) in _NUMBERS for item in items)):
        raise Mistake("to multiply a list item by item, make it a `column(…)`; to repeat it, join copies with `+`")
    count = as_whole(times)
    if not 0 <= count * len(items) <= LONGEST_LIST:
        raise Mistake(f"a list may hold from 0 to {LONGEST_LIST:,} items")
    spend(count * len(items))
    return list(items * count)


@operation()
def divide(top: object, bottom: object) -> Number:
    return _arithmetic(numbers.divide, top, bottom)


@operation()
def power(base: object, exponent: object) -> Number:
    return _arithmetic(numbers.power, base, exponent)


@operation()
def negative(x: object) -> Number:
    return -as_number(x)


@operation()
def abs_(x: object) -> Number:
    number: Any = as_number(x)
    size: Number = abs(number)
    return size


@operation()
def floor(x: object) -> int:
    return numbers.floor(as_number(x))


def floor_divide(top: object, bottom: object) -> Any:
    return floor(divide(top, bottom))


equal = Operation("equal", comparing.equal)
unequal = Operation("unequal", lambda left, right: not comparing.equal(left, right))
less = Operation("less", comparing.ordering(operator.lt))
at_most = Operation("at_most", comparing.ordering(operator.le))
greater = Operation("greater", comparing.ordering(operator.gt))
at_least = Operation("at_least", comparing.ordering(operator.ge))
COMPARISONS = (equal, unequal, less, at_most, greater, at_least)


def _extreme(beats: Operation) -> Callable[[Any, Any], Any]:
    def pick(first: Any, second: Any) -> Any:
        if Approx in (type(first), type(second)) and as_number(first) == as_number(second):
            # It could be either, so an exact one stays exact only if the other is as good as equal.
            return _either_number(first, second)
        return second if beats(second, first) else first

    return pick


def _either_number(first: Number, second: Number) -> Number:
    try:
        numbers.certain_sign(first, second)
    except numbers.Refusal:
        gap = numbers.approx(first - second)
        return first + Approx.of(0, absolute=2 * float(gap.error))
    return first


lesser = Operation("lesser", _extreme(less))
larger = Operation("larger", _extreme(greater))


@operation()
def truth(value: object) -> bool:
    """Among many values, 1 and 0 count as yes and no, which is how `bernoulli` and spreadsheets write them."""
    return bool(value) if type(value) is int and value in (0, 1) else as_truth(value)


@operation()
def opposite(test: object) -> bool:
    return not as_truth(test)


@operation()
def either(test: bool, first: object, second: object) -> object:
    return succeeded(first if test else second)


def as_test(value: object) -> Any:
    return truth(value) if isinstance(value, Many) else as_truth(value)


def branch(test: object, first: Callable[[], object], second: Callable[[], object]) -> Any:
    """`first if test else second`. Many tests need both, and a failure counts only where it is chosen."""
    if not isinstance(test, Many):
        return first() if as_truth(test) else second()
    return either(truth(test), attempted(first), attempted(second))


def both(test: object, other: Callable[[], object]) -> Any:
    return branch(test, lambda: as_test(other()), lambda: False)


def one_or_both(test: object, other: Callable[[], object]) -> Any:
    return branch(test, lambda: True, lambda: as_test(other()))
