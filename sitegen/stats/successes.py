"""The chance of k successes in n trials. A belief about p needs these without the rest of their families."""

import math
from fractions import Fraction

from sitegen.stats.gamma import choose, multichoose
from sitegen.stats.numbers import EXACT_BITS, Number, bits, bounded, divide, power


def binomial_chance(k: int, n: int, p: Number) -> Number:
    if isinstance(p, Fraction) and n * bits(p) <= EXACT_BITS:
        wins, out_of = p.as_integer_ratio()
        return Fraction(math.comb(n, k) * wins**k * (out_of - wins) ** (n - k), out_of**n)
    return bounded(choose(n, k) * power(p, k) * power(1 - p, n - k))


def beta_binomial_chance(k: int, n: int, a: Number, b: Number) -> Number:
    return bounded(divide(multichoose(a, k) * multichoose(b, n - k), multichoose(a + b, n)))
