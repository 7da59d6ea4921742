"""The values of a posterior, shared by the `posterior` kind, `update` and each group of `compare`."""

from fractions import Fraction

from sitegen.blocks import Count, Number, Probability, Undefined, Values, function, value
from sitegen.stats.families.beta import Beta
from sitegen.stats.inputs import central_ends
from sitegen.stats.numbers import divide
from sitegen.stats.priors import Prior
from sitegen.stats.sums import HALF
from sitegen.values.annotations import USUAL_LEVEL


class Belief(Values):
    def __init__(
        self,
        prior: Prior,
        counts: tuple[int, int],
        level: Number = USUAL_LEVEL,
        interval: tuple[Number, Number] | None = None,
    ) -> None:
        self.prior, self.counts, self.level, self.interval = prior, counts, level, interval
        # Impossible data are a mistake even if no value is used.
        self._posterior = prior.updated(*counts)

    @value
    def posterior(self) -> Prior:
        """The belief after the data, which can be a later block's `prior`."""
        return self._posterior

    @value
    def successes(self) -> int:
        """The successes in this block's own data."""
        return self.counts[0]

    @value
    def failures(self) -> int:
        """The failures in this block's own data."""
        return self.counts[1]

    @value
    def trials(self) -> int:
        """The trials in this block's own data."""
        return sum(self.counts)

    @value
    def frequency(self) -> Number:
        """Successes over trials."""
        if not self.trials:
            raise Undefined("with no trials the frequency is 0/0, which has no value")
        return Fraction(self.successes, self.trials)

    @value
    def alpha(self) -> Number:
        """The first number of the posterior, where that is one beta density."""
        return self._density("alpha").a

    @value
    def beta(self) -> Number:
        """Its second number."""
        return self._density("beta").b

    @value
    def mean(self) -> Number:
        """The posterior mean, which is also the chance that the next trial succeeds."""
        return self.posterior.mean

    @value
    def median(self) -> Number:
        """The quantile at 1/2."""
        return self.posterior.quantile(HALF)

    @value
    def mode(self) -> Number:
        """The heaviest point or, where no point has a mass, the highest place of the density."""
        return self.posterior.mode

    @value
    def sd(self) -> Number:
        """The posterior standard deviation."""
        return self.posterior.sd

    @value
    def lower(self) -> Number:
        """The lower end of the credible interval with equal tails."""
        return self.posterior.quantile(central_ends(self.level)[0])

    @value
    def upper(self) -> Number:
        """Its upper end."""
        return self.posterior.quantile(central_ends(self.level)[1])

    @value
    def hdi(self) -> list[list[Number]]:
        """The shortest region that holds `level` of the posterior, as a list of `[low, high]` pieces."""
        return [list(piece) for piece in self.posterior.hdi(self.level)]

    @value
    def chance(self) -> Number:
        """The posterior chance that p lies in the block's `between`."""
        return self.posterior.between(*self._interval("chance"))

    @value
    def prior_chance(self) -> Number:
        """The same chance before the data."""
        return self.prior.between(*self._interval("prior_chance"))

    @function
    def between(self, a: Number, b: Number) -> Number:
        """The chance that a ≤ p ≤ b."""
        return self.posterior.between(a, b)

    @function
    def above(self, x: Number) -> Number:
        """The chance that p > x."""
        return self.posterior.above(x)

    @function
    def below(self, x: Number) -> Number:
        """The chance that p < x."""
        return self.posterior.below(x)

    @function
    def at(self, p: Probability) -> Number:
        """The mass on the single point p."""
        return self.posterior.at(p)

    @function
    def quantile(self, q: Probability) -> Number:
        """The least x for which p ≤ x has a chance of q or more."""
        return self.posterior.quantile(q)

    @function
    def predict(self, k: Count, n: Count) -> Number:
        """The chance of k successes in the next n trials."""
        return self.posterior.predict(k, n)

    @function
    def race(self, s: Count, f: Count) -> Number:
        """The chance that s more successes come before f more failures."""
        return self.posterior.race(s, f)

    @function
    def bayes_factor(self, prior: Prior) -> Number:
        """The chance of the data under this block's prior, over their chance under another."""
        theirs = prior.predict(self.successes, self.trials)
        if theirs == 0:
            raise Undefined(f"the data are impossible under `{prior}`, so the Bayes factor is infinite")
        return divide(self.prior.predict(self.successes, self.trials), theirs)

    def _density(self, wanted: str) -> Beta:
        if not self.posterior.only_beta:
            raise Undefined(f"`{wanted}` belongs to a beta density, and the prior `{self.prior}` does not give one")
        return self.posterior.only_beta

    def _interval(self, wanted: str) -> tuple[Number, Number]:
        if self.interval is None:
            raise Undefined(f"`{wanted}` needs `between: [a, b]` in a `posterior` block; or use `.between(a, b)`")
        return self.interval
