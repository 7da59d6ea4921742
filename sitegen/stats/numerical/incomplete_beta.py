"""The incomplete beta function and its inverse, in decimals, over the log-odds t = log(x / (1 − x)).

python-flint has the function too, but it is far slower and gives no digit for some lopsided counts within our limits.
"""

import math
from decimal import Decimal, localcontext
from typing import TypeVar

from sitegen.stats.numbers import Refusal
from sitegen.stats.numerical.stirling import WORKING, log_gamma

RELATIVE_ERROR = 1e-20
_CONVERGED = Decimal("1e-25")
_Real = TypeVar("_Real", float, Decimal)


def _continued_fraction(a: _Real, b: _Real, x: _Real, converged: _Real) -> _Real:
    """xᵃ (1 − x)ᵇ / B(a, b) over the lower tail, by Lentz's method. It is quick below the mean."""
    c = type(x)(1)
    product = d = 1 / (1 - (a + b) * x / (a + 1))
    m = 0
    while True:
        m += 1
        k = a + 2 * m
        even_term = m * (b - m) * x / ((k - 1) * k)
        odd_term = -(a + m) * (a + b + m) * x / (k * (k + 1))
        for term in (even_term, odd_term):
            c = 1 + term / c
            d = 1 / (1 + term * d)
            product *= c * d
        if abs(c * d - 1) < converged:
            return a / product


def logit_quantile(a: Decimal, b: Decimal, q: Decimal) -> tuple[Decimal, Decimal]:
    """Bounds on the log-odds t of a quantile up to the median.

    The logarithm of the tail is concave in t, so Newton's method converges from any start.
    """
    with localcontext(WORKING):
        t = Decimal(_first_guess(float(a), float(b), math.log(q) if q > 1e-300 else float(q.ln())))
        while True:
            below, slope = below_logit(a, b, t)
            miss = (below / q).ln()
            step = miss * below / slope
            t -= step
            left = 10 * abs(step) * (abs(step) + abs(miss))
            noise = 1000 * _CONVERGED * below / slope
            if left < max(noise, Decimal(RELATIVE_ERROR)):
                return t - left - noise, t + left + noise


def _first_guess(a: float, b: float, log_q: float) -> float:
    """A normal approximation and then, at ordinary sizes, the same steps in floats.

    scipy's `betaincinv` would do, but importing it takes as long as five hundred quantiles.
    """
    if min(a, b) > 1000 and log_q > -50:
        from statistics import NormalDist

        # With the skewness of the log-odds allowed for, two steps remain.
        z = NormalDist().inv_cdf(math.exp(log_q))
        u, v = 1 / (a - 0.5), 1 / (b - 0.5)
        t = math.log(v / u) + z * math.sqrt(u + v) + (z * z - 1) * (v - u) / 6
    else:
        skew = 1 / 3 if min(a, b) > 1 else 0
        t = math.log((a - skew) / (b - skew)) - math.sqrt(min(1 / a + 1 / b, 4) * 1.28 * abs(log_q + math.log(2)))
    miss = 1 if min(a, b) > 0.1 and a + b < 1e6 and log_q > -50 else 0.0
    while abs(miss) > 1e-6:
        log_x, log_y = -math.log1p(math.exp(-t)), -math.log1p(math.exp(t))
        log_front = a * log_x + b * log_y + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
        if t < math.log((a + 1) / (b + 1)):
            log_below = log_front - math.log(_continued_fraction(a, b, math.exp(log_x), 1e-12))
        else:
            log_below = math.log1p(-math.exp(log_front) / _continued_fraction(b, a, math.exp(log_y), 1e-12))
        miss = log_below - log_q
        t -= miss * math.exp(log_below - log_front)
    return t


def below_logit(a: Decimal, b: Decimal, t: Decimal) -> tuple[Decimal, Decimal]:
    """The distribution function and the density of the log-odds."""
    odds = (-abs(t)).exp()
    larger = 1 / (1 + odds)
    log_larger = -(1 + odds).ln()
    x, y = (larger, odds * larger) if t > 0 else (odds * larger, larger)
    log_front = (a + b) * log_larger + (-b if t > 0 else a) * t + log_gamma(a + b) - log_gamma(a) - log_gamma(b)
    if log_front < WORKING.Emin:
        raise Refusal("the chance is too small to write down")
    front = log_front.exp()
    if x * (b + 1) < y * (a + 1):
        return front / _continued_fraction(a, b, x, _CONVERGED), front
    return 1 - front / _continued_fraction(b, a, y, _CONVERGED), front
