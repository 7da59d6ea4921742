from fractions import Fraction

import pytest
from scipy import stats

from sitegen.blocks import Mistake, streaks
from sitegen.rendering.figures import draw
from sitegen.stats.priors import die, fixed, jeffreys, mix


def block(**parameters):
    return streaks.compute(streaks.StreaksParameters(**parameters))


def test_the_uniform_prior_against_a_fair_coin():
    assert streaks.table(block(lengths=[2, 9])).rows == [
        [2, Fraction(1, 3), Fraction(1, 4)],
        [9, Fraction(1, 10), Fraction(1, 512)],
    ]
    assert block().chance(9, after=9) == Fraction(10, 19)


def test_a_second_streak_three_ways():
    assert streaks.second_streak(block(lengths=[2])).rows == [[2, Fraction(1, 3), Fraction(3, 5), 1, Fraction(9, 16)]]
    assert streaks.second_streak(block(lengths=[2], prior=fixed(0))).rows == [[2, 0, None, 1, None]]


def test_a_simulation_depends_only_on_its_parameters_and_length():
    first, second = block(lengths=[2, 9]), block(lengths=[9])
    assert streaks.simulation(first).rows[1] == streaks.simulation(second).rows[0]
    assert len({block(seed=seed).simulated(2).hits for seed in range(5)}) > 1


@pytest.mark.parametrize("length", [0, 2, 10**9])
def test_the_interval_is_clopper_and_pearsons(length):
    run = block().simulated(length)
    assert run.rate == Fraction(run.hits, 1000)
    assert [float(run.lower), float(run.upper)] == pytest.approx(stats.binomtest(run.hits, 1000).proportion_ci())


def test_many_long_streaks_stay_readable():
    many = block(prior=mix([jeffreys, die(6)]), lengths=range(1, 100_000, 7))
    table = streaks.table(many)
    assert (len(table.rows), table.rows[-1][0]) == (60, 99_996)
    assert "60 are shown" in table.caption
    assert "Fair coin" in draw(streaks.plot(many), "id")


def test_chances_too_small_to_plot():
    def plotted(lengths):
        return streaks.plot(streaks.compute(streaks.StreaksParameters(prior=die(6), lengths=lengths)))

    assert "left out" in plotted([1, 5000]).caption
    with pytest.raises(Mistake, match="show the `table`"):
        plotted([5000])
