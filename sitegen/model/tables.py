"""A table as a view: its rows and cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY
from datetime import date
from fractions import Fraction
from typing import TypeAlias, TypeGuard

from sitegen.stats.numbers import Approx, Number
from sitegen.structs import Struct
from sitegen.values.formats import DEFAULT, Format

Entry: TypeAlias = Number | float | str | date | None
_NUMBERS = (int, float, Approx, Fraction)


class Cell(Struct):
    """An entry with more to say than its value. `None` reads "undefined"."""

    value: Entry
    format: Format = DEFAULT
    best: bool = False
    keep_format: bool = False  # otherwise the block's `format` replaces it


class Table(Struct):
    """Rows that are named by their first entry. The block's `format` spares that column, and counts (`int`)."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell | Entry]]
    caption: str = ""
    keys: Sequence[str] = ()  # what the snapshot calls the columns after the first, if not their headings
    _: KW_ONLY
    # These three are what the article's `formats`, `labels` and `total` come to: each is empty, or as wide as a row.
    formats: Sequence[Format | None] = ()
    labels: Sequence[str] = ()
    total: Sequence[Cell | Entry] = ()

    is_addable: Callable[[str], bool] = lambda column: True  # `total: true` leaves out the others, such as medians
    ratios_of_totals: Callable[[], Mapping[str, Entry]] = dict  # what it shows under some of those, such as a growth

    @property
    def headings(self) -> Sequence[str]:
        return self.labels or self.columns

    def entries(self, column: int) -> list[Cell | Entry]:
        return [row[column] for row in self.rows]


def cell_of(entry: Cell | Entry) -> Cell:
    return entry if isinstance(entry, Cell) else Cell(entry)


def value_of(entry: Cell | Entry) -> Entry:
    return entry.value if isinstance(entry, Cell) else entry


def is_number(value: object) -> TypeGuard[Number | float]:
    return type(value) is not str and isinstance(value, _NUMBERS) and type(value) is not bool
