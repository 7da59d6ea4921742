"""Numbers that are exact where they can be, and know their own error where they cannot."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import TypeAlias

from sitegen.stats import decimals
from sitegen.stats.decimals import DOWN, UP, WIDE, ZERO, with_rounding

EXACT_DIGITS = 4000  # a longer numerator or denominator makes a number approximate
EXACT_BITS = int(EXACT_DIGITS * math.log2(10))
FLOAT_ERROR = 5e-13  # relative; leaves 12 certain digits
DIGITS_TO_BE_EQUAL = 9

_LONGEST_WHOLE = 10**WIDE.prec
_SMALLEST_FLOAT = math.ulp(0)
_HALF_A_UNIT = Decimal("0.5")
_NOISE = Decimal("1e-6")
_SMALL_PART_OF_A_UNIT = Decimal("0.01")
_HALF = Fraction(1, 2)
_bound_as_decimal = lru_cache(maxsize=64)(Decimal)  # few differ, and a small float has a hundred digits


class Refusal(ValueError):
    """A result that cannot be had. The message gives the reason, in words for an author."""


class BadEntry(Refusal):
    """A refusal of one position, counted from 0, in the lists that a function was given."""

    def __init__(self, position: int, reason: str) -> None:
        super().__init__(f"entry {position + 1:,} of {reason}")
        self.position, self.reason = position, reason


class Undefined(Refusal):
    """A value that does not exist, such as 0/0 or the mode of a flat density."""


class Approx:
    """A real number within `error` of `value`, of any magnitude.

    Arithmetic carries the error along. Under `==` and `<`, numbers that cannot be told apart are equal, which suits
    a search or a choice of method. A verdict that a reader relies on comes from `certain_sign`.
    """

    __slots__ = ("error", "value")

    def __init__(self, value: Decimal, error: Decimal) -> None:
        self.value = value
        self.error = error

    @staticmethod
    def of(x: float | Decimal | str, relative: float = FLOAT_ERROR, absolute: float = 0.0) -> Approx:
        """A computed number and a bound on its error. Pass text for one beyond the range of floats."""
        value = Decimal(x if isinstance(x, (Decimal, str)) else float(x))
        if not value.is_finite():
            raise Refusal("the result is not a finite number")
        if isinstance(x, float) and 0 < abs(x) < sys.float_info.min:  # the smallest floats have fewer digits
            absolute += _SMALLEST_FLOAT
        return Approx(value, UP.fma(value.copy_abs(), _bound_as_decimal(relative), _bound_as_decimal(absolute)))

    @property
    def digits(self) -> int:
        """How many significant digits are certain."""
        if not self.error:
            return WIDE.prec
        size = DOWN.divide(self.value, self.error).adjusted()
        return size if size > 0 and self.value else 0

    def __float__(self) -> float:
        return float(self.value)

    def __repr__(self) -> str:
        return f"{self.value:.{max(1, min(self.digits, 17))}g} ± {self.error:.0e}"

    def __neg__(self) -> Approx:
        return Approx(self.value.copy_negate(), self.error)

    def __abs__(self) -> Approx:
        return Approx(self.value.copy_abs(), self.error)

    def __add__(self, other: _Operand) -> Approx:
        that = approx(other)
        value = WIDE.add(self.value, that.value)
        if (not that.error and self._vanishes_in(value)) or (not self.error and that._vanishes_in(value)):
            # One last place is then the whole error, so that 1 − 10⁻¹⁶⁰¹ can be told from 1.
            return Approx(value, Decimal((0, (1,), value.adjusted() - WIDE.prec + 1)))
        return Approx(value, with_rounding(value, UP.add(self.error, that.error)))

    def __sub__(self, other: _Operand) -> Approx:
        return self + -other

    def __rsub__(self, other: _Operand) -> Approx:
        return -self + other

    def __mul__(self, other: _Operand) -> Number:
        if not isinstance(other, (Approx, float)) and not other:
            return 0
        that = approx(other)
        reach = UP.add(that.value.copy_abs(), that.error)
        error = UP.fma(self.error, reach, UP.multiply(that.error, self.value.copy_abs()))
        value = WIDE.multiply(self.value, that.value)
        return Approx(value, with_rounding(value, error))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: _Operand) -> Number:
        return self * approx(other)._reciprocal()

    def __rtruediv__(self, other: _Operand) -> Number:
        return self._reciprocal() * other

    def __pow__(self, other: Number) -> Number:
        return power(self, other)

    def _vanishes_in(self, total: Decimal) -> bool:
        """Whether it has a known sign, and is less than the last place of a sum."""
        return self.value.adjusted() < total.adjusted() - WIDE.prec and self.error < self.value.copy_abs()

    def _reciprocal(self) -> Approx:
        _require_apart_from_zero(self, "divide by it")
        if not self.value:
            raise Undefined("division by zero")
        return _carried(decimals.reciprocal, self)

    def _compare(self, other: _Operand) -> int:
        that = approx(other)
        gap = DOWN.subtract(self.value, that.value)
        if not gap or gap.copy_abs() < UP.add(self.error, that.error):
            return 0
        return -1 if gap.is_signed() else 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Approx, int, float, Fraction)) and self._compare(other) == 0

    def __lt__(self, other: _Operand) -> bool:
        return self._compare(other) < 0

    def __le__(self, other: _Operand) -> bool:
        return self._compare(other) <= 0

    def __gt__(self, other: _Operand) -> bool:
        return self._compare(other) > 0

    def __ge__(self, other: _Operand) -> bool:
        return self._compare(other) >= 0

    def __bool__(self) -> bool:
        return self._compare(0) != 0

    def __hash__(self) -> int:
        return hash(self.value)


Exact: TypeAlias = int | Fraction
Number: TypeAlias = int | Approx | Fraction  # `isinstance` is slow to rule out `Fraction`, so that comes last
_Operand: TypeAlias = Number | float


def _has_no_certain_size(x: Number) -> bool:
    """Whether its error reaches 0, or so nearly that rounding would."""
    return isinstance(x, Approx) and bool(x.error) and DOWN.plus(x.value).copy_abs() <= UP.next_plus(x.error)


def _require_apart_from_zero(x: Number, purpose: str) -> None:
    """Not `Undefined`: the value may well exist, and a table must not say that it does not."""
    if _has_no_certain_size(x):
        raise Refusal(f"{x!r} cannot be told from 0, so too little is known to {purpose}")


def approx(x: _Operand) -> Approx:
    """Any number as an `Approx`. A float is taken to have 12 certain digits."""
    if isinstance(x, Approx):
        return x
    if isinstance(x, float):
        return Approx.of(x)
    top, bottom = int(x.numerator), int(x.denominator)
    if bottom == 1 and abs(top) < _LONGEST_WHOLE:
        return Approx(Decimal(top), ZERO)
    value = decimals.quotient(top, bottom)
    return Approx(value, with_rounding(value, ZERO))


def _carried(function: Callable[[Decimal, Decimal], decimals.WithError], x: Number) -> Approx:
    near = approx(x)
    return Approx(*function(near.value, near.error))


def certain_sign(left: Number, right: Number) -> int:
    """-1, 0 or 1, for a comparison that a reader relies on. Those of `Approx` itself never refuse."""
    if left != right:
        return -1 if left < right else 1
    if surely_equal(left, right):
        return 0
    vaguer = min(approx(left), approx(right), key=lambda side: side.digits)
    raise Refusal(
        f"these numbers cannot be told apart, and too little is known to call them equal: one is {vaguer!r}; "
        "compare without subtracting first, or allow a margin as in `abs(a - b) < 1e-6`"
    )


def surely_equal(left: Number, right: Number) -> bool:
    """Whether `certain_sign` would be 0. For a shortcut that may be passed over in doubt."""
    return left == right and all(approx(side).digits >= DIGITS_TO_BE_EQUAL for side in (left, right))


def floor(x: Number) -> int:
    """The greatest whole number that is not above x. One that x cannot be told from counts by `certain_sign`."""
    if not isinstance(x, Approx):
        return x.numerator // x.denominator
    if x.error >= _HALF_A_UNIT or x.value.adjusted() >= WIDE.prec:
        raise Refusal("this number is not known to the nearest whole number")
    nearest = round(x.value)
    if x == nearest and (x.error > _SMALL_PART_OF_A_UNIT or not surely_equal(x, nearest)):
        raise Refusal(f"too little is known of {x!r} to tell which way it rounds")
    return nearest if x >= nearest else nearest - 1


def ceil(x: Number) -> int:
    return -floor(-x)


def without_noise(x: Number) -> Number:
    """Centres an integral on a whole number that it cannot be told from, or a mean of 1 might read as `>0.999`."""
    if not isinstance(x, Approx):
        return x
    nearest = x.value.to_integral_value()
    gap = UP.subtract(x.value, nearest).copy_abs()
    return Approx(nearest, UP.add(x.error, gap)) if gap <= x.error < _NOISE else x


def bits(x: Exact) -> int:
    top, bottom = x.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def bounded(x: Number) -> Number:
    """`x` itself, or its approximation once it is too long to keep exact."""
    return x if isinstance(x, Approx) or bits(x) <= EXACT_BITS else approx(x)


def divide(top: Number, bottom: Number) -> Number:
    """A quotient that stays exact for whole numbers, where Python's `/` gives a float."""
    if isinstance(bottom, Approx) and bottom.error:
        return top / bottom  # which refuses one that cannot be told from 0
    if not bottom:
        raise Undefined("0/0 has no value" if top == 0 else "division by zero")
    if isinstance(top, int):
        return Fraction(top, bottom) if isinstance(bottom, int) else top / bottom
    return top / bottom


def power(base: Number, exponent: Number) -> Number:
    if not isinstance(exponent, Approx) and not exponent:
        return 1
    if _has_no_certain_size(base) or not (base.value if isinstance(base, Approx) else base):
        return _power_near_zero(base, exponent)
    if not isinstance(exponent, Approx):
        times, degree = exponent.as_integer_ratio()
        exact = None if isinstance(base, Approx) else _root(base, degree)
        if exact is not None and (bits(exact) - 1) * abs(times) <= EXACT_BITS:
            return bounded(exact**times)
        if degree == 1:
            return _carried(partial(decimals.through, lambda x: WIDE.power(x, times)), base)
    near = approx(base)
    if near.value < 0:
        if isinstance(exponent, Approx) and certain_sign(exponent, floor(exponent)) == 0:
            return power(base, floor(exponent))
        raise Undefined("a negative number has no real root")
    if not isinstance(exponent, Approx) and exponent.as_integer_ratio() == (1, 2):
        return _carried(decimals.square_root, near)
    return exp(log(base) * exponent)


def _power_near_zero(base: Number, exponent: Number) -> Number:
    if certain_sign(exponent, 0) <= 0:
        _require_apart_from_zero(base, "divide by it")
        raise Undefined("division by zero")
    if not isinstance(base, Approx) or not base.error:
        return 0
    largest = approx(power(Approx(UP.add(base.value.copy_abs(), base.error), ZERO), exponent))
    return Approx(ZERO, UP.add(largest.value, largest.error))


def _root(x: Exact, degree: int) -> Fraction | None:
    """The root of `x`, if that is a fraction."""
    if degree == 1:
        return Fraction(x)
    parts = x.as_integer_ratio()
    if parts[0] < 0 or (degree != 2 and max(bits(x), degree) > 50):
        return None
    top, bottom = (math.isqrt(n) if degree == 2 else round(n ** (1 / degree)) for n in parts)
    return Fraction(top, bottom) if (top**degree, bottom**degree) == parts else None


def sqrt(x: Number) -> Number:
    return power(x, _HALF)


def exp(x: Number) -> Number:
    if not isinstance(x, Approx) and x == 0:
        return 1
    return _carried(decimals.exponential, x)


def log(x: Number) -> Number:
    _require_apart_from_zero(x, "take its logarithm")
    if x <= 0:
        raise Undefined("only a positive number has a logarithm")
    if not isinstance(x, Approx) and x == 1:
        return 0
    return _carried(decimals.logarithm, x)
