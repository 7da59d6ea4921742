"""One of several distributions holds, each with a chance."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.distribution import NEGLIGIBLE, Distribution, Support
from sitegen.stats.distribution.finite import Finite, check_size
from sitegen.stats.distribution.floats import Floats, FloatSides, floats, whole_numbers
from sitegen.stats.distribution.regions import Stretch, in_order
from sitegen.stats.numbers import Number, bounded, divide
from sitegen.stats.sums import Sides, total, weighted_total

Part = TypeVar("Part", bound=Distribution)
_MOST_SUMS = 1_000


def mixture(parts: Sequence[Distribution], weights: Sequence[Number], name: str = "") -> Distribution:
    """The weights need not add up to 1. Equal parts add up, and lists of values become one list."""
    shares = normalised(zip(parts, weights, strict=True))
    if len(shares) == 1:
        return shares[0][0]
    mixed = Mixture(tuple(shares), name)
    return mixed.outcomes() if all(isinstance(part, Finite) for part, _ in shares) else mixed


def normalised(weighted: Iterable[tuple[Part, Number]]) -> list[tuple[Part, Number]]:
    """Adds up equal parts, drops those without weight, and scales the rest to add up to 1."""
    merged: dict[Part, Number] = {}
    for part, weight in weighted:
        if weight != 0:
            merged[part] = merged[part] + weight if part in merged else weight
    scale = divide(1, weighted_total((1, weight) for weight in merged.values()))
    return [(part, bounded(weight * scale) if len(merged) > 1 else 1) for part, weight in merged.items()]


class Weighted(Distribution):
    """All that follows from having `parts`."""

    parts: Sequence[tuple[Distribution, Number]]  # positive weights that add up to 1

    @property
    def support(self) -> Support:
        lows: Any
        lows, highs = zip(*(part.support for part, _ in self.parts), strict=True)
        return None if None in lows else min(lows), None if None in highs else max(highs)

    @cached_property
    def is_discrete(self) -> bool:
        return all(part.is_discrete for part, _ in self.parts)

    @cached_property
    def is_continuous(self) -> bool:
        return all(part.is_continuous for part, _ in self.parts)

    @property
    def is_whole(self) -> bool:
        return all(part.is_whole for part, _ in self.parts)

    @cached_property
    def mean(self) -> Number:
        return weighted_total((part.mean, weight) for part, weight in self.parts)

    @cached_property
    def variance(self) -> Number:
        # Measuring from the heaviest part keeps the digits when it holds nearly all the weight.
        centre = max(self.parts, key=lambda pair: pair[1])[0]
        gaps = [(0 if part is centre else part.mean - centre.mean, weight) for part, weight in self.parts]
        shift = weighted_total(gaps)
        spread = weighted_total((gap * gap, weight) for gap, weight in gaps) - shift * shift
        return bounded(spread + weighted_total((part.variance, weight) for part, weight in self.parts))

    def both(self, sides: Callable[[Any], Sides]) -> Sides:
        """The chances for and against an event, from those under each part."""
        found = [(sides(part), weight) for part, weight in self.parts]
        of_it = weighted_total((pair[0], weight) for pair, weight in found)
        against = weighted_total((pair[1], weight) for pair, weight in found)
        return of_it, against

    def sides(self, x: Number, inclusive: bool) -> Sides:
        return self.both(lambda part: part.sides(x, inclusive))

    def split(self, stretch: Stretch) -> Sides:
        return self.both(lambda part: part.split(stretch))

    def _density(self, x: Number) -> Number:
        return total(part.density(x) * weight for part, weight in self.parts if not part.is_discrete)

    def landmarks(self, lost: Number) -> Sequence[Number]:
        return in_order(mark for part, _ in self.parts for mark in part.landmarks(lost))

    def outcomes(self, lost: Number = NEGLIGIBLE) -> Finite:
        values: list[Any] = []
        weights: list[Number] = []
        cut_off: Number = 0
        for part, share in self.parts:
            listed = part.outcomes(lost)
            scale = divide(share, listed.total)
            values += listed.values
            weights += (bounded(weight * scale) for weight in listed.weights)
            cut_off = max(cut_off, listed.lost)
            check_size(len(values) // 8, self)  # the parts may well share their values
        return Finite.of(values, weights, cut_off, getattr(self, "name", ""))

    def expectation(self, f: Callable[[Floats], Floats]) -> Number:
        return total(part.expectation(f) * weight for part, weight in self.parts)

    def exceeds(self, other: Distribution) -> Number:
        return total(part.exceeds(other) * weight for part, weight in self.parts)

    def _each(self, change: Callable[[Distribution], Distribution | None]) -> Distribution | None:
        changed = [result for part, _ in self.parts if (result := change(part))]
        return mixture(changed, [weight for _, weight in self.parts]) if len(changed) == len(self.parts) else None

    def _affine(self, scale: Number, shift: Number) -> Distribution:
        return mixture([part.affine(scale, shift) for part, _ in self.parts], [weight for _, weight in self.parts])

    def _plus(self, other: Distribution) -> Distribution | None:
        sums = len(self.parts) * (len(other.parts) if isinstance(other, Weighted) else 1)
        return None if self.is_discrete or sums > _MOST_SUMS else self._each(other.plus)

    def _within(self, region: tuple[Stretch, ...]) -> Distribution:
        held = [(part, weight * part.chance_within(region)) for part, weight in self.parts]
        held = [(part.within(region), weight) for part, weight in held if weight != 0]
        return mixture([part for part, _ in held], [weight for _, weight in held])

    @np.errstate(all="ignore")
    def log_heights(self, x: Floats) -> Floats:
        summed = floats(-np.inf)
        for part, weight in self.parts:
            if self.is_discrete or not part.is_discrete:
                summed = np.logaddexp(summed, part.log_heights(x) + np.log(floats(weight)))
        return summed

    def cumulative(self, x: Floats) -> FloatSides:
        left, right = sum(np.array(part.cumulative(x)) * floats(weight) for part, weight in self.parts)  # type: ignore[misc]
        return left, right

    def draw(self, uniforms: Floats) -> NDArray[Any]:
        """The uniform picks a part, and its place within that part's share picks the value."""
        values = np.zeros(np.shape(uniforms))
        start = floats(0)
        for position, (part, weight) in enumerate(self.parts, 1):
            share = floats(weight)
            is_chosen = (uniforms >= start) & (share > 0)
            if position < len(self.parts):
                is_chosen &= uniforms < start + share + 1e-15
            with np.errstate(all="ignore"):
                rest = np.clip((uniforms - start) / share, 2.0**-53, 1 - 2.0**-53)
            if part.is_of_arrays:
                values = np.where(is_chosen, numbers_drawn(part, np.where(is_chosen, rest, 0.5)), values)
            else:
                values[is_chosen] = numbers_drawn(part, rest[is_chosen])
            start = start + share
        return whole_numbers(values) if self.is_whole else values


@dataclass(frozen=True)
class Mixture(Weighted):
    parts: tuple[tuple[Distribution, Number], ...]
    name: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.name or f"a mix of {len(self.parts):,} parts"


def numbers_drawn(distribution: Distribution, uniforms: Floats) -> Floats:
    """Like `draw`, but values also from a `Finite`, which draws positions."""
    if isinstance(distribution, Finite):
        return distribution.places(uniforms, 1 - uniforms)
    return floats(distribution.draw(uniforms))
