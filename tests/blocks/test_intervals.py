from fractions import Fraction as F

import pytest

from sitegen.blocks import Mistake, Ranges, intervals
from sitegen.rendering.figures import draw


def block(**given):
    return intervals.compute(intervals.IntervalsParameters(**given))


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (3, 20), (20, 20), (999, 10**9)])
def test_every_view_can_be_shown(successes, trials):
    ci = block(successes=successes, trials=trials)
    assert [row[0] for row in intervals.table(ci).rows][2:4] == ["Agresti–Coull", "Clopper–Pearson"]
    assert all("<svg" in draw(view(ci), "x") for view in (intervals.plot, intervals.coverage, intervals.repeats))


def test_with_no_data_only_walds_interval_is_undefined():
    assert [row[1:] for row in intervals.table(block()).rows[:2]] == [[None, None, None], [0, 1, 1]]


def test_coverage_needs_only_the_number_of_trials():
    ci = block(trials=40)
    assert float(ci.members()["wald"].coverage(F(1, 2))) == pytest.approx(0.91930953224801)
    with pytest.raises(Mistake, match="`successes` is missing"):
        intervals.table(ci)
    with pytest.raises(Mistake, match="needs `p`"):
        intervals.repeats(ci)


def test_repeats_marks_exactly_the_misses_and_follows_its_seed():
    first, again, other = (intervals.repeats(block(trials=30, p=F(1, 5), seed=seed)) for seed in (1, 1, 2))
    assert first == again != other
    covers, misses = (mark for mark in first.marks if isinstance(mark, Ranges))
    assert sorted([*covers.at, *misses.at]) == list(range(1, 101))
    for mark in (covers, misses):
        assert {low <= 0.2 <= high for low, high in zip(mark.low, mark.high, strict=True)} == {mark is covers}
    assert f"misses in {len(misses.at)} of 100" in first.caption


def test_too_many_trials():
    with pytest.raises(Mistake, match="at most"):
        block(successes=1, trials=10**11)


def test_coverage_shows_three_methods_unless_more_are_named():
    def shown(**given):
        return [
            mark.label
            for mark in intervals.coverage(intervals.compute(intervals.IntervalsParameters(trials=9, **given))).marks[
                1:
            ]
        ]

    assert shown() == ["Wald", "Wilson", "Clopper–Pearson"]
    assert len(shown(methods=["wald", "wilson", "jeffreys", "agresti_coull"])) == 4
