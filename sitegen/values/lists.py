"""The operations on whole lists and columns from which the functions on them are built."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate
from typing import Any

from sitegen.problems import Mistake
from sitegen.stats.numbers import Undefined, bounded
from sitegen.values import comparing
from sitegen.values.budget import spend
from sitegen.values.demands import LISTS, as_list, as_whole
from sitegen.values.many import Many, Operation, operation, varies
from sitegen.values.operators import add, equal, larger, lesser, multiply, one_or_both, unequal

_FEW_CHOICES = 20


def items_of(values: Any) -> Sequence[Any]:
    items = as_list(values)
    spend(len(items) >> 3)
    return items


def as_column(values: Any) -> Any:
    """A list as something that works item by item."""
    values = packed(values)
    if isinstance(values, Many):
        return values.as_column()
    from sitegen.values.columns import Column

    return Column.of(items_of(values))


made_a_column = Operation("made_a_column", as_column, frozenset([0]), gives="as many")
listed = Operation("listed", lambda *items: list(items), gives="anything")


def packed(values: Any) -> Any:
    """A list that holds random quantities is itself one."""
    if not isinstance(values, list) or not any(issubclass(kind, (Many, list)) for kind in set(map(type, values))):
        return values
    items = list(map(packed, values))
    return listed(*items) if any(map(varies, items)) else values


def in_pairs(combine: Operation, items: Sequence[Any]) -> Any:
    """Lists of numbers are folded without a look for many values at each step."""
    return reduce(combine if any(issubclass(kind, Many) for kind in set(map(type, items))) else combine.single, items)


@operation(whole=[0])
def length(values: Any) -> int:
    return len(values if isinstance(values, str) else as_list(values))


@operation(whole=[0])
def total(values: Any) -> Any:
    items = items_of(values)
    if set(map(type, items)) <= {int, bool}:
        return bounded(sum(items))
    return in_pairs(add, [0, *items])


@operation(whole=[0])
def product(values: Any) -> Any:
    return in_pairs(multiply, [1, *items_of(values)])


@operation(whole=[0], gives="as many")
def running_total(values: Any) -> Any:
    return _like(values, list(accumulate(items_of(values), add, initial=0))[1:])


@operation(whole=[0])
def least(values: Any) -> Any:
    return in_pairs(lesser, _candidates(values))


@operation(whole=[0])
def greatest(values: Any) -> Any:
    return in_pairs(larger, _candidates(values))


def _candidates(values: Any) -> Sequence[Any]:
    items = items_of(values)
    if not items:
        raise Undefined("an empty list has no least or greatest item")
    return items


@operation(whole=[0], gives="as many")
def rising(values: Any) -> Any:
    items = list(items_of(values))
    spend(len(items))
    return _like(values, [items[position] for position in comparing.in_order(items)])


@operation(whole=[0], gives="anything")
def distinct(values: Any) -> list[Any]:
    if isinstance(values, Many):
        return list(as_column(values).levels[0])
    return list({key_of(item): item for item in items_of(values)}.values())


@operation(whole=[0])
def count_distinct(values: Any) -> int:
    return len(distinct(values))


def key_of(value: object) -> object:
    """What stands for a value in a set."""
    if isinstance(value, slice):
        return value.start, value.stop, value.step
    return tuple(map(key_of, value)) if isinstance(value, list) else value


def _like(original: object, items: list[Any]) -> Any:
    return as_column(items) if isinstance(original, Many) else items


_is_among = Operation("is_among", comparing.contains, frozenset([1]))


def are_equal(left: Any, right: Any) -> Any:
    return equal(packed(left), packed(right))


def are_unequal(left: Any, right: Any) -> Any:
    return unequal(packed(left), packed(right))


def contains(wanted: Any, collection: Any) -> Any:
    wanted = packed(wanted)
    is_spelt_out = isinstance(collection, list) and (
        varies(packed(collection)) or (isinstance(wanted, Many) and 0 < len(collection) <= _FEW_CHOICES)
    )
    if not is_spelt_out:
        return _is_among(wanted, collection)
    found = False
    for candidate in collection:
        found = one_or_both(found, partial(are_equal, wanted, candidate))
    return found


@operation(whole=[0, 1], gives="anything")
def item(owner: Any, index: Any, written: str) -> Any:
    """`owner[index]`, where the index is a position, a slice, or a column of positions or of tests."""
    items = owner if isinstance(owner, str) else as_list(owner)
    if isinstance(index, slice):
        spend(len(range(len(items))[index]) >> 3)
        return items[index]
    if isinstance(index, LISTS):
        return _picked(as_column(list(items) if isinstance(items, str) else items), as_column(index), written)
    position = as_whole(index)
    if not -len(items) <= position < len(items):
        raise _no_such_item(written, len(items), position)
    return items[position]


def _picked(column: Any, index: Any, written: str) -> Any:
    if len(index) and isinstance(index[0], bool):
        if len(index) != len(column):
            raise Mistake(f"`{written}` has {len(column):,} items, and the test in brackets has {len(index):,}")
        return column.take(index.holds().nonzero()[0])
    positions = index.positions()
    for position in positions[(positions < -len(column)) | (positions >= len(column))]:
        raise _no_such_item(written, len(column), position)
    return column.take(positions)


def _no_such_item(written: str, size: int, position: int) -> Mistake:
    return Mistake(f"`{written}` has {size:,} items, counted from 0, so there is no item {position}")


@operation()
def stretch(start: object, stop: object, step: object) -> slice:
    if step == 0:
        raise Mistake("a slice cannot take steps of 0")
    return slice(*(None if end is None else as_whole(end) for end in (start, stop, step)))
