"""What a regression by maximum likelihood explains: counts whose mean follows from a linear predictor."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.logodds import log_chance


class Counts(ABC):
    may_fall: NDArray[np.bool_]  # the rows that are the likelier, the lower their predictor is
    may_rise: NDArray[np.bool_]

    @property
    @abstractmethod
    def overall_predictor(self) -> float:
        """The best one for all rows alike."""

    @staticmethod
    @abstractmethod
    def mean(predictor: Floats) -> Floats: ...

    @abstractmethod
    def residuals_and_weights(self, predictor: Floats) -> tuple[Floats, Floats]:
        """The first derivative of each row's log-likelihood, and the second negated."""

    @abstractmethod
    def log_likelihood(self, predictor: Floats) -> float: ...

    def only_gain_from(self, change: Floats, noise: float) -> bool:
        """Whether no row would become less likely, however far the predictor went this way."""
        return bool((self.may_rise | (change <= noise)).all() and (self.may_fall | (change >= -noise)).all())

    def are_separated_by(self, column: Any) -> bool:
        """Whether some threshold has only rows that may fall on one side, and only those that may rise on the other."""
        held_up, held_down = column[~self.may_fall], column[~self.may_rise]
        return bool(held_down.max() <= held_up.min() or held_up.max() <= held_down.min())


class BinomialCounts(Counts):
    """The predictor is the log-odds of a success."""

    def __init__(self, successes: Floats, trials: Floats) -> None:
        self.successes = successes
        self.failures = trials - successes
        self.may_fall = self.successes == 0
        self.may_rise = self.failures == 0

    @property
    def overall_predictor(self) -> float:
        return math.log(self.successes.sum() / self.failures.sum())

    @staticmethod
    @np.errstate(over="ignore")
    def mean(predictor: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-predictor)))

    def residuals_and_weights(self, predictor: Floats) -> tuple[Floats, Floats]:
        chance, against = self.mean(predictor), self.mean(-predictor)
        return self.successes * against - self.failures * chance, (self.successes + self.failures) * chance * against

    def log_likelihood(self, predictor: Floats) -> float:
        return float(self.successes @ log_chance(predictor) + self.failures @ log_chance(-predictor))


class PoissonCounts(Counts):
    """The predictor is the logarithm of the mean."""

    def __init__(self, counts: Floats) -> None:
        self.counts = counts
        self.may_fall = counts == 0
        self.may_rise = np.zeros(len(counts), bool)

    @property
    def overall_predictor(self) -> float:
        return math.log(self.counts.mean())

    @staticmethod
    @np.errstate(over="ignore")
    def mean(predictor: Floats) -> Floats:
        return np.exp(predictor)

    def residuals_and_weights(self, predictor: Floats) -> tuple[Floats, Floats]:
        mean = self.mean(predictor)
        return self.counts - mean, mean

    @np.errstate(over="ignore")
    def log_likelihood(self, predictor: Floats) -> float:
        return float(self.counts @ predictor - self.mean(predictor).sum())
