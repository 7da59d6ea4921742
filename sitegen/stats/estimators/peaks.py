"""The mean of a quantity over the number of successes, as a curve in p: in floats, for drawing and for searching."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from sitegen.stats.numerical.floats import Floats

_MOST_PEAKS = 8
_ZOOMS = 12


def log_ways(trials: int) -> Floats:
    """The logarithms of the binomial coefficients."""
    h = np.arange(trials)
    return np.append(0, np.cumsum(np.log((trials - h) / (h + 1))))


def smoothed(terms: Floats, logits: Floats) -> Floats:
    """For each row of `terms`, one entry for each h, its mean at the p with each of these log-odds."""
    trials = terms.shape[-1] - 1
    h = np.arange(trials + 1)
    ways = log_ways(trials)
    reach = 7 * math.isqrt(trials) + 20  # the chance of all beyond it is under 10⁻⁴²
    means = []
    for logit in logits:
        middle = round(trials / (1 + math.exp(-logit)))
        window = slice(max(0, middle - reach), middle + reach)
        logs = ways[window] + (h[window] - middle) * logit
        weights = np.exp(logs - logs.max())
        means.append(terms[..., window] @ weights / weights.sum())
    return np.array(means).T


def peaks(curve: Callable[[Floats], Floats], trials: int) -> list[Fraction]:
    """The p of the highest humps of such a curve, which is given over the log-odds.

    In θ = arcsin √p, the frequency has a standard deviation of 1/(2√n), and no hump is narrower. The search
    takes five steps to each, looks ever closer to both ends, and then zooms in.
    """
    steps = 16 * math.isqrt(trials) + 64
    inner = 2 * np.log(np.tan(np.arange(1, steps) * math.pi / 2 / steps))
    outer = inner[-1] + np.arange(1, 60)
    logits = np.concatenate([-outer[::-1], inner, outer])
    heights = np.pad(curve(logits), 1, constant_values=-np.inf)
    humps = np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:]))
    places = []
    for hump in humps[np.argsort(-heights[humps + 1], kind="stable")[:_MOST_PEAKS]]:
        near = logits
        for _ in range(_ZOOMS):
            near = np.linspace(near[max(hump - 1, 0)], near[min(hump + 1, len(near) - 1)], 9)
            hump = curve(near).argmax()
        edge = Fraction(1 / (1 + math.exp(abs(near[hump]))))
        places.append(edge if near[hump] < 0 else 1 - edge)
    return places
