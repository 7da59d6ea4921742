"""What the public functions are given: checked, so that plain floats will do, and written back in messages."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

from sitegen.stats.numbers import Approx, Number, Refusal, certain_sign, divide

Real: TypeAlias = Number | float
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def number(x: Real) -> Number:
    """A float stands for the decimal that it prints as, so 0.45 is 45/100."""
    if type(x) is int or isinstance(x, Approx):
        return x
    if not isinstance(x, (Fraction, int)):
        if not math.isfinite(x):
            raise Refusal(f"{x} is not a finite number")
        x = Fraction(str(x))
    top, bottom = x.as_integer_ratio()
    return top if bottom == 1 else x


def probability(x: Real) -> Number:
    p = number(x)
    part, whole = _as_share(p)
    if not 0 <= part <= whole:
        raise Refusal(f"a probability lies between 0 and 1, and {written(p)} does not")
    if isinstance(p, Approx):
        # The ends are cases of their own everywhere, so a number that may be one of them is settled here.
        return next((end for end in (0, 1) if certain_sign(p, end) == 0), p)
    return p


def inner_probability(x: Real) -> Number:
    p = number(x)
    part, whole = _as_share(p)
    if not 0 < part < whole:
        raise Refusal(f"this chance must lie strictly between 0 and 1, and {written(p)} does not")
    return p


def _as_share(p: Number) -> tuple[Number, int]:
    """Whole numbers compare far more quickly than fractions."""
    return (p, 1) if isinstance(p, Approx) else p.as_integer_ratio()


def count(x: Real) -> int:
    n = number(x)
    if not isinstance(n, int) or n < 0:
        raise Refusal(f"a count is a whole number, 0 or more, and {written(n)} is not")
    return n


def is_exact(*numbers: Number) -> bool:
    for x in numbers:  # noqa: SIM110 (a generator takes three times as long)
        if isinstance(x, Approx):
            return False
    return True


def remembered(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For exact arguments only, since two inexact ones can be equal and yet differ in their errors."""
    plain: Any = function
    cached = lru_cache(maxsize=1024, typed=True)(plain)

    @wraps(plain)
    def either(*numbers: Any) -> Any:
        return (cached if is_exact(*numbers) else plain)(*numbers)

    return cast(Callable[_Arguments, _Result], either)


@remembered
def central_ends(level: Number) -> tuple[Number, Number]:
    """The chances below the two ends of an interval that holds `level`, and leaves equal tails."""
    return divide(1 - level, 2), divide(1 + level, 2)


def smaller_tail(q: Number) -> tuple[bool, float]:
    """Whether that is the upper one, and its chance, for a place that has the chance q below it."""
    if isinstance(q, Approx):
        return (True, float(1 - q)) if float(q) > 0.5 else (False, float(q))
    top, bottom = q.as_integer_ratio()
    return (True, (bottom - top) / bottom) if top / bottom > 0.5 else (False, top / bottom)


def relative_error(*numbers: Number) -> Decimal:
    """The greatest among these. A product of n such factors is off by at most n times that."""
    rough = [abs(x.error / x.value) for x in numbers if isinstance(x, Approx) and x.value]
    return max([Decimal("1e-58"), *rough])


def written(x: Number) -> str:
    """A number as an author would type it: 3, 0.45 or 1/6, and rounded if it is any longer."""
    if not isinstance(x, Approx):
        top, bottom = x.numerator, x.denominator
        if abs(top) >= 10**15 * bottom:
            return "a huge number"
        if bottom == 1 or (bottom < 1000 and 1000 % bottom):
            return str(x)
        if 1000 % bottom == 0:
            return str(float(x))
    return f"{float(x):.0f}" if abs(float(x)) >= 1000 else f"{float(x):.4g}"
