"""Arrays of one type: tests, exact numbers, and numbers with a bound."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from sitegen.stats.numbers import EXACT_BITS, Approx, Exact
from sitegen.stats.numerical.floats import sorted_union
from sitegen.values.arrays import integers
from sitegen.values.arrays.base import Array, Move
from sitegen.values.arrays.integers import Grid, Integers

ROUNDING = 2.3e-16  # of one step in floats, relative to its result
TINY = 1e-300  # below this, floats lose digits
_MOST_BITS_IN_ALL = 10**8


class Truths(Array):
    def __init__(self, holds: Grid) -> None:
        self.holds = holds
        self.shape = getattr(holds, "shape", ())

    def moved(self, move: Move) -> "Truths":
        return Truths(move(self.holds))

    def stored(self) -> list[Any]:
        return list(self.holds.tolist())

    def likeness(self) -> list[Grid]:
        return [self.holds]


class Ratios(Array):
    """Whole numbers over a positive bottom. Decimals share one, and quotients have one each."""

    def __init__(self, top: Integers, bottom: Integers = 1, bound: int | None = None) -> None:
        if not isinstance(bottom, int):
            top, bottom = np.broadcast_arrays(*integers.alike(top, bottom))
        self.top = top
        self.shape = getattr(top, "shape", ())
        self.bottom = bottom
        self.shares_bottom = isinstance(bottom, int)
        self._bound = bound

    @staticmethod
    def of(numbers: Sequence[Exact]) -> "Ratios":
        tops = integers.array_of([x.numerator for x in numbers])
        bottoms = [x.denominator for x in numbers]
        if set(bottoms) <= {1}:
            return Ratios(tops, bound=integers.magnitude(tops))
        separate = Ratios(tops, integers.array_of(bottoms))
        return separate.over_one_bottom(most_bits=64) or separate

    @property
    def is_long(self) -> bool:
        """Whether it has outgrown the processor's own whole numbers, which makes it a hundred times slower."""
        return not isinstance(self.top, int) and bool(self.top.dtype.hasobject)

    @property
    def bound(self) -> int:
        """No top is larger in size. Parts and sums inherit it, which saves a pass over their items."""
        if self._bound is None:
            self._bound = integers.magnitude(self.top)
        return self._bound

    @property
    def bits(self) -> int:
        return max(integers.magnitude(self.top), integers.magnitude(self.bottom)).bit_length()

    def moved(self, move: Move) -> "Ratios":
        return Ratios(move(self.top), self.bottom if self.shares_bottom else move(self.bottom), self._bound)

    def stored(self) -> list[Any]:
        tops: list[int] = self.top.tolist()
        if self.shares_bottom and self.bottom == 1:
            return tops
        bottoms = [self.bottom] * len(tops) if self.shares_bottom else self.bottom.tolist()
        return list(map(_simplest, tops, bottoms))

    def item(self, row: int) -> object:
        top = int(self.top[row])
        bottom = self.bottom if self.shares_bottom else int(self.bottom[row])
        return _simplest(top, bottom)

    def likeness(self) -> list[Grid]:
        if self.shares_bottom:
            return [self.top]
        lowest = self.in_lowest_terms()
        return [lowest.top, lowest.bottom]

    def in_lowest_terms(self) -> "Ratios":
        if not self.shares_bottom:
            shared = np.gcd(self.top, self.bottom)
            return Ratios(self.top // shared, self.bottom // shared)
        shared = math.gcd(int(np.gcd.reduce(self.top, axis=None, initial=0)), self.bottom)
        return Ratios(integers.wide_enough(self.top, max(shared, 2**self.bits)) // shared, self.bottom // shared)

    def over_one_bottom(self, most_bits: int = EXACT_BITS) -> "Ratios | None":
        """None if that would take too many digits."""
        if self.shares_bottom:
            return self
        most_bits = min(most_bits, max(64, _MOST_BITS_IN_ALL // max(self.size, 1)))
        shared = 1
        for bottom in sorted_union(self.bottom).tolist():
            shared = math.lcm(shared, bottom)
            if shared.bit_length() > most_bits:
                return None
        return Ratios(integers.times(self.top, shared // integers.wide_enough(self.bottom, shared)), shared)


def _simplest(top: int, bottom: int) -> Exact:
    return Fraction(top, bottom) if top % bottom else top // bottom


class Reals(Array):
    """An `Approx` for each item, kept as two arrays of floats."""

    def __init__(self, value: Grid, error: Grid) -> None:
        self.value = value
        self.shape = getattr(value, "shape", ())
        self._error = error
        self.relative: float | None = None  # if every error is this share of its value

    @staticmethod
    def within(value: Grid, relative: float) -> "Reals":
        """The errors are worked out only if they are needed one by one, as those of summed draws are not."""
        reals = Reals(value, None)
        reals.relative = relative
        return reals

    @property
    def error(self) -> Grid:
        if self._error is None:
            self._error = abs(self.value) * self.relative
        return self._error

    def moved(self, move: Move) -> "Reals":
        if self.relative is not None:
            return Reals.within(move(self.value), self.relative)
        return Reals(move(self.value), move(self.error))

    def stored(self) -> list[Any]:
        return list(map(_with_bound, self.value.tolist(), self.error.tolist()))

    def item(self, row: int) -> object:
        value = self.value.item(row)
        return _with_bound(value, self.error.item(row) if self.relative is None else abs(value) * self.relative)

    def likeness(self) -> list[Grid]:
        return [self.value]


def _with_bound(value: float, error: float) -> Approx | int:
    return Approx(Decimal(value), Decimal(f"{1.01 * error:.2e}")) if value or error else 0


Plain: TypeAlias = Truths | Ratios | Reals


def as_ratios(array: Truths | Ratios) -> Ratios:
    return array if isinstance(array, Ratios) else Ratios(np.asarray(array.holds, np.int64))


def as_reals(array: Plain) -> Reals:
    """A number that floats cannot hold becomes NaN."""
    if isinstance(array, Reals):
        return array
    exact = as_ratios(array)
    if exact.bits < 1000:
        return Reals.within(np.asarray(exact.top, float) / np.asarray(exact.bottom, float), 2 * ROUNDING)
    quotients = np.frompyfunc(lambda top, bottom: in_floats(Fraction(top, bottom))[0], 2, 1)
    return Reals.within(np.asarray(quotients(*integers.alike(exact.top, exact.bottom)), float), ROUNDING)


def in_floats(x: Exact | Approx) -> tuple[float, float]:
    """A number and its error, or NaN."""
    centre, error = (x.value, float(x.error)) if isinstance(x, Approx) else (x, 0.0)
    try:
        value = float(centre)
    except OverflowError:
        value = math.inf
    if not math.isfinite(value + error) or (centre and abs(value) < TINY):
        return math.nan, math.nan
    return value, error + abs(value) * ROUNDING
