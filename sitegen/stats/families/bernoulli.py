import numpy as np

from sitegen.stats.distribution.arguments import share
from sitegen.stats.distribution.floats import FloatSides, floats
from sitegen.stats.distribution.notation import call
from sitegen.stats.families.binomial import Binomial
from sitegen.stats.numbers import Number
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import Sides


class Bernoulli(Binomial):
    def __str__(self) -> str:
        return call("bernoulli", self.p)

    def _tails(self, k: int) -> Sides:
        return 1 - self.p, self.p

    def _log_heights(self, k: Floats) -> Floats:
        return floats(np.log(np.where(k == 1, floats(self.p), floats(1 - self.p))))

    def _cumulative(self, k: Floats) -> FloatSides:
        return floats(1 - self.p), floats(self.p)


def bernoulli(p: Number) -> Bernoulli:
    """One trial: 1 with the chance p, and otherwise 0."""
    return Bernoulli(1, share(p, "the `p` of `bernoulli`"))
