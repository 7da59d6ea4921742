"""A comparison that cannot be decided is refused, and never becomes a verdict."""

import pytest

from sitegen.stats import estimators, intervals
from sitegen.stats.contest import Contest
from sitegen.stats.numbers import Approx, Refusal
from sitegen.stats.priors import beta, die, mix, points, uniform
from sitegen.stats.rivals import closer_than, dominates


def vague(x):
    return Approx.of(x, absolute=1e-4)


@pytest.mark.parametrize("prior", [uniform, points([0, 0.5, 1])])
def test_a_vague_rule_is_not_called_unbiased(prior):
    with pytest.raises(Refusal):
        _ = estimators.custom([0, vague(0.5), 1], prior).unbiased


def test_a_vague_rule_is_not_called_in_range():
    with pytest.raises(Refusal):
        _ = estimators.custom([0, 0.5, vague(1)], uniform).in_range


def test_a_vague_rule_neither_dominates_nor_ties():
    rule, frequency = estimators.custom([0, vague(0.5), 1], die(6)), estimators.frequency(2, die(6))
    with pytest.raises(Refusal, match="dominates"):
        dominates(rule, frequency)
    assert closer_than(rule, frequency).digits == 0


def test_a_bias_near_a_half_is_not_exactly_zero():
    assert estimators.laplace(4, uniform).bias(vague(0.5)).error > 1e-5


def test_coverage_at_a_vague_end_of_an_interval():
    with pytest.raises(Refusal):
        intervals.coverage("wilson", 10, 0.95, vague(float(intervals.lower("wilson", 5, 10, 0.95))))


def test_a_leader_needs_nine_digits_to_tie():
    close = Contest([beta(10**12, 3 * 10**12), beta(10**12 + 0.001, 3 * 10**12)])
    assert close.contenders() == [0, 1]
    with pytest.raises(Refusal, match="leader"):
        close.leaders()
    assert Contest([beta(10**12, 10**12), beta(10**11, 10**11)]).leaders() == [0, 1]


def test_two_vague_peaks_are_not_called_equally_high():
    with pytest.raises(Refusal, match="cannot be decided"):
        _ = mix([beta(10**12, 3 * 10**12), beta(3 * 10**12 + 1, 10**12)]).mode
