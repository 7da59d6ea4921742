"""Quantiles of the difference B − A and of the lift B/A − 1, for two independent rates."""

import math
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.inputs import Real, inner_probability
from sitegen.stats.mixture import Prior
from sitegen.stats.numbers import Approx, Number, Undefined, divide, exp
from sitegen.stats.numerical.densities import Densities
from sitegen.stats.numerical.logodds import Floats, log_chance, log_of, logit
from sitegen.stats.numerical.quadrature import TOLERANCE, Mass, integrate
from sitegen.stats.numerical.roots import enclose
from sitegen.stats.sums import HALF

_SPREADS = np.array([-200, -40, -12, -6, -3, 0, 3, 6, 12, 40, 200])
_ENDS = np.array([-math.inf, math.inf])
_TIE = 1e-12  # a sum of point masses this near q is taken to reach it


class GapMeasure(NamedTuple):
    """A way to measure the gap between two rates."""

    place: Callable[[Number], float]  # of a rate, so that a gap is the difference of two places
    move: Callable[[Floats, float], Floats]  # log-odds, by a gap


@np.errstate(divide="ignore")
def _add(t: Floats, gap: float) -> Floats:
    """The log-odds of p + gap. Past 0 or 1 they are infinite."""
    if gap == 0:  # even log-odds too far out to turn into floats stay as they are
        return t
    return np.log(np.maximum(np.exp(log_chance(t)) + gap, 0)) - np.log(np.maximum(np.exp(log_chance(-t)) - gap, 0))


@np.errstate(divide="ignore", over="ignore")
def _multiply(t: Floats, gap: float) -> Floats:
    """The log-odds of p × exp(gap)."""
    log_p = log_chance(t) + gap
    return log_p - np.log(np.maximum(-np.expm1(log_p), 0))


def difference(a: Prior, b: Prior, q: Real) -> Number:
    """A quantile of B − A."""
    centre, spread = float(b.mean - a.mean), math.hypot(float(a.sd), float(b.sd))
    gap = _quantile(a, b, inner_probability(q), GapMeasure(float, _add), centre, spread)
    return gap[1] - gap[0] if isinstance(gap, tuple) else gap


def lift(a: Prior, b: Prior, q: Real) -> Number:
    """A quantile of B/A − 1."""
    if a.at(0) != 0:
        raise Undefined("the baseline's rate may be exactly 0, so a lift over it has no value; use `difference`")
    if b.at(0) >= inner_probability(q):
        return -1
    spread = math.hypot(float(divide(a.sd, a.mean)), float(divide(b.sd, b.mean)))
    gap = _quantile(a, b, inner_probability(q), GapMeasure(log_of, _multiply), log_of(b.mean) - log_of(a.mean), spread)
    return (divide(gap[1], gap[0]) if isinstance(gap, tuple) else exp(gap)) - 1


def _quantile(
    a: Prior, b: Prior, q: Number, scale: GapMeasure, centre: float, spread: float
) -> Number | tuple[Number, Number]:
    """The gap that moves A up to B with chance q, or the two points whose gap it is."""
    if q == HALF and (a == b or (a.is_mirrored and b.is_mirrored and (a.betas or b.betas))):
        return 0
    side = 1 if q <= HALF else -1  # an upper quantile is a lower one of the reverse gap
    pair = Pair(a, b, scale) if side > 0 else Pair(b, a, scale)
    target = log_of(min(q, 1 - q)) - (0 if a.betas or b.betas else side * _TIE)
    errors = [0.0]  # of the integrals near the root

    @cache
    def excess(gap: float) -> float:
        mass = pair.within(side * gap)
        if abs(mass.log - target) < 1:
            errors.append(mass.error)
        # On this scale a nearly normal distribution is nearly straight.
        return side * (math.sqrt(1 - target) - math.sqrt(1 - min(mass.log, 0))) * 2 * math.sqrt(1 - target)

    def beyond(direction: int) -> float:
        """A gap that is well to one side of the quantile."""
        step = max(spread * (1 + math.sqrt(-2 * target)), 1e-15)
        while direction * excess(centre + direction * step) <= 1e-3 and step < 1e15:
            step *= 4
        return centre + direction * step

    noise = TOLERANCE + 4 * pair.noise if a.betas or b.betas else 0
    low, high = enclose(excess, beyond(-1), beyond(1), noise)
    if noise and max(errors) > noise:
        low, high = enclose(excess, beyond(-1), beyond(1), max(errors))
    if points := (pair.points_apart(low, high) if side > 0 else pair.points_apart(-high, -low)):
        return 0 if points[0] == points[1] else points if side > 0 else (points[1], points[0])
    return Approx(Decimal((low + high) / 2), Decimal((high - low) / 2 + 2e-16 * abs(low)))


class Pair:
    """The distribution of the gap that would move A to B."""

    def __init__(self, a: Prior, b: Prior, scale: GapMeasure) -> None:
        self.a, self.b, self.move = a, b, scale.move
        self.smooth_a, self.smooth_b = Densities(a.betas), Densities(b.betas)
        self.noise = self.smooth_a.noise + self.smooth_b.noise
        self.points_a, self.points_b = (np.array([logit(p) for p, _ in rate.points]) for rate in (a, b))
        self.places_a, self.places_b = (np.array([scale.place(p) for p, _ in rate.points]) for rate in (a, b))
        self.masses_a, self.masses_b = (np.array([log_of(w) for _, w in rate.points]) for rate in (a, b))

    def within(self, gap: float) -> Mass:
        """The chance that B is at most A moved by `gap`."""
        masses = [self._smooth(gap)] if self.a.betas and self.b.betas else []
        if self.a.points or self.b.points:
            reached = np.logaddexp.accumulate([-math.inf, *self.masses_b])
            terms = (
                self.masses_a + reached[self._points_reached(gap)],
                self.masses_a + self.smooth_b.log_tails(self.move(self.points_a, gap))[0],
                self.masses_b + self.smooth_a.log_tails(self.move(self.points_b, -gap))[1],
            )
            masses += [Mass.noisy(float(np.logaddexp.reduce(term.ravel())), self.noise) for term in terms]
        return Mass.sum(masses)

    def points_apart(self, low: float, high: float) -> tuple[Number, Number] | None:
        """The heaviest point of A and point of B whose gap lies in a narrow range."""
        first, last = self._points_reached(low - 1e-15), self._points_reached(high + 1e-15)
        pairs = [(self.masses_a[i] + self.masses_b[first[i]], i) for i in np.flatnonzero(first < last)]
        if not pairs:
            return None
        i = max(pairs)[1]
        return self.a.points[i][0], self.b.points[first[i]][0]

    def _points_reached(self, gap: float) -> NDArray[np.intp]:
        reached: NDArray[np.intp] = np.searchsorted(self.places_b, self.places_a + gap, "right")
        return reached

    def _smooth(self, gap: float) -> Mass:
        a, b = self.smooth_a, self.smooth_b

        def log_f(t: Floats) -> Floats:
            density, below = a.log_density(t.ravel()), b.log_tails(self.move(t.ravel(), gap))[0]
            both: Floats = np.logaddexp.reduce(density) + np.logaddexp.reduce(below)
            return both.reshape(t.shape)

        marks = np.append(b.centre + b.spread * _SPREADS[2:-2:2], _ENDS)
        # Far out the tails are exponential, and for a small parameter far longer than the spread suggests.
        own = np.append(a.centre + a.spread * _SPREADS, a.centre + 200 * np.hstack([-1 / a.a, 1 / a.b]))
        edges = np.union1d(own, self.move(marks, -gap))
        return integrate(log_f, edges[np.isfinite(edges)], self.noise)
