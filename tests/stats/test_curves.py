"""The sampler of curves, held against the functions themselves on a far finer grid."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.stats.numerical.curves import ON_ARRAYS, ONE_BY_ONE, WITH_LANDMARKS, sampled, thinned

EFFORTS = pytest.mark.parametrize(
    "effort", [ON_ARRAYS, WITH_LANDMARKS, ONE_BY_ONE], ids=["arrays", "landmarks", "single"]
)


def worst_miss(function, curve, places):
    """As a share of the function's height."""
    truth = function(places)
    return np.nanmax(np.abs(np.interp(places, curve.x, curve.y) - truth)) / np.ptp(truth)


def breaks(curve):
    gaps = curve.x[np.isnan(curve.y)]
    return gaps[np.diff(gaps, prepend=-np.inf) > 1e-3]


@settings(max_examples=40)
@given(st.floats(0, 1000), st.sampled_from([0, 1, -3]), st.sampled_from([1, -1, 0.05]), st.sampled_from([0.5, 0.01]))
def test_a_narrow_spike_is_found_anywhere(centre, slope, height, spread):
    def spike(x):
        return slope * x / 1000 + height * np.exp(-((x - centre) ** 2) / spread)

    curve = sampled(spike, (0, 1000))
    assert (
        worst_miss(spike, curve, np.append(np.linspace(centre - 3, centre + 3, 2001).clip(0, 1000), [0, 1000])) < 0.004
    )
    assert not np.isnan(curve.y).any()
    assert len(curve.x) < 200


@EFFORTS
def test_a_landmark_finds_what_no_probe_does(effort):
    curve = sampled(lambda x: np.exp(-((x - 503.7) ** 2) / 1e-8), (0, 1000), effort, landmarks=[503.7])
    assert curve.y.max() == pytest.approx(1, abs=1e-3)
    assert np.ptp(curve.x[curve.y > 0.01]) < 1e-3


@EFFORTS
@pytest.mark.parametrize(
    ("function", "places", "is_pole"),
    [
        (lambda x: 1 / x, [0], True),
        (lambda x: 1 / (x - 0.3337) ** 2, [0.3337], True),
        (lambda x: np.log(np.abs(x - 1.2345)), [1.2345], True),
        (np.tan, [-np.pi / 2, np.pi / 2], True),
        (lambda x: np.floor(x + 0.3), [-1.3, -0.3, 0.7, 1.7], False),
        (lambda x: x + (x > 0.123) / 10, [0.123], False),
        (lambda x: np.abs(x - 0.3), [], False),
        (lambda x: np.abs(x - 0.3) ** 0.5, [], False),
        (lambda x: np.cbrt(x - 0.3), [], False),
        (lambda x: np.tanh((x - 0.3) * 1e5), [], False),
        (lambda x: np.exp(30 * x), [], False),
    ],
)
def test_it_breaks_at_poles_and_jumps_and_nowhere_else(function, places, is_pole, effort):
    curve = sampled(function, (-2, 2), effort)
    assert list(breaks(curve)) == pytest.approx(places, abs=5e-3)
    assert bool(curve.window) == is_pole
    known = ~np.isnan(curve.y)
    assert curve.y[known] == pytest.approx(function(curve.x[known]), rel=1e-12)


def test_the_axis_holds_all_but_the_neighbourhood_of_a_pole():
    assert sampled(lambda x: 1 / x, (-1, 1)).window == pytest.approx((-20, 20), rel=0.01)


def test_a_pole_is_not_followed_far_beyond_the_heights_that_are_seen():
    assert 8 < np.nanmax(sampled(lambda x: x / (1 - x), (0, 1), window=(0, 8)).y) <= 8000


def test_it_follows_a_curve_to_the_end_of_its_domain():
    curve = sampled(lambda x: np.sqrt(1 - x * x), (-1.7, 1.9))
    known = curve.x[~np.isnan(curve.y)]
    assert (known[0], known[-1], np.nanmin(curve.y)) == pytest.approx((-1, 1, 0), abs=1e-4)


def test_a_wave_cannot_hide_between_even_places():
    assert np.ptp(sampled(lambda x: np.sin(2 * np.pi * x), (0, 4000)).y) > 1.99


@EFFORTS
def test_an_ordinary_curve_takes_one_call_and_round_places(effort):
    calls = []
    curve = sampled(lambda x: calls.append(len(x)) or x * (1 - x), (0, 1), effort)
    assert calls == [effort.probes + 1]
    assert curve.x.tolist() == [step / 50 for step in range(51)]


def test_a_wild_curve_stops_at_the_effort_allowed():
    calls = []
    sampled(lambda x: calls.append(len(x)) or np.sin(1 / x), (0, 1), ONE_BY_ONE)
    assert sum(calls) <= ONE_BY_ONE.most


def test_log_scales_are_sampled_as_they_are_drawn():
    curve = sampled(lambda x: 1 / (1 + x * x), (1e-6, 1e6), log_x=True, log_y=True)
    places = np.linspace(-6, 6, 5001)
    assert np.interp(places, np.log10(curve.x), np.log10(curve.y)) == pytest.approx(
        -np.log10(1 + 100**places), abs=0.02
    )


@EFFORTS
@pytest.mark.parametrize(
    "function", [lambda x: np.exp(-x * x * 9), np.sin, np.abs, lambda x: 0 * x + 0.3, lambda x: 1 / x]
)
def test_noise_in_the_last_digit_moves_no_point(function, effort):
    noisy = sampled(lambda x: function(x) * (1 + 4e-16 * np.sin(1e9 * x + 1)), (-3, 3), effort)
    assert noisy.x.tolist() == sampled(function, (-3, 3), effort).x.tolist()


def test_thinning_keeps_one_high_point_among_many():
    x = np.linspace(0, 1, 100_001)
    curve = thinned(x, 1.0 + (np.arange(len(x)) == 54_321))
    assert len(curve.x) < 60
    assert curve.y.max() == 2
