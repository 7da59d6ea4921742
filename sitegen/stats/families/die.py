from fractions import Fraction

from sitegen.stats.distribution.arguments import prior_size
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.numbers import Number


def die(sides: Number) -> Finite:
    """A belief about a chance: equal weights on 1/sides … (sides − 1)/sides. A die to throw is `roll`."""
    sides = prior_size(sides, "a `die` has", "sides")
    return Finite(tuple(Fraction(k, sides) for k in range(1, sides)), (1,) * (sides - 1), name=f"die({sides})")
