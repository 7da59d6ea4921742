"""An array of lists that differ in length, such as what a filter keeps in each run of a simulation.

Each operation returns None where it has no quick way.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from sitegen.values.arrays import along
from sitegen.values.arrays.base import Array, Move
from sitegen.values.arrays.coded import Coded, array_of
from sitegen.values.arrays.integers import Grid
from sitegen.values.arrays.itemwise import Care, itemwise
from sitegen.values.arrays.joining import joined
from sitegen.values.arrays.plain import Plain, Ratios, Reals, Truths
from sitegen.values.columns import Column
from sitegen.values.many import Operation
from sitegen.values.operators import either, equal

_MOST_ITEMS = 5_000_000


class Uneven(Array):
    """Each list is the start of a row of `padded`. What follows it there means nothing."""

    def __init__(self, padded: Array, lengths: Grid, are_columns: bool) -> None:
        self.padded = padded
        self.lengths = lengths
        self.shape = lengths.shape
        self.are_columns = are_columns  # which work item by item, as lists do not

    @staticmethod
    def kept(items: Array, holds: Grid, are_columns: bool) -> "Uneven":
        """In each row, the items at which a test holds."""
        lengths = holds.sum(axis=1)
        if not holds.all():
            items = _picked(items, np.argsort(~holds, axis=1, kind="stable")[:, : max(1, lengths.max())])
        return Uneven(items, lengths, are_columns)

    @cached_property
    def is_filled(self) -> Grid:
        return np.arange(self.padded.shape[1]) < self.lengths[:, None]

    def moved(self, move: Move) -> Array:
        rows = move(np.arange(self.size))
        if rows.ndim != 1:
            return Coded(rows, self.stored())
        return Uneven(self.padded.take(rows), self.lengths[rows], self.are_columns)

    def stored(self) -> list[Any]:
        flat = self.padded.moved(lambda grid: grid[self.is_filled])
        items = Column(flat) if self.are_columns else flat.stored()
        ends = np.cumsum(self.lengths).tolist()
        return [items[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def likeness(self) -> list[Grid]:
        if self.are_columns:
            return [np.arange(self.size)]
        return [self.lengths, *(keys for grid in self.padded.likeness() for keys in (grid * self.is_filled).T)]


def side_by_side(parts: Sequence[Array]) -> Array | None:
    """Arrays with equally many rows as one."""
    if not _are_of_one_sort(parts) or sum(part.size for part in parts) > _MOST_ITEMS:
        return None
    cases = parts[0].shape[0]
    upright = joined([part.moved(lambda grid: grid.T.ravel()) for part in parts])
    return upright.moved(lambda grid: grid.reshape(-1, cases).T)


def stacked(parts: Sequence[Array], rows: Sequence[Grid]) -> Array | None:
    """Each part has a column for each of its `rows`, which between them are all."""
    if not all(len(part.shape) == 2 for part in parts) or not _are_of_one_sort([x for x in parts if x.size]):
        return None
    lengths = np.repeat([part.shape[1] for part in parts], list(map(len, rows)))
    if lengths.size * lengths.max() > _MOST_ITEMS:
        return None
    flat = joined([part.moved(np.ravel) for part in parts if part.size])
    order = np.argsort(np.concatenate(rows))
    starts = (np.cumsum(lengths) - lengths)[order]
    places = np.minimum(starts[:, None] + np.arange(lengths.max()), flat.size - 1)
    return Uneven(flat.take(places), lengths[order], are_columns=True)


def _are_of_one_sort(parts: Sequence[Array]) -> bool:
    """Beside others, exact numbers would lose their exactness, and tests would become numbers."""
    return set(map(type, parts)) in ({Truths}, {Ratios}, {Reals})


def uneven_of(value: object, cases: int) -> Uneven | None:
    """For a list of exact numbers, or an array of such lists."""
    if isinstance(value, list):
        value = Coded(np.zeros(cases, np.intp), [value])
    if not isinstance(value, Coded) or value.rest is not None or len(value.shape) > 1:
        return value if isinstance(value, Uneven) else None
    if not all(type(items) is list and set(map(type, items)) <= {int, Fraction} for items in value.values):
        return None
    lengths = np.array([len(items) for items in value.values])
    width = max(1, lengths.max())
    if width * max(cases, len(lengths)) > _MOST_ITEMS:
        return None
    flat = array_of([item for items in value.values for item in items + [0] * (width - len(items))])
    return Uneven(flat.moved(lambda grid: grid.reshape(-1, width)[value.codes]), lengths[value.codes], False)


def end_to_end(first: Uneven | None, second: Uneven | None) -> Uneven | None:
    if not (first and second) or first.are_columns or second.are_columns:
        return None
    if not first.lengths.any():
        return second
    items = side_by_side([first.padded, second.padded])
    return Uneven.kept(items, np.hstack([first.is_filled, second.is_filled]), False) if items else None


def of_each_list(name: str, lists: Uneven) -> Array | None:
    if name == "length":
        return Ratios(lists.lengths)
    if name == "made_a_column":
        return Uneven(lists.padded, lists.lengths, are_columns=True)
    if name == "total":
        totals = along.total(itemwise(either, [Truths(lists.is_filled), lists.padded, 0]))
        return totals and totals.moved(lambda grid: grid[:, 0])
    if name in ("rising", "distinct"):
        ranks = along.ranks(lists.padded)
        if ranks is None or ranks.dtype == object:
            return None
        order = np.lexsort((ranks, ~lists.is_filled))
        if name == "distinct":
            return Uneven.kept(lists.padded, _are_new(ranks, order) & lists.is_filled, are_columns=False)
        return Uneven(_picked(lists.padded, order), lists.lengths, lists.are_columns)
    if name in ("least", "greatest", "count_distinct") and lists.lengths.all():
        # More copies of the first item change none of these.
        found = along.ALONG[name](_picked(lists.padded, np.arange(lists.padded.shape[1]) * lists.is_filled))
        return found and found.moved(lambda grid: grid[:, 0])
    return None


def _are_new(ranks: Grid, order: Grid) -> Grid:
    """Whether each item differs from all before it in its row, which `order` sorts."""
    rising = np.take_along_axis(ranks, order, axis=1)
    are_new = np.ones(ranks.shape, bool)
    np.put_along_axis(are_new, order[:, 1:], rising[:, 1:] != rising[:, :-1], axis=1)
    return are_new


def item_of_each(lists: Uneven, index: object) -> Array | None:
    """`index` is a position, or an array with one for each list."""
    if isinstance(index, Ratios) and len(index.shape) == 1 and not index.is_long and np.all(index.bottom == 1):
        places = index.top
    elif type(index) is int and abs(index) <= _MOST_ITEMS:
        places = index
    else:
        return None
    if not ((-lists.lengths <= places) & (places < lists.lengths)).all():
        return None
    return lists.padded.moved(lambda grid: grid[np.arange(lists.size), places % lists.lengths])


def is_among(wanted: object, lists: Uneven) -> Array | None:
    is_exact = type(wanted) in (int, Fraction) or (isinstance(wanted, Ratios) and len(wanted.shape) == 1)
    if not is_exact or not isinstance(lists.padded, Ratios):
        return None
    matches = itemwise(equal, [_beside_items(wanted), lists.padded])
    return Truths((matches.holds & lists.is_filled).any(axis=1)) if isinstance(matches, Truths) else None


def item_by_item(operation: Operation, operands: Sequence[object], care: Care) -> Array | None:
    """On columns that are alike in length, and one number for each."""
    first, *others = columns = [x for x in operands if isinstance(x, Uneven)]
    numbers = [x for x in operands if not isinstance(x, Uneven)]
    if not all(x.are_columns for x in columns) or operation is either:
        return None
    if not all(np.array_equal(x.is_filled, first.is_filled) for x in others):
        return None
    if not all(isinstance(x, int | Fraction) or (isinstance(x, Plain) and len(x.shape) == 1) for x in numbers):
        return None
    result = itemwise(operation, list(map(_beside_items, operands)), care)
    return Uneven(result, first.lengths, True) if isinstance(result, Plain) else None


def _beside_items(operand: object) -> object:
    if isinstance(operand, Uneven):
        return operand.padded
    return operand.moved(lambda grid: grid[:, None]) if isinstance(operand, Array) else operand


def _picked(items: Array, places: Grid) -> Array:
    return items.moved(lambda grid: np.take_along_axis(grid, places, axis=1))
