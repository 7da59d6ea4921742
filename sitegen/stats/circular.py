"""The sine, the cosine and π. An angle is in radians."""

from decimal import Decimal
from fractions import Fraction

from sitegen.stats.balls import certified
from sitegen.stats.numbers import Approx, Number, approx
from sitegen.stats.sums import HALF

_PI = Approx(Decimal("3.14159265358979323846264338327950288419716939937510582097494"), Decimal("1e-59"))
# By Niven's theorem, no other fraction of π in the first quarter has a fraction for its sine.
_EXACT_SINES: dict[Fraction, Number] = {Fraction(0): 0, Fraction(1, 6): HALF, HALF: 1}


class MultipleOfPi(Approx):
    """π times a fraction. It remembers the fraction, so that `sin(pi)` is 0 and not merely near to it."""

    __slots__ = ("times",)

    def __init__(self, times: Fraction) -> None:
        near = approx(_PI * times)
        super().__init__(near.value, near.error)
        self.times = times

    def __neg__(self) -> Approx:
        return MultipleOfPi(-self.times)

    def __add__(self, other: Number | float) -> Approx:
        times = _half_turns(other)
        return super().__add__(other) if times is None else MultipleOfPi(self.times + times)

    def __mul__(self, other: Number | float) -> Number:
        if isinstance(other, int | Fraction) and other != 0:
            return MultipleOfPi(self.times * other)
        return super().__mul__(other)

    def __truediv__(self, other: Number | float) -> Number:
        if isinstance(other, int | Fraction) and other != 0:
            return MultipleOfPi(self.times / other)
        return super().__truediv__(other)

    __radd__ = __add__
    __rmul__ = __mul__


pi = MultipleOfPi(Fraction(1))


def sin(angle: Number) -> Number:
    half_turns = _half_turns(angle)
    return certified(lambda x: x.sin(), angle) if half_turns is None else _sine(half_turns)


def cos(angle: Number) -> Number:
    half_turns = _half_turns(angle)
    return certified(lambda x: x.cos(), angle) if half_turns is None else _sine(half_turns + HALF)


def _half_turns(angle: Number | float) -> Fraction | None:
    """The angle over π, where that is known to be a fraction."""
    if isinstance(angle, MultipleOfPi):
        return angle.times
    return Fraction(0) if not isinstance(angle, Approx) and angle == 0 else None


def _sine(half_turns: Fraction) -> Number:
    whole, rest = divmod(half_turns, 1)
    acute = min(rest, 1 - rest)
    sine = _EXACT_SINES[acute] if acute in _EXACT_SINES else certified(lambda x: x.sin_pi(), acute)
    return -sine if whole % 2 else sine
