"""Groups of yes-or-no trials in `compare`: each group's rate, and its distance from the baseline's."""

from collections.abc import Callable
from functools import cached_property

from sitegen.blocks import Number, Undefined, Values, function, value
from sitegen.blocks._beliefs.values import Belief
from sitegen.stats import contest, contrast
from sitegen.stats.numbers import divide
from sitegen.stats.priors import Prior
from sitegen.stats.significance import two_rates_p_value
from sitegen.stats.sums import HALF


def no_baseline(wanted: str) -> Undefined:
    return Undefined(f"a `{wanted}` needs a group to measure from; name one as the `baseline`")


class Contrast(Values):
    def __init__(
        self,
        group: "Group",
        baseline: "Group",
        of_rates: Callable[[Number, Number], Number],
        quantile: Callable[[Prior, Prior, Number], Number],
    ) -> None:
        self._group = group
        self._baseline = baseline
        self._of_rates = of_rates  # the baseline's first
        self._of_beliefs = quantile

    def _quantile(self, q: Number) -> Number:
        if self._group is self._baseline:
            return 0
        return self._of_beliefs(self._baseline.posterior, self._group.posterior, q)

    @value
    def estimate(self) -> Number:
        """As observed, from the two frequencies alone."""
        return self._of_rates(self._baseline.frequency, self._group.frequency)

    @value
    def median(self) -> Number:
        """The value that it is as likely to exceed as not."""
        return self._quantile(HALF)

    @value
    def lower(self) -> Number:
        """The lower end of its credible interval with equal tails."""
        return self._quantile(divide(1 - self._group.level, 2))

    @value
    def upper(self) -> Number:
        """Its upper end."""
        return self._quantile(divide(1 + self._group.level, 2))

    @value
    def p_value(self) -> Number:
        """Of the pooled two-sided z test that the two rates are equal. The prior plays no part."""
        if self._group is self._baseline:
            raise Undefined("the baseline is not tested against itself")
        return two_rates_p_value(*((group.successes, group.trials) for group in (self._baseline, self._group)))


class Group(Belief):
    """A group of trials, such as `NAME.A`."""

    def __init__(self, among: "Rates", position: int, name: str, counts: tuple[int, int]) -> None:
        super().__init__(among.prior, counts, among.level)
        self.among = among
        self.position = position
        self._name = name

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return self.trials

    @value
    def name(self) -> str:
        """The group's name."""
        return self._name

    @function
    def beats(self, other: Belief) -> Number:
        """The chance that this group's rate is strictly above another's."""
        return 0 if other is self else contest.beats(self.posterior, other.posterior)

    @value
    def chance_best(self) -> Number:
        """The chance that its rate is the highest. Ties are shared."""
        return self.among.contest.chance_best(self.position)

    @value
    def expected_loss(self) -> Number:
        """The mean shortfall of its rate from the highest."""
        return self.among.contest.expected_loss(self.position)

    @value
    def difference(self) -> Contrast:
        """Its rate minus the baseline's."""
        if self.among.baseline is None:
            raise no_baseline("difference")
        return Contrast(self, self.among.baseline, lambda base, own: own - base, contrast.difference)

    @value
    def lift(self) -> Contrast:
        """Its rate over the baseline's, minus 1."""
        if self.among.baseline is None:
            raise no_baseline("lift")
        return Contrast(self, self.among.baseline, lambda base, own: divide(own, base) - 1, contrast.lift)


class Rates:
    def __init__(self, counts: dict[str, tuple[int, int]], prior: Prior, level: Number, baseline: str | None) -> None:
        contest.check_size(len(counts), len(counts) * len(prior.parts))
        self.prior = prior
        self.level = level
        self.groups = [Group(self, position, name, counts[name]) for position, name in enumerate(counts)]
        self.baseline = next((group for group in self.groups if group.name == baseline), None)

    @cached_property
    def contest(self) -> contest.Contest:
        return contest.Contest([group.posterior for group in self.groups])

    def leaders(self) -> list[Group]:
        return [self.groups[position] for position in self.contest.leaders()]
