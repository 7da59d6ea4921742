"""The rows of one sheet of an xlsx file, written out as text that can be read in only one way."""

import io
import re
import zipfile
import zlib
from datetime import date
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from sitegen.problems import Mistake, Place, hint
from sitegen.reading.sheets.text.grid import TextGrid
from sitegen.values.numerals import POINT

LARGEST_UNPACKED_MB = 300
MOST_CELLS = 20_000_000
# The address of a cell with something in it, or of a row whose cells have none of their own.
_ADDRESS = re.compile(
    rb"""\sr\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,20})["'][^<>]{0,200}(?<!/)>"""
    rb"""\s*<(?:\w+:)?(?:[vf]\b|is\b|c\b(?![^<>]{0,200}\sr\s*=))"""
)
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def workbook_grid(content: bytes, file: str, name: str | None) -> TextGrid:
    try:
        _require_modest(content, file)
        sheet = _chosen(CalamineWorkbook.from_filelike(io.BytesIO(content)), file, name)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except Mistake:
        raise
    except _DAMAGE:
        raise Mistake("the file is damaged, or is not a workbook; save it again as xlsx or CSV", Place(file)) from None
    # A label merged down several rows is meant for each of them. A number is not: it would be counted again.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(rows) and column < len(rows[top]) and isinstance(label := rows[top][column], str):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = label if any(cell != "" for cell in row) else ""
    return TextGrid.of(file, (list(map(_text, row)) for row in rows))


def _require_modest(content: bytes, file: str) -> None:
    """The library takes memory for every cell up to the furthest filled one, and aborts if there is none."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED_MB * 10**6:
            raise Mistake(f"the workbook unpacks to more than the limit of {LARGEST_UNPACKED_MB} MB", Place(file))
        for part in archive.infolist():
            columns = set()
            last_row = 0
            xml = archive.read(part)
            for address in _ADDRESS.finditer(xml) if b"sheetData" in xml else ():
                columns.add(address[1])
                last_row = max(last_row, int(address[2]))
            if last_row * max([1, *map(_column_number, columns)]) > MOST_CELLS:
                raise Mistake(f"a sheet spans more than the limit of {MOST_CELLS:,} cells; save it as CSV", Place(file))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _chosen(book: CalamineWorkbook, file: str, name: str | None) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is not None:
        if not (same := [sheet.name for sheet in sheets if sheet.name.strip() == name.strip()]):
            raise Mistake(f"{file} has no sheet `{name}`{hint(name, (s.name for s in sheets))}", parameter="sheet")
        return book.get_sheet_by_name(same[0], load_merged_cells=True)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    loaded = (book.get_sheet_by_name(each, load_merged_cells=True) for each in visible)
    in_use = (sheet for sheet in loaded if sheet.start is not None)
    first = next(in_use, None)
    if first is None:
        raise Mistake("the workbook is empty", Place(file))
    may_be_cover = first.width == 1 and all(isinstance(cell, str) for (cell,) in first.to_python())
    if may_be_cover and (second := next(in_use, None)):
        raise Mistake(f"{file} starts with a sheet of mere text; choose one, as in `sheet: {second.name}`")
    return first


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell.replace("\0", "")
        case bool():
            return str(cell).upper()
        case float():
            return repr(cell).removesuffix(".0").replace(".", POINT)
        case date():
            return cell.isoformat()
        case CellError():
            return cell.value
    return str(cell)
