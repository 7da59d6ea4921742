"""A table as a view: its rows and cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from sitegen.stats.numbers import Number
from sitegen.values.formats import PLAIN, Format

Entry: TypeAlias = Number | float | str | date | None


@dataclass(frozen=True)
class Cell:
    """An entry with more to say than its value. `None` reads "undefined"."""

    value: Entry
    format: Format = PLAIN
    best: bool = False
    keep_format: bool = False  # otherwise the block's `format` replaces it


@dataclass(frozen=True)
class Table:
    """Rows that are named by their first entry. The block's `format` spares that column, and counts (`int`)."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell | Entry]]
    caption: str = ""
    keys: Sequence[str] = ()  # what the snapshot calls the columns after the first, if not their headings


def cell_of(entry: Cell | Entry) -> Cell:
    return entry if isinstance(entry, Cell) else Cell(entry)
