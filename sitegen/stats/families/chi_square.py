from sitegen.stats.distribution.arguments import beta_shape, halved
from sitegen.stats.distribution.notation import call
from sitegen.stats.families.gamma import Gamma
from sitegen.stats.numbers import Number
from sitegen.stats.sums import HALF


class ChiSquare(Gamma):
    def __str__(self) -> str:
        return call("chi_square", 2 * self.shape)


def chi_square(df: Number) -> ChiSquare:
    """The sum of the squares of `df` standard normals: `gamma(df / 2, scale=2)`."""
    return ChiSquare(halved(beta_shape(df, "the `df` of `chi_square`")), HALF)
