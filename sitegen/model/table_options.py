"""What an article asks of a table that it shows: `formats`, `labels` and `total`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from sitegen.model.headings import are_codes, names_an_amount
from sitegen.model.tables import Cell, Entry, Table, cell_of, is_number, value_of
from sitegen.problems import Mistake, Place, shorten
from sitegen.stats.numbers import Number, approx, bounded
from sitegen.structs import Struct
from sitegen.values.cells import is_missing
from sitegen.values.digits import places_of
from sitegen.values.formats import DEFAULT, Format, Setting
from sitegen.values.sheet import ColumnNames

_FORMATS_OF_NO_AMOUNT = ("percent", "change", "points", "odds", "year")


class ColumnName(NamedTuple):
    """A column as the author named it, and where."""

    text: str
    place: Place

    def position_in(self, table: Table) -> int | None:
        heading = ColumnNames(table.columns).find(self.text)
        return None if heading is None else table.columns.index(heading)


class TableOptions(Struct):
    """A block may show several tables, so a column that one of them lacks is passed over."""

    formats: Mapping[ColumnName, Format] = field(default_factory=dict)
    labels: Mapping[ColumnName, str] = field(default_factory=dict)
    total: bool | Sequence[ColumnName] = False

    def column_names(self) -> Iterator[ColumnName]:
        yield from self.formats
        yield from self.labels
        yield from () if isinstance(self.total, bool) else self.total

    def applied_to(self, table: Table, block_format: Format | None) -> Table:
        formats: list[Format | None] = [None] * len(table.columns)
        for name, format in self.formats.items():
            if (position := name.position_in(table)) is not None:
                _check_format(name, format, list(map(value_of, table.entries(position))))
                formats[position] = format
        labels = list(table.columns)
        for name, label in self.labels.items():
            if (position := name.position_in(table)) is not None:
                labels[position] = label
        table = replace(table, formats=formats, labels=labels)
        ratios = table.ratios_of_totals() if self.total is True else {}
        summed = self._summed(table, block_format)
        if not summed:
            return table
        total: list[Cell | Entry] = ["" if i else "Total" for i in range(len(table.columns))]
        for i, heading in enumerate(table.columns):
            numbers = [entry for entry in table.entries(i) if is_number(value_of(entry))]
            if i in summed:
                total[i] = _reading_like(numbers, _sum(numbers))
            elif i and numbers and heading in ratios:
                total[i] = _reading_like(numbers, ratios[heading])
        return replace(table, total=total)

    def _summed(self, table: Table, block_format: Format | None) -> list[int]:
        if isinstance(self.total, bool):
            after_the_names = range(len(table.columns) > 1, len(table.columns))
            return [i for i in after_the_names if self.total and _can_be_added(table, i, block_format)]
        positions = []
        for name in self.total:
            if (position := name.position_in(table)) is not None:
                for value in map(value_of, table.entries(position)):
                    if not is_number(value) and not is_missing(value):
                        found = shorten(str(value))
                        raise Mistake(f"`{name.text}` has no total, because it holds `{found}`", name.place)
                positions.append(position)
        return positions


def _check_format(name: ColumnName, format: Format, values: list[Entry]) -> None:
    present = [value for value in values if not is_missing(value)]
    for_dates = format.name in ("date", "month", "year")
    for_numbers = format.name not in ("date", "month")
    if present and not any(for_dates if isinstance(x, date) else for_numbers and is_number(x) for x in present):
        wanted = "numbers" if for_numbers else "dates"
        raise Mistake(f"`{format.name}` is a format for {wanted}, and `{name.text}` holds none", name.place)


def _can_be_added(table: Table, position: int, block_format: Format | None) -> bool:
    cells = [cell for cell in map(cell_of, table.entries(position)) if not is_missing(cell.value)]
    values = [cell.value for cell in cells]
    if not values or not all(map(is_number, values)):
        return False
    asked = table.formats[position]
    formats = {asked or _format_of(cell, block_format) for cell in cells}
    if any(format.name in _FORMATS_OF_NO_AMOUNT for format in formats):
        return False
    heading = table.columns[position]
    is_money = all(format.name == "money" for format in formats)
    holds_codes = not is_money and are_codes(heading, values, names_the_rows=False)
    return names_an_amount(heading) and not holds_codes and table.is_addable(heading)


def _format_of(cell: Cell, block_format: Format | None) -> Format:
    is_spared = cell.keep_format or isinstance(cell.value, int)
    return block_format if block_format and not is_spared else cell.format


def _sum(numbers: list[Cell | Entry]) -> Number:
    """Of the values, not of their rounded texts."""
    total: Number = 0
    for value in map(value_of, numbers):
        assert is_number(value)
        total = bounded(total + (approx(value) if isinstance(value, float) else value))
    return total


def _reading_like(numbers: list[Cell | Entry], total: Entry) -> Cell | Entry:
    """Under decimals that read in full, so does their total. Under fractions, a whole one is no count."""
    values = list(map(value_of, numbers))
    if isinstance(total, int | Fraction) and any(isinstance(value, Fraction) for value in values):
        is_in_full = any(isinstance(value, Setting) for value in values) and places_of(total) is not None
        total = Setting(total) if is_in_full else Fraction(total)
    first = cell_of(numbers[0]) if numbers else Cell(0, DEFAULT)
    return total if first.format == DEFAULT else replace(first, value=total, best=False)
