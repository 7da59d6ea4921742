from dataclasses import field
from decimal import Decimal

import numpy as np

from sitegen.stats import beta
from sitegen.stats.balls import certified
from sitegen.stats.decimals import WIDE
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.arguments import beta_shape, one_of, quotient, reciprocal
from sitegen.stats.distribution.continuous import Continuous
from sitegen.stats.distribution.floats import FloatSides, either, floats, log_at_zero, log_poisson
from sitegen.stats.distribution.notation import call
from sitegen.stats.distribution.regions import Support
from sitegen.stats.gamma import factorial, multichoose
from sitegen.stats.inputs import number, written
from sitegen.stats.numbers import Number, approx, bounded, divide, power
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.incomplete_gamma import (
    float_gamma_tails,
    gamma_quantile,
    gamma_tails,
    rough_gamma_quantile,
)
from sitegen.stats.sums import Sides, chance
from sitegen.structs import Struct


class Gamma(Continuous, Struct):
    shape: Number
    rate: Number
    is_by_scale: bool = field(default=False, compare=False)  # as the author wrote it

    def __str__(self) -> str:
        if self.is_by_scale:
            return call("gamma", self.shape, scale=divide(1, self.rate))
        return call("gamma", self.shape, rate=self.rate)

    @property
    def support(self) -> Support:
        return 0, None

    @property
    def mean(self) -> Number:
        return quotient(self.shape, self.rate)

    @property
    def variance(self) -> Number:
        return quotient(self.mean, self.rate)

    @property
    def mode(self) -> Number:
        return divide(self.shape - 1, self.rate) if self.shape > 1 else 0

    def moment(self, order: Number) -> Number | None:
        if not isinstance(order, int) or order < 0:
            return None
        return bounded(divide(multichoose(self.shape, order) * factorial(order), power(self.rate, order)))

    def exceeds(self, other: Distribution) -> Number:
        if not isinstance(other, Gamma):
            return super().exceeds(other)
        return chance(*beta.tails(other.shape, self.shape, divide(other.rate, self.rate + other.rate)))

    def _tails(self, x: Number) -> Sides:
        return gamma_tails(self.shape, x * self.rate)

    def _searched_quantile(self, q: Number) -> Number:
        return divide(gamma_quantile(self.shape, q), self.rate)

    def rough_quantile(self, q: Number) -> float:
        return float(WIDE.divide(Decimal(rough_gamma_quantile(self.shape, q)), approx(self.rate).value))

    def _density(self, x: Number) -> Number:
        if x == 0:
            return self._density_at_start(self.shape, self.rate)
        return self.rate * certified(lambda a, u: ((a - 1) * u.log() - u - a.lgamma()).exp(), self.shape, x * self.rate)

    def _affine(self, scale: Number, shift: Number) -> Distribution:
        if scale < 0 or scale == 1:
            return super()._affine(scale, shift)
        return Gamma(self.shape, divide(self.rate, scale)).affine(1, shift)

    def _plus(self, other: Distribution) -> Distribution | None:
        if not isinstance(other, Gamma) or other.rate != self.rate:
            return None
        return Gamma(number(self.shape + other.shape), self.rate)

    def _sum_of(self, n: int) -> Distribution:
        return gamma(n * self.shape, rate=self.rate)

    def _log_heights(self, x: Floats) -> Floats:
        shape, rate = floats(self.shape), floats(self.rate)
        inner = log_poisson(shape, x * rate) + np.log(shape) - np.log(x)
        return inner if x.all() else np.where(x == 0, log_at_zero(shape, rate), inner)

    def _cumulative(self, x: Floats) -> FloatSides:
        return float_gamma_tails(floats(self.shape), x * floats(self.rate))

    def places(self, below: Floats, above: Floats) -> Floats:
        from scipy.special import gammainccinv, gammaincinv

        tail = np.minimum(below, above)
        return either(below <= above, gammaincinv, gammainccinv, floats(self.shape), tail) / floats(self.rate)


def gamma(shape: Number, _: Number | None = None, *, rate: Number | None = None, scale: Number | None = None) -> Gamma:
    """On the positive numbers, the density proportional to x^(shape − 1) e^(−rate x). The scale is 1/rate."""
    shape = beta_shape(shape, "the `shape` of `gamma`")
    lead = "shape, " if isinstance(shape, np.ndarray) else f"{written(shape)}, "
    name, value = one_of("gamma", _, lead, rate=rate, scale=scale)
    return Gamma(shape, value if name == "rate" else reciprocal(value), name == "scale")
