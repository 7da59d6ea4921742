"""Numbers that are exact where they can be, and know their own error where they cannot."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import ROUND_05UP, Context, Decimal, DivisionByZero, InvalidOperation, Overflow, Underflow
from fractions import Fraction
from typing import TypeAlias

EXACT_DIGITS = 4000  # a longer numerator or denominator makes a number approximate
EXACT_BITS = int(EXACT_DIGITS * math.log2(10))
LARGEST_EXPONENT = 10**15
FLOAT_ERROR = 5e-13  # relative; leaves 12 certain digits
_DIGITS_TO_BE_EQUAL = 9

# ROUND_05UP never rounds an inexact result to a round number, so 1 − 10⁻¹⁶⁰¹ stays below 1.
WIDE = Context(60, ROUND_05UP, -LARGEST_EXPONENT, LARGEST_EXPONENT)
WIDE.traps = dict.fromkeys(WIDE.traps, False) | dict.fromkeys(
    (DivisionByZero, InvalidOperation, Overflow, Underflow), True
)
_ROUGH = Context(6, Emin=-2 * LARGEST_EXPONENT, Emax=2 * LARGEST_EXPONENT)
_ZERO = Decimal(0)
_HALF_A_UNIT = Decimal("0.5")
_SMALL_PART_OF_A_UNIT = Decimal("0.01")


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

    Arithmetic carries the error along. Two numbers that their errors cannot tell apart compare as equal.
    """

    __slots__ = ("error", "value")

    def __init__(self, value: Decimal, error: Decimal) -> None:
        self.value = value
        self.error = error

    @staticmethod
    def of(x: float | Decimal | str, relative: float = FLOAT_ERROR, absolute: float = 0.0) -> Approx:
        """A computed number and a bound on its error. Pass text for one beyond the range of floats."""
        value = Decimal(x if isinstance(x, Decimal | str) else float(x))
        if not value.is_finite():
            raise Refusal("the result is not a finite number")
        return Approx(value, _ROUGH.fma(value.copy_abs(), Decimal(relative), Decimal(absolute)))

    @property
    def digits(self) -> int:
        """How many significant digits are certain."""
        if not self.error:
            return WIDE.prec
        return max(0, _ROUGH.divide(self.value, self.error).adjusted()) if self.value else 0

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
        return _with_rounding(WIDE.add(self.value, that.value), _ROUGH.add(self.error, that.error))

    def __sub__(self, other: _Operand) -> Approx:
        return self + -other

    def __rsub__(self, other: _Operand) -> Approx:
        return -self + other

    def __mul__(self, other: _Operand) -> Number:
        if isinstance(other, int | Fraction) and other == 0:
            return 0
        that = approx(other)
        reach = _ROUGH.add(that.value.copy_abs(), that.error)
        error = _ROUGH.fma(self.error, reach, _ROUGH.multiply(that.error, self.value.copy_abs()))
        return _with_rounding(WIDE.multiply(self.value, that.value), error)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: _Operand) -> Number:
        return self * approx(other)._reciprocal()

    def __rtruediv__(self, other: _Operand) -> Number:
        return self._reciprocal() * other

    def __pow__(self, other: Number) -> Number:
        return power(self, other)

    def _reciprocal(self) -> Approx:
        if self == 0:
            raise Undefined("division by zero")
        return self._through(lambda x: WIDE.divide(1, x))

    def _through(self, monotone: Callable[[Decimal], Decimal]) -> Approx:
        middle = monotone(self.value)
        ends = (monotone(WIDE.subtract(self.value, self.error)), monotone(WIDE.add(self.value, self.error)))
        return _with_rounding(middle, max(_ROUGH.subtract(end, middle).copy_abs() for end in ends))

    def _compare(self, other: _Operand) -> int:
        gap = self - other
        return 0 if gap.value.copy_abs() < gap.error else int(gap.value.compare(_ZERO))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Fraction | float | Approx) and self._compare(other) == 0

    def __lt__(self, other: _Operand) -> bool:
        return self._compare(other) < 0

    def __le__(self, other: _Operand) -> bool:
        return self._compare(other) <= 0

    def __gt__(self, other: _Operand) -> bool:
        return self._compare(other) > 0

    def __ge__(self, other: _Operand) -> bool:
        return self._compare(other) >= 0

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        return hash(self.value)


Exact: TypeAlias = int | Fraction
Number: TypeAlias = int | Fraction | Approx
_Operand: TypeAlias = Number | float


def _last_place(value: Decimal) -> Decimal:
    return Decimal((0, (1,), value.adjusted() - WIDE.prec + 1)) if value else _ZERO


def _with_rounding(value: Decimal, error: Decimal) -> Approx:
    return Approx(value, _ROUGH.add(error, _last_place(value)))


def approx(x: _Operand) -> Approx:
    """Any number as an `Approx`. A float is taken to have 12 certain digits."""
    if isinstance(x, Approx):
        return x
    if isinstance(x, float):
        return Approx.of(x)
    value = WIDE.divide(int(x.numerator), int(x.denominator))
    return Approx(value, _ZERO) if x.denominator == 1 and value.adjusted() < WIDE.prec else _with_rounding(value, _ZERO)


def certain_sign(left: Number, right: Number) -> int:
    """-1, 0 or 1, for a comparison that a reader relies on. Those of `Approx` itself never refuse."""
    if left != right:
        return -1 if left < right else 1
    for side in (left, right):
        if isinstance(side, Approx) and side.digits < _DIGITS_TO_BE_EQUAL:
            raise Refusal(
                f"these numbers cannot be told apart, and too little is known to call them equal: one is {side!r}; "
                "compare without subtracting first, or allow a margin as in `abs(a - b) < 1e-6`"
            )
    return 0


def floor(x: Number) -> int:
    """The greatest whole number that is not above x. One that x cannot be told from counts by `certain_sign`."""
    if not isinstance(x, Approx):
        return x.numerator // x.denominator
    if x.error >= _HALF_A_UNIT or x.value.adjusted() >= WIDE.prec:
        raise Refusal("this number is not known to the nearest whole number")
    nearest = round(x.value)
    if x == nearest and (x.digits < _DIGITS_TO_BE_EQUAL or x.error > _SMALL_PART_OF_A_UNIT):
        raise Refusal(f"too little is known of {x!r} to tell which way it rounds")
    return nearest if x >= nearest else nearest - 1


def ceil(x: Number) -> int:
    return -floor(-x)


def rounded(x: Number, decimals: int = 0) -> Exact:
    """To so many decimal places. Halves go away from zero."""
    step = Fraction(10) ** -decimals
    steps = floor(divide(-x if x < 0 else x, step) + Fraction(1, 2))
    size = steps * (step if decimals > 0 else int(step))
    return -size if x < 0 else size


def bits(x: Exact) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def bounded(x: Number) -> Number:
    """`x` itself, or its approximation once it is too long to keep exact."""
    return x if isinstance(x, Approx) or bits(x) <= EXACT_BITS else approx(x)


def divide(top: Number, bottom: Number) -> Number:
    """A quotient that stays exact for whole numbers, where Python's `/` gives a float."""
    if bottom == 0:
        raise Undefined("0/0 has no value" if top == 0 else "division by zero")
    return (Fraction(top) if isinstance(top, int) else top) / bottom


def power(base: Number, exponent: Number) -> Number:
    if exponent == 0 and not isinstance(exponent, Approx):
        return 1
    if base == 0:
        if exponent <= 0:
            raise Undefined("division by zero")
        if isinstance(base, Approx):
            return Approx(_ZERO, WIDE.power(_ROUGH.multiply(2, base.error), approx(exponent).value))
        return 0
    if not isinstance(exponent, Approx):
        exact = None if isinstance(base, Approx) else _root(Fraction(base), exponent.denominator)
        if exact is not None and (bits(exact) - 1) * abs(exponent.numerator) <= EXACT_BITS:
            return bounded(exact**exponent.numerator)
        if exponent.denominator == 1:
            return approx(base)._through(lambda x: WIDE.power(x, exponent.numerator))
    if base < 0:
        raise Undefined("a negative number has no real root")
    if exponent == Fraction(1, 2):
        return approx(base)._through(WIDE.sqrt)
    return exp(log(base) * exponent)


def _root(x: Fraction, degree: int) -> Fraction | None:
    """The root of `x`, if that is a fraction."""
    if degree == 1:
        return x
    if x < 0 or (degree != 2 and max(bits(x), degree) > 50):
        return None
    top, bottom = (math.isqrt(n) if degree == 2 else round(n ** (1 / degree)) for n in x.as_integer_ratio())
    return Fraction(top, bottom) if Fraction(top, bottom) ** degree == x else None


def sqrt(x: Number) -> Number:
    return power(x, Fraction(1, 2))


def exp(x: Number) -> Number:
    return 1 if not isinstance(x, Approx) and x == 0 else approx(x)._through(WIDE.exp)


def log(x: Number) -> Number:
    if x <= 0:
        raise Undefined("only a positive number has a logarithm")
    return 0 if not isinstance(x, Approx) and x == 1 else approx(x)._through(WIDE.ln)
