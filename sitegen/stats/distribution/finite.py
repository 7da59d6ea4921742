"""A list of values, each with a weight."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.decimals import WIDE
from sitegen.stats.distribution import NEGLIGIBLE, TRY_SIMULATE, Distribution, modes
from sitegen.stats.distribution.floats import FloatSides, floats
from sitegen.stats.distribution.notation import listing, literal
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.distribution.weights import alike, is_zero, widened
from sitegen.stats.inputs import Real, is_exact, number
from sitegen.stats.numbers import Approx, Number, Refusal, bounded, certain_sign, divide
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import Sides, chance, total, weighted_total
from sitegen.structs import Struct

if TYPE_CHECKING:
    from sitegen.stats.distribution.monotone import Monotone

_FEW_CUTS = 12  # comparing with each is quicker than searching
MOST_OUTCOMES = 250_000
_LOST_REACH = 1000  # how many times further out than the listed values the lost ones are taken to lie
_FLOAT_NOISE = 1e-14


def check_size(outcomes: int, subject: object) -> None:
    if outcomes > MOST_OUTCOMES:
        raise Refusal(f"`{subject}` has more than {MOST_OUTCOMES:,} values, too many to list; {TRY_SIMULATE}")


class Finite(Distribution, Struct):
    """Numbers and tests are in order, and other values as they first came. Make one with `Finite.of`."""

    values: tuple[Any, ...]
    weights: tuple[Number, ...]  # all whole numbers, or all `Approx`; none is 0
    lost: Number = 0  # a bound on the chance of values that are not listed
    name: str = field(default="", compare=False)

    is_discrete = True
    is_continuous = False
    is_of_arrays = False

    @staticmethod
    def of(
        values: Iterable[Hashable], weights: Iterable[Number] | None = None, lost: Number = 0, name: str = ""
    ) -> Finite:
        """Repeats add up. The weights are equal by default, and need not add up to 1."""
        values = list(values)
        merged: dict[Any, Number] = {}
        for value, weight in zip(values, alike([1] * len(values) if weights is None else list(weights)), strict=True):
            if not is_zero(weight):
                value = number(value) if isinstance(value, Fraction) else value
                merged[value] = merged[value] + weight if value in merged else weight
        if not merged:
            raise Refusal("a distribution needs at least one value with a weight above 0")
        pairs = _in_order(merged) if all(isinstance(x, Number) for x in merged) else list(merged.items())
        return Finite(tuple(value for value, _ in pairs), tuple(weight for _, weight in pairs), lost, name)

    def __str__(self) -> str:
        if self.name:
            return self.name
        if len(self.values) == 1:
            return f"fixed({literal(self.values[0])})"
        shares = None if len(set(self.weights)) == 1 else (divide(weight, self.total) for weight in self.weights)
        return listing("points", map(literal, self.values), shares) or f"{len(self.values):,} weighted points"

    @cached_property
    def total(self) -> Number:
        """The sum of the weights."""
        return sum(self.weights)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether all the values are numbers or tests."""
        return all(issubclass(kind, Number) for kind in self._types)

    @property
    def numbers(self) -> tuple[Number, ...]:
        """The values, for a question that only numbers can answer."""
        if not self.is_numeric:
            other = next(value for value in self.values if not isinstance(value, Number))
            raise Refusal(f"this needs numbers, and {literal(other)} is not one; `at` and `mode` work for any values")
        return self.values

    @property
    def support(self) -> tuple[Number, Number]:
        return self.numbers[0], self.numbers[-1]

    @property
    def is_whole(self) -> bool:
        return all(issubclass(kind, int) for kind in self._types)

    @property
    def is_of_text(self) -> bool:
        return not self.is_numeric or bool in self._types

    def outcomes(self, lost: Number = NEGLIGIBLE) -> Finite:
        return self

    def quantile(self, q: Any) -> Number:
        if self.lost and not self.lost < q < 1 - self.lost:
            raise Refusal(f"this quantile lies among the rarest values of `{self}`, which were cut off")
        return super().quantile(q)

    @cached_property
    def mean(self) -> Number:
        return self._mean_of(self.numbers)

    @cached_property
    def variance(self) -> Number:
        # Measuring from the heaviest value keeps the digits when it holds nearly all the weight.
        heaviest = self.weights.index(max(self.weights))
        gaps = [0 if i == heaviest else x - self.values[heaviest] for i, x in enumerate(self.numbers)]
        shift = self._mean_of(gaps)
        return bounded(self._mean_of([gap * gap for gap in gaps]) - shift * shift)

    @property
    def mode(self) -> Any:
        return modes.likeliest(zip(self.values, self.weights, strict=True))

    def at(self, x: Any) -> Number:
        if self.is_numeric and isinstance(x, Number | float):
            return super().at(x)
        weight = self._weight_of.get(x, 0)
        for value in self.values if weight == 0 and isinstance(x, str) else ():
            if literal(value).strip('"').casefold() == x.strip().casefold():
                raise Refusal(f"{literal(x)} is not among the values; did you mean {literal(value)}?")
        if weight == 0 and not any(_sort_of(value) is _sort_of(x) for value in self.values):
            raise Refusal(f"`at` needs one value like {literal(self.values[0])}; for several, write `chance(X in […])`")
        others = (other for value, other in self._weight_of.items() if value != x)
        return chance(*self._shares(weight, self.total - weight if is_exact(weight) else sum(others)))

    def sides(self, x: Number, inclusive: bool) -> Sides:
        cut = self._cut(x, inclusive)
        return self._shares(self._before[cut], self._after[cut])

    def split(self, stretch: Stretch) -> Sides:
        start, stop = self._positions(stretch)
        return self._shares(sum(self.weights[start:stop]), self._before[start] + self._after[stop])

    def average(self, f: Callable[[Any], Number]) -> Number:
        """The mean of a function of single values."""
        return self._mean_of([f(value) for value in self.values])

    def expectation(self, f: Callable[[Floats], Floats]) -> Number:
        results = np.broadcast_to(f(self._floats), self._floats.shape)
        return self._mean_of([Approx.of(result, _FLOAT_NOISE) for result in results.tolist()])

    def mapped(self, f: Callable[[Any], Hashable]) -> Finite:
        """The distribution of a function of the value."""
        return Finite.of(map(f, self.values), self.weights, self.lost)

    def _affine(self, scale: Number, shift: Number) -> Finite:
        return Finite.of((x * scale + shift for x in self.numbers), self.weights, self.lost)

    def _image(self, function: Monotone) -> Finite:
        return self.mapped(function.forward)

    def _within(self, region: tuple[Stretch, ...]) -> Finite:
        kept = [i for stretch in region for i in range(*self._positions(stretch))]
        weights = [self.weights[i] for i in kept]
        lost = divide(self.lost * self.total, sum(weights))
        return Finite.of((self.values[i] for i in kept), weights, lost)

    @np.errstate(divide="ignore")
    def log_heights(self, x: Floats) -> Floats:
        # A float that came out of arithmetic may be a rounding away from the value that it stands for.
        nearest = np.searchsorted((self._floats[:-1] + self._floats[1:]) / 2, x)
        is_value = abs(self._floats[nearest] - x) <= _FLOAT_NOISE * abs(x)
        return floats(np.log(np.where(is_value, self.chances[nearest], 0)))

    def cumulative(self, x: Floats) -> FloatSides:
        cut = np.searchsorted(self._floats, x, side="right")
        return self._running[0][cut], self._running[1][cut]

    def places(self, below: Floats, above: Floats) -> Floats:
        before, after = (running[1:-1] for running in self._running)
        return self._floats[np.where(below <= above, np.searchsorted(before, below), np.searchsorted(-after, -above))]

    def draw(self, uniforms: Floats) -> NDArray[np.intp]:
        """A position in `values` for each of these numbers between 0 and 1."""
        cuts = self._running[0][1:-1]
        if not 0 < len(cuts) <= _FEW_CUTS:
            return np.searchsorted(cuts, uniforms)
        passed: NDArray[np.int8] = (uniforms > cuts[0]).view(np.int8)
        for cut in cuts[1:]:
            passed += uniforms > cut
        return passed.astype(np.intp)

    @cached_property
    def chances(self) -> Floats:
        """The chance of each value, as floats."""
        weights: Any = self.weights
        whole: Any = self.total
        if isinstance(whole, Approx):
            return np.array([float(WIDE.divide(weight.value, whole.value)) for weight in weights])
        return np.array([weight / whole for weight in weights])

    @cached_property
    def _types(self) -> set[type]:
        return set(map(type, self.values))

    @cached_property
    def _floats(self) -> Floats:
        return np.array([float(x) for x in self.numbers])

    @cached_property
    def _running(self) -> FloatSides:
        return np.cumsum([0, *self.chances]), np.cumsum([0, *self.chances[::-1]])[::-1]

    @cached_property
    def _weight_of(self) -> dict[Any, Number]:
        return dict(zip(self.values, self.weights, strict=True))

    @cached_property
    def _before(self) -> list[Number]:
        return [0, *accumulate(self.weights)]

    @cached_property
    def _after(self) -> list[Number]:
        return [0, *accumulate(reversed(self.weights))][::-1]

    def _cut(self, x: Number, inclusive: bool) -> int:
        """How many values lie left of a cut."""
        return bisect_left(self.numbers, True, key=lambda value: certain_sign(value, x) >= inclusive)

    def _positions(self, stretch: Stretch) -> tuple[int, int]:
        low, high, has_low, has_high = stretch
        start = 0 if low is None else self._cut(low, not has_low)
        stop = len(self.values) if high is None else self._cut(high, has_high)
        return start, max(start, stop)

    def _shares(self, one: Number, other: Number) -> Sides:
        """Two weights that add up to the total, as chances."""
        if not self.lost and (is_zero(one) or is_zero(other)):
            return (0, 1) if is_zero(one) else (1, 0)
        first, second = (widened(bounded(divide(weight, self.total)), self.lost) for weight in (one, other))
        return first, second

    def _mean_of(self, numbers: Sequence[Number]) -> Number:
        pairs = zip(numbers, self.weights, strict=True)
        if all(isinstance(x, int) for x in numbers):
            summed = sum(x * weight for x, weight in pairs)
        else:
            summed = weighted_total(pairs)
        mean = bounded(divide(summed, self.total))
        if not self.lost:
            return mean
        doubt = self.lost * _LOST_REACH * max(map(_size, numbers))
        if doubt * 1000 > divide(total(_size(x) * w for x, w in zip(numbers, self.weights, strict=True)), self.total):
            raise Refusal(f"the rarest values of `{self}` matter too much to this mean, which may not exist")
        return widened(mean, doubt)


def plain(value: object) -> Hashable:
    """One value that an author gave."""
    if isinstance(value, list | dict | range) or not isinstance(value, Hashable) or value is None:
        raise Refusal("each value of a distribution must be one number, text or test, and not missing")
    return number(value) if isinstance(value, float | Fraction) else value


def _sort_of(value: object) -> object:
    return next((sort for sort in (Real, str) if isinstance(value, sort)), type(value))


def _size(x: Number) -> Number:
    return -x if x < 0 else x


def _in_order(merged: dict[Any, Number]) -> list[tuple[Any, Number]]:
    """Sorted, with one entry for numbers that their errors cannot tell apart."""
    pairs: list[tuple[Any, Number]] = []
    for value in sorted(merged):
        if pairs and pairs[-1][0] == value:
            kept, weight = pairs.pop()
            pairs.append((kept if is_exact(kept) else value, weight + merged[value]))
        else:
            pairs.append((value, merged[value]))
    return pairs
