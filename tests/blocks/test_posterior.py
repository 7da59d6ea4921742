from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from sitegen.blocks import Area, Line, Mistake, Prose, Rule, Stems, Undefined, posterior
from sitegen.blocks._beliefs.drawn import Pictured, drawn
from sitegen.blocks.posterior import update
from sitegen.rendering.figures import draw
from sitegen.stats.priors import beta, die, fixed, grid, jeffreys, mix, uniform

HALF = Fraction(1, 2)
NEARLY_FAIR = (Fraction(45, 100), Fraction(55, 100))
SPIKE = mix([fixed(HALF), uniform])
PRIORS = [uniform, jeffreys, fixed(HALF), grid(11), SPIKE, mix([beta(20, 5), beta(5, 20), die(6)])]


def block(**parameters):
    return posterior.compute(posterior.PosteriorParameters(**parameters))


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def test_twelve_heads_in_twenty():
    coin = block(successes=12, trials=20, between=NEARLY_FAIR)
    assert (coin.alpha, coin.beta, coin.failures) == (13, 9, 8)
    assert (coin.mean, coin.mode, coin.frequency) == (Fraction(13, 22), Fraction(3, 5), Fraction(3, 5))
    assert coin.prior_chance == Fraction(1, 10)
    oracle = stats.beta(13, 9)
    assert [float(x) for x in (coin.lower, coin.median, coin.upper, coin.chance)] == pytest.approx(
        [*oracle.ppf([0.025, 0.5, 0.975]), oracle.cdf(0.55) - oracle.cdf(0.45)], rel=1e-12
    )


def test_well_known_problems():
    assert 1 - update(uniform, 5, 8).race(1, 3) == Fraction(1, 11)  # the billiard game
    assert float(update(uniform, 140, 250).bayes_factor(fixed(HALF))) == pytest.approx(0.47672335916076)  # the euro
    assert float(update(SPIKE, 49581, 98451).at(HALF)) == pytest.approx(0.95052295697184)  # Lindley's paradox
    assert float(update(uniform, 251527, 493472).below(HALF)) * 1e42 == pytest.approx(1.1460584901553)  # births


@pytest.mark.parametrize("name", ["frequency", "mode", "alpha", "chance", "prior_chance"])
def test_values_that_do_not_exist(name):
    with pytest.raises(Undefined, match=name):
        getattr(block(prior=die(6)), name)


def test_mistakes():
    with pytest.raises(Mistake, match="lower end first"):
        block(between=NEARLY_FAIR[::-1])
    with pytest.raises(Mistake, match="sequence"):
        posterior.updating(block(successes=1, trials=2))
    with pytest.raises(Undefined, match="infinite"):
        update(uniform, 1, 2).bayes_factor(fixed(0))


@pytest.mark.parametrize(("successes", "trials"), [(12, 20), (0, 10), (999, 10**9), (10**8, 10**9), (10**9, 10**9)])
def test_the_curve_is_the_density_and_the_axis_follows_its_mass(successes, trials):
    chart = posterior.density(block(successes=successes, trials=trials))
    curve, oracle = marks(chart, Line)[-1], stats.beta(successes + 1, trials - successes + 1)
    assert curve.y == pytest.approx(oracle.pdf(curve.x), rel=1e-6, abs=1e-20)
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(1, abs=0.01)
    low, high = chart.x.limits
    assert oracle.cdf(high) - oracle.cdf(low) > 0.995
    assert high - low < 16 * oracle.std()


def test_shading_points_and_infinite_ends():
    (area,) = marks(posterior.density(block(successes=12, trials=20, between=NEARLY_FAIR)), Area)
    assert (area.x[0], area.x[-1]) == (0.45, 0.55)
    (stems,) = marks(posterior.density(block(prior=grid(3), successes=3, trials=3)), Stems)
    assert list(stems.y) == [1 / 9, 8 / 9]
    assert marks(posterior.density(block(prior=SPIKE)), Rule)[0].label == "Prior: 50.0% on 0.5"
    assert posterior.density(block(prior=jeffreys, successes=0, trials=10)).y.limits[1] < 40


def test_a_density_too_faint_to_see_leaves_the_axis_to_the_points():
    chart = posterior.density(block(prior=mix([uniform, fixed(0)]), successes=0, trials=10**6))
    assert chart.x.limits == (0, 1)
    assert marks(chart, Rule)[0].x == 0


def test_tables():
    coin = block(successes=12, trials=20, between=NEARLY_FAIR, against={"Sceptic": beta(50, 50)})
    summary = {name: entries for name, *entries in posterior.summary(coin).rows}
    assert summary["Mode"] == [None, Fraction(3, 5)]
    assert summary["Chance of 0.45 to 0.55"] == [Fraction(1, 10), coin.chance]
    assert [row[:2] for row in posterior.sensitivity(coin).rows] == [
        ["Uniform prior", coin.mean],
        ["Sceptic", Fraction(31, 60)],
    ]


def test_updating_ends_at_the_posterior():
    coin = block(sequence=(True, True, False) * 500)
    mean = marks(posterior.updating(coin), Line)[0]
    assert (mean.x[-1], mean.y[0], mean.y[-1]) == (1500, 0.5, float(coin.mean))


@pytest.mark.parametrize("prior", PRIORS, ids=str)
def test_every_view_on_every_prior(prior):
    for data in ({"sequence": ()}, {"sequence": (True, False, True)}, {"successes": 10**7, "trials": 10**9}):
        coin = block(prior=prior, against={"Die": die(6)}, **data)
        charts = [posterior.density, posterior.predictive, *([posterior.updating] if "sequence" in data else [])]
        assert all("nan" not in draw(chart(coin), "id") for chart in charts)
        assert posterior.summary(coin).rows[0][-1] == posterior.sensitivity(coin).rows[0][1] == coin.mean
        assert sum(posterior.predictive(coin).marks[0].y) == pytest.approx(1)


def test_a_label_never_hides_the_blocks_own_prior():
    table = posterior.sensitivity(block(successes=1, trials=1, against={"Uniform prior": jeffreys}))
    assert [row[:2] for row in table.rows] == [
        ["Uniform prior (main)", Fraction(2, 3)],
        ["Uniform prior", Fraction(3, 4)],
    ]


def test_captions_set_p_as_math():
    coin = block(sequence=(True, False))
    for draw_view in (posterior.density, posterior.summary, posterior.updating, posterior.sensitivity):
        caption = draw_view(coin).caption
        assert isinstance(caption, Prose) and "$p$" in caption


def test_a_spike_does_not_flatten_a_wide_density():
    chart = posterior.density(block(against={"Sure": beta(10**8, 10**8)}))
    assert chart.y.limits == (0, 4)
    assert "runs off" in chart.caption


def test_a_spike_beside_a_wide_density_comes_down_where_it_should():
    beliefs = [Pictured(uniform.updated(2, 8), "A", 0), Pictured(uniform.updated(0, 50_000), "B", 1)]
    _, y, (_, spike) = drawn(beliefs)
    places = np.geomspace(1e-5, 0.1, 500)
    truth = 50_001 * (1 - places) ** 50_000
    seen = truth < y.limits[1]
    assert np.interp(places, spike.x, spike.y)[seen] == pytest.approx(truth[seen], abs=y.limits[1] / 300)


@pytest.mark.parametrize("points", [21, 2001])
def test_a_range_on_a_grid_is_shaded_and_printed_as_given(site, points):
    html = site.html(
        f"```{{posterior}}\nprior: grid({points})\nsuccesses: 6\ntrials: 9\nbetween: [0.4995, 0.6005]\n```"
    )
    assert "from 0.4995 to 0.6005, shaded" in html
    assert f'class="{"tint" if points == 21 else "area"} c0"' in html
