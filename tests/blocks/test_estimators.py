from fractions import Fraction as F

import numpy as np
import pytest

from sitegen.blocks import Chart, Line, Mistake, Undefined, estimators
from sitegen.rendering.figures import draw
from sitegen.stats.estimators import METHODS
from sitegen.stats.priors import beta, die, fixed, grid, jeffreys, mix, points, uniform

VIEWS = [view for view in vars(estimators).values() if hasattr(view, "is_view")]


def block(**given):
    for formula in given.get("custom", {}).values():
        formula.for_each = lambda variable, items, one, **fixed: list(map(one, items))
    return estimators.compute(estimators.EstimatorsParameters(**given))


@pytest.mark.parametrize(
    "prior", [uniform, jeffreys, die(5), fixed(1), points([0, 1]), mix([grid(3), beta(2, 8), beta(8, 2)])], ids=str
)
@pytest.mark.parametrize("trials", [0, 1, 6])
def test_every_view_of_every_method_can_be_shown(prior, trials):
    game = block(trials=trials, prior=prior, methods=list(METHODS))
    for view in (view(game) for view in VIEWS):
        if isinstance(view, Chart):
            assert all(np.isfinite(mark.y).all() for mark in view.marks) and "<svg" in draw(view, "x")
        else:
            assert {len(row) for row in view.rows} == {len(view.columns)}
            assert len({row[0] for row in view.rows}) == len(view.rows)


def test_the_loss_table_of_one_trial_marks_the_least():
    rows = estimators.loss(block(trials=1, prior=die(6), methods=["frequency", "clipped", "bayes"])).rows
    assert [row[0] for row in rows] == ["1/6", "1/3", "1/2", "2/3", "5/6", "Maximum", "Mean"]
    assert [(cell.value, cell.best) for cell in rows[0][1:]] == [(F(5, 36), False), (F(2, 27), True), (F(2, 27), True)]
    assert [cell.value for cell in rows[5][1:]] == [F(1, 4), F(1, 9), F(2, 27)]


def test_the_system_holds_the_binomial_chances():
    first = estimators.system(block(trials=2, prior=die(6))).rows[0]
    assert [cell.value for cell in first[1:]] == [F(25, 36), F(10, 36), F(1, 36), F(1, 6)]


def test_large_tables_show_a_subset_and_say_so():
    game = block(trials=200, prior=grid(101), methods=["laplace"])
    for table in (estimators.loss(game), estimators.estimates(game), estimators.system(game)):
        assert len(table.rows) < 25 and len(table.columns) < 14 and "21 of the" in table.caption


def test_close_points_keep_distinct_names():
    rows = estimators.bias(block(trials=1, prior=points([0.500001, 0.500002]))).rows
    assert [row[0] for row in rows] == ["0.500001", "0.500002"]


def test_a_curve_is_exactly_zero_where_the_bias_is():
    (line,) = (
        m for m in estimators.bias_plot(block(trials=7, prior=jeffreys, methods=["mode"])).marks if isinstance(m, Line)
    )
    assert list(line.y[np.isin(line.x, [0, 0.5, 1])]) == [0, 0, 0]


def test_a_tied_mode_is_undefined_only_where_it_is_used():
    game = block(trials=2, prior=die(5), methods=["mode", "bayes"])
    estimates = game.members()["mode"].estimates
    assert (len(estimates), estimates[-1], estimates[:1]) == (3, F(4, 5), [F(1, 5)])
    with pytest.raises(Undefined, match="tied"):
        estimates[1]
    assert estimators.estimates(game).rows[1] == [1, None, F(1, 2)]
    assert "Mode is left out" in estimators.loss_plot(game).caption


def test_own_rules_come_as_formulas_or_lists():
    custom = {"padded": lambda h, n: F(h + 2, n + 4), "listed": lambda h, n: [F(k, 7) for k in range(2, 6)]}
    rules = block(trials=3, prior=die(6), custom=custom).members()
    assert list(rules) == ["frequency", "bayes", "padded", "listed"]
    assert rules["padded"].max_loss == rules["listed"].max_loss == F(79, 1764)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"custom": {"short": lambda h, n: [0, 1]}}, "has 2 estimates and needs 4"),
        ({"custom": {"words": lambda h, n: "half"}}, "must be a number"),
        ({"custom": {"bayes": lambda h, n: 0}}, "is taken"),
        ({"methods": []}, "no rule"),
        ({"trials": 100_000, "prior": grid(101)}, "at most 2,000,000"),
    ],
)
def test_mistakes(given, words):
    with pytest.raises(Mistake, match=words):
        block(**{"trials": 3} | given)
