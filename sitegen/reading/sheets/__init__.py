"""Data files as people and spreadsheets save them. docs/data-files.md gives the rules.

`delimited` and `workbook` give rows of text, `finding` finds the table among them, and `columns` reads its cells.
"""

from functools import cache

from sitegen.problems import Mistake, Place
from sitegen.reading.sheets.columns import read_column
from sitegen.reading.sheets.delimited import delimited_rows
from sitegen.reading.sheets.finding import find_table
from sitegen.reading.sheets.grid import Grid
from sitegen.reading.sheets.numerals import decimal_marks
from sitegen.values.cells import Datum
from sitegen.values.sheet import Sheet

LARGEST_FILE_MB = 100
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(content: bytes, file: str, sheet: str | None = None) -> Sheet:
    """The table in a CSV, TSV or xlsx file. The content says which it is, since exports are often misnamed."""
    if len(content) > LARGEST_FILE_MB * 10**6:
        raise Mistake(f"the file is larger than the limit of {LARGEST_FILE_MB} MB; sum it up first", Place(file))
    if content.startswith(_OLD_OFFICE):
        raise Mistake("this is an old or password-protected workbook; save it as a plain xlsx or CSV", Place(file))
    if content.startswith(_ZIP):
        from sitegen.reading.sheets.workbook import workbook_rows

        return _as_sheet(find_table(workbook_rows(content, file, sheet), file), separator="")
    if sheet is not None:
        raise Mistake(f"{file} is not a workbook, so it has no sheets; remove `sheet`", parameter="sheet")
    rows, separator = delimited_rows(content, file)
    return _as_sheet(find_table(rows, file), separator)


def _as_sheet(grid: Grid, separator: str) -> Sheet:
    @cache
    def marks_in_file() -> set[str]:
        return decimal_marks(grid.sample())

    def read(name: str) -> list[Datum]:
        return read_column(grid.cells(name), name, grid.header, separator, marks_in_file)

    return Sheet(grid.header.file, grid.names(), grid.lines, read)
