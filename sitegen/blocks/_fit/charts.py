"""A fit among its data. Along one predictor, the others follow it if they are functions of it, and are held if not."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks import Axis, Chart, Dots, Line, Mark, Mistake, reads
from sitegen.blocks._fit.interactions import Interaction, interactions
from sitegen.blocks._fit.predictors import Predictor
from sitegen.blocks._fit.regression import Regression
from sitegen.blocks._reports.findings import finding
from sitegen.blocks._words.phrases import percent
from sitegen.blocks.marks.band import Band
from sitegen.stats.numbers import Number
from sitegen.stats.numerical.floats import Floats, at_ranks, sorted_union
from sitegen.stats.regression.least_squares import LeastSquares
from sitegen.stats.significance import reach

Rows = NDArray[np.intp]
METHOD_IN_WORDS = {"normal": "least squares fit", "binomial": "logistic regression", "poisson": "Poisson regression"}
_MOST_DOTS = 1000
_MOST_SINGLE_TRIALS = 200  # more would hide each other on the two lines at 0 and 1
_BINS = 20
_MOST_LINES = 4
_MOST_CATEGORIES = 40
_PLACES = 81
_EVEN_RANKS = np.linspace(0, 1, _PLACES // 4)
_UNDER_THE_INTERVAL = 0.25
_HIGHEST_DEGREE = 10


class _Means(NamedTuple):
    middle: Floats
    low: Floats | None  # none where the fit has no scatter to go by
    high: Floats | None


def y_label(fit: Regression) -> str:
    return fit.observed.name or "y"


def _rows_to_draw(x: Floats, y: Floats) -> tuple[Rows, str]:
    """All of them, or a fixed sample with the outermost, and a sentence that says so."""
    if len(x) <= _MOST_DOTS:
        return np.arange(len(x)), ""
    rows = sorted_union(_sample(len(x)), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    return rows, f" Of {reads(len(x))} rows, a sample of {reads(len(rows))} is drawn, with the outermost."


def _sample(size: int) -> Rows:
    """One row from each of equal stretches. Even steps could fall in with a rhythm of the data."""
    if size <= _MOST_DOTS:
        return np.arange(size)
    from sitegen.stats.random import uniforms

    edges = np.arange(_MOST_DOTS + 1) * size // _MOST_DOTS
    return edges[:-1] + (uniforms(1, _MOST_DOTS) * np.diff(edges)).astype(np.intp)


def fit_chart(fit: Regression) -> Chart:
    if not fit.predictors:
        raise Mistake("the `line` view needs a column in `x` to draw along")
    products = interactions(fit.predictors, _telling_rows(fit)) if len(fit.predictors) > 1 else {}
    free = [predictor for predictor in fit.predictors if predictor.name not in products]
    numeric = [predictor for predictor in free if predictor.categories is None]
    return _along_numbers(fit, numeric, products) if numeric else _along_categories(fit, free[0], products)


def _telling_rows(fit: Regression) -> Floats:
    """Of the terms: a sample, with a row for each rare value."""
    rows = sorted_union(_sample(len(fit.observed)), [term.floats().argmax() for term in fit.method.terms])
    return np.column_stack([term.floats(rows) for term in fit.method.terms])


def residual_chart(fit: Regression) -> Chart:
    from sitegen.blocks import Rule

    fitted, errors = fit.method.rough_fitted()
    misses = fit.observed.floats() - fitted
    misses[abs(misses) <= 2 * errors] = 0  # or a perfect fit would show the rounding of floats as a pattern
    if _has_many_single_trials(fit):
        x, y = _binned(fitted, misses)
        note = " Each dot is the mean of rows that lie close together."
    else:
        rows, note = _rows_to_draw(fitted, misses)
        x, y = fitted[rows], misses[rows]
    return Chart(
        _y_axis(fit, f"Fitted {y_label(fit)}"),
        _y_axis(fit, "Residual"),
        [Rule(y=0), Dots(x, y, name="Rows")],
        f"What the fit leaves over: the observed {y_label(fit)} minus the fitted.{note}",
        f"The residuals against the fitted values. They run from {reads(y.min())} to {reads(y.max())}.",
    )


def _has_many_single_trials(fit: Regression) -> bool:
    if fit.family != "binomial" or len(fit.observed) <= _MOST_SINGLE_TRIALS:
        return False
    return bool(np.isin(fit.observed.floats(), (0, 1)).all())


def _along_numbers(fit: Regression, numeric: list[Predictor], products: dict[str, Interaction]) -> Chart:
    first, *others = numeric
    x = first.column.floats()
    places = _places(x)
    rows = _at_means(fit, len(places))
    rows[:, first.terms[""]] = places
    varied = {first.name, *products}
    for other in others:
        if follow := _as_function(x, other.column.floats()):
            rows[:, other.terms[""]] = follow(places)
            varied.add(other.name)

    split = next((p for p in fit.predictors if p.categories and len(p.categories.names) <= _MOST_LINES), None)
    series = split.categories.names if split and split.categories else [""]
    codes = split.categories.codes if split and split.categories else np.zeros(len(x), np.intp)
    dots, note = _dots(fit, x, codes, series)
    bands: list[Mark] = []
    lines: list[Mark] = []
    for colour, name in enumerate(series):
        if split:
            _choose(rows, split, name)
            varied.add(split.name)
        middle, low, high = _means(fit, rows, products)
        title = f"{name}, fitted" if name else "Fitted"
        lines.append(Line(places, middle, label=name, name=title, colour=colour, is_sampled=True))
        if low is not None and high is not None:
            bands.append(Band(places, low, high, name=f"{title} band", colour=colour, is_sampled=True))

    caption = f"{_sentence(fit, first)}, for each {split.name}" if split else _sentence(fit, first)
    caption += f". The band is the {percent(fit.level)} confidence interval of the mean." if bands else "."
    description = (
        f"{y_label(fit)} against {first.name}. From {reads(places[0])} to {reads(places[-1])}, the fitted mean"
        f"{f' of {series[-1]}' if split else ''} goes from {reads(middle[0])} to {reads(middle[-1])}."
    )
    marks = [*bands, *dots, *lines]
    return Chart(Axis(first.name), _y_axis(fit), marks, caption + _held(fit, varied) + note, description)


def _along_categories(fit: Regression, predictor: Predictor, products: dict[str, Interaction]) -> Chart:
    from sitegen.blocks import Ranges

    assert predictor.categories
    names = predictor.categories.names[:_MOST_CATEGORIES]
    rows = _at_means(fit, len(names))
    for at, name in enumerate(names):
        _choose(rows[at : at + 1], predictor, name)
    middle, low, high = _means(fit, rows, products)
    caption = _sentence(fit, predictor)
    caption += "." if low is None else f", with the {percent(fit.level)} confidence interval of each mean."
    caption += _held(fit, {predictor.name, *products})
    if len(names) < len(predictor.categories.names):
        caption += f" The first {len(names)} of {len(predictor.categories.names)} values are shown."
    marks: list[Mark] = []
    if fit.family != "binomial":
        codes, y = predictor.categories.codes, fit.observed.floats()
        drawn, note = _rows_to_draw(codes.astype(float), y)
        drawn = drawn[codes[drawn] < len(names)]
        marks.append(Dots(y[drawn], codes[drawn] + _UNDER_THE_INTERVAL, name="Rows", colour=None, hollow=True))
        caption += note
    ends = (middle, middle) if low is None or high is None else (low, high)
    marks.append(Ranges(range(len(names)), *ends, middle, name="Fitted"))
    description = f"The fitted {y_label(fit)} for each {predictor.name}. It is highest for {names[middle.argmax()]}."
    return Chart(_y_axis(fit), Axis(names=names), marks, caption, description, aspect=0.2)


def _sentence(fit: Regression, along: Predictor) -> str:
    return f"The {METHOD_IN_WORDS[fit.family]} of {y_label(fit)} on {along.name}"


def _held(fit: Regression, varied: set[str]) -> str:
    held = [predictor.name for predictor in fit.predictors if predictor.name not in varied]
    if len(held) > 3:
        return f" The other {len(held)} predictors are held at their averages."
    return f" Held at the average: {', '.join(held)}." if held else ""


def _y_axis(fit: Regression, label: str = "") -> Axis:
    return Axis(label or y_label(fit), ticks="percent" if fit.family == "binomial" else "numbers")


def _places(x: Floats) -> Floats:
    """Even steps, and more where the data crowd, as a logarithm of them bends there."""
    crowded = at_ranks(x[_sample(len(x))], _EVEN_RANKS)
    return sorted_union(np.linspace(x.min(), x.max(), _PLACES), crowded)


def _at_means(fit: Regression, count: int) -> Floats:
    means = [term.floats().sum() / len(term.whole) for term in fit.method.terms]
    return np.array([means]).repeat(count, axis=0)


def _choose(rows: Floats, predictor: Predictor, chosen: str) -> None:
    for name, term in predictor.terms.items():
        rows[:, term] = name == chosen


def _as_function(x: Floats, other: Floats) -> Callable[[Floats], Floats] | None:
    """The other column as a function of x, if it is a polynomial in x, or never falls or never rises with it."""
    tried = sorted_union(_sample(len(x)), [x.argmin(), x.argmax()])
    x, other = x[tried], other[tried]
    places, firsts, codes = np.unique(x, return_index=True, return_inverse=True)
    heights = other[firsts]
    if len(places) < 3 or (heights[codes] != other).any():
        return None
    for degree in range(2, min(_HIGHEST_DEGREE, len(places) - 2) + 1):
        polynomial, _ = np.polynomial.Chebyshev.fit(places, heights, degree, full=True)
        if abs(polynomial(places) - heights).max() <= 1e-11 * np.ptp(heights):
            return polynomial
    steps = np.diff(heights)
    if (steps >= 0).all() or (steps <= 0).all():
        return lambda at: np.interp(at, places, heights)
    return None


def _means(fit: Regression, rows: Floats, products: dict[str, Interaction]) -> _Means:
    for product in products.values():
        rows[:, product.term] = product.of(rows)
    centres, spreads = fit.method.solution.along(rows)
    to_mean = np.asarray if isinstance(fit.method, LeastSquares) else fit.method.y.mean
    margin = finding(lambda: fit.scale * reach(fit.level, fit.df)).value
    if not isinstance(margin, Number):
        return _Means(to_mean(centres), None, None)
    margins = float(margin) * spreads
    return _Means(to_mean(centres), to_mean(centres - margins), to_mean(centres + margins))


def _dots(fit: Regression, x: Floats, codes: Rows, series: list[str]) -> tuple[list[Mark], str]:
    y = fit.observed.floats()
    is_binned = _has_many_single_trials(fit)
    rows, note = _rows_to_draw(x, y)
    dots: list[Mark] = []
    for code, name in enumerate(series):
        own = rows[codes[rows] == code]
        points = _binned(x[codes == code], y[codes == code]) if is_binned else (x[own], y[own])
        dots.append(Dots(*points, name=name or "Rows", colour=code if name else None))
    return dots, " Each dot is the share of successes among rows that lie close together." if is_binned else note


def _binned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The means within stretches of x that hold about equally many rows."""
    edges = sorted_union(at_ranks(x, np.linspace(0, 1, _BINS + 1)[:-1]))
    bins = np.searchsorted(edges, x, "right") - 1
    sizes = np.bincount(bins)
    return np.bincount(bins, x) / sizes, np.bincount(bins, y) / sizes
