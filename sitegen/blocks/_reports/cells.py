"""What a report needs of a column: all numbers, all counts, or all names. Any other cell is an error at its line."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks import Approx, Mistake, Sheet, reads
from sitegen.problems import about
from sitegen.values.arrays.coded import sorted_out
from sitegen.values.arrays.integers import rows_of_each
from sitegen.values.arrays.plain import Ratios, Reals, as_ratios
from sitegen.values.cells import CellText
from sitegen.values.columns import Column
from sitegen.values.demands import describe
from sitegen.values.formats import verbatim


class Categories(NamedTuple):
    names: list[str]  # in order of first appearance
    items: list[Any]  # what each stands for
    codes: NDArray[np.intp]  # for each row, a position among those

    def rows(self) -> list[NDArray[np.intp]]:
        return rows_of_each(self.codes)


def category_name(item: object) -> str:
    """As a file would write it."""
    if isinstance(item, bool):
        return str(item).upper()
    return str(item) if isinstance(item, str) else reads(verbatim(item)).replace("−", "-")


def categories(column: Column, wanted: str) -> Categories:
    items, codes = column.levels
    for position, item in enumerate(items):
        if item is None or item == "" or (isinstance(item, CellText) and item.is_unclear) or isinstance(item, Approx):
            raise _is_not(wanted, column, int(np.argmax(codes == position)))
    # An item's name must be its own, though 1/3 and 0.333 read alike.
    names = [category_name(item) for item in items]
    return Categories(names if len(set(names)) == len(names) else list(map(str, items)), items, codes)


def holds_numbers(column: Column) -> bool:
    """Whether any item is a number or a test."""
    found = sorted_out(column.array)
    return found is not None and not (found.is_other is not None and found.is_other.all())


def numbers(column: Column) -> Ratios | Reals:
    """A test counts as 0 or 1."""
    found = sorted_out(column.array)
    if found is None:
        raise _is_not("a number", column, 0)
    if found.is_other is not None and found.is_other.any():
        raise _is_not("a number", column, int(found.is_other.argmax()))
    return found.plain if isinstance(found.plain, Reals) else as_ratios(found.plain)


def counts(column: Column, wanted: str = "a count (a whole number, 0 or more)") -> Any:
    """An array of 64-bit integers, or of Python's own."""
    found = numbers(column)
    if isinstance(found, Reals):
        raise _is_not(wanted, column, int(np.argmax(found.error > 0)))
    require(column, (found.top % found.bottom == 0) & (found.top >= 0), wanted)
    return found.top // found.bottom


def require(column: Column, holds: Any, wanted: str) -> None:
    if not np.all(holds):
        raise _is_not(wanted, column, int(np.argmin(holds)))


def _is_not(wanted: str, column: Column, row: int) -> Mistake:
    item = column[row]
    if isinstance(item, CellText):
        return item.is_not(wanted)
    mistake = column.mistake(row, f"{wanted} is needed, not {describe(item)}")
    return mistake if mistake.place else Mistake(f"item {row + 1:,}: {mistake}")


def column_of(sheet: Sheet, name: str, parameter: str) -> Column:
    with about(parameter):
        return sheet.column(name)
