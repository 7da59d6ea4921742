"""The beta distribution's tails and quantiles, to 20 digits however far out they lie."""

import math
from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction

from sitegen.stats.balls import Ball, certified
from sitegen.stats.decimals import UP, WIDE
from sitegen.stats.inputs import Real, is_exact, number, probability, remembered, smaller_tail, written
from sitegen.stats.numbers import EXACT_BITS, Approx, Number, Refusal, approx, bits, divide, power
from sitegen.stats.numerical.incomplete_beta import (
    RELATIVE_ERROR,
    below_odds,
    is_ordinary,
    odds_quantile,
    rough_logit_quantile,
)
from sitegen.stats.numerical.stirling import WORKING
from sitegen.stats.sums import HALF

SMALLEST_SHAPE = Fraction(1, 10**9)
LARGEST_SHAPE = 10**13


def shape(x: Real) -> Number:
    """One of the two parameters, checked."""
    a = number(x)
    if isinstance(a, int) and 0 < a <= LARGEST_SHAPE:
        return a
    if a <= 0:
        raise Refusal(f"both numbers of a `beta` must be above 0, and {written(a)} is not")
    if a < SMALLEST_SHAPE:
        raise Refusal("both numbers of a `beta` must be at least 1e-9")
    if a > LARGEST_SHAPE:
        raise Refusal("a beta distribution holds at most 1e13 successes and as many failures")
    return a


def cdf(a: Real, b: Real, x: Real) -> Number:
    """The chance of lying below x."""
    return tails(a, b, x)[0]


def sf(a: Real, b: Real, x: Real) -> Number:
    """The chance of lying above x."""
    return tails(a, b, x)[1]


def tails(a: Real, b: Real, x: Real) -> tuple[Number, Number]:
    """The chances below and above x. They are fractions where a and b are whole and not too large."""
    a, b, x = shape(a), shape(b), number(x)
    if not 0 < x < 1:
        if isinstance(x, Approx) and x.error and x in (0, 1):
            return _tails_at_an_end(a, b, x)
        return (0, 1) if x <= 0 else (1, 0)
    if isinstance(x, Fraction):
        if isinstance(a, int) and isinstance(b, int) and (a + b - 1) * bits(x) <= EXACT_BITS:
            exact = _binomial_tail(a, b, x)
            return exact, 1 - exact
        if x == HALF and _symmetric(a, b):
            return x, x
    if x > divide(a + 1, a + b + 2):
        above = _near_tail(b, a, 1 - x)
        return 1 - above, above
    below = _near_tail(a, b, x)
    return below, 1 - below


def quantile(a: Real, b: Real, q: Real) -> Number:
    """The x that has the chance q below it."""
    return _quantile(shape(a), shape(b), probability(q))


@remembered
def _quantile(a: Number, b: Number, q: Number) -> Number:
    if isinstance(q, int) or (_symmetric(a, b) and isinstance(q, Fraction) and q == HALF):
        return q
    if isinstance(b, int) and b == 1:
        return power(q, divide(1, a))
    if isinstance(a, int) and a == 1 and q > 1e-30:
        return 1 - power(1 - q, divide(1, b))
    is_upper = float(q) > 0.5
    corners = _corners(b, a, 1 - q, -1) if is_upper else _corners(a, b, q, -1)
    odds = [bound for corner in corners for bound in odds_quantile(*corner)]
    return _from_odds([WORKING.divide(1, bound) for bound in odds] if is_upper else odds)


def rough_quantile(a: Number, b: Number, q: Number) -> float:
    """The same in floats, for a q strictly between 0 and 1."""
    is_upper, tail = smaller_tail(q)
    first, second = (float(b), float(a)) if is_upper else (float(a), float(b))
    if not tail or not is_ordinary(first, second, log_tail := math.log(tail)):
        return float(quantile(a, b, q))
    t = rough_logit_quantile(first, second, log_tail)
    return 1 / (1 + math.exp(t if is_upper else -t))


def density(a: Number, b: Number, x: Number) -> Approx:
    """At an x strictly between 0 and 1."""

    def formula(a: Ball, b: Ball, x: Ball, rest: Ball) -> Ball:
        log_scale = (a + b).lgamma() - a.lgamma() - b.lgamma()
        return (log_scale + (a - 1) * x.log() + (b - 1) * rest.log()).exp()

    return certified(formula, a, b, x, 1 - x)


def sliver(a: Number, b: Number, low: Number, high: Number) -> Approx:
    """The chance of a range so narrow that its tails cancel. Simpson's rule lies between two cruder ones."""
    left, middle, right = (density(a, b, x) for x in (low, (low + high) * HALF, high))
    bend = approx(left + right - 2 * middle)
    return approx((high - low) * (middle + bend * Approx.of(1 / 6, absolute=0.5)))


def from_logits(logits: Sequence[float]) -> Approx:
    """A probability whose log-odds lie among these. Its distance from the nearer end keeps its digits."""
    return _from_odds([WORKING.exp(Decimal(t)) for t in logits])


def _from_odds(odds: Sequence[Decimal]) -> Approx:
    with localcontext(WORKING):
        if odds[0] > 1:
            return 1 - _hull([1 / (1 + bound) for bound in odds])
        return _hull([bound / (1 + bound) for bound in odds])


def _tails_at_an_end(a: Number, b: Number, x: Approx) -> tuple[Number, Number]:
    """For an x that cannot be told from 0, or from 1: the near tail is anything up to what its error can reach."""
    if x == 0 and x == 1:
        raise Refusal(f"too little is known of {x!r} to tell how much lies beyond it")
    if x == 1:
        return _tails_at_an_end(b, a, 1 - x)[::-1]
    most = approx(cdf(a, b, Approx(WIDE.multiply(3, x.error), Decimal(0))))
    below = Approx(Decimal(0), WIDE.add(most.value, most.error))
    return below, 1 - below


def _symmetric(a: Number, b: Number) -> bool:
    return is_exact(a, b) and a == b


def _binomial_tail(a: int, b: int, x: Fraction) -> Fraction:
    """The chance of fewer than b failures in a + b − 1 trials."""
    if b > a:
        return 1 - _binomial_tail(b, a, 1 - x)
    n, hit, miss = a + b - 1, x.numerator, x.denominator - x.numerator
    total = term = hit**n
    for failures in range(1, b):
        term = term * (n - failures + 1) * miss // (failures * hit)
        total += term
    return Fraction(total, x.denominator**n)


def _corners(a: Number, b: Number, x: Number, direction: int = 1) -> list[tuple[Decimal, Decimal, Decimal]]:
    """The extremes of uncertain arguments: a tail falls with a and rises with b, and a quantile does the opposite."""
    near_a, near_b, near_x = approx(a), approx(b), approx(x)
    if is_exact(a, b, x) or min(near_a.digits, near_b.digits, near_x.digits) > WORKING.prec:
        return [(WORKING.plus(near_a.value), WORKING.plus(near_b.value), WORKING.plus(near_x.value))]
    with localcontext(WORKING):
        return [
            (
                near_a.value - sign * direction * near_a.error,
                near_b.value + sign * direction * near_b.error,
                near_x.value + sign * near_x.error,
            )
            for sign in (-1, 1)
        ]


def _hull(values: list[Decimal]) -> Approx:
    """Call it within `WORKING`."""
    low, high = min(values), max(values)
    middle = (low + high) / 2
    return Approx(middle, UP.fma(middle, RELATIVE_ERROR, high - middle))


def _near_tail(a: Number, b: Number, x: Number) -> Approx:
    if not approx(x).digits:
        raise Refusal("the number is too near to 0 or 1 to tell how much lies beyond it")
    with localcontext(WORKING):
        return _hull([below_odds(a, b, x / (1 - x))[0] for a, b, x in _corners(a, b, x)])
