"""The inference behind `bayes`, against enumeration, closed forms, and scipy's quadrature of what those leave."""

import itertools
import math
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import integrate, special, stats

from sitegen.blocks._bayes.model import WrittenModel
from sitegen.compute.evaluator import Evaluator
from sitegen.problems import Mistake, Place
from sitegen.stats.distribution.mixture import numbers_drawn
from sitegen.stats.inference.conjugate import Conjugate
from sitegen.stats.inference.enumerated import Enumerated
from sitegen.stats.inference.integrated import Integrated
from sitegen.stats.inference.jointly import chances_in_cells
from sitegen.stats.inference.methods import infer
from sitegen.stats.inference.model import Inquiry
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Refusal, Undefined, approx
from sitegen.values import budget
from sitegen.values.columns import Column
from sitegen.values.random.quantity import Quantity
from sitegen.values.registry import built_ins


def exact(values):
    return [x if isinstance(x, str) else number(float(x)) for x in values]


def inquiry(priors, model, observed, **columns):
    def look_up(name):
        if name in columns:
            return Column.of(exact(columns[name]))
        if name.removesuffix("()") not in built_ins():
            raise Mistake(f"no `{name}`")
        return built_ins()[name.removesuffix("()")].value

    budget.current.set(budget.Budget())
    budget.current.get().seconds = math.inf
    evaluator = Evaluator(look_up)
    priors = {name: Quantity(evaluator.evaluate(text)[0]).distribution for name, text in priors.items()}
    written = WrittenModel(evaluator.formula(model, Place("a.md", 1)), priors, len(observed))
    return Inquiry(list(priors.values()), written, exact(observed))


def solved(*arguments, **columns):
    return infer(inquiry(*arguments, **columns))


def agree(found, truth, digits=7, oracle=1e-11):
    """The truth lies within the stated error, and that leaves so many digits."""
    found, truth = approx(found), float(truth)
    assert abs(float(found) - truth) <= float(found.error) + oracle * abs(truth), (found, truth)
    assert found.digits >= digits, found


def by_quad(log_f, *breaks):
    """For an unnormalised density: its integral, and the mean of a function."""
    top = max(log_f(x) for a, b in itertools.pairwise(breaks) for x in np.linspace(a, b, 50)[1:-1])

    def integral(g):
        pieces = itertools.pairwise(breaks)
        return sum(
            integrate.quad(lambda x: g(x) * math.exp(log_f(x) - top), a, b, epsabs=1e-14, epsrel=1e-12, limit=200)[0]
            for a, b in pieces
        )

    whole = integral(lambda x: 1)
    return whole * math.exp(top), lambda g: integral(g) / whole


def noise(seed, size):
    return np.random.default_rng(seed).standard_normal(size).round(2)


CONJUGATE = [
    ({"p": "beta(2, 3)"}, "bernoulli(p)", [1, 0, 1, 1], {}),
    ({"p": "jeffreys"}, "binomial(10, p)", [10, 10, 9], {}),
    ({"p": "uniform"}, "binomial(n, p)", [3, 50], {"n": [10, 400]}),
    ({"p": "beta(4, 2)"}, "geometric(p)", [1, 5, 2], {}),
    ({"p": "mix([beta(20, 5), beta(5, 20), fixed(1/2)])"}, "negative_binomial(3, p)", [2, 7], {}),
    ({"a": "uniform", "b": "beta(2, 2)"}, "binomial(40, a if g == 1 else b)", [12, 21], {"g": [1, 2]}),
    ({"r": "gamma(1.4, rate=1)"}, "poisson(2 * r)", [4, 2, 0], {}),
    ({"r": "exponential(mean=1000)"}, "poisson(r * t)", [400, 2], {"t": [3, 0.01]}),
    ({"r": "mix([gamma(3, rate=1), gamma(50, rate=5)])"}, "exponential(rate=r)", [0.2, 0.1, 0.4], {}),
    ({"m": "normal(0, 1e6)"}, "normal(m, 0.01)", [1234.51, 1234.5], {}),
    ({"m": "normal(0, 1)"}, "normal(m, 1)", [100], {}),
    ({"m": "normal(1, 2)"}, "normal(3 - m / 2, 1)", [], {}),
    ({"a": "normal(0, 1000)", "b": "normal(0, 10)"}, "normal(a + b * x, 1)", [3, 5, 4], {"x": [2020, 2021, 2022]}),
]


@pytest.mark.parametrize(("priors", "model", "observed", "columns"), CONJUGATE)
def test_formulas_and_integrals_agree(priors, model, observed, columns):
    asked = inquiry(priors, model, observed, **columns)
    known, found = infer(asked), Integrated(asked)
    assert isinstance(known, Conjugate)
    agree(found.evidence, known.evidence, oracle=1e-15)
    pairs = [(found.posterior(k), known.posterior(k)) for k in range(len(priors))]
    for ours, theirs in pairs + ([] if columns else [(found.next(), known.next())]):
        agree(ours.mean, theirs.mean, 6, 1e-15)
        agree(ours.variance, theirs.variance, 5, 1e-15)
        x = number(float(theirs.quantile(0.9)))
        agree(ours.quantile(0.9), theirs.quantile(0.9), 6, 1e-15)
        agree(ours.at_least(x), theirs.at_least(x), 6, 1e-15)
        if theirs.is_continuous:
            agree(ours.density(x), theirs.density(x), 6, 1e-15)
        assert ours.heights(np.array([float(x)])) == pytest.approx(theirs.heights(np.array([float(x)])), rel=1e-4)


def test_conjugate_pairs_in_fractions():
    team = solved({"r": "gamma(2, rate=1)"}, "poisson(r)", [1, 3])
    assert (str(team.posterior(0)), team.evidence, team.next().at(0)) == ("gamma(6, rate=3)", F(20, 729), F(729, 4096))
    coin = solved({"p": "uniform"}, "geometric(p)", [3])
    assert (str(coin.posterior(0)), coin.evidence, coin.next().at(1)) == ("beta(2, 3)", F(1, 12), F(2, 5))
    assert solved({"m": "normal(0, 1)"}, "normal(m, 1)", [3]).posterior(0).mean == F(3, 2)


def test_a_far_tail_of_an_integrated_posterior():
    found = Integrated(inquiry({"m": "normal(0, 1)"}, "normal(m, 1)", [0]))
    agree(found.posterior(0).above(20), stats.norm.sf(20 * math.sqrt(2)), 8)
    agree(found.next().below(-30), stats.norm.sf(30 / math.sqrt(1.5)), 8)


def test_discrete_unknowns_against_enumeration():
    found = solved({"n": "roll(8) + 2", "p": "die(4)"}, "binomial(n, p)", [2, 4, 2])
    weights = {
        (n, p): math.prod(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in (2, 4, 2)) / 24
        for n in range(4, 11)
        for p in (F(1, 4), F(1, 2), F(3, 4))
    }
    whole = sum(weights.values())
    assert isinstance(found, Enumerated)
    assert found.evidence == whole
    assert found.posterior(0).mean == sum(n * w for (n, _), w in weights.items()) / whole
    assert found.next().at(0) == sum((1 - p) ** n * w for (n, p), w in weights.items()) / whole
    agree(Integrated(found.inquiry).posterior(1).mean, found.posterior(1).mean, 11)
    agree(Integrated(found.inquiry).next().at_most(3), found.next().at_most(3), 11)


def test_any_model_of_discrete_unknowns():
    urn = solved(
        {"urn": 'points(["A", "B"])'}, 'points(["red", "blue"], weights=[3, 1] if urn == "A" else [1, 1])', ["red"]
    )
    assert (urn.posterior(0).at("A"), urn.next().at("blue")) == (F(3, 5), F(7, 20))
    dice = solved({"k": "roll(3)"}, "sum(roll(6) for _ in range(k))", [3])
    assert dice.posterior(0).at(1) == F(36, 49)
    rows = solved({"k": "roll(2)"}, "k * x + roll(2)", [2, 4], x=[1, 2])
    assert rows.posterior(0).at(1) == 1


def test_data_far_out_in_an_endless_prior():
    found = solved({"n": "poisson(10)"}, "binomial(n, 1/2)", [80])
    agree(found.posterior(0).mean, 85, 12)
    agree(found.evidence, stats.poisson.pmf(80, 5), 12)


def test_a_narrow_posterior_under_a_wide_prior():
    data = 7654.321 + noise(1, 40) / 1000
    found = solved({"m": "normal(0, 1e6)"}, "m + student_t(3) / 1000", data)
    _, mean = by_quad(lambda z: stats.t.logpdf(noise(1, 40) - z, 3).sum(), -3, 0, 3)
    agree(found.posterior(0).mean, 7654.321 + mean(lambda z: z) / 1000, 11, 1e-15)
    agree(found.posterior(0).variance, (mean(np.square) - mean(lambda z: z) ** 2) / 1e6, 4)


@pytest.mark.parametrize("prior", ["normal(1, 3)", "normal(1000, 3000)"])
def test_a_second_hump(prior):
    found = solved({"t": prior}, "normal(t ** 2, 0.01)", [4.0, 4.01])
    centre, sd = eval(prior[6:])
    log_f = lambda t: stats.norm.logpdf(t, centre, sd) + stats.norm.logpdf([4, 4.01], t * t, 0.01).sum()  # noqa: E731
    whole, mean = by_quad(log_f, -2.05, -1.95, 1.95, 2.05)
    agree(found.evidence, whole)
    agree(found.posterior(0).below(0), mean(lambda t: t < 0))


def test_two_humps_in_two_unknowns():
    data = np.concatenate([noise(2, 12) - 30, noise(3, 12) + 30])
    priors = {"a": "normal(5, 50)", "b": "normal(0, 50)"}
    found = solved(priors, "mix([normal(a, 1), normal(b, 1)])", data)
    apart = [
        [stats.multivariate_normal.pdf(half, [centre] * 12, np.eye(12) + 2500) for half in (data[:12], data[12:])]
        for centre in (5, 0)
    ]
    ways = apart[0][0] * apart[1][1], apart[0][1] * apart[1][0]
    agree(found.evidence, sum(ways) / 2**24, oracle=1e-9)
    agree(found.posterior(0).below(0), ways[0] / sum(ways), oracle=1e-9)


def test_a_ring():
    found = solved({"a": "normal(0, 10)", "b": "normal(0, 10)"}, "normal(a ** 2 + b ** 2, 0.5)", [9])
    whole, mean = by_quad(lambda s: stats.expon.logpdf(s, scale=200) + stats.norm.logpdf(9, s, 0.5), 3, 9, 15)
    agree(found.evidence, whole, 6)
    agree(found.posterior(1).variance, mean(lambda s: s / 2), 5)


def test_a_cliff():
    found = solved({"top": "uniform(0, 1000)"}, "uniform(0, top)", [3.1, 7.3, 2, 5])
    whole = (7.3**-3 - 1e-9) / 3
    agree(found.evidence, whole / 1000, 9)
    agree(found.posterior(0).mean, (7.3**-2 - 1e-6) / 2 / whole, 8)
    agree(found.posterior(0).mode, 7.3, 4)
    assert found.posterior(0).below(7) < 1e-12


def test_two_cliffs():
    found = solved({"a": "uniform(-10, 10)", "b": "uniform(-10, 10)"}, "uniform(a, b)", [1, 2, 2.5, 4])
    agree(found.evidence, (3**-2 - 9**-2 - 14**-2 + 20**-2) / 6 / 400, 6)


def linear_oracle(design, y, prior_sds, log_prior_sigma):
    """With the normal coefficients integrated out by hand, sigma alone is left."""
    scaled = design * prior_sds
    u, singular, vt = np.linalg.svd(scaled, full_matrices=False)
    inside = u.T @ y
    outside = ((y - u @ inside) ** 2).sum()

    def log_f(s):
        variances = singular**2 + s * s
        spread = np.log(variances).sum() + (len(y) - len(singular)) * math.log(s * s) + len(y) * math.log(math.tau)
        return log_prior_sigma(s) - (spread + (inside**2 / variances).sum() + outside / s**2) / 2

    return log_f, lambda s: prior_sds * (vt.T @ (singular * inside / (singular**2 + s * s)))


@pytest.mark.parametrize("model", ["normal(a + b * x, s)", "a + b * x + s * normal(0, 1)"])
def test_a_regression_on_years(model):
    x = np.arange(2010, 2018)
    y = (0.5 * (x - 2000) + noise(4, 8)).round(2)
    found = solved({"a": "normal(0, 5000)", "b": "normal(0, 10)", "s": "exponential(mean=2)"}, model, y, x=x)
    design = np.column_stack([np.ones(8), x])
    log_f, centre = linear_oracle(design, y, np.array([5000, 10]), lambda s: stats.expon.logpdf(s, scale=2))
    whole, mean = by_quad(log_f, 0.01, 1, 5, 80)
    agree(found.evidence, whole, 5)
    agree(found.posterior(1).mean, mean(lambda s: centre(s)[1]), 5)
    agree(found.posterior(2).mean, mean(lambda s: s), 5)


def test_a_mean_and_a_spread_under_vague_priors():
    y = (1e5 + noise(5, 500) / 100).round(4)
    found = solved({"m": "normal(0, 1e6)", "s": "uniform(0, 1e4)"}, "normal(m, s)", y)
    size = ((y - y.mean()) ** 2).sum() / 2
    agree(found.posterior(1).mean, math.sqrt(size) * math.exp(special.gammaln(248.5) - special.gammaln(249)), 5, 1e-9)
    agree(found.posterior(0).mean, y.mean(), 11)


def test_a_funnel_under_a_vague_precision():
    y = np.array([1, 2, 4, 3.3])
    found = solved({"r": "gamma(0.001, rate=0.001)", "m": "normal(0, 1000)"}, "normal(m, 1 / sqrt(r))", y)
    log_f, centre = linear_oracle(np.ones((4, 1)), y, np.array([1000]), lambda s: 0)
    whole, mean = by_quad(
        lambda t: log_f(math.exp(-t / 2)) + stats.gamma.logpdf(math.exp(t), 0.001, scale=1000) + t, -40, -10, 0, 6
    )
    agree(found.evidence, whole, 8)
    agree(found.posterior(1).mean, mean(lambda t: centre(math.exp(-t / 2))[0]))


def test_a_change_point():
    counts = [4, 5, 3, 6, 4, 1, 0, 2, 1, 0]
    priors = {"t": "roll(9)", "a": "gamma(2, rate=1)", "b": "gamma(2, rate=1)"}
    found = solved(priors, "poisson(a if year <= t else b)", counts, year=range(1, 11))

    def part(ks):
        return math.gamma(2 + sum(ks)) / (1 + len(ks)) ** (2 + sum(ks)) / math.prod(map(math.factorial, ks))

    weights = np.array([part(counts[:t]) * part(counts[t:]) / 9 for t in range(1, 10)])
    agree(found.evidence, weights.sum())
    agree(found.posterior(0).at(5), weights[4] / weights.sum())
    means = [(2 + sum(counts[:t])) / (1 + t) for t in range(1, 10)]
    agree(found.posterior(1).mean, weights @ means / weights.sum())
    cells = chances_in_cells(found, {1: np.linspace(0, 20, 9), 0: np.arange(10) + 0.5})
    assert cells.sum(axis=0) == pytest.approx(weights / weights.sum(), abs=1e-5)


def test_logistic_regression():
    x, y = [-0.86, -0.3, -0.05, 0.73], [0, 1, 3, 5]
    priors = {"a": "normal(0, 10)", "b": "normal(0, 100)"}
    found = solved(priors, "binomial(5, exp(a + b * x) / (1 + exp(a + b * x)))", y, x=x)
    a, b = np.meshgrid(np.arange(-12, 25, 0.1), np.arange(-15, 160, 0.25), indexing="ij")
    eta = a[..., None] + b[..., None] * x
    logs = (np.array(y) * eta - 5 * np.logaddexp(0, eta)).sum(axis=-1) - a * a / 200 - b * b / 20000
    weights = np.exp(logs) / np.exp(logs).sum()
    agree(found.posterior(1).mean, (weights * b).sum(), 6, 1e-8)
    edges = {0: np.linspace(-4.05, 9.95, 29), 1: np.array([-15.125, 9.875, 160.125])}
    expected = np.histogram2d(a.ravel(), b.ravel(), list(edges.values()), weights=weights.ravel())[0]
    assert chances_in_cells(found, edges) == pytest.approx(expected, abs=3e-4)


def test_a_spike_and_a_slab():
    found = solved({"m": "mix([fixed(0), normal(0, 2)])"}, "normal(m, 1)", [1.5])
    spike, slab = stats.norm.pdf(1.5), stats.norm.pdf(1.5, 0, math.sqrt(5))
    agree(found.posterior(0).at(0), spike / (spike + slab), 9)
    agree(found.next().mean, 1.2 * slab / (spike + slab), 9)


def test_texts_under_a_continuous_unknown():
    found = solved({"p": "uniform"}, 'points(["H", "T"], weights=[p, 1 - p])', ["H", "H", "T"])
    agree(found.next().at("H"), 0.6, 9)


def test_zero_inflation():
    found = solved({"w": "uniform"}, "0 if bernoulli(w) else poisson(2)", [0, 0, 3])
    _, mean = by_quad(lambda w: 2 * math.log(w + (1 - w) * math.exp(-2)) + math.log1p(-w), 0, 1)
    agree(found.next().mean, 2 * mean(lambda w: 1 - w), 9)


def test_draws_follow_the_integrated_distributions():
    found = solved({"m": "normal(10, 2)", "s": "uniform(0.1, 3)"}, "normal(m, s)", [9.8, 10.4, 10.1, 9.5])
    uniforms = (np.arange(50_000) + 0.5) / 50_000
    for belief in (found.posterior(1), found.next()):
        draws = numbers_drawn(belief, uniforms)
        assert np.mean(draws <= float(belief.quantile(0.8))) == pytest.approx(0.8, abs=3e-3)


def test_a_mean_that_does_not_exist_is_refused():
    found = solved({"m": "student_t(1)"}, "bernoulli(0.9 if m > 0 else 0.5)", [1])
    agree(found.posterior(0).above(0), 9 / 14)
    with pytest.raises(Refusal, match="may not exist"):
        _ = found.posterior(0).mean


@pytest.mark.parametrize(
    ("priors", "model", "observed", "error", "words"),
    [
        ({"s": "normal(1, 1)"}, "normal(0, s)", [1], Refusal, "`sd` of `normal` must be above 0"),
        ({"p": "uniform(0, 2)"}, "bernoulli(p)", [1], Refusal, "from 0 to 1"),
        ({"p": "points([0.5, 2])"}, "bernoulli(p)", [1], Refusal, "from 0 to 1"),
        ({"r": "gamma(1, rate=1)"}, "exponential(r)", [1], Refusal, "say which"),
        ({"m": "normal(0, 1)"}, "poisson(sqrt(m))", [1], Refusal, "undefined"),
        ({"n": "roll(5)"}, "roll(n)", [6], Undefined, "impossible"),
        ({"r": "gamma(1, rate=1)"}, "poisson(r)", [1.5], Undefined, "impossible"),
        ({"t": "uniform(0, 5)"}, "uniform(0, t)", [6], Undefined, "impossible"),
        ({"m": "normal(0, 1)"}, "normal(m, 1) * normal(m, 1)", [1], Refusal, "write it as a family"),
        ({"a": "roll(1000)", "b": "roll(1000)", "c": "uniform"}, "normal(a + b, c)", [1], Refusal, "too much work"),
    ],
)
def test_refusals(priors, model, observed, error, words):
    with pytest.raises(error, match=words):
        solved(priors, model, observed)
