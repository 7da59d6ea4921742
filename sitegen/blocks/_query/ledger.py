"""Numbers that SQL has no type for: a third, or a root with its error.

Such a number travels through DuckDB as the float nearest to it, which sorts, groups and compares as the number
does. Arithmetic on it comes back here, where the float is looked up, and the work is done as in any expression.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, Number, Undefined, approx
from sitegen.values.arrays.integers import Grid
from sitegen.values.arrays.plain import ROUNDING, Reals
from sitegen.values.columns import Column

_SHORT = ".14g"  # a decimal of so many digits can be told from its float
_ROUND = ".9g"  # one of so few may well turn up, and hardly ever shares its float with a quotient


class Ledger:
    def __init__(self) -> None:
        self._numbers: dict[float, Number] = {}
        self._errors: dict[float, float] = {}  # of the numbers that were floats already

    def float_for(self, number: Number) -> float:
        key = float(number)
        if not math.isfinite(key):
            raise Mistake("a number here is too large for a query")
        earlier = self._numbers.get(key)
        if earlier is None:
            earlier = _decimal_for(key, _ROUND)
        self._numbers[key] = number if earlier is None else _either(earlier, number)
        return key

    def note_floats(self, reals: Reals) -> None:
        for key, error in zip(reals.value.tolist(), reals.error.tolist(), strict=True):
            self._errors[key] = max(error, self._errors.get(key, 0))

    def number_for(self, key: float) -> Number:
        """A float that is not listed is one that DuckDB made of a decimal."""
        if not math.isfinite(key):
            raise Undefined("this is not a finite number")
        listed = self._numbers.get(key)
        if self._errors.get(key):
            rough = Approx.of(key, ROUNDING, self._errors[key])
            return rough if listed is None else _either(listed, rough)
        if listed is None:
            listed = _decimal_for(key, _SHORT)
        return Approx.of(key, 4 * ROUNDING) if listed is None else listed

    def column_for(self, keys: Grid) -> Column:
        """What is not finite is undefined."""
        distinct, codes = np.unique(keys, return_inverse=True)
        floats: Sequence[float] = distinct.tolist()
        if floats and self._numbers.keys().isdisjoint(floats) and all(key in self._errors for key in floats):
            return Column(Reals(keys, np.array([self._errors[key] for key in floats])[codes]))
        return Column.coded(codes, [self.number_for(key) if math.isfinite(key) else None for key in floats])


@lru_cache(maxsize=2**16)
def exact_number(text: str) -> int | Fraction:
    top, bottom = Decimal(text).as_integer_ratio()
    return top if bottom == 1 else Fraction(top, bottom)


def _decimal_for(key: float, digits: str) -> int | Fraction | None:
    text = format(key, digits)
    return exact_number(text) if float(text) == key else None


def _either(one: Number, other: Number) -> Number:
    """Where two numbers share a float, it stands for a range that holds both."""
    if isinstance(one, Approx) or isinstance(other, Approx) or one.as_integer_ratio() != other.as_integer_ratio():
        first, second = approx(one), approx(other)
        gap = abs(first.value - second.value)
        return Approx(first.value, max(first.error, (gap + second.error) * Decimal("1.001")))
    return one
