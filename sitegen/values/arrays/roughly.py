"""The common operations on arrays of floats, each with a bound on its error."""

from collections.abc import Callable, Sequence

import numpy as np

from sitegen.values.arrays.exactly import ORDER_TESTS, Quick
from sitegen.values.arrays.integers import Grid
from sitegen.values.arrays.plain import ROUNDING, TINY, Plain, Ratios, Reals, Truths, as_reals
from sitegen.values.many import Operation

_LIBRARY_ROUNDING = 8 * ROUNDING  # of `exp`, `log` and their like, in any mathematical library
_SURELY_ENOUGH = 1e-11  # a relative error at which numbers that overlap are equal beyond dispute


@np.errstate(all="ignore")
def roughly(operation: Operation, operands: Sequence[Plain]) -> Quick | None:
    name = operation.name
    reals = list(map(as_reals, operands))
    if name in ORDER_TESTS:
        return _compared(name, *reals)
    if name == "floor":
        return _floor(*reals)
    if name == "either" and isinstance(test := operands[0], Truths):
        result = _either(test.holds, *reals[1:])
    elif name in _ARITHMETIC:
        result = _ARITHMETIC[name](*reals)
    elif operation.on_floats:
        result = _through(getattr(np, operation.on_floats), *reals)
    else:
        return None
    return Quick(result, ~np.isfinite(result.value + result.error))


def _compared(name: str, a: Reals, b: Reals) -> Quick:
    gap = a.value - b.value
    error = a.error + b.error
    are_apart = np.abs(gap) > error
    if are_apart.all():
        return Quick(Truths(ORDER_TESTS[name](gap, 0)))
    are_equal = ~are_apart & (error <= _SURELY_ENOUGH * np.abs(a.value))
    return Quick(Truths(ORDER_TESTS[name](np.where(are_equal, 0, gap), 0)), ~are_apart & ~are_equal)


def _floor(x: Reals) -> Quick:
    low = np.floor(x.value - x.error)
    is_doubtful = (low != np.floor(x.value + x.error)) | ~(np.abs(low) < 2**52)
    return Quick(Ratios(np.where(is_doubtful, 0, low).astype(np.int64)), is_doubtful)


def _either(holds: Grid, a: Reals, b: Reals) -> Reals:
    return Reals(np.where(holds, a.value, b.value), np.where(holds, a.error, b.error))


def _extreme(sign: int) -> Callable[[Reals, Reals], Reals]:
    def pick(a: Reals, b: Reals) -> Reals:
        lead = sign * (a.value - b.value)
        picked = _either(lead >= 0, a, b)
        could_be_other = ~(np.abs(lead) > a.error + b.error)
        return Reals(picked.value, np.where(could_be_other, np.maximum(a.error, b.error), picked.error))

    return pick


def _rounded(value: Grid, error: Grid, rounding: float = ROUNDING, is_nonzero: Grid = False) -> Reals:
    """`is_nonzero` says where a result of 0 can only be an underflow."""
    size = np.abs(value)
    error = error + size * rounding
    if is_nonzero is not False and np.count_nonzero(is_lost := (size < TINY) & is_nonzero):
        error = np.where(is_lost, error + TINY, error)
    return Reals(value, error)


def _multiply(a: Reals, b: Reals) -> Reals:
    reach_a = np.abs(a.value) + a.error
    reach_b = reach_a if b is a else np.abs(b.value) + b.error
    error = a.error * reach_b + b.error * reach_a
    return _rounded(a.value * b.value, error, is_nonzero=(reach_a > 0) & (reach_b > 0))


def _divide(a: Reals, b: Reals) -> Reals:
    value = np.divide(a.value, b.value)
    least = np.maximum(np.abs(b.value) - b.error, 0)
    return _rounded(value, (a.error + np.abs(value) * b.error) / least, is_nonzero=a.value != 0)


def _power(base: Reals, exponent: Reals) -> Reals:
    value = np.power(base.value, exponent.value)
    size = np.abs(base.value)
    drift = np.abs(exponent.value) * base.error / np.maximum(size - base.error, 0)
    drift = drift + np.abs(np.log(size)) * exponent.error
    return _rounded(value, np.abs(value) * np.expm1(drift), _LIBRARY_ROUNDING, is_nonzero=True)


def _through(function: Callable[[Grid], Grid], x: Reals) -> Reals:
    """For a smooth function: how far it moves between the ends of each item's range."""
    value = function(x.value)
    reach = x.error + np.abs(x.value) * ROUNDING
    moves = [np.abs(function(x.value + side * reach) - value) for side in (-1, 1)]
    return _rounded(value, np.maximum(*moves), _LIBRARY_ROUNDING, is_nonzero=x.value != 0)


_ARITHMETIC: dict[str, Callable[..., Reals]] = {
    "add": lambda a, b: _rounded(a.value + b.value, a.error + b.error),
    "subtract": lambda a, b: _rounded(a.value - b.value, a.error + b.error),
    "lesser": _extreme(-1),
    "larger": _extreme(1),
    "multiply": _multiply,
    "divide": _divide,
    "power": _power,
    "negative": lambda x: Reals(-x.value, x.error),
    "abs": lambda x: Reals(np.abs(x.value), x.error),
}
