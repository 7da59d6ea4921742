"""The common operations on arrays of exact numbers and of tests."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sitegen.values.arrays.integers import Grid, Integers, alike, magnitude, plus, times, wide_enough
from sitegen.values.arrays.plain import Plain, Ratios, Truths, as_ratios

MOST_BITS = 400  # arithmetic on longer numbers is too slow for a large array
ORDER_TESTS = {
    "equal": operator.eq,
    "unequal": operator.ne,
    "less": operator.lt,
    "at_most": operator.le,
    "greater": operator.gt,
    "at_least": operator.ge,
}


class Quick(NamedTuple):
    """A result, but for the items that the operation's own function must decide."""

    result: Plain
    is_doubtful: Grid = False


def exactly(name: str, operands: Sequence[Truths | Ratios]) -> Quick | None:
    first, *others = operands
    if name in ("truth", "opposite", "either"):
        return _on_tests(name, first, others) if isinstance(first, Truths) else None
    numbers = [as_ratios(operand) for operand in operands]
    if name in ORDER_TESTS:
        left, right, _ = _aligned(*numbers)
        return Quick(Truths(np.asarray(ORDER_TESTS[name](*alike(left, right)), bool)))
    if name not in _ARITHMETIC or any(map(_is_too_long, numbers)):
        return None
    return _ARITHMETIC[name](*numbers)


def _is_too_long(x: Ratios) -> bool:
    if x.is_long or isinstance(x.top, int):
        return x.bits > MOST_BITS
    return x.shares_bottom and x.bottom.bit_length() > MOST_BITS


def _on_tests(name: str, test: Truths, branches: Sequence[Truths | Ratios]) -> Quick | None:
    if name != "either":
        return Quick(Truths(test.holds if name == "truth" else ~test.holds))
    match branches:
        case [Truths() as first, Truths() as second]:
            return Quick(Truths(np.where(test.holds, first.holds, second.holds)))
        case [first, second]:
            left, right, bottom = _aligned(as_ratios(first), as_ratios(second))
            return Quick(_tidied(np.where(test.holds, *alike(left, right)), bottom))
    return None


def _aligned(a: Ratios, b: Ratios) -> tuple[Integers, Integers, Integers]:
    """Both tops, and the bottom that they then share."""
    if a.shares_bottom and b.shares_bottom:
        if a.bottom == b.bottom:
            return a.top, b.top, a.bottom
        bottom = math.lcm(a.bottom, b.bottom)
        return times(a.top, bottom // a.bottom), times(b.top, bottom // b.bottom), bottom
    return times(a.top, b.bottom), times(b.top, a.bottom), times(a.bottom, b.bottom)


def _tidied(top: Integers, bottom: Integers) -> Ratios:
    """Cancelling takes time, so it waits until the numbers grow long."""
    ratios = Ratios(top, bottom)
    return ratios.in_lowest_terms() if magnitude(bottom) > 2**31 else ratios


def _combined(combine: Callable[[Any, Any], Any]) -> Callable[[Ratios, Ratios], Quick]:
    def apply(a: Ratios, b: Ratios) -> Quick:
        left, right, bottom = _aligned(a, b)
        return Quick(_tidied(combine(left, right), bottom))

    return apply


def _multiply(a: Ratios, b: Ratios) -> Quick:
    return Quick(_tidied(times(a.top, b.top), times(a.bottom, b.bottom)))


def _divide(a: Ratios, b: Ratios) -> Quick | None:
    if isinstance(b.top, int):
        return _multiply(a, Ratios(b.bottom if b.top > 0 else -b.bottom, abs(b.top))) if b.top else None
    is_zero = b.top == 0
    reciprocal = Ratios(times(np.sign(b.top), b.bottom), np.where(is_zero, 1, abs(b.top)))
    return Quick(_multiply(a, reciprocal).result, is_zero)


def _power(base: Ratios, exponent: Ratios) -> Quick | None:
    if not isinstance(exponent.top, int) or exponent.bottom != 1:
        return None
    count = abs(exponent.top)
    if base.bits * count > MOST_BITS:
        return None
    top, bottom = (wide_enough(part, 2 ** (base.bits * max(count, 1))) for part in (base.top, base.bottom))
    raised = Ratios(top**count, bottom**count)
    return Quick(raised) if exponent.top >= 0 else _divide(Ratios(1), raised)


_ARITHMETIC: dict[str, Callable[..., Quick | None]] = {
    "add": _combined(plus),
    "subtract": _combined(lambda a, b: plus(a, -b)),
    "lesser": _combined(lambda a, b: np.minimum(*alike(a, b))),
    "larger": _combined(lambda a, b: np.maximum(*alike(a, b))),
    "multiply": _multiply,
    "divide": _divide,
    "power": _power,
    "negative": lambda x: Quick(Ratios(-x.top, x.bottom)),
    "abs": lambda x: Quick(Ratios(abs(x.top), x.bottom)),
    "floor": lambda x: Quick(Ratios(operator.floordiv(*alike(x.top, x.bottom)))),
}
