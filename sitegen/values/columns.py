"""A column: the items of a data file, a query or a simulation, on which arithmetic works item by item."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sitegen.problems import Mistake
from sitegen.stats.numbers import FLOAT_ERROR, Undefined
from sitegen.values.arrays.along import ALONG, checked_item, checked_items, ranks
from sitegen.values.arrays.base import Array
from sitegen.values.arrays.coded import IN_REST, Coded, array_of, only_plain, sorted_out
from sitegen.values.arrays.integers import Grid, magnitude, numbered_together, rows_of_each, wide_enough
from sitegen.values.arrays.itemwise import itemwise
from sitegen.values.arrays.plain import Ratios, Reals, Truths, as_reals
from sitegen.values.cells import BlankCell, is_missing
from sitegen.values.demands import LISTS, as_list, as_number, as_truth, as_whole
from sitegen.values.many import Listing, Many, NotSingle, Operation
from sitegen.values.origin import Origin

_AT_A_TIME = 4096  # items taken out while iterating


class Column(Many, Listing):
    noun = "a column"
    rank = 1
    varies = False

    def __init__(self, array: Array, name: str = "", *, is_addable: bool = True) -> None:
        self.array = array
        self.is_addable = is_addable  # false where it is known to hold averages or the like
        self.name = name  # empty for one that was computed from others

    @staticmethod
    def of(items: Iterable[object]) -> "Column":
        return items if isinstance(items, Column) else Column(array_of(list(items)))

    @staticmethod
    def coded(codes: ArrayLike, values: Sequence[object]) -> "Column":
        """Each code is a position in `values`."""
        return Column(array_of(values, np.asarray(codes)))

    @staticmethod
    def decimals(scaled: Grid, places: int = 0, others: Mapping[Any, ArrayLike] = {}) -> "Column":
        """Whole numbers over a power of ten. `others` gives the rows of each cell that is no number."""
        scaled = np.asarray(scaled)
        return _with_others(Ratios(wide_enough(scaled, magnitude(scaled)), 10**places), others)

    @staticmethod
    def reals(floats: ArrayLike, relative: float = FLOAT_ERROR) -> "Column":
        """What is not finite is undefined."""
        values = np.asarray(floats, float)
        is_finite = np.isfinite(values)
        others = {} if is_finite.all() else {None: np.flatnonzero(~is_finite)}
        return _with_others(Reals.within(np.where(is_finite, values, 0), relative), others)

    @staticmethod
    def demanded(value: object) -> "Column":
        return Column.of(as_list(value))

    def named(self, name: str, origin: Origin | None = None) -> "Column":
        return Column(self.array.coming_from(origin) if origin else self.array, name, is_addable=self.is_addable)

    @property
    def unit(self) -> str:
        """The percent or currency sign that its file writes. What is computed from it has none."""
        origin = self.array.origin
        return origin.unit if origin and origin.column else ""

    def __len__(self) -> int:
        return self.array.shape[0]

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return self.take(row)
        return checked_item(self.array, range(len(self))[row])

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self), _AT_A_TIME):
            yield from checked_items(self.array.take(slice(start, start + _AT_A_TIME)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LISTS) and list(self) == list(other)

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"Column({self.array.take(slice(20)).stored()}{'…' * (len(self) > 20)})"

    def take(self, rows: ArrayLike | slice) -> "Column":
        taken = self.array.take(rows if isinstance(rows, slice) else np.asarray(rows, np.intp))
        return Column(taken, self.name, is_addable=self.is_addable)

    def floats(self) -> NDArray[np.float64]:
        """For drawing: NaN for what is blank or undefined, and an error for what is no number."""
        found = sorted_out(self.array)
        values = np.array(as_reals(found.plain).value) if found else np.full(len(self), np.nan)
        is_other = np.isnan(values)
        if found and found.is_other is not None:
            is_other |= found.is_other
        (rows,) = is_other.nonzero()
        if not rows.size:
            return values
        others = self.take(rows)
        codes, firsts = numbered_together(others.array.likeness())
        values[rows] = np.array([others._as_float(row) for row in firsts.tolist()], float)[codes]
        return values

    def holds(self) -> NDArray[np.bool_]:
        """For a column of tests."""
        plain = only_plain(self.array)
        return np.asarray(plain.holds if isinstance(plain, Truths) else [as_truth(item) for item in self], bool)

    def positions(self) -> NDArray[np.intp]:
        """For a column of whole numbers."""
        plain = only_plain(self.array)
        if isinstance(plain, Ratios) and plain.shares_bottom and plain.bottom == 1:
            return np.asarray(plain.top, np.intp)
        return np.array([as_whole(item) for item in self], np.intp)

    def order(self) -> NDArray[np.intp]:
        """The rows from the least item to the greatest. Equal ones keep their order."""
        keys = ranks(self.array) if len(self) else np.empty(0)
        if keys is None:
            keys = ranks(Coded(np.arange(len(self)), list(self)))
        return np.argsort(np.asarray(keys), kind="stable")

    @cached_property
    def levels(self) -> tuple[list[Any], NDArray[np.intp]]:
        """The distinct items in order of first appearance, and each row's position among them."""
        origin = self.array.origin
        if origin and origin.column and origin.ungroupable:
            raise Mistake(origin.ungroupable.message, origin.ungroupable.place)
        codes, firsts = numbered_together(self.array.likeness())
        appearance = np.argsort(firsts)
        positions: dict[Any, int] = {}
        items = checked_items(self.array.take(firsts[appearance]))
        merged = np.array([positions.setdefault(item, len(positions)) for item in items], np.intp)
        return list(positions), merged[np.argsort(appearance)][codes]

    def groups(self) -> dict[Any, NDArray[np.intp]]:
        """The rows that hold each distinct item."""
        items, codes = self.levels
        return dict(zip(items, rows_of_each(codes), strict=False))

    def mistake(self, row: int, message: object) -> Mistake:
        where = f"column `{self.name}`: " if self.name else ""
        origin = self.array.origin
        return Mistake(f"{where}{message}", origin.place(row) if origin else None)

    def spread(self, operation: Operation, operands: Sequence[object]) -> Any:
        if operation.name in ALONG and len(self) and (result := ALONG[operation.name](self.array)):
            return Column(result) if operation.gives == "as many" else checked_item(result, 0)
        if not any(isinstance(x, Column) for position, x in enumerate(operands) if position not in operation.whole):
            return operation.single(*operands)
        return Column(itemwise(operation, item_arrays(operation, operands)))

    def is_not(self, wanted: str) -> NotSingle:
        advice = "`all(…)`, `any(…)` or `count(…)`" if "test" in wanted else "`sum(…)`, `mean(…)` or `[0]`"
        return NotSingle(f"{wanted} is needed here, not a whole column; {advice} makes one value of it")

    def _as_float(self, row: int) -> float:
        try:
            item = self[row]
        except (Undefined, BlankCell):
            return np.nan
        if is_missing(item):
            return np.nan
        try:
            return float(as_number(item))
        except OverflowError:
            return np.inf if item > 0 else -np.inf


def _with_others(numbers: Ratios | Reals, others: Mapping[Any, ArrayLike]) -> Column:
    if not others:
        return Column(numbers)
    codes = np.full(numbers.shape, IN_REST, np.int32)
    for code, rows in enumerate(others.values()):
        codes[np.asarray(rows)] = code
    return Column(Coded(codes, list(others), numbers))


def item_arrays(operation: Operation, operands: Sequence[object], length: int | None = None) -> list[object]:
    """The operands, with an array for each column or list that is taken item by item."""
    arrays = list(operands)
    for position, operand in enumerate(operands):
        if position in operation.whole or not isinstance(operand, LISTS):
            continue
        if operation.name == "add" and not isinstance(operand, Column):
            raise Mistake("`+` joins lists but adds columns; make both one or the other, with `list` or `column`")
        if length not in (None, len(operand)):
            raise Mistake(f"columns of {length:,} and {len(operand):,} items cannot be paired item by item")
        length = len(operand)
        arrays[position] = Column.of(operand).array
    return arrays
