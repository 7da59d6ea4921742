"""Each family against scipy over seeded parameters, and against mpmath far into both tails."""

import math
import random
from fractions import Fraction as F

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from sitegen.stats import families
from sitegen.stats.numbers import Approx, Refusal, Undefined
from sitegen.stats.random import uniforms


def make(name, *arguments, **named):
    return families.named(name).make(*arguments, **named)


def size(rng, low=-1, high=3):
    return F(f"{10 ** rng.uniform(low, high):.3g}")


def share(rng):
    return F(rng.randint(1, 999), 1000)


def urn(rng):
    population = rng.randint(2, 10 ** rng.randint(1, 4))
    return {"population": population, "successes": rng.randint(1, population), "draws": rng.randint(1, population)}


# For each family: random arguments, and scipy's version of it.
CASES = {
    "normal": (lambda r: {"mean": size(r) - 30, "sd": size(r)}, lambda mean, sd: stats.norm(mean, sd)),
    "lognormal": (
        lambda r: {"mu": share(r) - 2, "sigma": 2 * share(r)},
        lambda mu, sigma: stats.lognorm(sigma, scale=math.exp(mu)),
    ),
    "uniform": (lambda r: {"a": -size(r), "b": size(r)}, lambda a, b: stats.uniform(a, b - a)),
    "beta": (lambda r: {"a": size(r, -0.2), "b": size(r, -0.2)}, stats.beta),
    "jeffreys": (lambda r: {}, lambda: stats.beta(0.5, 0.5)),
    "exponential": (lambda r: {"mean": size(r)}, lambda mean: stats.expon(scale=mean)),
    "gamma": (lambda r: {"shape": size(r), "rate": size(r)}, lambda shape, rate: stats.gamma(shape, scale=1 / rate)),
    "chi_square": (lambda r: {"df": size(r)}, stats.chi2),
    "student_t": (lambda r: {"df": 2 + size(r)}, stats.t),
    "fisher_f": (lambda r: {"df1": size(r, 0), "df2": 4 + size(r)}, lambda df1, df2: stats.f(df1, df2)),
    "roll": (lambda r: {"sides": r.randint(2, 500)}, lambda sides: stats.randint(1, sides + 1)),
    "bernoulli": (lambda r: {"p": share(r)}, stats.bernoulli),
    "binomial": (lambda r: {"n": int(size(r, 0, 5)), "p": share(r)}, stats.binom),
    "poisson": (lambda r: {"mean": size(r, -2, 5)}, lambda mean: stats.poisson(mean)),
    "geometric": (lambda r: {"p": share(r)}, stats.geom),
    "negative_binomial": (lambda r: {"r": size(r), "p": share(r)}, lambda r, p: stats.nbinom(r, p)),
    "beta_binomial": (lambda r: {"n": int(size(r, 0, 3.5)), "a": size(r), "b": size(r)}, stats.betabinom),
    "hypergeometric": (urn, lambda population, successes, draws: stats.hypergeom(population, successes, draws)),
}


def cases(name, count):
    rng = random.Random(name)
    for _ in range(count):
        arguments = CASES[name][0](rng)
        plain = {key: x if isinstance(x, int) else float(x) for key, x in arguments.items()}
        yield arguments, make(name, **arguments), CASES[name][1](**plain)


def close(x, rel=1e-8):
    return pytest.approx(x, rel=rel, abs=1e-11)


def test_every_family_is_tested():
    assert set(families.names()) == {*CASES, "points", "fixed", "mix", "grid", "die"}


@pytest.mark.parametrize("name", CASES)
def test_against_scipy(name):
    for _, ours, theirs in cases(name, 6):
        assert float(ours.mean) == close(theirs.mean())
        assert float(ours.variance) == close(theirs.var())
        for q in (0.00123, 0.31234, 0.98765):
            x = float(theirs.ppf(q))
            assert float(ours.quantile(q)) == close(x), ours
            assert float(ours.at_most(x)) == close(theirs.cdf(x))
            assert float(ours.above(x)) == close(theirs.sf(x))
            assert np.ravel(ours.cumulative(np.array([x]))) == close([theirs.cdf(x), theirs.sf(x)])
            height = theirs.pmf(x) if ours.is_discrete else theirs.pdf(x)
            assert float(ours.at(x) if ours.is_discrete else ours.density(x)) == close(height)
            assert ours.heights(np.array([x]))[0] == close(height)
            assert float(ours.below(x)) == close(theirs.cdf(x - 1 if ours.is_discrete else x))


@pytest.mark.parametrize("name", CASES)
def test_draws_invert_the_distribution_function(name):
    family, u = families.named(name), uniforms(1, 30).reshape(10, 3)
    found = list(cases(name, 3))
    expected = np.column_stack([theirs.ppf(u[:, i]) for i, (_, _, theirs) in enumerate(found)])
    for i, (_, ours, _) in enumerate(found):
        assert ours.draw(u[:, i]) == close(expected[:, i])
    arrays = {key: np.array([float(arguments[key]) for arguments, _, _ in found]) for key in found[0][0]}
    drawn = family.draw(u, **arrays)
    assert drawn == close(expected)
    assert (drawn.dtype.kind == "i") == family.is_whole == family.is_discrete
    logs = [(t.logpmf if family.is_discrete else t.logpdf)(drawn[:, i]) for i, (_, _, t) in enumerate(found)]
    assert family.log_likelihood(drawn.astype(float), **arrays) == pytest.approx(np.column_stack(logs), abs=1e-8)


@pytest.mark.parametrize("name", CASES)
def test_the_mode_is_highest(name):
    for _, ours, theirs in cases(name, 4):
        try:
            mode = float(ours.mode)
        except Undefined:
            assert name in ("uniform", "roll", "jeffreys", "poisson", "beta", "hypergeometric", "negative_binomial")
            continue
        height = theirs.pmf if ours.is_discrete else theirs.pdf
        assert height(mode) >= height(theirs.ppf(np.linspace(0.01, 0.99, 50))).max() * (1 - 1e-9)


def beta_below(a, b, x):
    return mp.betainc(a, b, 0, x, regularized=True)


def terms(mass, ks):
    return mp.fsum(map(mass, ks))


def poisson_mass(mean):
    return lambda k: mp.exp(k * mp.log(mean) - mean - mp.loggamma(k + 1))


def urn_mass(k):
    return mp.binomial(40_000, k) * mp.binomial(60_000, 5000 - k) / mp.binomial(100_000, 5000)


def mixed_mass(k):
    return mp.binomial(3000, k) * mp.beta(k + 200.5, 3000 - k + 300) / mp.beta(200.5, 300)


FAR = [
    (("normal", 3, 2), "above", 203, lambda: mp.ncdf(-100)),
    (("normal", 3, 2), "below", -77, lambda: mp.ncdf(-40)),
    (("lognormal", 0, 1), "below", F(1, 10**30), lambda: mp.ncdf(-30 * mp.log(10))),
    (("lognormal", 0, 1), "above", 10**30, lambda: mp.ncdf(-30 * mp.log(10))),
    (("chi_square", 3), "above", 5000, lambda: mp.gammainc(1.5, 2500, regularized=True)),
    (("chi_square", 3), "below", F(1, 2**900), lambda: mp.gammainc(1.5, 0, mp.mpf(2) ** -901, regularized=True)),
    (("chi_square", 2001), "below", 300, lambda: mp.gammainc(1000.5, 0, 150, regularized=True)),
    (("chi_square", 2001), "above", 9000, lambda: mp.gammainc(1000.5, 4500, regularized=True)),
    (("student_t", 5), "above", 10**80, lambda: beta_below(2.5, 0.5, mp.mpf(5) / (5 + 10**160)) / 2),
    (("student_t", 1), "below", -(10**40), lambda: mp.atan(mp.mpf(10) ** -40) / mp.pi),
    (("fisher_f", 3, 20), "above", 10**70, lambda: beta_below(10, 1.5, mp.mpf(20) / (20 + 3 * 10**70))),
    (("fisher_f", 3, 20), "below", F(1, 10**70), lambda: beta_below(1.5, 10, mp.mpf(3) / (3 + 20 * 10**70))),
    (("beta", 400.5, 3), "below", F(1, 64), lambda: beta_below(400.5, 3, 1 / 64)),
    (("beta", 3, 400.5), "above", F(63, 64), lambda: beta_below(400.5, 3, 1 / 64)),
    (("poisson", 2), "at_least", 500, lambda: terms(poisson_mass(2), range(500, 530))),
    (("poisson", 10**6), "at_most", 900_000, lambda: terms(poisson_mass(10**6), range(899_300, 900_001))),
    (("poisson", 10**6), "at_least", 1_100_000, lambda: terms(poisson_mass(10**6), range(1_100_000, 1_100_800))),
    (("geometric", F(1, 8)), "above", 10**6, lambda: (mp.mpf(7) / 8) ** 10**6),
    (("binomial", 10**5, F(1, 4)), "at_least", 99_999, lambda: mp.mpf(300_001) / mp.mpf(4) ** 10**5),
    (("binomial", 10**5, F(3, 4)), "at_most", 1, lambda: mp.mpf(300_001) / mp.mpf(4) ** 10**5),
    (("negative_binomial", 2.5, F(1, 2)), "above", 3000, lambda: beta_below(3001, 2.5, 0.5)),
    (("negative_binomial", 3000.5, F(1, 2)), "at_most", 2, lambda: beta_below(3000.5, 3, 0.5)),
    (("hypergeometric", 100_000, 40_000, 5000), "at_most", 300, lambda: terms(urn_mass, range(250, 301))),
    (("hypergeometric", 100_000, 40_000, 5000), "at_least", 4500, lambda: terms(urn_mass, range(4500, 4550))),
    (("beta_binomial", 3000, 200.5, 300), "at_most", 20, lambda: terms(mixed_mass, range(21))),
    (("beta_binomial", 3000, 200.5, 300), "at_least", 2980, lambda: terms(mixed_mass, range(2980, 3001))),
]


@pytest.mark.parametrize(("call", "tail", "x", "truth"), FAR)
def test_far_tails_and_their_quantiles(call, tail, x, truth):
    ours = make(*call)
    found = getattr(ours, tail)(x)
    with mp.workdps(70):
        assert found.digits >= 15
        assert abs(mp.mpf(str(found.value)) / truth() - 1) < max(mp.mpf(str(found.error / found.value)), 1e-24)
    if ours.is_continuous:
        q = F(found.value)
        assert abs(float(ours.quantile(q if tail == "below" else 1 - q) / x) - 1) < 1e-11


@pytest.mark.parametrize(
    ("call", "value"),
    [
        (("binomial", 5, 0), 0),
        (("binomial", 5, 1), 5),
        (("binomial", 0, 0.3), 0),
        (("bernoulli", 1), 1),
        (("poisson", 0), 0),
        (("geometric", 1), 1),
        (("negative_binomial", 3, 1), 0),
        (("roll", 1), 1),
        (("hypergeometric", 7, 3, 7), 3),
        (("hypergeometric", 1, 0, 1), 0),
        (("beta_binomial", 0, 0.5, 0.5), 0),
        (("fixed", 4), 4),
    ],
)
def test_edges_that_leave_one_value(call, value):
    ours = make(*call)
    assert (ours.mean, ours.variance, ours.mode, ours.median, ours.support) == (value, 0, value, value, (value, value))
    assert (ours.at(value), ours.below(value), ours.above(value), ours.at(value + 1)) == (1, 0, 0, 0)
    assert ours.outcomes().values == (value,)
    assert ours.heights(np.array([value - 1.0, value, value + 1])) == pytest.approx([0, 1, 0])


def test_exact_where_it_can_be():
    assert make("binomial", 10, F(1, 2)).at_least(8) == F(7, 128)
    assert make("geometric", F(1, 6)).at_most(4) == F(671, 1296)
    assert make("hypergeometric", 52, 4, 5).at_least(2) == F(2257, 54145)
    assert make("beta", 2, 3).density(F(1, 2)) == F(3, 2)
    assert make("binomial", 9, F(1, 2)).median == 4
    assert not isinstance(make("negative_binomial", 3, F(1, 2)).between(1.5, 4), Approx)
    assert make("points", ["red", "red", "blue"]).at("red") == F(2, 3)


@pytest.mark.parametrize(
    ("name", "arguments", "named", "words"),
    [
        ("exponential", [2], {}, r"`exponential\(rate=2\)` or `exponential\(mean=2\)`"),
        ("gamma", [3, 2], {}, r"`gamma\(3, rate=2\)` or `gamma\(3, scale=2\)`"),
        ("gamma", [3], {"rate": 1, "scale": 1}, "only one"),
        ("normal", [0, 0], {}, "above 0"),
        ("binomial", [0.5, 10], {}, "whole number"),
        ("hypergeometric", [4, 52, 5], {}, "exceed"),
        ("uniform", [3], {}, "both ends"),
        ("points", [[1, 2], [1]], {}, "one weight for each"),
        ("points", [[[1, 2]]], {}, "one number"),
    ],
)
def test_refusals(name, arguments, named, words):
    with pytest.raises(Refusal, match=words):
        make(name, *arguments, **named)


def test_arrays_are_checked_too():
    with pytest.raises(Refusal, match=r"`sd` of `normal` must be above 0, and here it can be -1"):
        families.named("normal").draw(uniforms(1, 2), mean=0, sd=np.array([1.0, -1.0]))


def test_lists_may_hold_arrays():
    p = np.array([0.0, 0.25, 1.0])
    assert list(families.named("points").draw(np.full(3, 0.5), values=[7, 9], weights=[p, 1 - p])) == [9, 9, 7]
    logs = families.named("points").log_likelihood(np.array(7.0), values=[7, 9], weights=[p, 1 - p])
    assert np.exp(logs) == pytest.approx(p)


@pytest.mark.parametrize(
    "text",
    ["roll(6)", "normal(0, 1.5)", "exponential(mean=2)", "gamma(3, rate=2)", "uniform(2, 6)", 'points(["a", "b"])'],
)
def test_a_distribution_reads_as_it_was_written(text):
    assert str(eval(text, {name: families.named(name).make for name in families.names()})) == text
