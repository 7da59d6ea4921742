"""The tails of the gamma distribution with rate 1, which are also those of the Poisson."""

import math
from fractions import Fraction
from typing import Any

from sitegen.stats.balls import Ball, ball, certified, wide_precision
from sitegen.stats.distribution.floats import FloatSides
from sitegen.stats.numbers import Number
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.roots import Rising
from sitegen.stats.sums import VANISHING, VANISHING_LOG, Sides

_LARGE_SHAPE = 100  # beyond this, flint's own series can take seconds or lose every digit
_LEAST_QUICK_SHAPE = Fraction(1, 10)
_LARGEST_QUICK_SHAPE = 60  # beyond this, flint is slow on the series far above the mean
_LEAST_QUICK_TAIL = Fraction(1, 10**12)
_FAR = 6.0  # an excess that stands for a chance too near 1 to take its odds
_DEPTH = 90  # the integral stops where the logarithm of its integrand has fallen this far


def gamma_tails(shape: Number, x: Number) -> Sides:
    """The chances below and above a positive x."""
    if x > max(-2 * VANISHING_LOG, 10 * shape):
        return 1 - VANISHING, VANISHING
    if shape <= _LARGE_SHAPE:
        below = certified(lambda a, x: x.gamma_lower(a, regularized=1), shape, x) if x < shape + 1 else None
        if below is not None and below.value < 0.9:  # the other then keeps its digits too
            return below, 1 - below
        above = certified(lambda a, x: x.gamma_upper(a, regularized=1), shape, x)
        return (1 - above if below is None else below), above
    side = -1 if x < shape else 1
    near = certified(lambda a, x: _by_integral(a, x, side), shape, x)
    return (near, 1 - near) if side < 0 else (1 - near, near)


def quick_excess(shape: Number, q: Number) -> Rising | None:
    """For the search of an ordinary quantile, in balls throughout: how far the chance below shape × eᵗ is past q."""
    if not (_LEAST_QUICK_SHAPE < shape <= _LARGEST_QUICK_SHAPE and _LEAST_QUICK_TAIL < q < 1 - _LEAST_QUICK_TAIL):
        return None
    with wide_precision():
        a, wanted = ball(shape), ball(q)
        wanted_odds = wanted / (1 - wanted)
        log_factorial = (a + 1).lgamma()

    def excess(t: float) -> float:
        with wide_precision():
            x = a * ball(Fraction(t)).exp()
            # No term of this series is negative, so it loses no digits.
            below = (a * x.log() - x - log_factorial).exp() * x.hypgeom_1f1(1, a + 1)
            gap = (below / (1 - below) / wanted_odds).log()
            if not gap.is_finite():
                return _FAR if below > wanted else -_FAR if below < wanted else 0.0
            return 0.0 if gap.contains(0) else math.asinh(float(gap))

    return excess


def _by_integral(a: Ball, x: Ball, side: int) -> Ball:
    """The tail that leads away from the mean. With u = x eᵗ, its integrand falls from 1 and is log-concave."""
    import flint

    def log_height(t: Any) -> Any:
        # eᵗ − 1 − t is written so that a wide ball of t cancels nothing.
        return (a - x) * t - x * t * t * t.hypgeom_1f1(1, 3) / 2

    end = (side / (abs(a - x) + x.sqrt())).mid()
    while not log_height(end) < -_DEPTH and abs(end) < _DEPTH:
        end *= 2
    tolerance = flint.arb(2) ** -100
    inner = flint.acb.integral(lambda s, _: log_height(s * end).exp(), 0, 1, rel_tol=tolerance, abs_tol=tolerance)
    rest = log_height(end).exp() / -log_height(end)
    return (a * x.log() - x - a.lgamma()).exp() * abs(end) * (inner.real + rest.union(0))


def float_gamma_tails(shape: Floats, x: Floats) -> FloatSides:
    from scipy.special import gammainc, gammaincc

    return gammainc(shape, x), gammaincc(shape, x)
