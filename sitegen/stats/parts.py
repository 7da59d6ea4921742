"""The two things that every belief about p is made of: a mass on one point, and a beta density."""

import math
from dataclasses import dataclass
from fractions import Fraction

from sitegen.stats import beta
from sitegen.stats.gamma import choose, multichoose
from sitegen.stats.numbers import EXACT_BITS, Approx, Number, Refusal, Undefined, bits, bounded, divide, power
from sitegen.stats.sums import Sides, inside_and_outside

LONGEST_RACE = 100_000
FLAT = "a flat density has no mode"
U_SHAPED = "the density is infinite at both 0 and 1, so it has no single mode"


@dataclass(frozen=True)
class Point:
    p: Number

    @property
    def mean(self) -> Number:
        return self.p

    @property
    def variance(self) -> Number:
        return 0

    @property
    def mirror(self) -> "Point":
        """The same belief about 1 − p."""
        return Point(1 - self.p)

    def updated(self, successes: int, failures: int) -> "Point":
        return self

    def predict(self, k: int, n: int) -> Number:
        if isinstance(self.p, Fraction) and n * bits(self.p) <= EXACT_BITS:
            wins, whole = self.p.as_integer_ratio()
            return Fraction(math.comb(n, k) * wins**k * (whole - wins) ** (n - k), whole**n)
        return bounded(choose(n, k) * power(self.p, k) * power(1 - self.p, n - k))

    def split(self, low: Number, high: Number) -> Sides:
        """The chances of lying inside and outside an interval, ends included."""
        return (1, 0) if low <= self.p <= high else (0, 1)

    def tails(self, x: Number) -> Sides:
        """The chances of lying strictly below and strictly above x."""
        return int(self.p < x), int(self.p > x)

    def race(self, successes: int, failures: int) -> Sides:
        """The chances that the successes come first, and that the failures do."""
        return beta.tails(successes, failures, self.p)


@dataclass(frozen=True)
class Beta:
    a: Number
    b: Number

    @property
    def mean(self) -> Number:
        return divide(self.a, self.a + self.b)

    @property
    def variance(self) -> Number:
        total = self.a + self.b
        return divide(self.a * self.b, total * total * (total + 1))

    @property
    def mode(self) -> Number:
        a, b = self.a, self.b
        if a == 1 and b == 1:
            raise Undefined(FLAT)
        if a < 1 and b < 1:
            raise Undefined(U_SHAPED)
        if a > 1 and b > 1:
            return divide(a - 1, a + b - 2)
        return 0 if a < b else 1

    @property
    def mirror(self) -> "Beta":
        return Beta(self.b, self.a)

    def updated(self, successes: int, failures: int) -> "Beta":
        return Beta(beta.shape(self.a + successes), beta.shape(self.b + failures))

    def predict(self, k: int, n: int) -> Number:
        return bounded(divide(multichoose(self.a, k) * multichoose(self.b, n - k), multichoose(self.a + self.b, n)))

    def split(self, low: Number, high: Number) -> Sides:
        if low == high:
            return 0, 1
        inside, outside = inside_and_outside(self.tails(low), self.tails(high))
        if isinstance(inside, Approx) and inside.digits < 12 and 0 < low < high < 1:
            inside = min(inside, beta.sliver(self.a, self.b, low, high), key=lambda x: x.error)
        return inside, outside

    def tails(self, x: Number) -> Sides:
        return beta.tails(self.a, self.b, x)

    def race(self, successes: int, failures: int) -> Sides:
        if failures > successes:
            return self.mirror.race(failures, successes)[::-1]
        win = self._wins(successes, failures)
        lose = 1 - win
        if isinstance(lose, Approx) and lose.digits < 10:
            lose = self.mirror._wins(failures, successes)
            win = 1 - lose
        return win, lose

    def _wins(self, successes: int, failures: int) -> Number:
        """Adds up the ways in which the last success can come after 0, 1, 2… failures."""
        if failures > LONGEST_RACE:
            raise Refusal(f"a `race` is limited to {LONGEST_RACE:,} successes and as many failures")
        total = term = self.predict(successes, successes)
        size = self.a + self.b + successes
        for j in range(failures - 1):
            term = bounded(term * divide((successes + j) * (self.b + j), (j + 1) * (size + j)))
            total = bounded(total + term)
        return total
