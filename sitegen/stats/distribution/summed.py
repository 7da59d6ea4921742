"""The base of the whole families whose tails have no formula, and are added up term by term."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.balls import Ball, ball, certified
from sitegen.stats.distribution import TRY_SIMULATE
from sitegen.stats.distribution.floats import FloatSides, whole_numbers
from sitegen.stats.distribution.whole import Whole
from sitegen.stats.numbers import Number, Refusal
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import Sides

MOST_TERMS = 300_000
_EXACT_TERMS = 2_000
_LONGEST_TABLE = 2_000_000
_MOST_WORK = 10**8  # values times draws, where each draw has arguments of its own


class Summed(Whole):
    @property
    def _is_log_concave(self) -> bool:
        """Whether each ratio is at most the one before, so that a sum may stop early."""
        return True

    @cached_property
    def _ends(self) -> tuple[int, int]:
        low, high = self.support
        assert high is not None
        return low, high

    def _tails(self, k: int) -> Sides:
        low, high = self._ends
        if high - low <= _EXACT_TERMS:
            return self._listed.sides(k, inclusive=True)
        ways = [range(k, low - 1, -1), range(k + 1, high + 1)]
        is_left = k < self.mean
        near = self._sum(ways[0 if is_left else 1])
        far = 1 - near if near < 0.99 else self._sum(ways[1 if is_left else 0])
        return (near, far) if is_left else (far, near)

    def _sum(self, way: range) -> Number:
        def in_first_terms(one: Ball) -> Ball:
            summed = term = one
            for steps, k in enumerate(way[1:]):
                after, before = self._ratio(k - 1) if way.step > 0 else self._ratio(k)[::-1]
                ratio = ball(after) / ball(before)
                term *= ratio
                summed += term
                if steps % 32 == 0 and self._is_log_concave and term < 1e-30 * summed * (1 - ratio):
                    return summed + (term / (1 - ratio)).union(0)
                if steps > MOST_TERMS:
                    raise Refusal(f"this tail of `{self}` has more than {MOST_TERMS:,} terms; {TRY_SIMULATE}")
            return summed

        return self._mass(way[0]) * certified(in_first_terms, 1)

    def _guess(self, q: Number) -> tuple[int, int]:
        return int(self.places(np.array([float(q)]), np.array([float(1 - q)]))[0]), 1

    def _cumulative(self, k: Floats) -> FloatSides:
        first, before, after = self._running
        cut = np.clip(np.nan_to_num(k - first + 1), 0, len(before) - 1).astype(int)
        return before[cut], after[cut]

    @cached_property
    def _running(self) -> tuple[int, Floats, Floats]:
        low, high = self._ends
        if self._is_log_concave and high - low > _EXACT_TERMS:
            reach = 50 * float(self.sd) + 200
            low, high = max(low, math.floor(float(self.mean) - reach)), min(high, math.ceil(float(self.mean) + reach))
        if high - low > _LONGEST_TABLE:
            raise Refusal(f"`{self}` is spread over more than {_LONGEST_TABLE:,} values, too many to add up")
        masses = np.pad(self.heights(np.arange(low, high + 1, dtype=float)), 1)
        masses /= masses.sum()
        return low, np.cumsum(masses[:-1]), np.cumsum(masses[:0:-1])[::-1]

    def draw(self, uniforms: Floats) -> NDArray[Any]:
        if not self.is_of_arrays:
            return super().draw(uniforms)
        low, high = self._float_support
        length = int(np.max(high - low))
        if length * max(np.size(uniforms), 1000) > _MOST_WORK:
            raise Refusal("with random arguments, this family has too many values to draw from so often")
        drawn, passed = low + np.zeros(np.shape(uniforms)), np.zeros(np.shape(uniforms))
        for step in range(length):
            passed += self.heights(low + step)
            drawn += passed < uniforms
        return whole_numbers(np.minimum(drawn, high))
