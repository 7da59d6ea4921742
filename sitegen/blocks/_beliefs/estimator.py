"""The values of one rule in an `estimators` block."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from sitegen.blocks import Number, Probability, Values, function, value
from sitegen.stats.estimators.rules import EstimationRule


class _Estimates(list[Number]):
    """A list in which an estimate that does not exist is an error only for whoever asks for it."""

    def __init__(self, rule: EstimationRule) -> None:
        super().__init__(range(rule.trials + 1))
        self._estimate = rule.estimate

    def __getitem__(self, index: Any) -> Any:
        outcomes = range(len(self))[index]
        return list(map(self._estimate, outcomes)) if isinstance(index, slice) else self._estimate(outcomes)

    def __iter__(self) -> Iterator[Number]:
        return map(self._estimate, range(len(self)))


class Estimator(Values):
    """A rule, such as `NAME.bayes`."""

    def __init__(self, label: str, build: Callable[[], EstimationRule]) -> None:
        self.label, self._build = label, build

    @cached_property
    def rule(self) -> EstimationRule:
        return self._build()

    @value
    def estimates(self) -> list[Number]:
        """The estimate after 0, 1, … n successes."""
        return _Estimates(self.rule)

    @function
    def bias(self, p: Probability) -> Number:
        """The mean of the estimate, less p."""
        return self.rule.bias(p)

    @function
    def loss(self, p: Probability) -> Number:
        """The mean squared distance of the estimate from p."""
        return self.rule.loss(p)

    @value
    def max_loss(self) -> Number:
        """The greatest loss at any possible p."""
        return self.rule.max_loss

    @value
    def mean_loss(self) -> Number:
        """The loss, averaged under the prior."""
        return self.rule.mean_loss

    @value
    def unbiased(self) -> bool:
        """Whether the bias is 0 at every possible p."""
        return self.rule.unbiased

    @value
    def in_range(self) -> bool:
        """Whether every estimate lies between the least and the greatest possible p."""
        return self.rule.in_range

    @function
    def dominates(self, other: "Estimator") -> bool:
        """Whether the loss is no greater than the other rule's at any possible p, and less at one."""
        from sitegen.stats import rivals

        return rivals.dominates(self.rule, other.rule)

    @function
    def closer_than(self, other: "Estimator") -> Number:
        """The chance, under the prior, of landing strictly nearer to p than the other rule does."""
        from sitegen.stats import rivals

        return rivals.closer_than(self.rule, other.rule)
