import random
from fractions import Fraction as F

import numpy as np
import pytest
import statsmodels.api as sm

from sitegen.stats.numbers import Refusal, approx
from sitegen.stats.regression.design import Term, products
from sitegen.stats.regression.least_squares import LeastSquares
from sitegen.stats.regression.likelihood import MaximumLikelihood
from sitegen.stats.regression.outcomes import BinomialCounts, PoissonCounts
from tests.stats.oracles import assert_certified, mp


def terms(**columns):
    arrays = {name: np.array(column) for name, column in columns.items()}
    return [Term.constant(len(next(iter(arrays.values())))), *(Term(name, array) for name, array in arrays.items())]


def logistic(y, **columns):
    return MaximumLikelihood(BinomialCounts(np.array(y, float), np.ones(len(y))), terms(**columns))


@pytest.mark.parametrize("bits", [1, 19, 20, 21, 60, 62, 63, 64, 130, 700])
def test_sums_of_products_are_exact(bits):
    dice = random.Random(bits)
    columns = [
        [dice.choice([1, -1]) * (2**bits - dice.choice([0, 1, dice.getrandbits(bits)])) for _ in range(9000)]
        for _ in "ab"
    ]
    found = products([Term("", np.array(column, np.int64 if bits < 63 else object)) for column in columns])
    assert found.tolist() == [[sum(map(int.__mul__, a, b)) for b in columns] for a in columns]


def test_a_polynomial_of_degree_ten_keeps_every_digit():
    dice = random.Random(1)
    x = [dice.randint(-9 * 10**9, -3 * 10**9) for _ in range(80)]
    y = [dice.randint(7000, 9000) for _ in x]
    powers = [Term(f"x{k}", np.array([item**k for item in x], object), F(1, 10 ** (9 * k))) for k in range(1, 11)]
    fit = LeastSquares(Term("y", np.array(y), F(1, 10**4)), [Term.constant(80), *powers])
    with mp.workdps(120):
        matrix = mp.matrix([[(mp.mpf(item) / 10**9) ** k for k in range(11)] for item in x])
        coefficients, length_left = mp.qr_solve(matrix, mp.matrix(y) / 10**4)
        inverse = (matrix.T * matrix) ** -1
        assert_certified(fit.sigma, length_left / mp.sqrt(69), 30)
        for k in range(11):
            assert isinstance(fit.solution.estimate(k), F)
            assert_certified(fit.solution.estimate(k), coefficients[k], 30)
            assert_certified(fit.solution.spread(k), mp.sqrt(inverse[k, k]), 30)


@pytest.mark.parametrize("seed", range(10))
def test_the_bounds_hold_any_data_that_the_errors_allow(seed):
    dice = np.random.default_rng(seed)
    true = dice.normal(3, 1, (3, 12))
    true[1] += 30 * true[0]
    seen = true + dice.choice([-1e-7, 1e-7], true.shape)
    fits = []
    for data, error in ((seen, 1.01e-7), (true, 0)):
        y, *x = (Term.from_floats("", column, np.full(12, error)) for column in data[::-1])
        fits.append(LeastSquares(y, [Term.constant(12), *x]))
    results = (
        [fit.sigma, fit.r_squared, *map(fit.solution.estimate, range(3)), *map(fit.solution.spread, range(3))]
        for fit in fits
    )
    for rough, sharp in zip(*results, strict=True):
        assert rough == sharp and rough.error < 1e-3


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("rows", [40, 20_000])
def test_maximum_likelihood(family, rows):
    dice = np.random.default_rng(rows)
    year, dose, flag = dice.integers(1990, 2030, rows), dice.integers(0, 1000, rows), dice.random(rows) < 0.4
    predictor = (year - 2010) / 20 + dose / 900 - flag
    if family == "binomial":
        y = (dice.random(rows) < 1 / (1 + np.exp(-predictor))).astype(float)
        counts, theirs = BinomialCounts(y, np.ones(rows)), sm.Logit
    else:
        y = dice.poisson(np.exp(predictor)).astype(float)
        counts, theirs = PoissonCounts(y), sm.Poisson
    ours = MaximumLikelihood(counts, terms(year=year, dose=dose, flag=flag))
    expected = theirs(y, np.column_stack([np.ones(rows), year, dose, flag])).fit(disp=False, tol=1e-12, maxiter=200)
    for k in range(4):
        assert float(ours.solution.estimate(k)) == pytest.approx(expected.params[k], rel=1e-9)
        assert float(ours.solution.spread(k)) == pytest.approx(expected.bse[k], rel=1e-8)
        assert min(ours.solution.estimate(k).digits, ours.solution.spread(k).digits) >= 9
    assert ours.rough_fitted()[0] == pytest.approx(expected.predict(), rel=1e-9)


def test_the_bounds_of_a_logistic_fit_hold_its_closed_form():
    fit = MaximumLikelihood(BinomialCounts(np.array([3.0, 10**9]), np.array([10.0**12, 3 * 10**9])), terms(x=[0, 1]))
    assert_certified(fit.solution.estimate(0), mp.log(mp.mpf(3) / (10**12 - 3)), 6)
    assert_certified(fit.solution.spread(0), mp.sqrt(1 / mp.mpf(3) + 1 / mp.mpf(10**12 - 3)), 4)


@pytest.mark.parametrize(
    ("y", "columns", "named"),
    [
        ([0, 0, 1, 1], {"a": [3, 1, 2, 5], "b": [1, 2, 3, 4]}, "by `b`:"),
        ([0, 0, 1, 1], {"a": [1, 2, 2, 4]}, "by `a`:"),
        ([0, 0, 0, 1, 1, 1], {"a": [0, 5, 2, 7, 1, 4], "b": [5, 0, 3, 1, 7, 4]}, "`a` and `b`"),
        ([0, 0, 0, 1, 1, 1, 0], {"a": [0, 5, 3, 7, 1, 3, 1], "b": [5, 0, 3, 1, 7, 3, 1]}, "`a` and `b`"),
        (
            [1, 1, 0, 1, 0, 1],
            {"b": [False] * 2 + [True] * 2 + [False] * 2, "c": [False] * 4 + [True] * 2},
            "`b` and `c`",
        ),
    ],
)
def test_separated_outcomes_name_their_columns(y, columns, named):
    with pytest.raises(Refusal, match=f"separated.*{named}"):
        logistic(y, **columns)


def test_a_poisson_group_of_zeros_is_separated():
    with pytest.raises(Refusal, match="separated by `g`"):
        MaximumLikelihood(PoissonCounts(np.array([0.0, 0, 3, 1])), terms(g=[True, True, False, False]))


def test_a_far_outlier_is_not_taken_for_separation():
    plain = logistic([0, 1, 0, 1, 1], x=[1, 2, 3, 4, 5]).solution.estimate(1)
    with_outlier = logistic([0, 1, 0, 1, 1, 1], x=[1, 2, 3, 4, 5, 999_999_999]).solution.estimate(1)
    assert plain == with_outlier and approx(with_outlier).digits >= 9


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"a": [1, 2, 3, 5, 8], "b": [2, 0, 1, 1, 7], "c": [3, 2, 4, 6, 15]}, "`c` is collinear with `a` and `b`,"),
        ({"a": [1, 2, 3, 5, 8], "b": [2, 3, 4, 6, 9]}, "`b` is collinear with `a` and the intercept"),
        ({"a": [4] * 5}, "`a` is the same in every row"),
    ],
)
def test_collinear_columns_are_named(columns, words):
    with pytest.raises(Refusal, match=words):
        LeastSquares(Term("y", np.arange(5)), terms(**columns))


def test_inexact_columns_that_may_be_collinear_are_refused():
    logs = np.log(np.arange(2.0, 9))
    a, b = (Term.from_floats(name, x, 1e-15 * x) for name, x in (("a", logs), ("b", logs / np.log(10))))
    with pytest.raises(Refusal, match="`a` and `b` are collinear"):
        LeastSquares(Term("y", np.arange(7)), [Term.constant(7), a, b])


def test_many_terms():
    dice = np.random.default_rng(2)
    y, *columns = dice.integers(0, 1000, (31, 90))
    ours = LeastSquares(Term("y", y), terms(**{f"x{k}": column for k, column in enumerate(columns)}))
    theirs = sm.OLS(y, sm.add_constant(np.transpose(columns))).fit()
    assert [float(ours.solution.estimate(k)) for k in range(31)] == pytest.approx(theirs.params, rel=1e-8)
    assert [float(ours.sigma * ours.solution.spread(k)) for k in range(31)] == pytest.approx(theirs.bse, rel=1e-10)
