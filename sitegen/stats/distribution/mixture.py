"""One of several distributions holds, each with a chance."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import field
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.distribution import NEGLIGIBLE, Distribution, modes, searches
from sitegen.stats.distribution.finite import Finite, check_size
from sitegen.stats.distribution.floats import FloatSides, floats, whole_numbers
from sitegen.stats.distribution.regions import Stretch, Support, in_order
from sitegen.stats.distribution.weights import alike, is_zero
from sitegen.stats.inputs import is_exact
from sitegen.stats.numbers import Number, bounded, divide
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import HALF, Sides, total, weighted_total
from sitegen.structs import Struct

Kind = TypeVar("Kind", bound=Distribution)
_MOST_SUMS = 1_000
_SHARING = 8  # how many parts may list the same value before that counts against the limit


def mixture(parts: Sequence[Distribution], weights: Sequence[Number], name: str = "") -> Distribution:
    """The weights need not add up to 1. Equal parts add up, and lists of values become one list."""
    shares = normalised(merged(zip(parts, weights, strict=True)))
    if len(shares) == 1:
        return shares[0][0]
    mixed = Mixture(tuple(shares), name)
    return mixed.outcomes() if all(isinstance(part, Finite) for part, _ in shares) else mixed


def merged(weighted: Iterable[tuple[Kind, Number]]) -> list[tuple[Kind, Number]]:
    """Adds up equal parts, and drops those without weight."""
    weights: dict[Kind, Number] = {}
    for part, weight in weighted:
        if not is_zero(weight):
            weights[part] = weights[part] + weight if part in weights else weight
    return list(weights.items())


def normalised(weighted: list[tuple[Kind, Number]]) -> list[tuple[Kind, Number]]:
    """Scales the weights to add up to 1."""
    if len(weighted) == 1:
        return [(weighted[0][0], 1)]
    whole = weighted_total((1, weight) for _, weight in weighted)
    if is_exact(whole) and whole == 1:
        return weighted
    scale = divide(1, whole)
    return [(part, bounded(weight * scale)) for part, weight in weighted]


def both_ways(weighted: Sequence[tuple[Sides, Number]]) -> Sides:
    """The chances for and against an event, from those under each of several weighted cases."""
    of_it = weighted_total((sides[0], weight) for sides, weight in weighted)
    if is_exact(of_it) or of_it < HALF:
        return of_it, 1 - of_it
    return of_it, weighted_total((sides[1], weight) for sides, weight in weighted)


class Weighted(Distribution):
    """All that follows from having `components`."""

    components: Sequence[tuple[Distribution, Number]]  # positive weights that add up to 1

    @property
    def support(self) -> Support:
        lows, highs = zip(*(part.support for part, _ in self.components), strict=True)
        return self._outermost(lows, min, np.minimum), self._outermost(highs, max, np.maximum)

    def _outermost(self, ends: Sequence[Any], of_numbers: Any, of_arrays: Any) -> Any:
        if any(end is None for end in ends):
            return None
        return reduce(of_arrays, map(floats, ends)) if self.is_of_arrays else of_numbers(ends)

    @property
    def float_error(self) -> float:
        return max(part.float_error for part, _ in self.components)

    @cached_property
    def is_discrete(self) -> bool:
        return all(part.is_discrete for part, _ in self.components)

    @cached_property
    def is_continuous(self) -> bool:
        return all(part.is_continuous for part, _ in self.components)

    @property
    def is_whole(self) -> bool:
        return all(part.is_whole for part, _ in self.components)

    @cached_property
    def mean(self) -> Number:
        return weighted_total((part.mean, weight) for part, weight in self.components)

    @cached_property
    def variance(self) -> Number:
        # Measuring from the heaviest part keeps the digits when it holds nearly all the weight.
        centre = max(self.components, key=lambda pair: pair[1])[0]
        gaps = [(0 if part is centre else part.mean - centre.mean, weight) for part, weight in self.components]
        shift = weighted_total(gaps)
        spread = weighted_total((gap * gap, weight) for gap, weight in gaps) - shift * shift
        return bounded(spread + weighted_total((part.variance, weight) for part, weight in self.components))

    def sides(self, x: Number, inclusive: bool) -> Sides:
        return both_ways([(part.sides(x, inclusive), weight) for part, weight in self.components])

    def split(self, stretch: Stretch) -> Sides:
        return both_ways([(part.split(stretch), weight) for part, weight in self.components])

    def _quantile(self, q: Number) -> Number:
        if not self.components[1:]:
            return self.components[0][0].quantile(q)
        if self.is_whole:
            (guess,) = self.places(floats([float(q)]), floats([float(1 - q)]))
            return searches.whole_quantile(self, q, round(guess), 1)
        return super()._quantile(q)

    def rough_quantile(self, q: Number) -> float:
        return super().rough_quantile(q) if self.components[1:] else self.components[0][0].rough_quantile(q)

    @property
    def mode(self) -> Any:
        return modes.likeliest_whole(self) if self.is_whole else super().mode

    def _density(self, x: Number) -> Number:
        parts = zip(self.components, self._seams, strict=True)
        return total(
            part.density(x) * weight
            for (part, weight), seam in parts
            if not part.is_discrete and (seam is None or x != seam)
        )

    @cached_property
    def _seams(self) -> list[Number | None]:
        """Each part's upper end, if another starts there. The density at that place is the other's, and not both."""
        if self.is_of_arrays or self.is_discrete:
            return [None] * len(self.components)
        ends = [(None, None) if part.is_discrete else part.support for part, _ in self.components]
        starts = {low for low, _ in ends}
        return [high if high in starts else None for _, high in ends]

    def landmarks(self, lost: Number) -> Sequence[Number]:
        return in_order(mark for part, _ in self.components for mark in part.landmarks(lost))

    def outcomes(self, lost: Number = NEGLIGIBLE) -> Finite:
        lists, size = [], 0
        for part, _ in self.components:
            lists.append(part.outcomes(lost))
            size += len(lists[-1].values)
            check_size(size // _SHARING, self)
        scales = alike([divide(share, own.total) for own, (_, share) in zip(lists, self.components, strict=True)])
        weights: dict[Any, Number] = {}
        for own, scale in zip(lists, scales, strict=True):
            for value, weight in zip(own.values, own.weights, strict=True):
                weights[value] = weights.get(value, 0) + weight * scale
        return Finite.of(weights, weights.values(), max(own.lost for own in lists), getattr(self, "name", ""))

    def expectation(self, f: Callable[[Floats], Floats]) -> Number:
        return total(part.expectation(f) * weight for part, weight in self.components)

    def exceeds(self, other: Distribution) -> Number:
        return total(part.exceeds(other) * weight for part, weight in self.components)

    def _each(self, change: Callable[[Distribution], Distribution | None]) -> Distribution | None:
        changed = [result for part, _ in self.components if (result := change(part))]
        return self._with_parts(changed) if len(changed) == len(self.components) else None

    def _with_parts(self, parts: Sequence[Distribution]) -> Distribution:
        return mixture(parts, [weight for _, weight in self.components])

    def _sum_of(self, n: int) -> Distribution | None:
        return super()._sum_of(n) if self.components[1:] else self.components[0][0].sum_of(n)

    def _affine(self, scale: Number, shift: Number) -> Distribution:
        return self._with_parts([part.affine(scale, shift) for part, _ in self.components])

    def _plus(self, other: Distribution) -> Distribution | None:
        sums = len(self.components) * (len(other.components) if isinstance(other, Weighted) else 1)
        return None if self.is_discrete or sums > _MOST_SUMS else self._each(other.plus)

    def _within(self, region: tuple[Stretch, ...]) -> Distribution:
        held = [(part, weight * part.chance_within(region)) for part, weight in self.components]
        held = [(part.within(region), weight) for part, weight in held if weight != 0]
        return mixture([part for part, _ in held], [weight for _, weight in held])

    @np.errstate(all="ignore")
    def log_heights(self, x: Floats) -> Floats:
        summed = floats(-np.inf)
        for (part, weight), seam in zip(self.components, self._seams, strict=True):
            if self.is_discrete or not part.is_discrete:
                heights = part.log_heights(x) + np.log(floats(weight))
                summed = np.logaddexp(summed, heights if seam is None else np.where(x < float(seam), heights, -np.inf))
        return summed

    def cumulative(self, x: Floats) -> FloatSides:
        sides = [(part.cumulative(x), floats(weight)) for part, weight in self.components]
        left, right = (floats(sum(tails[side] * weight for tails, weight in sides)) for side in (0, 1))
        return left, right

    def places(self, below: Floats, above: Floats) -> Floats:
        if not self.components[1:]:
            return self.components[0][0].places(below, above)
        return super().places(below, above)

    def probes(self, count: int) -> Floats:
        each = max(count // len(self.components), 15)
        return np.concatenate([super().probes(count), *(part.probes(each) for part, _ in self.components)])

    def draw(self, uniforms: Floats) -> NDArray[Any]:
        """The uniform picks a part, and its place within that part's share picks the value."""
        values = np.zeros(np.shape(uniforms))
        start = floats(0)
        for position, (part, weight) in enumerate(self.components, 1):
            share = floats(weight)
            is_chosen = (uniforms >= start) & (share > 0)
            if position < len(self.components):
                is_chosen &= uniforms < start + share + 1e-15
            with np.errstate(all="ignore"):
                rest = np.clip((uniforms - start) / share, 2.0**-53, 1 - 2.0**-53)
            if part.is_of_arrays:
                values = np.where(is_chosen, numbers_drawn(part, np.where(is_chosen, rest, 0.5)), values)
            else:
                values[is_chosen] = numbers_drawn(part, rest[is_chosen])
            start = start + share
        return whole_numbers(values) if self.is_whole else values


class Mixture(Weighted, Struct):
    components: tuple[tuple[Distribution, Number], ...]
    name: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.name or f"a mix of {len(self.components):,} parts"


class MixtureOfArrays(Mixture):
    @property
    def mean(self) -> Any:
        return sum(floats(part.mean) * floats(weight) for part, weight in self.components)

    @property
    def variance(self) -> Any:
        squares = ((floats(part.variance) + (floats(part.mean) - self.mean) ** 2, w) for part, w in self.components)
        return sum(square * floats(weight) for square, weight in squares)


def numbers_drawn(distribution: Distribution, uniforms: Floats) -> Floats:
    """Like `draw`, but values also from a `Finite`, which draws positions."""
    if isinstance(distribution, Finite):
        return distribution.places(uniforms, 1 - uniforms)
    return floats(distribution.draw(uniforms))
