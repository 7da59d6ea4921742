"""A beta prior fitted to many groups, by maximum marginal likelihood."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from sitegen.stats.inference.trials import MOST_TRIALS
from sitegen.stats.inputs import count, written
from sitegen.stats.numbers import Approx, BadEntry, Refusal, divide
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.roots import crossing, enclose
from sitegen.stats.priors import Prior, beta

_LOG_STRENGTHS = np.arange(-16.0, 28.0).tolist()  # of a + b, searched for every peak of the likelihood
_NOISE = 3e-15
_SERIES_FROM = 40
_DIGAMMA = (1 / 12, -1 / 120, 1 / 252, -1 / 240)  # B(2k) / 2k


class _Column:
    """The likelihood splits into a sum over each of successes, failures and trials, so equal counts add up."""

    def __init__(self, counts: Floats) -> None:
        self.k, self.times = np.unique(counts, return_counts=True)

    def log_rising(self, x: float) -> float:
        """The sum of log Γ(x + k) − log Γ(x)."""
        return math.fsum(n * (math.lgamma(x + k) - math.lgamma(x)) for k, n in zip(self.k, self.times, strict=True))

    def slope(self, x: float) -> float:
        """Its derivative."""
        from scipy.special import digamma

        gaps = _digamma_gap(x, self.k) if x >= _SERIES_FROM else digamma(x + self.k) - digamma(x)
        return float((self.times * gaps).sum())


def _digamma_gap(x: Floats | float, k: Floats | float) -> Floats:
    """ψ(x + k) − ψ(x) for a large x. The two would cancel, so their series are subtracted term by term."""
    growth = np.log1p(k / x)
    series = sum(term / x ** (2 * j) * np.expm1(-2 * j * growth) for j, term in enumerate(_DIGAMMA, 1))
    return np.asarray(growth + k / (2 * x * (x + k)) - series)


def fit_beta(successes: Sequence[int], trials: Sequence[int]) -> Prior:
    """The beta density under which these groups' counts are most likely."""
    rows = _rows(successes, trials)
    all_hits, all_trials = map(sum, zip(*rows, strict=True))
    # The search needs the rarer outcome first.
    mirrored = 2 * all_hits > all_trials
    shapes = _fit([(n - s, s) if mirrored else (s, n - s) for s, n in rows])
    if not shapes:
        raise Refusal(
            "the groups differ no more than chance alone would make them, so no beta density fits best; "
            f"use `fixed({written(divide(all_hits, all_trials))})` for one shared rate, or choose a `beta`"
        )
    return beta(*reversed(shapes)) if mirrored else beta(*shapes)


def _fit(rows: list[tuple[int, int]]) -> list[Approx]:
    """a and b, from successes and failures. There are none if one shared rate is likelier than any density."""
    s, f = np.array(rows, dtype=float).T
    hits, misses, sizes = _Column(s), _Column(f), _Column(s + f)
    all_hits, all_trials = float(s.sum()), float((s + f).sum())
    log_odds = math.log(all_hits / (all_trials - all_hits))

    @cache
    def best(log_strength: float) -> tuple[float, float]:
        """The likeliest a and b that have this sum."""

        def shapes(t: float) -> tuple[float, float]:
            return math.exp(log_strength) / (1 + math.exp(-t)), math.exp(log_strength) / (1 + math.exp(t))

        def imbalance(t: float) -> float:
            a, b = shapes(t)
            return math.log(misses.slope(b) / hits.slope(a))

        return shapes(crossing(imbalance, log_odds - 50, log_odds + 50, _NOISE / 4)[0])

    def fall(log_strength: float) -> float:
        """Positive where a greater sum is less likely."""
        a, b = best(log_strength)
        before = len(rows) * float(_digamma_gap(b, a)) if b >= _SERIES_FROM else math.inf
        if 100 * before < misses.slope(b):
            # Failures and trials are all but equal where successes are rare, so pair the terms the other way.
            return (float(_digamma_gap(b + f, a + s).sum()) / before - 1) / 10
        return 1 - (a * hits.slope(a) + b * misses.slope(b)) / ((a + b) * sizes.slope(a + b))

    def log_likelihood(bounds: tuple[float, float]) -> float:
        a, b = best(bounds[0])
        return hits.log_rising(a) + misses.log_rising(b) - sizes.log_rising(a + b)

    # A peak lies wherever the likelihood surely rises at one sum and surely falls at the next.
    sure = [(at, fell > 0) for at in _LOG_STRENGTHS if abs(fell := fall(at)) > 4 * _NOISE]
    peaks = [enclose(fall, low, high, _NOISE) for (low, before), (high, after) in pairwise(sure) if after > before]
    one_rate = all_hits * log_odds + all_trials * math.log1p(-all_hits / all_trials)
    peak = max(peaks, key=log_likelihood, default=None)
    if peak is None or (not sure[-1][1] and log_likelihood(peak) <= one_rate):
        return []
    ends = zip(best(peak[0]), best(peak[1]), strict=True)
    return [Approx.of((low + high) / 2, 10 * _NOISE, abs(high - low) / 2) for low, high in ends]


def _rows(successes: Sequence[int], trials: Sequence[int]) -> list[tuple[int, int]]:
    if len(successes) != len(trials):
        raise Refusal(f"`fit_beta` needs two columns of one length, and has {len(successes):,} and {len(trials):,}")
    rows = [(count(s), count(n)) for s, n in zip(successes, trials, strict=True)]
    for position, (s, n) in enumerate(rows):
        if s > n:
            raise BadEntry(position, f"`fit_beta` has {s:,} successes in only {n:,} trials")
        if n > MOST_TRIALS:
            raise BadEntry(position, "`fit_beta` has more than 1e12 trials")
    if not any(0 < s < n for s, n in rows):
        raise Refusal("`fit_beta` needs a group that has both successes and failures; without one, choose a `beta`")
    return rows
