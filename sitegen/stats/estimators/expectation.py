"""Means over the number of successes: in whole numbers while that is cheap, then in decimals with a bound."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sitegen.stats.inputs import relative_error
from sitegen.stats.numbers import WIDE, Approx, Exact, Number, approx, bits
from sitegen.stats.numerical.arrays import Array, chances, decimal, fraction
from sitegen.stats.parts import Beta

_EXACT_SIZE = 2000  # trials × bits of p
_ROUNDING = Decimal("1e-58")
_REACH = 7  # by Hoeffding's inequality, h lies more than 7√n from np with a chance under 10⁻⁴²
_BEYOND_REACH = Decimal("1e-42")


class Column(NamedTuple):
    """Decimals, each with a bound on its error. A zero without error is exact. Work on them in the `WIDE` context."""

    values: Array
    errors: Array

    @staticmethod
    def of(numbers: Sequence[Number]) -> "Column":
        near = [approx(x) for x in numbers]
        return Column(np.array([x.value for x in near]), np.array([x.error for x in near]))

    def part(self, window: slice) -> "Column":
        return Column(self.values[window], self.errors[window])

    def plus(self, other: "Column") -> "Column":
        values = self.values + other.values
        return Column(values, self.errors + other.errors + abs(values) * _ROUNDING)

    def minus(self, other: "Column") -> "Column":
        return self.plus(Column(-other.values, other.errors))

    def times(self, other: "Column") -> "Column":
        errors = self.errors * (abs(other.values) + other.errors) + other.errors * abs(self.values)
        return Column(self.values * other.values, errors)

    def apart_from(self, other: "Column") -> "Column":
        """The difference, where equal entries are known to be the same number."""
        values = self.values - other.values
        return Column(values, np.where(values == 0, values, self.errors + other.errors + abs(values) * _ROUNDING))


def is_cheap(trials: int, p: Number) -> bool:
    return not isinstance(p, Approx) and trials * bits(p) <= _EXACT_SIZE


def predicted(part: Beta, trials: int) -> Iterator[Number]:
    """The chance of each number of successes under a density."""
    return chances(part, trials, fraction if is_cheap(4 * trials, part.a) and is_cheap(4 * trials, part.b) else approx)


@lru_cache(maxsize=64)
def ways(trials: int, p: Exact) -> Array:
    """The chance of each number of successes, times the denominator of p to the power n."""
    win, lose = p.numerator, p.denominator - p.numerator
    return np.array([math.comb(trials, h) * win**h * lose ** (trials - h) for h in range(trials + 1)], dtype=object)


def expectation(trials: int, p: Number, terms: Callable[[slice], Column], largest: Number) -> Number:
    """The mean of a quantity that `terms` gives for a range of h, and whose size never passes `largest`."""
    everything, reach = slice(0, trials + 1), _REACH * math.isqrt(trials) + _REACH
    middle = round(trials * float(p))
    likely = slice(max(0, middle - reach), min(trials, middle + reach) + 1)
    if p in (0, 1):
        likely = everything = slice(middle, middle + 1)
    with localcontext(WIDE):
        if likely != everything:
            mean = _mean(trials, p, likely, terms(likely))
            mean = Approx(mean.value, mean.error + 2 * _BEYOND_REACH * decimal(largest))
            if mean.digits > 12:
                return mean
        mean = _mean(trials, p, everything, terms(everything))
    return mean if mean.value or mean.error else 0


def _mean(trials: int, p: Number, window: slice, terms: Column) -> Approx:
    h: Array = np.arange(window.start, window.stop - 1, dtype=object)
    ratios = (trials - h) * (decimal(p) / decimal(1 - p)) / (h + 1) if len(h) else h
    weights: Array = np.cumprod(np.array([Decimal(1), *ratios]))
    whole = weights.sum()
    error = weights @ terms.errors + 4 * (trials + 1) * relative_error(p, 1 - p) * (weights @ abs(terms.values))
    return Approx(weights @ terms.values / whole, error / whole)
