"""The values of `fit`."""

import re
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from sitegen.blocks import Mistake, Number, Undefined, Values, function, value
from sitegen.blocks._fit.predictors import Predictor
from sitegen.blocks._reports import cells
from sitegen.blocks._reports.estimates import Measure
from sitegen.problems import hint
from sitegen.stats.regression.design import INTERCEPT, terms_in_words
from sitegen.stats.regression.least_squares import LeastSquares
from sitegen.stats.significance import Estimated
from sitegen.values.arrays.plain import Ratios, Reals
from sitegen.values.calls import call
from sitegen.values.columns import Column
from sitegen.values.functions.arithmetic import exp
from sitegen.values.many import Operation
from sitegen.values.operators import add, divide, multiply, subtract

if TYPE_CHECKING:
    from sitegen.stats.regression.likelihood import MaximumLikelihood

FitFamily: TypeAlias = Literal["normal", "binomial", "poisson"]


class Regression(Values):
    def __init__(
        self,
        method: "LeastSquares | MaximumLikelihood",
        family: FitFamily,
        observed: Column,
        predictors: list[Predictor],
        level: Number,
    ) -> None:
        self.method = method
        self.family = family
        self.observed = observed  # `y`, for each trial if there are several to a row
        self.predictors = predictors
        self.level = level
        self.df = method.df if isinstance(method, LeastSquares) else None
        self.coefficients = {
            term.name: Measure(method.solution.estimate(at), partial(self._estimated, at), level)
            for at, term in enumerate(method.terms)
        }

    def members(self) -> Mapping[str, Measure]:
        return {name: found for name, found in self.coefficients.items() if name != INTERCEPT}

    @property
    def scale(self) -> Number:
        """What turns a spread of the solution into a standard error."""
        return self.method.sigma if isinstance(self.method, LeastSquares) else 1

    def _estimated(self, term: int) -> Estimated:
        solution = self.method.solution
        return Estimated(solution.estimate(term), self.scale * solution.spread(term), self.df)

    def _least_squares(self, wanted: str) -> LeastSquares:
        if not isinstance(self.method, LeastSquares):
            raise Undefined(f"`{wanted}` belongs to least squares, and this fit has `family: {self.family}`")
        return self.method

    @value
    def intercept(self) -> Measure:
        """The coefficient of the constant term."""
        if INTERCEPT not in self.coefficients:
            raise Undefined("this fit has `intercept: false`")
        return self.coefficients[INTERCEPT]

    @value
    def r_squared(self) -> Number:
        """The share of the variation in `y` that least squares accounts for; without an intercept, of that about 0."""
        return self._least_squares("r_squared").r_squared

    @value
    def f_statistic(self) -> Number:
        """The variance that `x` explains over that which it leaves: one-way ANOVA, for text and an intercept."""
        return self._least_squares("f_statistic").f_statistic

    @value
    def f_p_value(self) -> Number:
        """The chance of so large an F if `y` depended on none of `x`."""
        return self._least_squares("f_p_value").f_p_value

    @value
    def sigma(self) -> Number:
        """The standard deviation of the residuals, with rows minus coefficients below."""
        return self._least_squares("sigma").sigma

    @value
    def fitted(self) -> Column:
        """The mean of `y` that the fit gives to each row. For `binomial` it is the chance of a success."""
        exact = self.method.exact_fitted() if isinstance(self.method, LeastSquares) else None
        return Column(Ratios(*exact) if exact else Reals(*self.method.rough_fitted()))

    @value
    def residuals(self) -> Column:
        """`y` minus `fitted`. With `trials`, `y` is taken as a share of them."""
        return Column.of(subtract(self.observed, self.fitted))

    @function
    def predict(self, **x: Any) -> Any:
        """The same mean for new values of `x`, each given by its name: `predict(speed=20)`."""
        given = self._by_predictor(x)
        estimates = [found.estimate for found in self.coefficients.values()]
        linear: Any = estimates[0] if INTERCEPT in self.coefficients else 0
        for predictor in self.predictors:
            if predictor.categories is None:
                effect = multiply(estimates[predictor.terms[""]], given[predictor.name])
            else:
                effect = Operation("effect", partial(_effect, predictor, estimates))(given[predictor.name])
            linear = add(linear, effect)
        if self.family == "binomial":
            return divide(1, add(1, call(exp, [subtract(0, linear)])))
        return call(exp, [linear]) if self.family == "poisson" else linear

    def _by_predictor(self, x: dict[str, Any]) -> dict[str, Any]:
        """An underscore stands for what a name in an expression cannot hold."""
        spelled = {re.sub(r"\W+", "_", predictor.name).strip("_"): predictor.name for predictor in self.predictors}
        spelled |= {predictor.name: predictor.name for predictor in self.predictors if predictor.name.isidentifier()}
        for key in x:
            if key not in spelled:
                raise Mistake(f"`{key}` is not in this fit's `x`{hint(key, spelled)}")
        given = {spelled[key]: Column.of(item) if isinstance(item, list) else item for key, item in x.items()}
        if missing := [predictor.name for predictor in self.predictors if predictor.name not in given]:
            raise Mistake(f"`predict` also needs {terms_in_words(missing)}")
        return given


def _effect(predictor: Predictor, estimates: list[Number], item: object) -> Number:
    assert predictor.categories
    name = cells.category_name(item)
    if name not in predictor.categories.names:
        raise Mistake(f"`{predictor.name}` has no value `{name}`{hint(name, predictor.categories.names)}")
    return estimates[predictor.terms[name]] if name in predictor.terms else 0
