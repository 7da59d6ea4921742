"""Summaries"""

from collections import Counter
from fractions import Fraction
from typing import Any

from sitegen.stats.numbers import Undefined
from sitegen.stats.sums import HALF
from sitegen.values.annotations import Probability
from sitegen.values.calls import call
from sitegen.values.demands import LISTS
from sitegen.values.lists import as_column, item, items_of, key_of, length, packed, rising, total
from sitegen.values.many import operation
from sitegen.values.operators import add, divide, floor, lesser, multiply, power, subtract
from sitegen.values.random.nodes import Random
from sitegen.values.registry import built_in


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
    return power(variance(values), HALF)


@built_in
def covariance(x: Any, y: Any) -> Any:
    """Of two columns, with n − 1 below, or of two random quantities."""
    if _are_single_quantities(x, y):
        from sitegen.values.random.moments import covariance_of

        return covariance_of(x, y)
    return divide(_shared_spread(x, y), subtract(_enough(length(x), 2, "covariance"), 1))


@built_in
def correlation(x: Any, y: Any) -> Any:
    """Pearson's, of the same."""
    if _are_single_quantities(x, y):
        from sitegen.values.random.moments import variance_of

        return _ratio_to_root(covariance(x, y), multiply(variance_of(x), variance_of(y)))
    _enough(length(x), 2, "correlation")
    return _ratio_to_root(covariance(x, y), multiply(covariance(x, x), covariance(y, y)))


def _are_single_quantities(x: object, y: object) -> bool:
    """A random sum could be a list for all that is known, but not beside a quantity that is surely none."""
    return isinstance(x, Random) and isinstance(y, Random) and None in (x.length, y.length)


@operation()
def _ratio_to_root(shared: Any, squares: Any) -> Any:
    if squares == 0:
        raise Undefined("there is no `correlation` with values that are all the same")
    return divide(shared, power(squares, HALF))


def _shared_spread(x: Any, y: Any) -> Any:
    """The sum of the products of the distances from the means."""
    # Measured from the first item, exact data keep short numbers, and floats do not cancel.
    first = _from_first(x)
    second = first if y is x else _from_first(y)
    products = total(multiply(first, second))
    first_total = total(first)
    second_total = first_total if y is x else total(second)
    return subtract(products, multiply(first_total, divide(second_total, length(second))))


def _from_first(values: Any) -> Any:
    values = as_column(values)
    return subtract(values, item(values, 0, "this"))


@built_in
def median(values: Any) -> Any:
    """The middle value, or the mean of the middle two."""
    return quantile(values, HALF)


@built_in
def mode(values: Any) -> Any:
    """The commonest item. It is undefined if several tie."""
    return _commonest(packed(values))


@operation(whole=[0])
def _commonest(values: Any) -> Any:
    _enough(length(values), 1, "mode")
    ranked = Counter(map(key_of, items_of(values))).most_common(2)
    if len(ranked) == 2 and ranked[0][1] == ranked[1][1]:
        raise Undefined("there is no one `mode`, as several items are equally common")
    return ranked[0][0]


@built_in
def quantile(values: Any, q: Any) -> Any:
    """The value with the share q below it, interpolated as in R, numpy and Excel. A list of shares gives a list."""
    if isinstance(q, LISTS):
        return [quantile(values, each) for each in q]
    return call(_quantile, [values, q])


def _quantile(values: Any, q: Probability) -> Any:
    last = subtract(_enough(length(values), 1, "quantile"), 1)
    in_order = rising(packed(values))
    place = multiply(last, q)
    below = floor(place)
    low = item(in_order, below, "this")
    if isinstance(place, int | Fraction) and place == below:
        return low
    high = item(in_order, lesser(add(below, 1), last), "this")
    return add(low, multiply(subtract(high, low), subtract(place, below)))
