"""Factorials and their ratios at any size: in fractions while those are short, and then to 20 digits."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

from sitegen.stats.balls import certified
from sitegen.stats.numbers import EXACT_BITS, EXACT_DIGITS, WIDE, Approx, Number, approx, bits, bounded, exp

# The logarithm of a likelihood can have 15 digits before its point, and 20 are wanted after it.
WORKING = WIDE.copy()
WORKING.prec = 38

_LOG_ROOT_TWO_PI = Decimal("0.9189385332046727417803297364056176398614")
# B(2k) / (2k (2k − 1)), for the Bernoulli numbers B. From 40 on, the next term is under 1e-25.
_STIRLING = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360), (1, 156))
_STIRLING_FROM = 40


@lru_cache(maxsize=4096)
def log_gamma(x: Decimal) -> Decimal:
    with localcontext(WORKING):
        if x < _STIRLING_FROM:
            steps = _STIRLING_FROM - int(x)
            return log_gamma(x + steps) - math.prod((x + step for step in range(1, steps)), start=x).ln()
        series = sum(top / (bottom * x ** (2 * k + 1)) for k, (top, bottom) in enumerate(_STIRLING))
        return (x - Decimal("0.5")) * x.ln() - x + _LOG_ROOT_TWO_PI + series


def certified_log_gamma(x: Number) -> Approx:
    """The same, with the errors of the series, of rounding and of x itself."""
    near = approx(x)
    steepest = Decimal(1 / float(near) + math.log1p(float(near)))
    with localcontext(WORKING):
        logarithm = log_gamma(near.value)
        return Approx(logarithm, Decimal("1e-22") + abs(logarithm).scaleb(-35) + near.error * steepest)


def stirling_remainder(x: float) -> float:
    """What Stirling's formula leaves out of log Γ(x). Differences of `math.lgamma` lose this at large x."""
    if x < 10:
        return math.lgamma(x) - (x - 0.5) * math.log(x) + x - float(_LOG_ROOT_TWO_PI)
    return sum(top / bottom * x ** (-2 * k - 1) for k, (top, bottom) in enumerate(_STIRLING))


@lru_cache(maxsize=1024, typed=True)
def multichoose(a: Number, k: int) -> Number:
    """a (a + 1) … (a + k − 1) / k!, for any positive a."""
    if k == 0:
        return 1
    if isinstance(a, int):
        if min(k, a - 1) * math.log2(math.e * (a + k) / max(1, min(k, a - 1))) <= EXACT_BITS:
            return math.comb(a + k - 1, k)
    elif isinstance(a, Fraction) and k * bits(a + k) <= 2 * EXACT_BITS:
        top, bottom = a.as_integer_ratio()
        return bounded(Fraction(math.prod(range(top, top + k * bottom, bottom)), bottom**k * math.factorial(k)))
    near = approx(a)
    with localcontext(WORKING):
        whole = log_gamma(near.value + k)
        logarithm = whole - log_gamma(near.value) - log_gamma(Decimal(k + 1))
        # An error in a moves both of its terms alike, which `certified_log_gamma` would count twice.
        steepest = 1 / float(near) + math.log1p(k / float(near))
        error = Decimal("1e-22") + abs(whole).scaleb(-35) + near.error * Decimal(steepest)
    return exp(Approx(logarithm, error))


def choose(n: int, k: int) -> Number:
    return multichoose(n - k + 1, k) if 0 <= k <= n else 0


def factorial(n: int) -> Number:
    if math.lgamma(n + 1) < EXACT_DIGITS * math.log(10):
        return math.factorial(n)
    return certified(lambda x: x.gamma(), n + 1)
