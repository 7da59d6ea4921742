from fractions import Fraction as F

import pytest

from sitegen.blocks import Mistake, Outcomes, Undefined, runs
from sitegen.rendering.figures import draw


def block(flips=None, **given):
    return runs.compute(runs.RunsParameters(sequence=flips and Outcomes(flip == "H" for flip in flips), **given))


def test_three_flips():
    bars, observed = runs.longest(block("THH")).marks
    assert (list(bars.x), bars.y, observed.x) == ([0, 1, 2, 3], [1 / 8, 4 / 8, 2 / 8, 1 / 8], 2)
    after_one = runs.after_streak(block(trials=3)).marks[1]
    assert (after_one.x, list(after_one.y)) == ([2, 3], pytest.approx([1 / 2, 5 / 12]))


@pytest.mark.parametrize("p", [F(1, 1000), F(1, 2), F(99, 100), 1])
@pytest.mark.parametrize("flips", ["TT", "HHT" * 20, "H" * 700])
def test_every_view_can_be_shown(flips, p):
    series = block(flips, p=p)
    assert all("<svg" in draw(view(series), "x") for view in (runs.longest, runs.after_streak, runs.sequence))


@pytest.mark.parametrize("start", [0, 1500, 2992])
def test_a_long_sequence_is_shown_around_its_longest_run(start):
    flips = "HTT" * 1000
    series = block(flips[:start] + "T" + "H" * 6 + "T" + flips[start + 8 :])
    marks = {mark.name: mark for mark in runs.sequence(series).marks}
    assert series.longest == len(marks["Longest run"].x) == 6
    assert sum(len(mark.x) for mark in marks.values()) <= 600


def test_mistakes():
    with pytest.raises(Mistake, match="needs `trials` or a `sequence`"):
        block()
    with pytest.raises(Mistake, match="has 2 trials, not 3"):
        block("HT", trials=3)
    with pytest.raises(Mistake, match="needs a `sequence`"):
        runs.sequence(block(trials=3))
    with pytest.raises(Undefined, match="expected_longest"):
        block(trials=3).longest  # noqa: B018


def test_the_download_of_a_sequence_holds_its_trials(site):
    text = site.write("```{runs} r\nsequence: HHTH\nshow: sequence\n```").files()["a/r-sequence.csv"].decode()
    rows = sorted(line.split(",")[1:] for line in text.splitlines()[1:])
    assert rows == [["1", "success"], ["2", "success"], ["3", "failure"], ["4", "success"]]
