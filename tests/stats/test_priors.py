import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from sitegen.stats.numbers import Refusal, Undefined
from sitegen.stats.priors import beta, die, fixed, grid, jeffreys, mix, points, uniform
from sitegen.values.formats import reads
from tests.stats.oracles import assert_certified, below, density, mp, real

HALF = Fraction(1, 2)
BILLION = 10**9
SPIKE = mix([fixed(HALF), uniform])
HUMPS = mix([beta(20, 5), beta(5, 20)], [1, 2])
priors = st.sampled_from([uniform, jeffreys, beta(2.5, 7), die(6), grid(11), fixed(0.3), SPIKE, HUMPS])
counts = st.integers(0, 30)


def humps(function, x):
    return (function(20, 5, x) + 2 * function(5, 20, x)) / 3


@settings(max_examples=40)
@given(priors, counts, counts, counts, counts)
def test_batch_equals_online(prior, a, b, c, d):
    assert prior.updated(a, b).updated(c, d) == prior.updated(a + c, b + d)


@given(priors, counts, counts)
def test_streaks_obey_the_product_rule(prior, m, n):
    assert prior.streak(m) * prior.streak(n, after=m) == prior.streak(m + n)


@settings(max_examples=40)
@given(priors, counts)
def test_predictions_add_up_and_have_the_mean(prior, n):
    chances = [prior.predict(k, n) for k in range(n + 2)]
    assert sum(chances) == 1
    assert sum(k * chance for k, chance in enumerate(chances)) == n * prior.mean


@settings(max_examples=40)
@given(st.sampled_from([uniform, jeffreys, die(6), SPIKE]), counts, counts, st.fractions(0, 1, max_denominator=12))
def test_mirror_symmetry(prior, s, f, x):
    one, other = prior.updated(s, f), prior.updated(f, s)
    assert (one.mean, one.sd, one.below(x)) == (1 - other.mean, other.sd, other.above(1 - x))
    assert one.below(x) + one.at(x) + one.above(x) == 1


@settings(max_examples=60)
@given(priors, counts, counts, st.integers(1, 99))
def test_a_quantile_is_the_least_place_that_reaches_q(prior, s, f, percent):
    posterior, q = prior.updated(s, f), Fraction(percent, 100)
    x = posterior.quantile(q)
    assert posterior.below(x) <= q <= 1 - posterior.above(x)
    assert posterior.at(x) == 0 or posterior.below(x) < q or posterior.betas


@pytest.mark.parametrize("prior", [uniform, beta(2.5, 7), die(6), grid(3), SPIKE])
def test_a_race_against_every_sequence(prior):
    def chance(sequence):
        return prior.predict(sum(sequence), 6) / math.comb(6, sum(sequence))

    assert prior.race(4, 3) == sum(chance(trials) for trials in product((0, 1), repeat=6) if sum(trials) >= 4)
    assert (prior.race(0, 2), prior.race(2, 0)) == (1, 0)


def test_a_hopeless_race_keeps_its_digits():
    truth = mp.fsum(mp.binomial(2002, k) * mp.beta(k + 2.5, 2002 - k + 10**5) for k in range(30, 120))
    assert_certified(beta(2.5, 10**5).race(30, 1973), truth / mp.beta(2.5, 10**5))


def test_points_are_weighted_by_their_likelihood():
    weights = {Fraction(k, 10): Fraction(k, 10) ** 12 * Fraction(10 - k, 10) ** 8 for k in range(1, 10)}
    assert dict(grid(11).updated(12, 8).points) == {p: w / sum(weights.values()) for p, w in weights.items()}
    assert grid(3).updated(3, 0).points == ((HALF, Fraction(1, 9)), (1, Fraction(8, 9)))


def test_against_scipy():
    ours, theirs = beta(2.5, 7), stats.beta(2.5, 7)
    assert [float(x) for x in (ours.sd, ours.between(0.1, 0.4), ours.predict(3, 10))] == pytest.approx(
        [theirs.std(), theirs.cdf(0.4) - theirs.cdf(0.1), stats.betabinom.pmf(3, 10, 2.5, 7)], rel=1e-12
    )


def test_evidence_at_a_billion_trials():
    k = BILLION // 2 + 30_000
    fair = mp.binomial(BILLION, k) / mp.mpf(2) ** BILLION
    assert_certified(SPIKE.updated(k, BILLION - k).at(HALF), fair / (fair + mp.mpf(1) / (BILLION + 1)), 18)
    assert_certified(jeffreys.streak(BILLION), mp.beta(BILLION + 0.5, 0.5) / mp.pi, 18)
    assert uniform.streak(BILLION) == Fraction(1, BILLION + 1)


def test_a_near_certainty_is_never_certain():
    sure = die(6).updated(BILLION, 2 * BILLION)
    assert reads(sure.at(Fraction(1, 3))) == reads(sure.below(HALF)) == ">0.999"
    assert reads(grid(3).updated(BILLION, 0).streak(2)) == ">0.999"
    assert sure.sd > 0
    assert sure.sd.digits > 15


def test_an_interval_far_from_the_mass():
    assert_certified(
        uniform.updated(100, 900).between(0.45, 0.55), below(901, 101, real(0.55)) - below(901, 101, real(0.45))
    )


@pytest.mark.parametrize("q", [1e-30, 0.3, Fraction(2, 3), 0.999999])
def test_quantiles_of_a_mix(q):
    x = HUMPS.quantile(q)
    assert_certified(x, mp.findroot(lambda p: mp.log(humps(below, p) / real(q)), (real(x), real(x) * 1.00001)), 11)


def test_the_median_between_two_distant_humps():
    assert_certified(mix([beta(1000, 10), beta(10, 1000)]).quantile(0.5), mp.mpf(0.5), 11)


@pytest.mark.parametrize(
    ("prior", "mode"),
    [
        (beta(13, 9), Fraction(3, 5)),
        (jeffreys.updated(0, 10), 0),
        (beta(1, 0.5), 1),
        (beta(1, 3), 0),
        (SPIKE, HALF),
        (die(6).updated(2, 1), Fraction(2, 3)),
        (mix([beta(1, 5), beta(5, 2)]), 0),
        (mix([beta(3, 3), beta(2, 0.5)]), 1),
        (mix([uniform, beta(500, 500)]), HALF),
    ],
)
def test_modes(prior, mode):
    assert prior.mode == mode


def test_the_mode_of_two_humps():
    assert_certified(HUMPS.mode, mp.findroot(lambda p: mp.diff(lambda x: humps(density, x), p), (0.173, 0.174)), 11)


@pytest.mark.parametrize(
    "prior",
    [uniform, jeffreys, die(6), mix([beta(2, 1), beta(1, 2)]), mix([beta(9, 2), beta(2, 9)]), mix([jeffreys, HUMPS])],
)
def test_flat_and_tied_modes_do_not_exist(prior):
    with pytest.raises(Undefined, match="mode"):
        _ = prior.mode


@pytest.mark.parametrize(("a", "b"), [(13, 9), (1.5, 40), (3, BILLION)])
def test_the_region_of_highest_density_has_level_ends(a, b):
    ((low, high),) = beta(a, b).hdi(0.95)
    truth = mp.findroot(
        lambda x, y: (below(a, b, y) - below(a, b, x) - real(0.95), density(a, b, x) / density(a, b, y) - 1),
        (real(low), real(high)),
    )
    assert_certified(low, truth[0], 10)
    assert_certified(high, truth[1], 10)


def test_regions_in_several_pieces():
    (zero, left), (right, one) = jeffreys.hdi(0.95)
    assert (zero, one, right) == (0, 1, 1 - left)
    assert_certified(left, mp.sin(mp.pi * real(0.475) / 2) ** 2, 11)
    pieces = HUMPS.hdi(0.9)
    assert sum(HUMPS.between(*piece) for piece in pieces) == Fraction(9, 10)
    heights = [float(humps(density, real(end))) for piece in pieces for end in piece]
    assert heights == pytest.approx(heights[:1] * 4, rel=1e-10)


def test_regions_with_points_and_flat_parts():
    assert grid(11).updated(12, 8).hdi(0.95) == [(Fraction(2, 5), Fraction(4, 5))]
    assert points([0.1, 0.5, 0.9], [5, 1, 4]).hdi(0.9) == [(Fraction(1, 10),) * 2, (Fraction(9, 10),) * 2]
    assert SPIKE.hdi(0.5) == [(HALF, HALF)]
    assert mix([fixed(0), beta(2, 1)]).hdi(0.875) == [(0, 0), (HALF, 1)]
    assert mix([uniform, beta(500, 500)]).hdi(0.95) == [(Fraction(1, 20), Fraction(19, 20))]


@pytest.mark.parametrize(
    ("prior", "name"),
    [
        (uniform.updated(12, 8), "beta(13, 9)"),
        (beta(0.5, Fraction(1, 3)), "beta(0.5, 1/3)"),
        (SPIKE, "mix([fixed(0.5), uniform])"),
        (points([0.2, 0.4], [1, 3]), "points([0.2, 0.4], weights=[1, 3])"),
        (die(6).updated(1, 0), "5 weighted points"),
    ],
)
def test_names(prior, name):
    assert str(prior) == name


def test_equal_beliefs_are_equal_however_they_are_written():
    assert {grid(3), points([1, 0.5, 0, 0.7], [2, 2, 2, 0]), mix([grid(2), fixed(0.5)], [2, 1])} == {grid(3)}


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: points([0, 1]).updated(1, 1), "impossible"),
        (lambda: fixed(1.5), "between 0 and 1"),
        (lambda: fixed(math.nan), "finite"),
        (lambda: grid(1), "from 2 to"),
        (lambda: die(10**9), "from 2 to"),
        (lambda: points([]), "at least one"),
        (lambda: points([0.5], [1, 2]), "one weight for each"),
        (lambda: mix([uniform], [0]), "all 0"),
        (lambda: mix([beta(a, 1) for a in range(1, 102)]), "at most"),
        (lambda: uniform.updated(1.5, 1), "whole number"),
        (lambda: uniform.updated(10**13, 1), "1e12"),
        (lambda: uniform.between(0.6, 0.4), "lower end comes first"),
        (lambda: uniform.race(0, 0), "no winner"),
        (lambda: uniform.race(10**6, 10**6), "limited"),
        (lambda: uniform.hdi(0.9), "flat"),
    ],
)
def test_refusals(attempt, words):
    with pytest.raises(Refusal, match=words):
        attempt()
