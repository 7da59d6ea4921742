"""The `y` of a binomial or a Poisson `fit`, as counts."""

import numpy as np

from sitegen.blocks._beliefs.observations import outcomes
from sitegen.blocks._fit.predictors import require_length
from sitegen.blocks._reports import cells
from sitegen.problems import about
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.regression.outcomes import BinomialCounts, PoissonCounts
from sitegen.values.columns import Column

_LARGEST_COUNT = 10**15  # floats hold every whole number up to here


def as_successes(y: Column) -> Column:
    """Words such as yes and no become tests."""
    if cells.holds_numbers(y):
        return y
    words, codes = y.levels
    return Column.coded(codes, outcomes(words)).named(y.name)


def binomial_counts(y: Column, trials: Column | None) -> BinomialCounts:
    if trials is None:
        wanted = "a 0 or a 1 (or a `trials` column)"
        successes = cells.counts(y, wanted)
        cells.require(y, successes <= 1, wanted)
        return BinomialCounts(successes.astype(float), np.ones(len(y)))
    with about("trials"):
        require_length(trials, len(y))
        sizes = _small_counts(trials)
        cells.require(trials, sizes > 0, "at least one trial")
    successes = _small_counts(y)
    cells.require(y, successes <= sizes, "a count that is no larger than its `trials`")
    return BinomialCounts(successes, sizes)


def poisson_counts(y: Column) -> PoissonCounts:
    return PoissonCounts(_small_counts(y))


def _small_counts(column: Column) -> Floats:
    found = cells.counts(column)
    cells.require(column, found <= _LARGEST_COUNT, "a count of at most 10¹⁵")
    return np.asarray(found, float)
