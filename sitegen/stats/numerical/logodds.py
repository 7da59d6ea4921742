"""Beta distributions over arrays of floats.

A place is given by its log-odds t = log(p / (1 − p)) and a result by its logarithm. So neither end of [0, 1] is
crowded, no density is infinite, and no tail underflows.
"""

import math

import numpy as np

from sitegen.stats.inputs import relative_error
from sitegen.stats.numbers import Number, approx
from sitegen.stats.numerical.floats import Floats

CROWDED = 1e-3  # a float that is nearer than this to 1 has lost too many digits of its distance
_SMALLEST_TAIL = 1e-200
_FAR_TERMS = 12  # of the continued fraction, which needs only a few where the tail is that small


def log_of(x: Number) -> float:
    """The logarithm of a number that may be 0, or too small for a float."""
    rough = float(x)
    if rough > 1e-300:
        return math.log(rough)
    value = approx(x).value
    return float(value.ln()) if value > 0 else -math.inf


def logit(p: Number) -> float:
    return log_of(p) - log_of(1 - p)


def doubt(x: Number) -> float:
    """The relative error of x, once it is a float."""
    return 2e-16 + float(relative_error(x))


def log_chance(t: Floats) -> Floats:
    """log p. Give −t for log(1 − p)."""
    return -np.logaddexp(0, -t)


@np.errstate(divide="ignore")
def log_complement(log_x: Floats) -> Floats:
    """log(1 − x), from log x."""
    return np.where(log_x < -1, np.log1p(-np.exp(log_x)), np.log(-np.expm1(log_x)))


@np.errstate(divide="ignore", over="ignore")
def log_ratios(a: Floats, b: Floats, t: Floats) -> tuple[Floats, Floats]:
    """log(p/m) and log((1 − p)/(1 − m)) for the mean m, accurate enough to be multiplied by a billion."""

    def one(a: Floats, b: Floats, step: Floats) -> Floats:
        rest = b / (a + b)
        change = rest * np.expm1(-step)
        return -np.where(abs(change) < 0.5, np.log1p(change), np.logaddexp(np.log(a / (a + b)), np.log(rest) - step))

    step = t - np.log(a / b)
    return one(a, b, step), one(b, a, -step)


def log_density(a: Floats, b: Floats, log_peak: Floats, t: Floats) -> Floats:
    """The density of t, given its height at the mean."""
    of_p, of_rest = log_ratios(a, b, t)
    return log_peak + a * of_p + b * of_rest


@np.errstate(divide="ignore")
def log_tails(a: Floats, b: Floats, log_peak: Floats, t: Floats) -> tuple[Floats, Floats]:
    """The chances below and above t."""
    from scipy.special import betainc, betaincc, expit

    a, b, log_peak, t = np.broadcast_arrays(a, b, log_peak, t)
    # Mirror each place so that its lower tail is the one that can be small.
    mirrored = t > np.log((a + 1) / (b + 1))
    a, b, t = np.where(mirrored, b, a), np.where(mirrored, a, b), np.where(mirrored, -t, t)
    x, y, front = expit(t), expit(-t), log_density(a, b, log_peak, t)
    far = (front < math.log(_SMALLEST_TAIL)) | (x < _SMALLEST_TAIL)
    crowded = ~far & (y < CROWDED)  # `betaincc` is too slow to use everywhere
    plain = ~far & ~crowded
    near = np.empty(t.shape)
    # For two whole numbers scipy raises a rounded 1 − x to a huge power. The neighbouring float avoids that.
    near[plain] = np.log(betainc(a[plain], np.nextafter(b[plain], 0), x[plain]))
    near[crowded] = np.log(betaincc(b[crowded], np.nextafter(a[crowded], 0), y[crowded]))
    if far.any():
        near[far] = front[far] - np.log(_far_fraction(a[far], b[far], x[far], y[far]))
    other = log_complement(near)
    return np.where(mirrored, other, near), np.where(mirrored, near, other)


def _far_fraction(a: Floats, b: Floats, x: Floats, y: Floats) -> Floats:
    """The density over the lower tail: the even part of the continued fraction, which cancels nothing near x = 1."""
    gap = a * y - b * x + 1
    rest = np.zeros(x.shape)
    for m in range(_FAR_TERMS, 0, -1):
        before, shared = a + (2 * m - 1), m * (b - m) * x
        bottom = m + shared / before + (a + m) * (gap + m * (1 + y)) / (before + 2) + rest
        rest = (a + (m - 1)) * (a + b + (m - 1)) * shared * x / (before * before * bottom)
    return a * gap / (a + 1) + rest
