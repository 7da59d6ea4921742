"""A loss after many trials, from the few outcomes that count. Rough logarithms find those, and bound the others."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.balls import ball, from_ball, wide_precision
from sitegen.stats.estimators.expectation import apart, as_balls, relative_chances
from sitegen.stats.estimators.peaks import log_ways
from sitegen.stats.numbers import Approx, Exact, Number
from sitegen.stats.numerical.floats import Floats

_DEPTH = 45  # powers of ten below the largest term, past which the terms are only bounded
_LEAST_DIGITS = 25


class Pruning:
    def __init__(self, anchors: Sequence[Number], offsets: Sequence[Number]) -> None:
        self._anchors = anchors
        self._offsets = offsets
        self._trials = len(anchors) - 1

    def loss(self, p: Exact) -> Approx | None:
        """None where the bounds are too rough to leave enough digits."""
        if not 1e-300 < float(p) < 1 or not np.isfinite(sizes := self._sizes_of_terms(p)).any():
            return None
        cut = math.floor(sizes.max()) - _DEPTH
        counting = np.flatnonzero(sizes > cut)
        stretches = np.split(counting, np.flatnonzero(np.diff(counting) > 1) + 1)
        with wide_precision():
            loss = from_ball(sum(self._sum(p, slice(int(hs[0]), int(hs[-1]) + 1)) for hs in stretches))
        # One more power of ten allows for the rounding of the logarithms.
        loss += Approx(Decimal(0), Decimal(f"{self._trials + 1}e{cut + 1}"))
        return loss if loss.digits >= _LEAST_DIGITS else None

    def _sum(self, p: Exact, window: slice) -> object:
        n, h = self._trials, window.start
        ways = ball(n + 1).gamma() / (ball(h + 1).gamma() * ball(n - h + 1).gamma())
        first = ways * ball(p) ** h * ball(1 - p) ** (n - h)
        misses = apart(as_balls(self._anchors[window]), as_balls([p])) + as_balls(self._offsets[window])
        return first * (relative_chances(n, p, window) @ (misses * misses))

    def _sizes_of_terms(self, p: Exact) -> Floats:
        """Powers of ten that each outcome's chance times its squared miss does not pass."""
        h = np.arange(self._trials + 1)
        chances = log_ways(self._trials) + h * math.log(p) + (self._trials - h) * math.log(1 - p)
        codes, distinct = self._coded_anchors
        gaps = np.array([_size(anchor - p) for anchor in distinct])[codes]
        return np.asarray(chances / math.log(10) + 2 * (np.maximum(gaps, self._offset_sizes) + 1))

    @property
    def has_few_anchors(self) -> bool:
        return len(self._coded_anchors[1]) ** 2 <= self._trials

    @cached_property
    def _coded_anchors(self) -> tuple[NDArray[np.intp], list[Number]]:
        _, firsts, codes = np.unique(list(map(id, self._anchors)), return_index=True, return_inverse=True)
        return codes, [self._anchors[h] for h in firsts]

    @cached_property
    def _offset_sizes(self) -> Floats:
        return np.array(list(map(_size, self._offsets)))


def _size(x: Number) -> float:
    """A power of ten that it does not pass."""
    if isinstance(x, Approx):
        return max(x.value.copy_abs(), x.error).adjusted() + 2
    return math.log10(abs(x.numerator)) - math.log10(x.denominator) if x else -math.inf
