"""The values of `compare`: the comparison as a whole, each group, and a group's distance from the baseline."""

from collections.abc import Callable, Mapping
from functools import cached_property

from sitegen.blocks import Number, Undefined, Values, function, value
from sitegen.blocks._belief import Belief
from sitegen.stats import contest, contrast
from sitegen.stats.numbers import divide
from sitegen.stats.priors import Prior
from sitegen.stats.sums import HALF


class Contrast(Values):
    def __init__(self, quantile: Callable[[Number], Number], level: Number) -> None:
        self._quantile, self._level = quantile, level

    @value
    def median(self) -> Number:
        """The value that it is as likely to exceed as not."""
        return self._quantile(HALF)

    @value
    def lower(self) -> Number:
        """The lower end of its credible interval with equal tails."""
        return self._quantile(divide(1 - self._level, 2))

    @value
    def upper(self) -> Number:
        """Its upper end."""
        return self._quantile(divide(1 + self._level, 2))


class Group(Belief):
    def __init__(self, among: "Comparison", position: int, name: str, counts: tuple[int, int]) -> None:
        super().__init__(among.prior, counts, among.level)
        self.among, self.position, self._name = among, position, name

    def __str__(self) -> str:
        return self.name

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
        return self._contrast(contrast.difference)

    @value
    def lift(self) -> Contrast:
        """Its rate over the baseline's, minus 1."""
        return self._contrast(contrast.lift)

    def _contrast(self, quantile: Callable[[Prior, Prior, Number], Number]) -> Contrast:
        baseline = self.among.baseline
        if baseline is None:
            raise Undefined(f"a `{quantile.__name__}` needs a group to measure from; name one as the `baseline`")
        return Contrast(
            lambda q: 0 if baseline is self else quantile(baseline.posterior, self.posterior, q), self.level
        )


class Comparison(Values):
    def __init__(self, counts: dict[str, tuple[int, int]], prior: Prior, level: Number, baseline: str | None) -> None:
        contest.check_size(len(counts), len(counts) * len(prior.parts))
        self.prior, self.level = prior, level
        self._by_name = {name: Group(self, position, name, counts[name]) for position, name in enumerate(counts)}
        self.baseline = None if baseline is None else self._by_name[baseline]

    def members(self) -> Mapping[str, Group]:
        return self._by_name

    @cached_property
    def contest(self) -> contest.Contest:
        return contest.Contest([group.posterior for group in self.groups])

    @cached_property
    def contenders(self) -> list[Group]:
        return [self.groups[position] for position in self.contest.contenders()]

    @value
    def groups(self) -> list[Group]:
        """Every group, in the order given."""
        return list(self._by_name.values())

    @value
    def leader(self) -> Group:
        """The group with the greatest `chance_best`."""
        first, *tied = (self.groups[position] for position in self.contest.leaders())
        if tied:
            raise Undefined(f"there is no single `leader`: `{first.name}` and `{tied[0].name}` are tied")
        return first
