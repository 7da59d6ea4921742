"""The format in which each cell of a table is printed. The page and `check` both go by it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import cast

from sitegen.model.headings import are_codes, interval_ends
from sitegen.model.tables import Cell, Entry, Table, is_number, value_of
from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, Exact, approx
from sitegen.values.formats import DEFAULT, Format, each_reads, reads, telling_apart

_WITHOUT_SEPARATORS = Format("plain")
_LONGEST_SUMMARY = 30  # rows; in a longer table an interval runs across, not down
_PLAIN_EXACT = {int, Fraction}
_HALF = approx(Fraction(1, 2))


class PrintedColumn:
    """A column's cells, with its total last if the table has one."""

    def __init__(self, values: list[Entry]) -> None:
        self.values = values
        self.formats: list[Format] = []
        self.best: set[int] = set()  # rows
        self.settled: set[int] = set()  # the rows whose digits the author chose
        self.in_full: list[str | None] = [None] * len(values)  # what the page has worked out, for the download

    def texts(self) -> list[str]:
        if len(set(self.formats)) == 1 and _PLAIN_EXACT.issuperset(map(type, self.values)):
            return each_reads(cast("list[Exact]", self.values), self.formats[0])
        return list(map(cell_text, self.values, self.formats))


def cell_text(value: object, format: Format) -> str:
    if value is None:
        return "undefined"
    return value if isinstance(value, str) else reads(value, format)


def printed_columns(table: Table, block_format: Format | None) -> list[PrintedColumn]:
    if set(map(len, table.rows)) - {len(table.columns)}:
        raise Mistake(f"each row of this table needs an entry for each of its {len(table.columns)} columns")
    columns = [_column(table, position, block_format if position else None) for position in range(len(table.columns))]
    rows = range(len(table.rows))
    for ends in {*interval_ends(table.columns), *(interval_ends(["", *table.keys]) if table.keys else ())}:
        for row in rows:
            _tell_apart([(column, row) for column in columns], *ends)
    if columns and len(rows) <= _LONGEST_SUMMARY:
        names = [name if isinstance(name, str) else "" for name in columns[0].values]
        for ends in interval_ends(names):
            for column in columns[1:]:
                _tell_apart([(column, row) for row in rows], *ends)
    return columns


def _column(table: Table, position: int, block_format: Format | None) -> PrintedColumn:
    entries = table.entries(position)
    entries += [table.total[position]] if table.total else []
    has_cells = any(issubclass(kind, Cell) for kind in set(map(type, entries)))
    column = PrintedColumn(list(map(value_of, entries)) if has_cells else cast("list[Entry]", entries))
    asked = table.formats[position] if table.formats else None
    is_code = are_codes(table.columns[position], column.values, names_the_rows=position == 0)
    usual = _WITHOUT_SEPARATORS if is_code else DEFAULT
    if not (asked or block_format or has_cells):
        column.formats = [usual] * len(entries)
        return column
    for row, (entry, value) in enumerate(zip(entries, column.values, strict=True)):
        format = usual
        chosen = asked
        if isinstance(entry, Cell):
            format = format if entry.format == DEFAULT else entry.format
            chosen = chosen or (entry.format if entry.keep_format else None)
            if entry.best:
                column.best.add(row)
        if not (chosen or is_code or isinstance(value, int)):  # the block's format spares counts
            chosen = block_format
        if chosen and chosen.digits is not None:
            column.settled.add(row)
        format = chosen or format
        if format.name == "fraction" and isinstance(value, Approx | float):  # a table may mix exact numbers with others
            format = DEFAULT
        column.formats.append(format)
    return column


def _tell_apart(line: Sequence[tuple[PrintedColumn, int]], lower: int, upper: int) -> None:
    """Give an interval's ends, and the estimates between them, the digits that show its width."""
    (low_column, low_row), (high_column, high_row) = line[lower], line[upper]
    low, high = low_column.values[low_row], high_column.values[high_row]
    if not (is_number(low) and is_number(high)):
        return
    format = low_column.formats[low_row]
    start, end = approx(low), approx(high)
    finer = telling_apart([low, (start + end) * _HALF, high], format)
    if finer == format:
        return
    for column, row in line:
        value = column.values[row]
        if is_number(value) and start <= value <= end and column.formats[row] == format and row not in column.settled:
            try:
                reads(value, finer)
            except Mistake:  # too few of its digits are certain
                continue
            column.formats[row] = finer
