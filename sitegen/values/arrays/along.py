"""Operations along an array's last axis: over one column's items, or over those of every run at once.

Each returns None where it has no quick way.
"""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

from sitegen.values.arrays.base import Array
from sitegen.values.arrays.coded import IN_REST, Coded, array_of, only_plain
from sitegen.values.arrays.integers import LIMIT, Grid, magnitude, numbered, numbered_together, wide_enough
from sitegen.values.arrays.itemwise import FEW
from sitegen.values.arrays.plain import ROUNDING, Ratios, Reals, as_ratios, as_reals
from sitegen.values.budget import spend
from sitegen.values.comparing import in_order
from sitegen.values.many import Failed
from sitegen.values.operators import add, multiply

_SHORT = 20  # items in a row; `einsum` adds such rows four times as fast, and in any order with few enough roundings


def total(array: Array) -> Array | None:
    """The last axis is kept, with one item."""
    if isinstance(array, Coded) and len(array.shape) == 1:
        return _total_by_value(array)
    length = array.shape[-1]
    roundings = math.log2(length or 1) + 16
    if len(array.shape) > 1 and 0 < length <= _SHORT:
        return _added(array, lambda grid: np.einsum("...i->...", grid)[..., None], roundings)
    return _added(array, lambda grid: np.add.reduce(grid, -1, keepdims=True), roundings)


def running_total(array: Array) -> Array | None:
    if isinstance(array, Coded) and array.size <= FEW:
        return None
    return _added(array, lambda grid: grid.cumsum(axis=-1), array.shape[-1])


def _added(array: Array, add_up: Callable[[Grid], Grid], roundings: float) -> Array | None:
    plain = only_plain(array)
    if plain is None:
        return None
    exact = None if isinstance(plain, Reals) else as_ratios(plain).over_one_bottom()
    if exact:
        largest = exact.bound if exact.bound * array.shape[-1] < LIMIT else magnitude(exact.top)
        return Ratios(add_up(wide_enough(exact.top, largest * array.shape[-1])), exact.bottom)
    reals = as_reals(plain)
    # numpy adds in pairs, and so with few roundings, only along memory.
    value = add_up(np.ascontiguousarray(reals.value))
    if reals.relative is None:
        error = add_up(reals.error + np.abs(reals.value) * (roundings * ROUNDING))
    else:
        sizes = value if reals.value.min(initial=0) >= 0 else add_up(np.abs(reals.value))
        error = sizes * (reals.relative + roundings * ROUNDING)
    return Reals(value, error) if np.isfinite(value + error).all() else None


def _total_by_value(array: Coded) -> Array | None:
    """Each distinct value is added once, with all its digits. A cell that is no number is reported on the way."""
    rows = np.flatnonzero(array.codes != IN_REST)
    codes, firsts = numbered(array.codes[rows])
    terms = []
    for row, count in sorted(zip(rows[firsts].tolist(), np.bincount(codes).tolist(), strict=True)):
        spend(0)
        terms.append(multiply(checked_item(array, row), count))
    if array.rest is not None and len(rows) < array.size:
        rest = total(array.rest.take(np.flatnonzero(array.codes == IN_REST)))
        if rest is None:
            return None
        terms += rest.stored()
    return array_of([reduce(add, terms)])


def checked_item(array: Array, row: int) -> object:
    item = array.item(row)
    if isinstance(item, Failed):
        raise array.origin.blamed(item.error, row) if array.origin else item.error
    return item


def checked_items(array: Array) -> list[object]:
    """The items of one dimension. The first that failed is raised, at its own row."""
    items = array.items()
    if isinstance(array, Coded) and Failed in (types := list(map(type, items))):
        checked_item(array, types.index(Failed))
    return items


def ranks(array: Array) -> Grid | None:
    """Numbers that are in the same order as the items."""
    plain = only_plain(array)
    if plain and not (isinstance(array, Coded) and len(array.shape) == 1 and isinstance(plain, Reals)):
        exact = None if isinstance(plain, Reals) else as_ratios(plain).over_one_bottom()
        if exact:
            return exact.top
        floats = as_reals(plain).value
        return floats if np.isfinite(floats).all() else None
    if len(array.shape) > 1:
        return None
    codes, firsts = numbered_together(array.likeness())
    order = in_order(checked_items(array.take(firsts)))
    return np.argsort(order)[codes]


def _picked(pick: Callable[[Grid], Grid]) -> Callable[[Array], Array | None]:
    def apply(array: Array) -> Array | None:
        order = ranks(array)
        if order is None:
            return None
        places = pick(order)
        if len(array.shape) == 1:
            return array.take(places)
        return array.moved(lambda grid: np.take_along_axis(grid, places, axis=-1))

    return apply


def count_distinct(array: Array) -> Array | None:
    order = ranks(array) if only_plain(array) else None
    if order is None:
        return None
    return Ratios(1 + (np.diff(np.sort(order, axis=-1), axis=-1) != 0).sum(axis=-1, keepdims=True))


ALONG: dict[str, Callable[[Array], Array | None]] = {
    "total": total,
    "running_total": running_total,
    "least": _picked(lambda order: order.argmin(axis=-1, keepdims=True)),
    "greatest": _picked(lambda order: order.argmax(axis=-1, keepdims=True)),
    "rising": _picked(lambda order: order.argsort(axis=-1, kind="stable")),
    "count_distinct": count_distinct,
}
