from fractions import Fraction

from sitegen.stats.distribution.arguments import prior_size
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Number


def grid(size: Number) -> Finite:
    """Equal weights on evenly spaced points from 0 to 1."""
    size = prior_size(size, "a `grid` has", "points")
    return Finite(tuple(number(Fraction(k, size - 1)) for k in range(size)), (1,) * size, name=f"grid({size})")
