"""The weights of listed values, and the doubt that values which were cut off leave."""

import math
from decimal import Decimal
from typing import Any

from sitegen.stats.numbers import EXACT_BITS, Approx, Number, approx


def is_zero(x: Number) -> bool:
    """Exactly, and not merely within its error."""
    return not (x.value or x.error) if isinstance(x, Approx) else x == 0


def widened(x: Number, doubt: Number) -> Number:
    """`x` with a further error."""
    return x + Approx(Decimal(0), 2 * approx(doubt).value) if doubt else x


def alike(weights: list[Number]) -> list[Number]:
    """The weights as the least whole numbers in the same ratios or, if those are too long, as `Approx`."""
    exact: list[Any] = weights
    common = 1
    for weight in weights:
        if isinstance(weight, Approx) or common.bit_length() > 2 * EXACT_BITS:
            return list(map(approx, weights))
        common = math.lcm(common, weight.denominator)
    whole = [weight.numerator * (common // weight.denominator) for weight in exact]
    if max(whole, default=0).bit_length() > 2 * EXACT_BITS:
        return list(map(approx, weights))
    shared = math.gcd(*whole) or 1
    return [weight // shared for weight in whole]
