"""Summaries"""

from fractions import Fraction
from typing import Any

from sitegen.stats.numbers import Undefined
from sitegen.values.annotations import Probability
from sitegen.values.lists import as_column, item, length, packed, rising, total
from sitegen.values.many import operation
from sitegen.values.operators import add, divide, floor, lesser, multiply, power, subtract
from sitegen.values.registry import built_in

_HALF = Fraction(1, 2)


@operation()
def _enough(size: int, least: int, summary: str) -> int:
    if size < least:
        raise Undefined(f"the `{summary}` of {'one value' if size else 'nothing'} does not exist")
    return size


@built_in
def mean(values: Any) -> Any:
    """The average. That of tests is the share that hold."""
    return divide(total(values), _enough(length(values), 1, "mean"))


@built_in
def variance(values: Any) -> Any:
    """The variance of a sample, with n − 1 below."""
    size = _enough(length(values), 2, "variance")
    return divide(_shared_spread(values, values), subtract(size, 1))


@built_in
def sd(values: Any) -> Any:
    """Its square root, the standard deviation."""
    return power(variance(values), _HALF)


@built_in
def correlation(x: Any, y: Any) -> Any:
    """Pearson's."""
    _enough(length(x), 2, "correlation")
    return _ratio_to_root(_shared_spread(x, y), multiply(_shared_spread(x, x), _shared_spread(y, y)))


@operation()
def _ratio_to_root(shared: Any, squares: Any) -> Any:
    if squares == 0:
        raise Undefined("there is no `correlation` with values that are all the same")
    return divide(shared, power(squares, _HALF))


def _shared_spread(x: Any, y: Any) -> Any:
    """The sum of the products of the distances from the means."""
    # Measured from the first item, exact data keep short numbers, and floats do not cancel.
    first = _from_first(x)
    second = first if y is x else _from_first(y)
    return subtract(total(multiply(first, second)), multiply(total(first), mean(second)))


def _from_first(values: Any) -> Any:
    values = as_column(values)
    return subtract(values, item(values, 0, "this"))


@built_in
def median(values: Any) -> Any:
    """The middle value, or the mean of the middle two."""
    return quantile(values, _HALF)


@built_in
def quantile(values: Any, q: Probability) -> Any:
    """The value with the share q below it, interpolated as in R, numpy and Excel."""
    last = subtract(_enough(length(values), 1, "quantile"), 1)
    in_order = rising(packed(values))
    place = multiply(last, q)
    below = floor(place)
    low = item(in_order, below, "this")
    if isinstance(place, int | Fraction) and place == below:
        return low
    high = item(in_order, lesser(add(below, 1), last), "this")
    return add(low, multiply(subtract(high, low), subtract(place, below)))
