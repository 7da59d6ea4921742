"""The columns that an author gives to `fit`, as the terms of a regression."""

from datetime import date
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sitegen.blocks import Mistake
from sitegen.blocks._reports import cells
from sitegen.problems import about
from sitegen.stats.regression.design import INTERCEPT, Term, check_size
from sitegen.values.arrays.plain import Ratios, as_reals
from sitegen.values.columns import Column


class Predictor(NamedTuple):
    """One entry of `x`. Numbers make one term, and text an indicator for each value."""

    name: str
    column: Column
    terms: dict[str, int]  # the position of each of its terms: under "" for numbers, and otherwise by value
    categories: cells.Categories | None = None


def design(x: dict[str, Column], rows: int, has_intercept: bool) -> tuple[list[Predictor], list[Term]]:
    terms = [Term.constant(rows)] * has_intercept
    predictors = []
    # Without an intercept, the first column of text needs an indicator for its first value too.
    has_constant = has_intercept
    for name, column in x.items():
        with about("x", f"x › {name}"):
            _check(name, column, rows)
            if cells.holds_numbers(column):
                predictors.append(Predictor(name, column, {"": len(terms)}))
                terms.append(as_term(name, column))
                continue
            found = _categories(column)
            check_size(rows, len(terms) + len(found.names) - has_constant)
            positions = {}
            for code in range(has_constant, len(found.names)):
                positions[found.names[code]] = len(terms)
                terms.append(Term(f"{name}: {found.names[code]}", found.codes == code))
            predictors.append(Predictor(name, column, positions, found))
            has_constant = True
    if not terms:
        raise Mistake("with neither `x` nor an intercept there is nothing to fit")
    if len({term.name for term in terms}) < len(terms):
        raise Mistake("two coefficients would have the same name; rename an entry of `x`", parameter="x")
    check_size(rows, len(terms))
    return predictors, terms


def _check(name: str, column: Column, rows: int) -> None:
    if name == INTERCEPT:
        raise Mistake("a `fit` has its intercept already; leave this out, or give it another name")
    if len(column) and isinstance(column[0], Column):
        raise Mistake("give each column a name, as in `x: {speed: d.speed, weight: d.weight}`")
    require_length(column, rows)


def require_length(column: Column, rows: int) -> None:
    if len(column) != rows:
        raise Mistake(f"this has {len(column):,} items, and `y` has {rows:,}")


def _categories(column: Column) -> cells.Categories:
    if isinstance(column[0], date):
        raise Mistake("dates have no zero to measure from; subtract the first, as in `d.day - min(d.day)`")
    found = cells.categories(column, "a number or a category")
    if len(found.names) == 1:
        raise Mistake(f"this is `{found.names[0]}` in every row, so its effect cannot be measured; leave it out")
    return found


def as_term(name: str, column: Column) -> Term:
    found = cells.numbers(column)
    exact = found.over_one_bottom() if isinstance(found, Ratios) else None
    if exact:
        return Term(name, exact.top, Fraction(1, exact.bottom))
    rough = as_reals(found)
    cells.require(column, np.isfinite(rough.value + rough.error), "a number between 1e-300 and 1e300 in size")
    return Term.from_floats(name, rough.value, rough.error)
