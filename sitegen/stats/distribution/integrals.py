"""Means by integration. The variable is the log-odds of the chance below x, so the mass is always in one place."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from sitegen.stats.distribution import TRY_SIMULATE, Unsettled
from sitegen.stats.distribution.floats import floats
from sitegen.stats.distribution.on_floats import USUAL_PROBES
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.numbers import Approx, Number, Refusal, approx
from sitegen.stats.numerical.floats import Floats, sorted_union
from sitegen.stats.numerical.spikes import Parts, standing_out, telling_places
from sitegen.stats.sums import HALF, total

if TYPE_CHECKING:
    from sitegen.stats.distribution import Distribution

_OUTWARD = floats([*np.arange(0, 8, 0.5), *range(8, 40, 2), *range(40, 120, 8), *range(120, 661, 30)])
_EDGES = np.concatenate([-_OUTWARD[:0:-1], _OUTWARD])
_NOISE = 3e-14  # of a float quantile, and of an ordinary function of it
_WORST_ERROR = 1e-6
_MOST_TELLING = 1000
_MOST_CUTS = 40


@np.errstate(all="ignore")
def expectation(distribution: Distribution, f: Callable[[Floats], Floats]) -> Number:
    from sitegen.stats.numerical.quadrature import integrate

    known: dict[bytes, Floats] = {}

    def places(t: Floats) -> Floats:
        if t.tobytes() not in known:
            known[t.tobytes()] = distribution.places(1 / (1 + np.exp(-t.ravel())), 1 / (1 + np.exp(t.ravel())))
        return known[t.tobytes()]

    def weighted(x: Floats, t: Floats) -> Floats:
        is_lost = np.isnan(x)  # as a quantile may be, far out in a tail
        values = np.where(is_lost, np.nan, f(np.where(is_lost, median, x)))
        return floats(values / (2 + 2 * np.cosh(t.ravel()))).reshape(t.shape)

    x = places(_EDGES)
    middle = len(_OUTWARD) - 1
    median = x[middle]
    heights = weighted(x, _EDGES)
    (left, left_rest), (right, right_rest) = _reach(heights[middle::-1]), _reach(heights[middle:])
    usable = slice(middle - left, middle + right + 1)
    if not (left and right and math.isfinite(left_rest + right_rest)):
        raise _no_mean(distribution)

    def part(sign: int) -> Number:
        def log_f(t: Floats) -> Floats:
            values = weighted(places(t), t)
            if not np.isfinite(values).all():
                raise _no_mean(distribution)
            return floats(np.log(np.maximum(sign * values, 0)))

        return integrate(log_f, _EDGES[usable], _NOISE)

    positive, negative = part(1), part(-1)
    size = approx(positive + negative)
    if left_rest + right_rest + float(size.error) > (_WORST_ERROR + 10 * distribution.float_error) * float(size):
        raise _no_mean(distribution)
    # What rounding x does to the result, which is much if the distribution is narrow and far from 0.
    nudged = weighted(x - np.sign(_EDGES) * (_NOISE * abs(x) + 1e-300), _EDGES)
    blur = np.trapezoid(np.nan_to_num(abs(nudged - heights))[usable], _EDGES[usable])
    blur += 10 * distribution.float_error * float(size)
    return positive - negative + Approx.of(0.0, absolute=float(blur) + left_rest + right_rest + 1e-280)


def expectation_of_formula(
    distribution: Distribution, f: Callable[[Floats], Floats], parts: Parts, has_tests: bool
) -> Number:
    """It is cut wherever it may have a spike. The nodes of each piece crowd towards its ends, and so find that."""
    if not distribution.is_continuous:
        return distribution.expectation(f)
    probes = sorted_union(distribution.probes(USUAL_PROBES))
    places = telling_places(parts, probes, _MOST_TELLING)
    if has_tests and len(places) > _MOST_CUTS:  # a test that holds only between two nodes leaves no trace on them
        raise Refusal(f"the tests in this formula turn too often to integrate; {TRY_SIMULATE}")
    gaps = np.diff(probes)[np.searchsorted(probes, places).clip(1, len(probes) - 1) - 1]
    with np.errstate(all="ignore"):
        size = float(np.nanmax(abs(f(np.concatenate([probes[len(probes) // 4 : -len(probes) // 4], places])))))
    cuts = standing_out(lambda x: f(x) / (size or 1), places, gaps, _MOST_CUTS)
    if not cuts.size:
        return distribution.expectation(f)
    pieces = [Stretch(low, high) for low, high in pairwise([None, *map(Fraction, cuts.tolist()), None])]
    chances = [(piece, distribution.chance_within([piece])) for piece in pieces]
    return total(distribution.within([piece]).expectation(f) * chance for piece, chance in chances if chance != 0)


def _reach(heights: Floats) -> tuple[int, float]:
    """How far outward the integrand is a number, and a generous estimate of what lies beyond."""
    last = int(np.argmin(np.append(np.isfinite(heights), False))) - 1
    if last < 4:
        return 0, math.inf
    inner, outer = abs(heights[last - 4]), abs(heights[last])
    if outer == 0:
        return last, 0.0
    decay = np.log(inner / outer) / (_OUTWARD[last] - _OUTWARD[last - 4])
    if outer < 1e-100 * abs(heights[: last + 1]).max():
        decay = max(decay, 1.0)  # what is left is rounding, and need not fall
    return last, float(10 * outer / decay) if decay > 1e-3 else math.inf


def _no_mean(distribution: Distribution) -> Unsettled:
    return Unsettled(
        f"the integral over `{distribution}` does not settle, so this mean may not exist; "
        "a `simulate` block shows how the values behave"
    )


def exceeding(one: Distribution, other: Distribution) -> Number:
    """The chance that one is greater than the other, from whichever of it and its complement is small."""
    (_, top), (bottom, _) = one.support, other.support
    if top is not None and bottom is not None and top <= bottom:
        return 0
    if one == other and one.is_continuous:
        return HALF
    (low, _), (_, high) = one.support, other.support
    if low is not None and high is not None and low >= high and (one.is_continuous or other.is_continuous):
        return 1
    doubt = Approx.of(0.0, absolute=one.float_error)
    greater = other.expectation(lambda x: one.cumulative(x)[1]) + doubt
    return greater if greater <= HALF else 1 - (other.expectation(lambda x: one.cumulative(x)[0]) + doubt)
