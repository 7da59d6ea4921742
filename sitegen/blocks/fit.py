r"""How does one column depend on others?

By default the block finds the coefficients $\beta$ that make the sum of the squared residuals least:

$$ y = \beta_0 + \beta_1 x_1 + \dots + \beta_k x_k + \text{residual} $$

On exact data they are exact. With `family: binomial` the same sum is the log-odds of a success, with `family: poisson`
it is the logarithm of a mean count, and the coefficients are those of maximum likelihood. A column of text becomes an
indicator for each value but its first, named `x: value`.

````markdown
```{let}
speed: column([20, 30, 40, 50, 60, 70])
distance: column([13, 22, 37, 52, 74, 95])
```

```{fit} stop
y: distance
x: {speed: speed, squared: speed ** 2}
show: [coefficients, line]
```

In these made-up data, the curve bends by {{ stop.squared.estimate }} (p = {{ stop.squared.p_value }}), and at a speed
of 45 it gives {{ stop.predict(speed=45, squared=45 ** 2) }}.
````
"""

from typing import Annotated

from sitegen.blocks import Chart, Level, Mistake, Parameters, Table, view
from sitegen.blocks._fit.charts import METHOD_IN_WORDS, fit_chart, residual_chart, y_label
from sitegen.blocks._fit.predictors import as_term, design
from sitegen.blocks._fit.regression import FitFamily, Regression
from sitegen.blocks._reports.findings import ReportRow, finding, findings, in_words
from sitegen.blocks._words.phrases import counted, percent
from sitegen.problems import about
from sitegen.stats.regression.design import INTERCEPT
from sitegen.stats.regression.least_squares import LeastSquares
from sitegen.values.annotations import USUAL_LEVEL
from sitegen.values.columns import Column
from sitegen.values.operators import divide

_SCALE_IN_WORDS = {
    "binomial": " The coefficients are on the scale of the log-odds.",
    "poisson": " The coefficients are on the scale of the mean’s logarithm.",
}


class FitParameters(Parameters):
    y: Annotated[Column, "What is to be explained. For `binomial`: 0 or 1, yes or no, or a test."]
    x: Annotated[dict[str, Column] | Column | None, "The columns that explain it, each under its name."] = None
    family: Annotated[FitFamily, "How `y` scatters about its mean. `normal` is least squares."] = "normal"
    trials: Annotated[Column | None, "For `binomial`, where `y` counts the successes among several trials."] = None
    intercept: Annotated[bool, "Whether there is a constant term."] = True
    level: Annotated[Level, "How often a confidence interval is to hold the truth."] = USUAL_LEVEL


def compute(given: FitParameters) -> Regression:
    if not len(given.y):
        raise Mistake("there are no rows to fit", parameter="y")
    if given.trials is not None and given.family != "binomial":
        raise Mistake("`trials` belongs to `family: binomial`", parameter="trials")
    x = {given.x.name or "x": given.x} if isinstance(given.x, Column) else given.x or {}
    predictors, terms = design(x, len(given.y), given.intercept)
    observed = given.y
    if given.family == "normal":
        with about("y"):
            squares = LeastSquares(as_term("y", observed), terms)
        return Regression(squares, given.family, observed, predictors, given.level)
    from sitegen.blocks._fit.counts import as_successes, binomial_counts, poisson_counts
    from sitegen.stats.regression.likelihood import MaximumLikelihood

    with about("y"):
        if given.family == "poisson":
            method = MaximumLikelihood(poisson_counts(observed), terms)
        else:
            observed = as_successes(observed)
            method = MaximumLikelihood(binomial_counts(observed, given.trials), terms)
    if given.trials is not None:
        observed = divide(observed, given.trials).named(observed.name)
    return Regression(method, given.family, observed, predictors, given.level)


@view
def coefficients(fit: Regression) -> Table:
    """Each coefficient with its standard error, its interval and its p-value."""
    level = percent(fit.level)
    headings = ["Term", "Estimate", "Standard error", f"{level} lower", f"{level} upper", "p-value"]
    rows: list[ReportRow] = [
        ["Intercept" if name == INTERCEPT else name, *findings(found, ["estimate", "se", "lower", "upper", "p_value"])]
        for name, found in fit.coefficients.items()
    ]
    caption = f"A {METHOD_IN_WORDS[fit.family]} of {y_label(fit)}, on {counted(len(fit.observed), 'row')}."
    caption += _SCALE_IN_WORDS.get(fit.family, "")
    for predictor in fit.predictors:
        if predictor.categories and predictor.categories.names[0] not in predictor.terms:
            caption += f" Each {predictor.name} is set against {predictor.categories.names[0]}."
    measure = "R²" if INTERCEPT in fit.coefficients else "Measured from 0, R²"
    caption += in_words(f" {measure} is {{}}.", finding(lambda: fit.r_squared))
    caption += in_words(" The residuals have a standard deviation of {}.", finding(lambda: fit.sigma))
    return Table(headings, rows, caption)


@view
def line(fit: Regression) -> Chart:
    """The data against the first column of numbers in `x`, with the fitted mean and its confidence band."""
    return fit_chart(fit)


@view
def residuals(fit: Regression) -> Chart:
    """Each row's residual against its fitted value."""
    return residual_chart(fit)
