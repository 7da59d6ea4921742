"""What a figure of a distribution picks out: the values that it shades, and those with a chance of their own."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from sitegen.blocks.marks.area import Area
from sitegen.model.axes import Span
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.regions import Stretch, union
from sitegen.stats.numbers import Number, divide
from sitegen.stats.numerical.curves import Sampled
from sitegen.stats.numerical.floats import sorted_union
from sitegen.values.formats import PERCENT, as_given, reads


def area_under(curve: Sampled, spans: Sequence[Span], **looks: Any) -> list[Area]:
    """The area under these stretches of a curve, if it has a point in any."""
    x, y, window = curve
    is_inside = np.zeros(len(x), bool)
    for start, end in spans:
        is_inside[x.searchsorted(start) : x.searchsorted(end, "right")] = True
    (kept,) = is_inside.nonzero()
    if not kept.size:
        return []
    if kept[-1] - kept[0] >= kept.size:  # a point without a value parts two stretches
        kept, y = sorted_union(kept, kept[:-1] + 1), np.where(is_inside, y, np.nan)
    return [Area(x[kept], y[kept], window=window, is_sampled=True, **looks)]


def mass_label(chance: Number, value: Number) -> str:
    return f"{reads(chance, PERCENT)} on {as_given(value)}"


class Shaded:
    def __init__(self, of: Distribution, shade: Sequence[Any]) -> None:
        """`shade` holds stretches, or single values."""
        self._of = of
        self._values: set[Any] = set()
        self._stretches: list[Stretch] = []
        for part in shade:
            if not isinstance(part, Stretch):
                self._values.add(part)
            elif part.low is not None and part.low == part.high:
                self._values.add(part.low)
            else:
                self._stretches.append(part)
        self._shade = shade

    def holds(self, values: Sequence[Any]) -> list[bool]:
        held = list(map(self._values.__contains__, values))
        for part in self._stretches:
            held = [is_held or part.holds(x) for is_held, x in zip(held, values, strict=True)]
        return held

    @property
    def chance(self) -> Number:
        of = self._of
        if isinstance(of, Finite) and of.is_of_text:
            weights = zip(of.weights, self.holds(of.values), strict=True)
            return divide(sum(weight for weight, is_shaded in weights if is_shaded), of.total)
        return of.chance_within(self._joined)

    @cached_property
    def spans(self) -> list[Span]:
        return [
            (-math.inf if low is None else float(low), math.inf if high is None else float(high))
            for low, high, *_ in self._joined
        ]

    @cached_property
    def _joined(self) -> list[Stretch]:
        """With neighbouring values of a discrete distribution in one stretch."""
        if not self._shade or self._of.is_of_text:
            return []
        if not self._values or not self._of.is_discrete:
            return union(part if isinstance(part, Stretch) else Stretch(part, part) for part in self._shade)
        values = self._of.outcomes().numbers
        held = self.holds(values)
        turns = [place for place, (last, this) in enumerate(pairwise([False, *held, False])) if last != this]
        least, most = self._of.support
        # The list of an endless distribution stops where the chances no longer count, and the event does not.
        return [
            Stretch(least if start == 0 else values[start], most if stop == len(values) else values[stop - 1])
            for start, stop in zip(turns[::2], turns[1::2], strict=True)
        ]
