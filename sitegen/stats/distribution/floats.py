"""What the families share on float arrays. Each formula keeps its digits when counts run into billions."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.numbers import Refusal
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.stirling import FLOAT_SERIES_FROM, remainder_of_large, stirling_remainder

FloatSides: TypeAlias = tuple[Floats, Floats]

_SEVERAL = (np.ndarray, list, tuple)
_LARGEST_WHOLE = 2**53


def floats(x: Any) -> Floats:
    """A number, or any array of numbers, as a float array."""
    return np.asarray(x if isinstance(x, _SEVERAL) else float(x), dtype=float)


def whole_numbers(values: Floats) -> NDArray[np.int64]:
    if not (abs(values) <= _LARGEST_WHOLE).all():
        raise Refusal("a whole number that is drawn may have at most 15 digits")
    return np.rint(values).astype(np.int64)


def either(test: Any, if_so: Callable[..., Any], if_not: Callable[..., Any], *arguments: Any) -> Floats:
    """Like `np.where`, for costly functions: each sees only its own entries of the arguments."""
    test, *spread = np.broadcast_arrays(test, *arguments)
    result = np.empty(test.shape)
    for chosen, function in ((test, if_so), (~test, if_not)):
        if chosen.any():
            result[chosen] = function(*(argument[chosen] for argument in spread))
    return result


@np.errstate(all="ignore")
def log_poisson(k: Floats, mean: Floats) -> Floats:
    """log(meanᵏ e^(−mean) / k!) for any real k ≥ 0, as its peak over the mean less the fall from there."""
    gap = mean - k
    excess = gap / k
    log_ratio = np.where(abs(excess) < 0.5, np.log1p(excess), np.log(mean) - np.log(k))
    return np.where(k == 0, -mean, _log_peak(k) - gap + k * log_ratio)


def _log_peak(k: Floats) -> Floats:
    """log(kᵏ e^(−k) / k!), by Stirling's series. A small k is first moved up to where that converges."""
    if np.ndim(k) == 0 and 0 < k < math.inf:
        return floats(-math.log(math.tau * k) / 2 - stirling_remainder(float(k)))

    def large(k: Floats) -> Floats:
        return floats(-np.log(math.tau * k) / 2 - remainder_of_large(k))

    def small(k: Floats) -> Floats:
        moved = k + FLOAT_SERIES_FROM
        steps = np.prod([(k + step) / moved for step in range(1, FLOAT_SERIES_FROM + 1)], axis=0)
        return floats(large(moved) + k * np.log(k / moved) + FLOAT_SERIES_FROM + np.log(steps))

    return either(k < FLOAT_SERIES_FROM, small, large, k)


def log_binomial(hits: Floats, misses: Floats, p: Floats, q: Floats) -> Floats:
    """log(C(hits + misses, hits) p^hits q^misses) for any real counts, where q is 1 − p."""
    n = hits + misses
    return log_poisson(hits, n * p) + log_poisson(misses, n * q) - log_poisson(n, n)


@np.errstate(all="ignore")
def log_beta_density(a: Floats, b: Floats, x: Floats, rest: Floats) -> Floats:
    """The beta density at x, where `rest` is 1 − x."""
    inner = log_binomial(a, b, x, rest) + np.log(a * b / (a + b)) - np.log(x) - np.log(rest)
    return np.where(x == 0, log_at_zero(a, b), np.where(rest == 0, log_at_zero(b, a), inner))


def log_at_zero(shape: Floats, height: Floats) -> Floats:
    """Where a density starts like x^(shape − 1): infinite, 0, or for a shape of 1 this height."""
    return np.where(shape == 1, np.log(height), np.where(shape < 1, np.inf, -np.inf))


def beta_tails(a: Floats, b: Floats, x: Floats, rest: Floats) -> FloatSides:
    """The beta distribution's chances below and above x, where `rest` is 1 − x."""
    from scipy.special import betainc, betaincc

    def below(a: Floats, b: Floats, x: Floats, rest: Floats) -> Floats:
        # The slower `betaincc` is needed only where x has lost digits of its distance from 1.
        return either(
            rest < 1e-3, lambda a, b, _, y: betaincc(b, a, y), lambda a, b, x, _: betainc(a, b, x), a, b, x, rest
        )

    return below(a, b, x, rest), below(b, a, rest, x)


def beta_places(a: Floats, b: Floats, below: Floats, above: Floats) -> FloatSides:
    """The beta distribution's quantile x, and 1 − x."""
    from scipy.special import betainc, betainccinv, betaincinv

    def place(a: Floats, b: Floats, below: Floats, above: Floats) -> Floats:
        def from_below(a: Floats, b: Floats, below: Floats, _: Floats) -> Floats:
            return floats(betaincinv(a, b, below))

        return either(below <= above, from_below, lambda a, b, _, above: betainccinv(a, b, above), a, b, below, above)

    is_low = np.where(below <= above, below <= betainc(a, b, 0.5), above >= betainc(b, a, 0.5))
    nearer = either(is_low, place, lambda a, b, below, above: place(b, a, above, below), a, b, below, above)
    return np.where(is_low, nearer, 1 - nearer), np.where(is_low, 1 - nearer, nearer)
