"""Classical tests and intervals: estimates with a standard error, two rates, two means, and planned shares."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from sitegen.stats.distribution import Distribution
from sitegen.stats.families.normal import normal
from sitegen.stats.families.student_t import student_t
from sitegen.stats.inputs import Real, central_ends, inner_probability, is_exact, probability, remembered
from sitegen.stats.numbers import Approx, Number, Refusal, Undefined, bounded, ceil, certain_sign, divide, sqrt
from sitegen.stats.sums import total
from sitegen.structs import Struct


class Estimated(Struct):
    """An estimate whose miss, over its standard error, follows Student's t. Without `df` it is normal."""

    estimate: Number
    se: Number
    df: Number | None = None

    def interval(self, level: Real) -> tuple[Number, Number]:
        margin = self.se * reach(level, self.df)
        return self.estimate - margin, self.estimate + margin

    @property
    def p_value(self) -> Number:
        """Two-sided, against a true value of 0."""
        if is_exact(self.se) and self.se == 0:
            raise Undefined("there is no scatter at all, so there is no `p_value`")
        ratio = divide(self.estimate, self.se)
        return 2 * _misses(self.df).above(abs(ratio) if isinstance(ratio, Approx) else max(ratio, -ratio))


@remembered
def reach(level: Real, df: Number | None = None) -> Number:
    """How many standard errors an interval reaches to each side."""
    return _misses(df).quantile(central_ends(inner_probability(level))[1])


@remembered
def _misses(df: Number | None) -> Distribution:
    return normal(0, 1) if df is None else student_t(df)


class Measured(NamedTuple):
    """The summary of two or more measurements."""

    size: int
    mean: Number
    variance: Number

    @property
    def variance_of_mean(self) -> Number:
        return divide(self.variance, self.size)

    def estimated_mean(self) -> Estimated:
        return Estimated(self.mean, sqrt(self.variance_of_mean), self.size - 1)


def welch(a: Measured, b: Measured) -> Estimated:
    """B's mean minus A's, without assuming that their variances are equal."""
    variance = a.variance_of_mean + b.variance_of_mean
    if is_exact(variance) and variance == 0:
        raise Undefined("neither group varies at all, so their difference has no interval and no `p_value`")
    doubt = total(divide(group.variance_of_mean * group.variance_of_mean, group.size - 1) for group in (a, b))
    return Estimated(b.mean - a.mean, sqrt(variance), bounded(divide(variance * variance, doubt)))


def two_rates_p_value(a: tuple[int, int], b: tuple[int, int]) -> Number:
    """The pooled two-sided z test. Each group is its successes and its trials."""
    (hits_a, trials_a), (hits_b, trials_b) = a, b
    if not trials_a or not trials_b:
        raise Undefined("a group without trials has no `p_value`")
    pooled = Fraction(hits_a + hits_b, trials_a + trials_b)
    if pooled in (0, 1):
        raise Undefined("every trial of both groups has the same outcome, so there is no `p_value`")
    variance = pooled * (1 - pooled) * (Fraction(1, trials_a) + Fraction(1, trials_b))
    return Estimated(Fraction(hits_b, trials_b) - Fraction(hits_a, trials_a), sqrt(variance)).p_value


def shares_p_value(counts: Sequence[int], weights: Sequence[Number]) -> Number:
    """Pearson's test that counts were drawn in the planned proportions."""
    from sitegen.stats.families.chi_square import chi_square

    if not sum(counts) or len(counts) < 2:
        raise Undefined("a test of the split needs two groups, and some data")
    scale = divide(sum(counts), total(weights))
    expected = [weight * scale for weight in weights]
    misses = [count - wanted for count, wanted in zip(counts, expected, strict=True)]
    statistic = total(divide(miss * miss, wanted) for miss, wanted in zip(misses, expected, strict=True))
    return chi_square(len(counts) - 1).above(statistic)


def sample_size(p1: Real, p2: Real, power: Real, level: Real) -> int:
    """The trials for each of two groups at which the pooled z test has this power, by the normal approximation."""
    p1, p2 = probability(p1), probability(p2)
    if certain_sign(p1, p2) == 0:
        raise Undefined("no number of trials can tell two equal rates apart")
    pooled = divide(p1 + p2, 2)
    spread_if_equal = sqrt(2 * pooled * (1 - pooled))
    spread = sqrt(p1 * (1 - p1) + p2 * (1 - p2))
    needed = reach(level) * spread_if_equal + normal(0, 1).quantile(inner_probability(power)) * spread
    if needed <= 0:
        raise Refusal("any number of trials has so low a `power`; ask for one such as 80%")
    root = divide(needed, p1 - p2)
    return ceil(root * root)
