"""The tails and quantiles of the gamma distribution with rate 1, which are also those of the Poisson."""

import math
from functools import lru_cache
from typing import Any

from sitegen.stats.balls import Ball, certified
from sitegen.stats.inputs import is_exact, remembered, smaller_tail
from sitegen.stats.numbers import Approx, Number
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.logodds import log_of
from sitegen.stats.numerical.roots import rough_normal_quantile, tail_root
from sitegen.stats.sums import HALF, VANISHING, VANISHING_LOG, Sides

_LARGE_SHAPE = 60  # beyond this, flint's own series can take seconds or lose every digit
_LARGEST_SUMMED = 20_000  # beyond this, an integral is quicker than our series
_DEPTH = 90  # the integral stops where the logarithm of its integrand has fallen this far
_BITS_FOR_AN_INTEGRAL = 120
_MOST_STEPS = 40
_QUANTILE_BITS = 68  # 20 digits


def gamma_tails(shape: Number, x: Number) -> Sides:
    """The chances below and above a positive x."""
    if x > max(-2 * VANISHING_LOG, 10 * shape):
        return 1 - VANISHING, VANISHING
    side = -1 if x < shape else 1
    digits = 25 if is_exact(shape, x) else 20  # a quantile has no more to give
    near = certified(lambda a, x: _tail(a, x, side), shape, x, digits=digits)
    # Only for a tiny shape is the tail that leads away from the mean so large that the other would lose digits.
    far = 1 - near if near.value < 0.9 else certified(lambda a, x: _tail(a, x, -side), shape, x, digits=digits)
    return (near, far) if side < 0 else (far, near)


@remembered
def gamma_quantile(shape: Number, q: Number) -> Approx:
    """By Newton's method on the logarithm of the smaller tail, which is concave in t = log x.

    A step whose slope is a ball over all of a stretch, and which lands inside it, proves that it holds the root.
    """
    side, tail = (1, 1 - q) if q > HALF else (-1, q)
    guess = _rough_log_quantile(float(shape), log_of(tail), side)

    def enclosed(a: Ball, wanted: Ball) -> Ball:
        log_scale = a.lgamma()

        def density(t: Ball) -> Ball:
            return (a * t - t.exp() - log_scale).exp()

        t = type(a)(guess)
        for _ in range(_MOST_STEPS):
            found, slope = _tail(a, t.exp(), side), density(t)
            gap = side * (found - wanted)
            reach = (2 * gap / slope).abs_upper()
            around = t + reach.union(-reach)
            root = t + gap / density(around)
            is_best = gap.rel_accuracy_bits() < 2 or root.rad() * 2**_QUANTILE_BITS < 1
            if is_best and around.contains(root):
                return root.exp()
            if gap.contains(0):
                break
            t = (t + side * (found / wanted).log() * found / slope).mid()
        return type(a)("nan")

    return certified(enclosed, shape, tail, digits=20)


def rough_gamma_quantile(shape: Number, q: Number) -> float:
    is_upper, tail = smaller_tail(q)
    a = float(shape)
    if not tail or not _is_ordinary(a, log_tail := math.log(tail)):
        return float(gamma_quantile(shape, q))
    return math.exp(_rough_log_quantile(a, log_tail, 1 if is_upper else -1))


def _is_ordinary(a: float, log_tail: float) -> bool:
    return 0.1 < a < 1e6 and log_tail > -50


@lru_cache(maxsize=1024)
def _rough_log_quantile(a: float, log_tail: float, side: int) -> float:
    """The cube root is nearly normal, as Wilson and Hilferty found. At ordinary sizes a search in floats follows."""
    cube_root = 1 - 1 / (9 * a) - side * rough_normal_quantile(log_tail) / (3 * math.sqrt(a))
    # The chance below x is at most xᵃ / a!, and nearly that where x is small.
    log_below = log_tail if side < 0 else math.log1p(-math.exp(log_tail))
    t = (log_below + math.lgamma(a + 1)) / a
    if cube_root > 0:
        t = max(t, math.log(a) + 3 * math.log(cube_root))
    if side > 0 and log_tail < -10 * (a + 1):
        t = math.log(-log_tail + (a - 1) * math.log(-log_tail) - math.lgamma(a))
    if not _is_ordinary(a, log_tail):
        return t

    def logs_at(turned: float) -> tuple[float, float, float]:
        """An upper tail is a lower one of −t."""
        t = -side * turned
        x = math.exp(t)
        log_density = a * t - x - math.lgamma(a)
        near_side, ratio = (-1, _lower_series(a, x)) if x < a + 1 else (1, _upper_fraction(a, x))
        log_near = log_density + math.log(ratio)
        return log_near if near_side == side else math.log1p(-math.exp(log_near)), log_density, side * (x - a)

    return -side * tail_root(logs_at, log_tail, -side * t)


def _lower_series(a: float, x: float) -> float:
    """The lower tail over the density of log x."""
    total = term = 1 / a
    while term > 1e-16 * total:
        a += 1
        term *= x / a
        total += term
    return total


def _upper_fraction(a: float, x: float) -> float:
    """The upper tail over the density of log x: Legendre's continued fraction, as the sum of its changes."""
    bottom = x + 1 - a
    total = change = ratio = 1 / bottom
    k = 0
    while abs(change) > 1e-16 * total:
        k += 1
        bottom += 2
        pull = k * (k - a) * ratio
        ratio = 1 / (bottom - pull)
        change *= pull * ratio
        total += change
    return total


def _tail(a: Ball, x: Ball, side: int) -> Ball:
    """The chance below x for side −1, and above it for 1."""
    sharp_bits = _BITS_FOR_AN_INTEGRAL if a > _LARGE_SHAPE else _QUANTILE_BITS
    if min(a.rel_accuracy_bits(), x.rel_accuracy_bits()) < sharp_bits:
        # A tail only rises or only falls with each. Wide balls would count their errors many times, and slowly.
        return _sharp_tail(a.lower(), x.upper(), side).union(_sharp_tail(a.upper(), x.lower(), side))
    return _sharp_tail(a, x, side)


def _sharp_tail(a: Ball, x: Ball, side: int) -> Ball:
    if not a > _LARGE_SHAPE:
        return x.gamma_lower(a, regularized=1) if side < 0 else x.gamma_upper(a, regularized=1)
    if a < _LARGEST_SUMMED and x < a + 8 * a.sqrt():
        below = _by_series(a, x)
        return below if side < 0 else 1 - below
    near_side = -1 if x < a else 1
    near = _by_integral(a, x, near_side)
    return near if side == near_side else 1 - near


def _by_series(a: Ball, x: Ball) -> Ball:
    """The lower tail. Each term is a smaller share of the one before, so a geometric series bounds the rest."""
    import flint

    negligible = flint.arb(2) ** -flint.ctx.prec
    total = term = 1 / a
    bottom = a
    while term.mid() > negligible * total.mid() or not x < bottom:
        for _ in range(16):
            bottom += 1
            term *= x / bottom
            total += term
    rest = term * x / (bottom - x)
    return (a * x.log() - x - a.lgamma()).exp() * (total + rest.union(0))


def _by_integral(a: Ball, x: Ball, side: int) -> Ball:
    """The tail that leads away from the mean. With u = x eᵗ, its integrand falls from 1 and is log-concave."""
    import flint

    def log_height(t: Any) -> Any:
        # eᵗ − 1 − t is written so that a wide ball of t cancels nothing.
        return (a - x) * t - x * t * t * t.hypgeom_1f1(1, 3) / 2

    end = (side / (abs(a - x) + x.sqrt())).mid()
    while not log_height(end) < -_DEPTH and abs(end) < _DEPTH:
        end *= 2
    tolerance = flint.arb(2) ** -92
    inner = flint.acb.integral(lambda s, _: log_height(s * end).exp(), 0, 1, rel_tol=tolerance, abs_tol=tolerance)
    rest = log_height(end).exp() / -log_height(end)
    return (a * x.log() - x - a.lgamma()).exp() * abs(end) * (inner.real + rest.union(0))


def float_gamma_tails(shape: Floats, x: Floats) -> tuple[Floats, Floats]:
    from scipy.special import gammainc, gammaincc

    return gammainc(shape, x), gammaincc(shape, x)
