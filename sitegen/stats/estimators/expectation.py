"""Means over the number of successes: in whole numbers while that is cheap, then in arrays of python-flint's balls."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from operator import mul

import numpy as np

from sitegen.stats.balls import ball, from_ball, wide_precision
from sitegen.stats.families.beta import Beta
from sitegen.stats.numbers import Approx, Number, approx, bits
from sitegen.stats.numerical.arrays import AnyArray, chances, fraction

_EXACT_SIZE = 2000  # trials × bits of p
_REACH = 7  # by Hoeffding's inequality, h lies more than 7√n from np with a chance under 10⁻⁴²
_BEYOND_REACH = Approx.of(0, absolute=2e-42)


def as_balls(numbers: Iterable[Number]) -> AnyArray:
    """Work on the result within `wide_precision`."""
    listed = list(numbers)
    distinct = {id(x): x for x in listed}  # many estimates share an anchor
    with wide_precision():
        balls = {key: ball(x) for key, x in distinct.items()}
    return np.fromiter((balls[id(x)] for x in listed), object)


def apart(left: AnyArray, right: AnyArray) -> AnyArray:
    """The differences of balls, where two with one middle are known to be the same number."""
    return np.fromiter((gap.mid() if gap.mid().is_zero() else gap for gap in left - right), object)


def is_cheap(trials: int, p: Number) -> bool:
    return not isinstance(p, Approx) and trials * bits(p) <= _EXACT_SIZE


def predicted(part: Beta, trials: int) -> Iterator[Number]:
    """The chance of each number of successes under a density."""
    in_fractions = is_cheap(4 * trials, part.a) and is_cheap(4 * trials, part.b)
    return chances(part, trials, fraction if in_fractions else approx)


@lru_cache(maxsize=64)
def ways(trials: int, wins: int, out_of: int) -> list[int]:
    """The chance of each number of successes, times the denominator of p to the power n."""
    return [math.comb(trials, h) * wins**h * (out_of - wins) ** (trials - h) for h in range(trials + 1)]


def expectation(trials: int, p: Number, terms: Callable[[slice], AnyArray], largest: Number) -> Number:
    """The mean of a quantity that `terms` gives as balls for a range of h, and whose size never passes `largest`."""
    middle = round(trials * float(p))
    if p in (0, 1):
        return _mean(trials, p, slice(middle, middle + 1), terms)
    reach = _REACH * math.isqrt(trials) + _REACH
    likely = slice(max(0, middle - reach), min(trials, middle + reach) + 1)
    everything = slice(0, trials + 1)
    if likely != everything:
        mean = approx(_mean(trials, p, likely, terms) + _BEYOND_REACH * largest)
        if mean.digits > 12:
            return mean
    return _mean(trials, p, everything, terms)


def relative_chances(trials: int, p: Number, window: slice) -> AnyArray:
    """The chance of each h in a range, over that of the first, as balls."""
    odds = ball(p) / ball(1 - p)
    ratios = (odds * (trials - h) / (h + 1) for h in range(window.start, window.stop - 1))
    return np.fromiter(accumulate(ratios, mul, initial=ball(1)), object)


def _mean(trials: int, p: Number, window: slice, terms: Callable[[slice], AnyArray]) -> Number:
    with wide_precision():
        weights = relative_chances(trials, p, window)
        mean = weights @ terms(window) / weights.sum()
        return 0 if mean.is_zero() else from_ball(mean)
