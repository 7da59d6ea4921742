"""Weighted beta densities in floats, for what has no closed form."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from sitegen.stats.beta import from_logits
from sitegen.stats.families.beta import Beta
from sitegen.stats.numbers import Number
from sitegen.stats.numerical import logodds
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.logodds import doubt, log_of
from sitegen.stats.numerical.roots import enclose
from sitegen.stats.numerical.stirling import log_beta_peak

FARTHEST = 30  # the inverse hyperbolic sine of log-odds that no beta density reaches
_LARGEST_PLAIN = 300  # a + b up to which the plain formula keeps 12 digits
_LADDER = np.linspace(-4, 4, 33)


class Densities:
    """Each attribute is a column with a row for each density. So is each result, for a row of log-odds."""

    def __init__(self, betas: Sequence[tuple[Beta, Number]]) -> None:
        self.weights = [weight for _, weight in betas]
        rows = [(float(part.a), float(part.b), log_of(weight)) for part, weight in betas]
        self.a, self.b, self.log_weight = np.array(rows).reshape(-1, 3).T[:, :, None]
        self.log_peak = np.array([log_beta_peak(a, b) for a, b, _ in rows])[:, None]
        self.centre = np.log(self.a / self.b)
        self.spread = np.sqrt(1 / self.a + 1 / self.b)
        # The error of a logarithm within a few spreads of the centre: mostly the rounding of t, times the slope.
        self.noise = max((_noise(part) + doubt(weight) for part, weight in betas), default=1e-14)

    def log_density(self, t: Floats) -> Floats:
        """The weighted density of the log-odds."""
        return logodds.log_density(self.a, self.b, self.log_peak + self.log_weight, t)

    def log_height(self, t: Floats) -> Floats:
        """The weighted density of p itself."""
        at_mean = self.log_peak + self.log_weight + np.log(2 + self.a / self.b + self.b / self.a)
        of_p, of_rest = logodds.log_ratios(self.a, self.b, t)
        height: Floats = at_mean + (self.a - 1) * of_p + (self.b - 1) * of_rest
        return height

    def log_tails(self, t: Floats) -> tuple[Floats, Floats]:
        """The weighted masses below and above t."""
        below, above = logodds.log_tails(self.a, self.b, self.log_peak, t)
        return below + self.log_weight, above + self.log_weight

    def quantile(self, mass: Number) -> Number:
        """The place that has this much of the weights below it."""

        @cache
        def surplus(passed: tuple[bool, ...]) -> list[float]:
            exact = sum(weight for weight, counts in zip(self.weights, passed, strict=True) if counts) - mass
            return [log_of(exact * sign) if exact * sign > 0 else -math.inf for sign in (1, -1)]

        def balance(place: float) -> float:
            """The logarithm of the mass below over `mass`, straightened, at the log-odds sinh(place)."""
            # Between two distant humps only their tails decide, so whole weights are set against `mass` exactly.
            below, above = (side[:, 0] for side in self.log_tails(np.sinh([place])))
            passed = below > above
            over, under = surplus(tuple(passed))
            more, less = np.logaddexp.reduce([over, *below[~passed]]), np.logaddexp.reduce([under, *above[passed]])
            return float(more - less) / (1 + math.sqrt(-max(more, less, -1e300) + 1))

        # One look at many places costs no more than a step of the search, and saves most of them.
        places = np.arcsinh(self.centre + self.spread * _LADDER).ravel()
        excess = np.logaddexp.reduce(self.log_tails(np.sinh(places))[0]) - log_of(mass)
        low, high = places[excess < -1e-3].max(initial=-FARTHEST), places[excess > 1e-3].min(initial=FARTHEST)
        return from_logits([math.sinh(end) for end in enclose(balance, float(low), float(high), self.noise)])


@np.errstate(all="ignore")
def rough_heights(betas: Sequence[tuple[Beta, Number]], x: Floats) -> Floats:
    """For a figure: the sum of the densities at each x. It may be infinite at 0 and 1."""
    (part, weight), *others = betas
    a, b = float(part.a), float(part.b)
    if others or min(a, b) < 1 or a + b > _LARGEST_PLAIN:
        t = np.log(x / (1 - x)).clip(-1e12, 1e12)
        return np.asarray(np.exp(Densities(betas).log_height(t)).sum(axis=0))
    log_scale = log_of(weight) + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    logs = log_scale + ((a - 1) * np.log(x) if a > 1 else np.zeros(x.shape))
    if b > 1:
        logs += (b - 1) * np.log1p(-x)
    return np.asarray(np.exp(logs))


def _noise(part: Beta) -> float:
    a, b = float(part.a), float(part.b)
    shift = doubt(part.a) + doubt(part.b) + 2e-16 * abs(math.log(a / b))
    shift += 1e-16 / max(min(a, b) / (a + b), logodds.CROWDED)
    # With a tiny parameter the tail that is computed is nearly 1, and the other loses digits.
    return 4e-14 + 1e-15 / min(a, b) + 4 * shift * math.sqrt(1 + min(a, b))
