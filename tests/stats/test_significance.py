import random
import statistics
from fractions import Fraction as F

import pytest
from scipy import stats
from statsmodels.stats.proportion import power_proportions_2indep, proportions_ztest

from sitegen.stats.contingency import Contingency
from sitegen.stats.numbers import Refusal, Undefined
from sitegen.stats.significance import Measured, sample_size, shares_p_value, two_rates_p_value, welch


def close(ours, theirs, tolerance=1e-10):
    return float(ours) == pytest.approx(theirs, rel=tolerance, abs=0)


@pytest.mark.parametrize("seed", range(12))
def test_welch(seed):
    dice = random.Random(seed)
    a, b = ([F(round(dice.gauss(5, sd) * 100), 100) for _ in range(dice.choice([2, 5, 400]))] for sd in (1, 7))
    ours = welch(*(Measured(len(x), statistics.mean(x), statistics.variance(x)) for x in (a, b)))
    theirs = stats.ttest_ind([float(x) for x in b], [float(x) for x in a], equal_var=False)
    assert close(ours.df, theirs.df) and close(ours.p_value, theirs.pvalue)
    assert all(map(close, ours.interval(0.9), theirs.confidence_interval(0.9)))


@pytest.mark.parametrize(
    ("a", "b"), [((300, 4000), (380, 4300)), ((0, 5), (3, 4)), ((10**8, 10**9), (10**8 + 10**5, 10**9))]
)
def test_two_rates(a, b):
    assert close(two_rates_p_value(a, b), proportions_ztest(*zip(a, b, strict=True))[1], 1e-9)


def test_equal_rates_and_exact_shares_give_one():
    assert two_rates_p_value((3, 10), (6, 20)) == shares_p_value([30, 10], [3, 1]) == 1


def test_planned_shares():
    assert close(shares_p_value([480, 260, 270], [2, 1, 1]), stats.chisquare([480, 260, 270], [505, 252.5, 252.5])[1])
    assert shares_p_value([10**12, 10**11], [1, 1]).digits > 12


@pytest.mark.parametrize(
    ("p1", "p2", "power", "level"), [(0.5, 0.75, 0.9, 0.95), (0.03, 0.029, 0.8, 0.95), (0.1, 0.3, 0.99, 0.999)]
)
def test_sample_size_is_the_least_with_the_power(p1, p2, power, level):
    def power_at(n):
        side = "larger" if p2 > p1 else "smaller"
        return power_proportions_2indep(p2 - p1, p1, n, alpha=(1 - level) / 2, alternative=side).power

    n = sample_size(p1, p2, power, level)
    assert power_at(n - 1) < power <= power_at(n)


def test_what_does_not_exist():
    for attempt in (
        lambda: sample_size(0.3, 0.3, 0.8, 0.95),
        lambda: two_rates_p_value((0, 5), (0, 9)),
        lambda: two_rates_p_value((0, 0), (1, 9)),
        lambda: welch(Measured(3, 1, 0), Measured(3, 2, 0)),
        lambda: Contingency([[3, 4]]).p_value,
        lambda: Contingency([[3, 4, 5], [1, 1, 1]]).fisher,
    ):
        with pytest.raises(Undefined):
            attempt()
    with pytest.raises(Refusal, match="power"):
        sample_size(0.3, 0.4, 0.001, 0.95)


@pytest.mark.parametrize("seed", range(60))
def test_two_by_two(seed):
    dice = random.Random(seed)
    size = dice.choice([2, 6, 40, 3000])
    cells = [[dice.randint(1, size), dice.randint(0, size)], [dice.randint(0, size), dice.randint(1, size)]]
    ours, theirs = Contingency(cells), stats.chi2_contingency(cells, correction=False)
    assert close(ours.chi_square, theirs.statistic) and float(ours.p_value) == pytest.approx(
        theirs.pvalue, 1e-9, 1e-300
    )
    assert float(ours.fisher) == pytest.approx(stats.fisher_exact(cells).pvalue, 1e-9, 1e-300)


def test_fisher_is_a_fraction_for_few_cases_and_holds_for_many():
    assert Contingency([[3, 1], [1, 3]]).fisher == F(17, 35)
    many = Contingency([[10**8, 3 * 10**8], [10**8 + 20_000, 3 * 10**8]])
    assert close(many.fisher, float(many.p_value), 1e-3)


def test_an_empty_row_takes_no_part():
    cells = [[5, 9, 2], [7, 1, 8], [3, 3, 4]]
    ours, theirs = Contingency([*cells, [0, 0, 0]]), stats.chi2_contingency(cells)
    assert (
        ours.df == 4 and close(ours.p_value, theirs.pvalue) and close(ours.expected(1, 2), theirs.expected_freq[1, 2])
    )
