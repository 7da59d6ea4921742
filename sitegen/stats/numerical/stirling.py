"""Stirling's series for log Γ, so that a beta tail need not wait for python-flint to be imported."""

import math
from decimal import Decimal, localcontext
from functools import lru_cache

from sitegen.stats.numbers import WIDE

# The logarithm of a likelihood can have 15 digits before its point, and 20 are wanted after it.
WORKING = WIDE.copy()
WORKING.prec = 38

_LOG_ROOT_TWO_PI = Decimal("0.9189385332046727417803297364056176398614")
# B(2k) / (2k (2k − 1)), for the Bernoulli numbers B. From 40 on, the next term is under 1e-25.
_TERMS = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360), (1, 156))
_ACCURATE_FROM = 40


@lru_cache(maxsize=4096)
def log_gamma(x: Decimal) -> Decimal:
    with localcontext(WORKING):
        if x < _ACCURATE_FROM:
            steps = _ACCURATE_FROM - int(x)
            rising = math.prod((x + step for step in range(1, steps)), start=x)
            return log_gamma(x + steps) - rising.ln()
        series = sum(top / (bottom * x ** (2 * k + 1)) for k, (top, bottom) in enumerate(_TERMS))
        return (x - Decimal("0.5")) * x.ln() - x + _LOG_ROOT_TWO_PI + series


def stirling_remainder(x: float) -> float:
    """What Stirling's formula leaves out of log Γ(x). Differences of `math.lgamma` lose this at large x."""
    if x < 10:
        return math.lgamma(x) - (x - 0.5) * math.log(x) + x - float(_LOG_ROOT_TWO_PI)
    return sum(top / bottom * x ** (-2 * k - 1) for k, (top, bottom) in enumerate(_TERMS))
