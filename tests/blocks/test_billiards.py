import csv

import pytest
from scipy import stats

from sitegen.blocks import billiards
from sitegen.rendering.figures import draw
from sitegen.stats.priors import beta


def game(throws, seed=3):
    return billiards.compute(billiards.BilliardsParameters(throws=throws, seed=seed))


def test_the_picture_shows_what_the_values_count():
    played = game(20)
    marks = {mark.name: mark for mark in billiards.table_top(played).marks}
    left, right = marks["Successes"].x, marks["Failures"].x
    assert (len(left), len(right)) == (played.successes, played.failures)
    assert max(left) < played.p < min(right)
    assert played.posterior == beta(played.successes + 1, played.failures + 1)


def test_more_throws_continue_the_same_game():
    assert game(5).p == game(500).p != game(5, seed=4).p
    assert all(game(n + 1).successes - game(n).successes in (0, 1) for n in range(20))


def test_every_count_is_equally_likely():
    counts = [game(4, seed).successes for seed in range(1000)]
    assert stats.chisquare([counts.count(k) for k in range(5)]).pvalue > 0.001


@pytest.mark.parametrize("throws", [0, 1, 10**6])
def test_the_picture_stays_small(throws):
    assert 1000 < len(draw(billiards.table_top(game(throws)), "id")) < 30_000


def test_the_download_holds_the_throws_and_the_true_density(site):
    text = site.write("```{billiards} b\nthrows: 1\nseed: 3\n```").files()["a/b-table_top.csv"].decode()
    rows = list(csv.DictReader(text.splitlines()))
    assert list(rows[0]) == ["series", "Place along the table", "Density", "Throw"]
    assert max(float(row["Density"] or 0) for row in rows) == pytest.approx(2)
    assert sorted(row["Throw"] for row in rows if row["Throw"]) == ["0", "1"]
