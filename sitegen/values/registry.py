"""Every name that an expression can use without defining it. The reference and the hints are made from here."""

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from sitegen.problems import hint

Function = TypeVar("Function", bound=Callable[..., Any])

# What R, scipy, numpy and spreadsheets call things, and what to write here.
_ELSEWHERE = {
    "normal(mean, sd)": "norm dnorm pnorm qnorm rnorm gaussian gauss",
    "binomial(n, p)": "binom dbinom pbinom qbinom rbinom",
    "poisson(mean)": "dpois ppois qpois rpois",
    "geometric(p)": "geom dgeom pgeom qgeom rgeom",
    "negative_binomial(r, p)": "nbinom dnbinom pnbinom qnbinom rnbinom",
    "hypergeometric(population, successes, draws)": "hypergeom dhyper phyper qhyper rhyper",
    "uniform(a, b)": "dunif punif qunif runif",
    "exponential(rate=…)": "expon dexp pexp qexp rexp",
    "gamma(shape, rate=…)": "dgamma pgamma qgamma rgamma",
    "beta(a, b)": "dbeta pbeta qbeta rbeta",
    "lognormal(mu, sigma)": "lognorm dlnorm plnorm qlnorm rlnorm",
    "student_t(df)": "dt pt qt rt",
    "chi_square(df)": "chi2 chisq dchisq pchisq qchisq rchisq",
    "fisher_f(df1, df2)": "pf qf",
}
_BY_PREFIX = {"d": ".at(x)` or `.density(x)", "p": ".at_most(x)", "q": ".quantile(q)", "r": ".draw(n)"}
_SYNONYMS = {
    "variance": "var",
    "sd": "std stdev",
    "mean": "average avg",
    "correlation": "cor corr corrcoef correl",
    "covariance": "cov",
    "cumulative": "cumsum",
    "exp(1)": "e",
    "factorial(n) / factorial(n - k)": "perm permut permutations",
    "distinct": "unique set",
    "sorted": "sort",
    "choose": "comb combin",
    "len": "length nrow",
    "log": "ln",
    "chance": "P Pr prob probability",
    "quantile": "percentile",
    "shuffle": "permutation",
    "range": "seq arange linspace",
}


class BuiltIn(NamedTuple):
    value: object
    meaning: str
    topic: str  # the module that it stands in


_built_ins: dict[str, BuiltIn] = {}


def built_in(function: Function) -> Function:
    """Offers a function to expressions. Its docstring is its entry in the reference."""
    _built_ins[function.__name__.rstrip("_")] = BuiltIn(function, function.__doc__ or "", function.__module__)
    return function


def on_floats(numpy_name: str) -> Callable[[Function], Function]:
    """Names the numpy function that does the same for a long column, where all digits would take too long."""

    def mark(function: Function) -> Function:
        vars(function)["on_floats"] = numpy_name
        return function

    return mark


def constant(name: str, value: object, meaning: str, topic: str) -> None:
    _built_ins[name] = BuiltIn(value, meaning, topic)


@cache
def built_ins() -> dict[str, BuiltIn]:
    for file in sorted(os.listdir(os.path.join(os.path.dirname(__file__), "functions"))):
        if file[0].isalpha():
            import_module(f"sitegen.values.functions.{file.removesuffix('.py')}")
    return _built_ins


def advice_on(name: str, own_names: list[str]) -> str:
    """The end of a message about an unknown name."""
    for ours, theirs in _ELSEWHERE.items():
        if name in theirs.split():
            is_from_r = name[0] in _BY_PREFIX and f"q{name[1:]}" in theirs.split()
            how = f"{ours}{_BY_PREFIX[name[0]]}" if is_from_r else f"{ours}`, which has `.at_most(x)` and `.quantile(q)"
            return f"; here that is `{how}`"
    for ours, theirs in _SYNONYMS.items():
        if name in theirs.split():
            return f"; here that is `{ours}`"
    return hint(name, [*own_names, *built_ins()], listed=False)
