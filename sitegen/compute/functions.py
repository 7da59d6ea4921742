"""The functions and constants that every expression can use."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from importlib import import_module
from typing import Annotated, Any

from sitegen.blocks import Count, Within
from sitegen.compute.operators import add_numbers, floor
from sitegen.problems import Mistake
from sitegen.stats import numbers
from sitegen.stats.numbers import EXACT_DIGITS, Approx, Number
from sitegen.values.budget import LONGEST_LIST, spend
from sitegen.values.comparing import ordering
from sitegen.values.demands import as_list, as_truth

LARGEST_COUNT = 10**12
Large = Annotated[int, Within(0, LARGEST_COUNT)]
_is_less = ordering(operator.lt)


def _items(values: Any) -> Sequence[Any]:
    items = as_list(values)
    spend(len(items) >> 3)
    return items


def _candidates(values: tuple[Any, ...]) -> Sequence[Any]:
    if not (items := _items(values[0]) if len(values) == 1 else values):
        raise Mistake("an empty list has no least or greatest item")
    return items


def sum_(values: Any) -> Number:
    items = _items(values)
    total: Number = 0
    return numbers.bounded(sum(items)) if set(map(type, items)) <= {int, bool} else reduce(add_numbers, items, total)


def min_(*values: Any) -> Any:
    return reduce(lambda least, x: x if _is_less(x, least) else least, _candidates(values))


def max_(*values: Any) -> Any:
    return reduce(lambda most, x: x if _is_less(most, x) else most, _candidates(values))


def abs_(x: Number) -> Number:
    return -x if x < 0 else x


def len_(values: Any) -> int:
    return len(values if isinstance(values, str) else as_list(values))


def all_(tests: Any) -> bool:
    return all(map(as_truth, _items(tests)))


def any_(tests: Any) -> bool:
    return any(map(as_truth, _items(tests)))


def range_(start: Number, stop: Number | None = None, step: Number = 1) -> Sequence[Number]:
    """As in Python, and exact fractions may be used too: `range(0, 1, 0.1)`."""
    start, stop = (0, start) if stop is None else (start, stop)
    if step == 0:
        raise Mistake("`range` cannot take steps of 0")
    length = max(0, ceil(numbers.divide(stop - start, step)))
    if length > LONGEST_LIST:
        raise Mistake(f"a `range` may hold at most {LONGEST_LIST:,} numbers")
    if isinstance(start, int) and isinstance(step, int):
        return range(start, start + length * step, step)
    spend(8 * length)
    return [add_numbers(start, i * step) for i in range(length)]


def round_(x: Number, decimals: Annotated[int, Within(-100, 100)] = 0) -> Number:
    """Halves go away from zero."""
    step = Fraction(10) ** -decimals
    rounded = floor(abs_(x) / step + Fraction(1, 2)) * (step if decimals > 0 else int(step))
    return -rounded if x < 0 else rounded


def ceil(x: Number) -> int:
    return -floor(-x)


def log(x: Number, base: Number | None = None) -> Number:
    return numbers.log(x) if base is None else numbers.divide(numbers.log(x), numbers.log(base))


def factorial(n: Large) -> Number:
    return math.factorial(n) if math.lgamma(n + 1) < EXACT_DIGITS * math.log(10) else _huge("factorial", n)


def choose(n: Large, k: Count) -> Number:
    if k > n:
        return 0
    size = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return math.comb(n, k) if size < EXACT_DIGITS * math.log(10) else _huge("binomial", n, k)


def _huge(function: str, *arguments: int) -> Approx:
    import mpmath

    with mpmath.workdps(50):
        return Approx.of(str(getattr(mpmath, function)(*arguments)), relative=1e-30)


_OWN = (sum_, min_, max_, abs_, len_, all_, any_, range_, round_, floor, ceil, log, choose, factorial)
_AT_HAND: dict[str, object] = {f.__name__.rstrip("_"): f for f in (*_OWN, numbers.sqrt, numbers.exp)}
_AT_HAND |= {"true": True, "false": False}
# These bring in numpy and scipy, which a page of plain arithmetic does not wait for.
_MODULES = {
    **dict.fromkeys(("uniform", "jeffreys", "beta", "fixed", "grid", "die", "points", "mix"), "sitegen.stats.priors"),
    "fit_beta": "sitegen.stats.fitting",
    "update": "sitegen.blocks.posterior",
}
BUILT_IN_NAMES = (*_AT_HAND, *_MODULES, "claim")


def built_in(name: str) -> object:
    if name == "claim":
        raise Mistake('`claim` is used like `claim("words", test)`')
    return _AT_HAND[name] if name in _AT_HAND else getattr(import_module(_MODULES[name]), name)
