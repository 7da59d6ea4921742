"""How chance is spread over values. A distribution has no identity: two equal ones say nothing about each other.

A family extends `continuous` or `whole`. The other modules make new distributions out of old ones; they extend
the class here, which therefore imports them only when asked. Its side that works on float arrays is in `on_floats`.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sitegen.stats.distribution import modes, searches
from sitegen.stats.distribution.floats import FloatSides as FloatSides
from sitegen.stats.distribution.floats import floats as floats
from sitegen.stats.distribution.floats import whole_numbers as whole_numbers
from sitegen.stats.distribution.on_floats import OnFloats
from sitegen.stats.distribution.regions import Stretch, gaps, union
from sitegen.stats.inputs import Real, central_ends, count, inner_probability, number, probability, written
from sitegen.stats.numbers import Number, Refusal, Undefined, certain_sign, sqrt, without_noise
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import HALF, Sides, chance, inside_and_outside, total

if TYPE_CHECKING:
    from sitegen.stats.distribution.finite import Finite
    from sitegen.stats.distribution.monotone import Monotone

NEGLIGIBLE = Fraction(1, 10**30)  # the mass that is cut off an endless distribution to sum over the rest
TRY_SIMULATE = "a `simulate` block can estimate it"


class Unsettled(Refusal):
    """A mean that may not exist, as the integral or the sum for it does not settle."""


class Distribution(OnFloats):
    """Every answer is exact or knows its error, and a small tail is never found by subtracting from 1."""

    # What an author can ask

    @property
    def mean(self) -> Number:
        """The expected value."""
        return self._listed.mean if self.is_discrete else self._integrated_mean

    @property
    def variance(self) -> Number:
        """The expected square of the distance from the mean."""
        return self._listed.variance if self.is_discrete else self._integrated_variance

    @property
    def sd(self) -> Number:
        """The standard deviation: the square root of the variance."""
        return sqrt(self.variance)

    @property
    def median(self) -> Number:
        """The quantile at 1/2."""
        return self.quantile(HALF)

    @property
    def mode(self) -> Any:
        """The likeliest value or, where no value has a chance of its own, the highest place of the density."""
        if self.is_discrete:
            return self._listed.mode
        if self.is_continuous:
            return modes.highest_place(self)
        return modes.likeliest((x, self.at(x)) for x in self.landmarks(NEGLIGIBLE))

    def quantile(self, q: Real) -> Number:
        """The least x for which a value of at most x has a chance of q or more."""
        q = probability(q)
        if not isinstance(q, int):
            return self._quantile(q)
        end = self.support[0 if q == 0 else 1]
        if end is None:
            raise Undefined(f"`{self}` has no {'least' if q == 0 else 'greatest'} value")
        return end

    def at(self, x: Any) -> Number:
        """The chance of exactly x."""
        return self.between(x, x)

    def density(self, x: Real) -> Number:
        """The height of the density at x."""
        if self.is_discrete:
            raise Undefined(f"`{self}` has no density, as each value has a chance of its own; use `at`")
        x = number(x)
        return self._density(x) if Stretch(*self.support).holds(x) else 0

    def below(self, x: Real) -> Number:
        """The chance of less than x."""
        return chance(*self.sides(number(x), inclusive=False))

    def above(self, x: Real) -> Number:
        """The chance of more than x."""
        return chance(*self.sides(number(x), inclusive=True)[::-1])

    def at_most(self, x: Real) -> Number:
        """The chance of x or less."""
        return chance(*self.sides(number(x), inclusive=True))

    def at_least(self, x: Real) -> Number:
        """The chance of x or more."""
        return chance(*self.sides(number(x), inclusive=False)[::-1])

    def between(self, a: Real, b: Real) -> Number:
        """The chance of a value from a to b, ends included."""
        low, high = number(a), number(b)
        if certain_sign(low, high) > 0:
            raise Refusal(f"the lower end comes first: write {written(high)}, {written(low)}")
        return chance(*self.split(Stretch(low, high)))

    def interval(self, level: Real) -> list[Number]:
        """`[low, high]`, which holds `level` of the chance and leaves equal tails."""
        return list(map(self.quantile, central_ends(inner_probability(level))))

    def sum_of(self, n: Real) -> Distribution:
        """The sum of n independent copies."""
        copies = count(n)
        if copies == 0:
            return self.affine(0, 0)
        summed = self if copies == 1 else self._sum_of(copies)
        if summed is None:
            raise Refusal(f"a sum of copies of `{self}` has no closed form; {TRY_SIMULATE}")
        return summed

    def mean_of(self, n: Real) -> Distribution:
        """The average of n independent copies."""
        return self.sum_of(n).affine(Fraction(1, _at_least_one(n)), 0)

    def max_of(self, n: Real) -> Distribution:
        """The largest of n independent copies."""
        return self if n == 1 else self._extreme(((self, _at_least_one(n)),), is_largest=True)

    def min_of(self, n: Real) -> Distribution:
        """The smallest of n independent copies."""
        return self if n == 1 else self._extreme(((self, _at_least_one(n)),), is_largest=False)

    # What it is

    @property
    def is_of_text(self) -> bool:
        """Whether its values are no places on a line, but texts or the results of tests."""
        return False

    @property
    def beta_shapes(self) -> tuple[Number, Number] | None:
        """a and b, if it is `beta(a, b)` by any name."""
        return None

    @abstractmethod
    def sides(self, x: Number, inclusive: bool) -> Sides:
        """The chances left and right of a cut at x. The chance of x itself goes left if `inclusive`."""

    def split(self, stretch: Stretch) -> Sides:
        """The chances inside and outside a stretch."""
        low, high, has_low, has_high = stretch
        start = (0, 1) if low is None else self.sides(low, inclusive=not has_low)
        stop = (1, 0) if high is None else self.sides(high, inclusive=has_high)
        return start[::-1] if high is None else stop if low is None else inside_and_outside(start, stop)

    def chance_within(self, stretches: Iterable[Stretch]) -> Number:
        """The chance of a value in any of the stretches."""
        region = union(stretches)
        if len(region) == 1:
            return chance(*self.split(region[0]))
        inside, outside = (total(self.split(stretch)[0] for stretch in side) for side in (region, gaps(region)))
        return chance(inside, outside)

    def outcomes(self, lost: Number = NEGLIGIBLE) -> Finite:
        """The values and weights of a discrete one, but for ends whose chance is at most `lost`."""
        raise Refusal(f"the values of `{self}` cannot be listed; {TRY_SIMULATE}")

    def rough_quantile(self, q: Number) -> float:
        """For a figure, and a q strictly between 0 and 1. It has eight digits or more, and imports no scipy."""
        return float(self.quantile(q))

    def rough_interval(self, level: Number) -> tuple[float, float]:
        low, high = central_ends(level)
        return self.rough_quantile(low), self.rough_quantile(high)

    def landmarks(self, lost: Number) -> Sequence[Number]:
        """In order, the values that have a chance of their own, and those where a density starts, stops or jumps."""
        if self.is_discrete:
            return self.outcomes(lost).numbers
        return [end for end in self.support if end is not None]

    def moment(self, order: Number) -> Number | None:
        """The mean of a power, where that has a closed form."""
        return self.variance + self.mean * self.mean if order == 2 else None

    def expectation(self, f: Callable[[Floats], Floats]) -> Number:
        """The mean of a function on float arrays, by one integral or sum."""
        from sitegen.stats.distribution import integrals

        return self._listed.expectation(f) if self.is_discrete else integrals.expectation(self, f)

    def exceeds(self, other: Distribution) -> Number:
        """The chance of being greater than an independent quantity."""
        from sitegen.stats.distribution import integrals

        if other.is_discrete:
            return other.outcomes().average(self.above)
        if self.is_discrete:
            return self.outcomes().average(other.below)
        gap = self.plus(other.affine(-1, 0))
        return integrals.exceeding(self, other) if gap is None else gap.above(0)

    # New ones from it

    def affine(self, scale: Number, shift: Number) -> Distribution:
        """The distribution of scale × X + shift."""
        from sitegen.stats.distribution.finite import Finite

        if scale == 0:
            return Finite.of([shift])
        return self if scale == 1 and shift == 0 else self._affine(scale, shift)

    def image(self, function: Monotone) -> Distribution:
        """The distribution of a rising or falling function of X."""
        if self.split(function.domain)[1] != 0:
            raise Undefined(f"`{function.written('x')}` needs {function.domain}, and `{self}` can lie elsewhere")
        return self._image(function)

    def plus(self, other: Distribution) -> Distribution | None:
        """The sum with an independent quantity, or `None` where no closed form or finite convolution gives it."""
        from sitegen.stats.distribution.convolution import listed_sum

        return self._plus(other) or other._plus(self) or listed_sum(self, other)

    def within(self, stretches: Iterable[Stretch]) -> Distribution:
        """The same, once the value is known to lie in one of the stretches."""
        region = union(stretch & Stretch(*self.support) for stretch in stretches)
        possible = tuple(stretch for stretch in region if self.split(stretch)[0] != 0)
        if not possible:
            raise Undefined(f"the condition is impossible for `{self}`")
        return self if possible == (Stretch(*self.support),) else self._within(possible)

    # What a family may know better

    def _quantile(self, q: Number) -> Number:
        return searches.quantile(self, q)

    def _root(self, q: Number, low: Number | None, high: Number | None) -> Number:
        """A quantile that lies between two neighbouring landmarks."""
        return searches.root(self, q, low, high)

    def _density(self, x: Number) -> Number:
        raise NotImplementedError

    def _plus(self, other: Distribution) -> Distribution | None:
        return None

    def _squared(self) -> Distribution | None:
        return None

    def _sum_of(self, n: int) -> Distribution | None:
        from sitegen.stats.distribution.convolution import repeated

        return repeated(self, n) if self.is_discrete else None

    def _affine(self, scale: Number, shift: Number) -> Distribution:
        from sitegen.stats.distribution.images import Affine

        return Affine.of(self, scale, shift)

    def _image(self, function: Monotone) -> Distribution:
        from sitegen.stats.distribution.images import Image

        return Image(self, function)

    def _within(self, region: tuple[Stretch, ...]) -> Distribution:
        from sitegen.stats.distribution.conditioned import Conditioned

        return Conditioned(self, region)

    def _extreme(self, parts: tuple[tuple[Distribution, int], ...], is_largest: bool) -> Distribution:
        """Of so many copies of each, of which this is the first."""
        from sitegen.stats.distribution.extremes import Extreme

        return Extreme(parts, is_largest)

    @cached_property
    def _listed(self) -> Finite:
        return self.outcomes()

    @cached_property
    def _integrated_mean(self) -> Number:
        return without_noise(self.expectation(lambda x: x))

    @cached_property
    def _integrated_variance(self) -> Number:
        centre = float(self.mean)
        offset = self.mean - Fraction(centre)
        return without_noise(self.expectation(lambda x: (x - centre) ** 2) - offset * offset)


def _at_least_one(n: Real) -> int:
    if count(n) == 0:
        raise Undefined("this needs at least 1 copy")
    return count(n)
