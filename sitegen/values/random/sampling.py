"""Values of nodes for many runs at once.

Each place that draws has a stream of its own, which the runs use in order. So more runs continue the same ones.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.numbers import Refusal
from sitegen.stats.random import positions, uniforms
from sitegen.values import budget
from sitegen.values.arrays.base import Array
from sitegen.values.arrays.coded import Coded, array_of, only_plain
from sitegen.values.arrays.integers import Grid, numbered_together, rows_of_each
from sitegen.values.arrays.itemwise import FEW, Care, are_many, at_a_stroke
from sitegen.values.arrays.joining import gathered
from sitegen.values.arrays.plain import Plain, Ratios, Reals, as_reals
from sitegen.values.arrays.uneven import Uneven, stacked
from sitegen.values.batches import Batch
from sitegen.values.columns import Column
from sitegen.values.lists import packed
from sitegen.values.many import NotSingle, Operation
from sitegen.values.random.nodes import (
    UNKNOWN_LENGTH,
    Copies,
    Derived,
    Draw,
    FamilyDraw,
    Picks,
    Random,
    newest_serial,
    under,
)

DRAW_ERROR = 1e-12  # relative: how far the same draw may differ between machines
_LIKELY_WIDTH = 30  # of a list whose length is not known beforehand


class Sampler:
    """Within one sampler, a node has the same value at each mention."""

    def __init__(
        self, cases: int, seed: int = 0, stream: tuple[int, ...] = (), known: Mapping[Random, Batch] = {}
    ) -> None:
        self.cases = cases
        self.known = dict(known)
        self._seed = seed
        self._stream = stream
        self._places = count()

    def batch_of(self, value: object, order: Sequence[Random] | None = None) -> Batch:
        """For a node, or for a plain value that is the same in every run. `order` saves finding what is `under` it."""
        value = packed(value)
        if not isinstance(value, Random):
            return Batch(array_of([value], np.zeros(self.cases, np.intp)))
        for node in under([value], self.known) if order is None else order:
            if node not in self.known:
                self.known[node] = Batch(self._array_of(node))
        return self.known[value]

    def _array_of(self, node: Random) -> Array:
        if isinstance(node, Draw):
            return drawn(node.distribution, self._uniforms(self._next_stream()))
        if isinstance(node, Picks):
            return Ratios(self._picks(node))
        if isinstance(node, Copies):
            return self._copies(node)
        if not isinstance(node, Derived):
            raise NotSingle("this uses a value that is not known yet")
        if quick := self._at_a_stroke(node):
            return quick
        operands = [Batch(self.known[x].array, Care.BRISK) if isinstance(x, Random) else x for x in node.operands]
        if isinstance(node, FamilyDraw):
            return self._from_family(node, operands)
        result: Array = _all_at_once(node.operation, operands) or node.operation(*operands).array
        return result if node.operation.name else self._resolved(result, self._next_stream())

    def _at_a_stroke(self, node: Derived) -> Array | None:
        if not node.operation.name or node.operation.whole or node.length is not None:
            return None
        arrays = [self.known[x].array if isinstance(x, Random) else x for x in node.operands]
        return at_a_stroke(node.operation, arrays, (self.cases,))

    def _next_stream(self) -> tuple[int, ...]:
        return *self._stream, next(self._places)

    def _uniforms(self, stream: tuple[int, ...], *each: int) -> Grid:
        return uniforms(self._seed, self.cases * math.prod(each), *stream).reshape(self.cases, *each)

    def _picks(self, node: Picks) -> Grid:
        length, stream = node.length or 0, self._next_stream()
        if node.may_repeat:
            return positions(self._seed, self.cases * length, node.size, *stream).reshape(self.cases, length)
        if length * length > node.size:
            return self._uniforms(stream, node.size).argsort(axis=1)[:, :length]
        # Each pick is a position among what is left, and so skips the earlier ones.
        picks = (self._uniforms(stream, length) * (node.size - np.arange(length))).astype(np.int64)
        for later in range(1, length):
            for earlier in np.sort(picks[:, :later], axis=1).T:
                picks[:, later] += picks[:, later] >= earlier
        return picks

    def _copies(self, node: Copies) -> Array:
        length = node.length or 0
        cases = np.repeat(np.arange(self.cases), length) if node.inputs else slice(0)
        held = {below: Batch(self.known[below].array.take(cases)) for below in node.inputs}
        inner = Sampler(self.cases * length, self._seed, self._next_stream(), held)
        flat = inner.batch_of(node.template).case_by_case()
        return flat.moved(lambda grid: grid.reshape(self.cases, length))

    def _from_family(self, node: FamilyDraw, operands: list[object]) -> Array:
        stream = self._next_stream()
        lengths = {len(x) if isinstance(x, Column) else x.length for x in operands if isinstance(x, Batch | Column)}
        each = [length for length in lengths if length is not None]
        numbers = self._uniforms(stream, *each[:1])
        arguments = [_as_floats(x, upright=bool(each)) for x in operands]
        if len(each) < 2 and not any(argument is None for argument in arguments):
            try:
                values = node.family.draw(numbers, **dict(zip(node.arguments, arguments, strict=True)))
                return Ratios(values) if node.family.is_whole else Reals.within(values, DRAW_ERROR)
            except Refusal:  # some argument is out of range, which matters only in runs that use it
                pass
        leader = Batch(array_of([0], np.zeros(self.cases, np.intp)))
        made = leader.spread(node.operation, operands).array
        flat = Sampler(made.size, self._seed)._resolved(made.flat(made.shape), stream, numbers.ravel())
        return flat.moved(lambda grid: grid.reshape(made.shape))

    def _resolved(self, result: Array, stream: tuple[int, ...], numbers: Grid = None) -> Array:
        """A value for each new quantity that an operation made."""
        if not isinstance(result, Coded) or not any(isinstance(value, Random) for value in result.values):
            return result
        numbers = self._uniforms(stream) if numbers is None else numbers
        codes, firsts = numbered_together(result.likeness())
        groups = rows_of_each(codes)
        parts = []
        for value, rows in zip(result.take(firsts).stored(), groups, strict=True):
            if isinstance(value, Draw):
                parts.append(drawn(value.distribution, numbers[rows]))
            else:
                shared = [node for node in under([value]) if node in self.known]
                held = {node: Batch(self.known[node].array.take(rows)) for node in shared}
                inner = Sampler(len(rows), self._seed, (*stream, int(rows[0])), held)
                parts.append(inner.batch_of(value).array)
        return stacked(parts, groups) or gathered([Batch(part).case_by_case() for part in parts], groups)


def _all_at_once(operation: Operation, operands: Sequence[Any]) -> Array | None:
    """A loop with a filter has no graph, but can often be run on whole batches.

    New quantities may be made only as plain draws at the end, whose numbers do not depend on how runs are grouped.
    """
    if not operation.may_take_batches or not are_many([_ways(operand) for operand in operands]):
        return None
    before = newest_serial()
    with suppress(Exception), budget.fresh():  # a real mistake is met again, run by run
        result = operation.single(*(Batch(operand.array, Care.TENTATIVE) for operand in operands))
        if not isinstance(result, Batch) or result.length is not None:
            return None
        array = result.array
        if isinstance(array, Plain | Uneven) and newest_serial() == before:
            return array
        if isinstance(array, Coded) and array.rest is None and all(isinstance(x, Draw) for x in array.values):
            return array
    return None


def _ways(batch: Batch) -> Array:
    """Alike for the cases that would be run as one."""
    return batch.array if batch.length is None else Ratios(np.arange(batch.cases))


def width_of(tops: Sequence[object]) -> int:
    """The most values that one run needs at a time."""
    widths = [1]
    for node in under(tops):
        if isinstance(node, Copies):
            widths.append((node.length or 0) * width_of([node.template]))
        elif isinstance(node, Picks) and not node.may_repeat:
            widths.append(min(node.size, (node.length or 0) ** 2))
        widths.append(_LIKELY_WIDTH if node.length == UNKNOWN_LENGTH else node.length or 1)
    return max(widths)


def drawn(distribution: Distribution, numbers: Grid) -> Array:
    if not distribution.is_discrete:
        return Reals.within(distribution.draw(numbers), DRAW_ERROR)
    if distribution.is_whole and not isinstance(distribution, Finite):
        return Ratios(distribution.draw(numbers))
    listed = distribution.outcomes()
    if len(listed.values) > FEW or not set(map(type, listed.values)) <= {int}:
        return array_of(listed.values, listed.draw(numbers))
    return _whole_numbers(listed.values).take(listed.draw(numbers))


@lru_cache(maxsize=64)
def _whole_numbers(values: tuple[int, ...]) -> Array:
    """A process draws from the same ones at every step."""
    return array_of(values)


def _as_floats(operand: Any, upright: bool) -> Grid | None:
    if isinstance(operand, Batch | Column):
        operand = operand.upright() if upright and isinstance(operand, Batch) else operand.array
    plain = only_plain(operand)
    return None if plain is None else np.asarray(as_reals(plain).value)
