import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.stats.contest import Contest, beats
from sitegen.stats.numbers import Refusal
from sitegen.stats.priors import beta, die, fixed, grid, jeffreys, mix, uniform
from sitegen.values.formats import reads
from tests.stats import oracles
from tests.stats.oracles import assert_certified, mp, real

BILLION = 10**9
SPIKE = mix([fixed(0.5), uniform])
counts = st.one_of(st.integers(0, 50), st.integers(0, BILLION))


@settings(max_examples=15)
@given(st.sampled_from([uniform, jeffreys, die(6), SPIKE]), st.lists(st.tuples(counts, counts), min_size=1, max_size=4))
def test_chances_add_up_and_losses_differ_as_the_means_do(prior, data):
    rates = [prior.updated(*group) for group in data]
    contest = Contest(rates)
    chances = [contest.chance_best(index) for index in range(len(rates))]
    assert sum(chances) == 1
    assert float(sum(chances)) == pytest.approx(1, abs=1e-8)
    assert chances[contest.leaders()[0]] == max(chances)
    highest = [contest.expected_loss(index) + rate.mean for index, rate in enumerate(rates)]
    assert all(one == highest[0] for one in highest)


@pytest.mark.parametrize(
    "shapes",
    [
        (46, 366, 31, 371),
        (101, 901, 5001, 5001),
        (11, 10**5, 4000, 6000),
        (3, 7.5, BILLION, 2 * BILLION),
        (90, BILLION, 100, BILLION),
        (2, 0.5, BILLION, 0.5),
        (1, 0.001, 0.001, 0.001),
    ],
)
def test_beats_against_a_finite_sum(shapes):
    one, other = beta(*shapes[:2]), beta(*shapes[2:])
    truth = oracles.beats(shapes[0], *map(real, shapes[1:]))
    assert_certified(beats(one, other), truth, 8)
    assert_certified(beats(other, one), 1 - truth, 8)


def test_small_groups_give_fractions():
    assert beats(beta(2, 1), uniform) == Fraction(2, 3)
    assert isinstance(beats(beta(2, 1), uniform), Fraction)


def test_a_runaway_leader_is_not_certain():
    contest = Contest([beta(BILLION, BILLION), beta(BILLION // 10, BILLION), beta(BILLION // 5, BILLION)])
    assert reads(contest.chance_best(0)) == ">0.999"
    assert 0 < contest.chance_best(1) < contest.chance_best(2)
    assert 0 < contest.expected_loss(0) < contest.chance_best(2)


def test_three_densities_against_mpmath():
    shapes = [(3, 7), (4, 6), (2, 2)]

    def all_below(x, skip=None):
        return mp.fprod(oracles.below(*shape, x) for shape in shapes if shape != skip)

    contest = Contest([beta(*shape) for shape in shapes])
    best = mp.quad(lambda x: oracles.density(3, 7, x) * all_below(x, (3, 7)), [0, 1], method="gauss-legendre")
    assert_certified(contest.chance_best(0), best)
    assert_certified(contest.expected_loss(0), 1 - mp.quad(all_below, [0, 1], method="gauss-legendre") - real(0.3))


@pytest.mark.parametrize("prior", [die(6), grid(4), grid(19)], ids=str)
def test_points_against_enumeration(prior):
    rates = [prior.updated(1, 2), prior.updated(3, 0), prior]
    best = loss = strict = 0
    for outcome in product(*(rate.points for rate in rates)):
        ps, weights = zip(*outcome, strict=True)
        chance = math.prod(weights)
        best += chance / ps.count(ps[0]) if ps[0] == max(ps) else 0
        loss += chance * (max(ps) - ps[0])
        strict += chance * (ps[0] > ps[1])
    contest = Contest(rates)
    assert_certified(contest.chance_best(0), real(best))
    assert_certified(contest.expected_loss(0), real(loss))
    assert_certified(beats(*rates[:2]), real(strict))


def test_ties_on_a_spike():
    assert_certified(beats(SPIKE, SPIKE), real(0.375))
    assert Contest([SPIKE] * 3).chance_best(1) == Fraction(1, 3)
    assert (beats(fixed(0.5), fixed(0.5)), Contest([fixed(0.5)] * 2).expected_loss(0)) == (0, 0)


def test_the_leader_need_not_have_the_highest_mean():
    assert Contest([*[beta(510, 490)] * 50, beta(1, 1.1)]).leaders() == [50]
    assert Contest([beta(5, 2), beta(2, 5), beta(5, 2)]).leaders() == [0, 2]


def test_too_many_groups():
    with pytest.raises(Refusal, match="5,000 groups"):
        Contest([uniform] * 5001)
    with pytest.raises(Refusal, match="25,000 points"):
        Contest([grid(101)] * 300)


def test_whole_numbers_of_very_unequal_size():
    shapes = (4, 135_648_600, 7, 190_211_200)
    assert_certified(beats(beta(*shapes[:2]), beta(*shapes[2:])), oracles.beats(*shapes), 10)
