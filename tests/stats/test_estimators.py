from fractions import Fraction as F
from math import comb

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from sitegen.stats import estimators, priors
from sitegen.stats.estimators.rules import Estimate, EstimationRule
from sitegen.stats.numbers import Approx, Refusal, Undefined, approx, sqrt
from sitegen.stats.priors import beta, die, fixed, grid, jeffreys, mix, points, uniform
from sitegen.stats.rivals import closer_than, dominates

HALF = F(1, 2)
SPIKE = mix([fixed(HALF), uniform])
PRIORS = [uniform, jeffreys, beta(2, 5), die(6), grid(4), points([0.1, 0.7], [1, 3]), SPIKE]
PLAIN = ["frequency", "clipped", "bayes", "laplace", "jeffreys"]
shares = st.fractions(0, 1, max_denominator=20)


def estimates(rule):
    return [rule.estimate(h) for h in range(rule.trials + 1)]


def mean(n, p, values):
    return sum(comb(n, h) * p**h * (1 - p) ** (n - h) * x for h, x in enumerate(values))


def float_loss(rule, p):
    misses = np.array(estimates(rule), dtype=float) - p
    return stats.binom.pmf(np.arange(rule.trials + 1), rule.trials, p) @ misses**2


@given(st.sampled_from(PLAIN), st.sampled_from(PRIORS), st.integers(1, 12), shares)
def test_loss_is_variance_plus_squared_bias(method, prior, n, p):
    rule = estimators.METHODS[method](n, prior)
    centre = mean(n, p, estimates(rule))
    assert rule.bias(p) == centre - p
    assert rule.loss(p) == mean(n, p, [(x - centre) ** 2 for x in estimates(rule)]) + rule.bias(p) ** 2
    assert isinstance(rule.loss(p), int | F)
    assert rule.curve(np.array([float(p)]), 2) == pytest.approx(float(rule.loss(p)), abs=1e-14)


@settings(max_examples=40)
@given(st.sampled_from(list(estimators.METHODS)), st.integers(1, 9), shares)
def test_a_mirrored_prior_gives_the_mirrored_rule(method, n, p):
    left, right = (points(ps, [3, 5, 7]) for ps in ([0.1, 0.3, 0.8], [0.9, 0.7, 0.2]))
    one, other = (estimators.METHODS[method](n, prior) for prior in (left, right))
    assert estimates(one) == [1 - x for x in reversed(estimates(other))]
    assert (one.loss(p), one.bias(p)) == (other.loss(1 - p), -other.bias(1 - p))


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("n", [0, 5, 6, 700])
def test_bayes_is_the_posterior_mean_and_least_on_average(prior, n):
    rule = estimators.bayes(n, prior)
    assert all(rule.estimate(h) == prior.updated(h, n - h).mean for h in (0, n // 3, n // 2, n))
    assert rule.in_range and rule.mean_loss <= estimators.laplace(n, prior).mean_loss


def test_mode():
    assert estimates(estimators.mode(4, jeffreys)) == [0, F(1, 6), HALF, F(5, 6), 1]
    assert estimates(estimators.mode(2, beta(2, 3))) == [F(1, 5), F(2, 5), F(3, 5)]
    sixths = [F(k, 6) for k in range(1, 6)]
    likeliest = [max(sixths, key=lambda p: p**h * (1 - p) ** (41 - h)) for h in range(42)]
    assert estimates(estimators.mode(41, die(6))) == likeliest


def test_what_has_no_estimate_spoils_only_what_depends_on_it():
    tied = estimators.mode(2, die(5))
    assert tied.estimate(0) == F(1, 5) and tied.loss(0) == F(1, 25)
    with pytest.raises(Undefined, match="tied"):
        tied.loss(HALF)
    certain = estimators.bayes(3, points([0, 1]))
    assert certain.max_loss == 0 and certain.unbiased
    with pytest.raises(Undefined, match="impossible"):
        certain.estimate(2)
    with pytest.raises(Undefined, match="0/0"):
        estimators.frequency(0, uniform).bias(HALF)


@pytest.mark.parametrize("prior", [*PRIORS[3:6], fixed(0.3)])
@pytest.mark.parametrize("n", [1, 3, 4, 5, 9])
def test_freedom_is_the_nullity_of_the_system(prior, n):
    system = [stats.binom.pmf(np.arange(n + 1), n, float(p)) for p, _ in prior.points]
    assert estimators.freedom(n, prior) == n + 1 - np.linalg.matrix_rank(system)


@pytest.mark.parametrize("rule", [estimators.mode(9, jeffreys), estimators.bayes(40, mix([fixed(0.3), beta(5, 2)]))])
def test_the_maximum_and_mean_over_a_continuum(rule):
    ps = np.linspace(0, 1, 1001)
    top = ps[np.argmax([float_loss(rule, p) for p in ps])]
    highest = max(float_loss(rule, p) for p in np.linspace(max(0, top - 1e-3), min(1, top + 1e-3), 401))
    assert float(rule.max_loss) == pytest.approx(highest, rel=1e-8)
    (part, weight), *_ = rule.prior.betas
    shape = float(part.a), float(part.b)
    area = integrate.quad(lambda u: float_loss(rule, stats.beta.ppf(u, *shape)), 0, 1, epsabs=1e-11)[0]
    expected = weight * area + sum(w * float_loss(rule, float(p)) for p, w in rule.prior.points)
    assert float(rule.mean_loss) == pytest.approx(expected, rel=1e-7)


def test_closed_forms_on_the_whole_interval():
    assert estimators.frequency(10_000, uniform).max_loss == F(1, 40_000)
    assert estimators.bayes(10_000, uniform).mean_loss == F(1, 6 * 10_002)
    assert estimators.unbiased_minimax(5, SPIKE).unbiased and not estimators.bayes(5, SPIKE).unbiased


def test_losses_far_below_the_range_of_floats():
    n, rule = 2000, estimators.bayes(2000, points([0.1, 0.9]))
    with mpmath.workdps(30):
        p = mpmath.mpf(1) / 10
        misses = [8 * p / (1 + mpmath.mpf(9) ** (n - 2 * h)) for h in range(n + 1)]
        expected = [Approx.of(mpmath.nstr(mean(n, p, [x**k for x in misses]), 25), 1e-20) for k in (1, 2)]
    assert [rule.bias(0.1), rule.loss(0.1)] == expected and rule.loss(0.1).digits > 20
    assert not rule.unbiased and repr(rule.bias(HALF)) == "0"


def test_ten_thousand_trials():
    frequency, clipped = estimators.frequency(10_000, die(6)), estimators.clipped(10_000, die(6))
    assert float(clipped.loss(F(1, 6))) == pytest.approx(float_loss(clipped, 1 / 6), rel=1e-11)
    assert 0 < clipped.bias(F(1, 3)) < 1e-300 and clipped.bias(F(1, 3)).digits > 20
    assert dominates(clipped, frequency) and not dominates(frequency, clipped)


def test_dominance_on_a_continuum():
    frequency, laplace = estimators.frequency(6, uniform), estimators.laplace(6, uniform)
    assert not (dominates(laplace, frequency) or dominates(frequency, laplace) or dominates(laplace, laplace))
    stray = estimators.custom([F(-1, 100), *estimates(frequency)[1:]], uniform)
    assert dominates(frequency, stray) and not dominates(stray, frequency) and not dominates(stray, stray)
    # This one is better than the frequency everywhere but for p under 10⁻¹².
    nudged = estimators.custom([F(2, 10**12), *estimates(frequency)[1:]], uniform)
    assert not dominates(nudged, frequency) and not dominates(frequency, nudged)


@pytest.mark.parametrize("n", [1, 4, 800])
def test_closer_than_at_points_equals_enumeration(n):
    one, other = estimators.laplace(n, die(6)), estimators.clipped(n, die(6))
    pairs = list(zip(estimates(one), estimates(other), strict=True))
    expected = sum(w * mean(n, p, [abs(a - p) < abs(b - p) for a, b in pairs]) for p, w in die(6).points)
    assert closer_than(one, other) == expected and closer_than(one, one) == 0


@pytest.mark.parametrize("n", [3, 150])
def test_closer_than_under_a_density(n):
    one, other = estimators.bayes(n, beta(2, 5)), estimators.frequency(n, beta(2, 5))
    a, b, h = np.array(estimates(one), dtype=float), np.array(estimates(other), dtype=float), np.arange(n + 1)
    below = stats.beta.cdf((a + b) / 2, 2 + h, 5 + n - h)
    expected = stats.betabinom.pmf(h, n, 2, 5) @ np.where(a < b, below, (1 - below) * (a > b))
    assert float(closer_than(one, other)) == pytest.approx(expected, rel=1e-11)


def test_the_odds_for_laplace_after_one_trial():
    assert closer_than(estimators.laplace(1, uniform), estimators.frequency(1, uniform)) == F(25, 36)


def test_rules_for_different_games_are_not_compared():
    with pytest.raises(Refusal, match="same `trials`"):
        dominates(estimators.bayes(2, uniform), estimators.bayes(3, uniform))


@pytest.mark.parametrize("method", list(estimators.METHODS))
def test_inexact_priors_agree_with_exact_ones(method):
    root = sqrt(2)
    exact, rough = points([F(1, 5), F(2, 3)]), points([root * root / 10, approx(F(2, 3))])
    one, other = (estimators.METHODS[method](5, prior) for prior in (exact, rough))
    assert (one.max_loss, one.mean_loss, one.unbiased) == (other.max_loss, other.mean_loss, other.unbiased)
    assert approx(other.mean_loss).digits >= 12


def test_the_mean_loss_of_a_listed_rule_after_many_trials():
    n, prior = 2500, priors.beta(2, 3)
    linear = estimators.laplace(n, prior)
    listed = EstimationRule(prior, n, lambda h: Estimate(linear.estimate(h)))
    assert listed.mean_loss.digits > 30
    assert listed.mean_loss == linear.mean_loss


@pytest.mark.parametrize("prior", [priors.die(6), priors.points([0, 0.001, 0.3, 0.31, 1])])
def test_a_loss_from_the_outcomes_that_count_is_that_from_all(prior, monkeypatch):
    ps = [p for p, _ in prior.points if 0 < p < 1] + [0.4]
    rule = estimators.bayes(3000, prior)
    pruned = [rule._pruned_loss(rule.checked(p)) for p in ps]
    monkeypatch.setattr(EstimationRule, "_pruned_loss", lambda *_: None)
    assert pruned == [rule.loss(p) for p in ps]
