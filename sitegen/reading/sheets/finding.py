"""Finding the table among a file's rows: under its titles, and above its totals and notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median_high

from sitegen.problems import Mistake, Place
from sitegen.reading.sheets.grid import Grid, Row, filled, tidy
from sitegen.reading.sheets.numerals import is_number
from sitegen.reading.sheets.totals import is_total, refuse_total_on_top

_MARGIN = 40  # rows at each end that may be titles or notes
_BATCH = 500
_YEAR = re.compile("(19|20)[0-9]{2}")
_NOTE = re.compile(r"(sources?|notes?|n\.?b\.?|quelle|kilde|källa|fuente) ?:|#[ #]|```|©", re.IGNORECASE)
_LONE_NOTE = re.compile(r"[*†‡¹]|\([0-9]+ rows?\b|(source|note|generated|exported|downloaded)s?\b.", re.IGNORECASE)
_MISSING = {"", "-", "–", "—", ".", "?", "na", "n/a", "#n/a", "nan", "none", "null"}


def find_table(all_rows: Iterator[Row], file: str) -> Grid:
    rows = (row for row in all_rows if row[1] and (row[1][0][:1].isalnum() or filled(row[1])))
    start = list(islice(rows, 2 * _MARGIN))
    if not start:
        raise Mistake("the file is empty", Place(file))
    at = _header_index(start)
    line, titles = start[at]
    grid = Grid(Place(file, line), titles)
    if all(map(_is_value, filled(titles))):
        raise Mistake("the first row holds numbers; add a row of column names above it", grid.header)
    first = start[at + 1 :]
    _refuse_units(first, file)
    held: list[Row] = []
    body = chain(first, rows)
    while more := list(islice(body, _BATCH)):
        held += more
        grid.extend(_fitted(held[:-_MARGIN], grid, first))
        del held[:-_MARGIN]
    last = _fitted(_without_notes(held, grid), grid, first)
    grid.extend(last[:-1])
    if last and not is_total(last[-1], grid):
        grid.extend(last[-1:])
    if not grid.lines:
        raise Mistake("the file has no rows under its column names", grid.header)
    refuse_total_on_top(first[0], grid)
    return grid


def _header_index(rows: Sequence[Row]) -> int:
    """The first row, unless a later one has names for the rows below it and only titles above it."""
    words = [filled(cells) for _, cells in rows]
    for at in range(min(_MARGIN, len(rows) - 2), 0, -1):
        is_set_apart = rows[at][0] - rows[at - 1][0] > 1
        numbers = sum(map(_is_value, words[at]))
        if (
            numbers < (len(words[at]) if is_set_apart else 1)
            and all(_is_title(cells, len(words[at]), is_set_apart) for _, cells in rows[:at])
            and median_high(map(len, words[at + 1 :])) > 1
        ):
            return at
    return 0


def _is_title(cells: list[str], width: int, is_set_apart: bool) -> bool:
    """Of a row above one with `width` names, from which an empty row may set it apart."""
    words = filled(cells)
    is_remark = ":" in words[0]
    if len(words) >= width:
        return is_remark and (is_set_apart or words[0].startswith("#"))
    if len(words) == width - 1 and not tidy(cells[0]) and tidy(cells[-1]):  # R and pandas give row names no title
        return False
    return is_remark or is_set_apart or len(words) <= (width + 1) // 2


def _is_value(word: str) -> bool:
    return is_number(word) and not _YEAR.fullmatch(word)


def _refuse_units(rows: Sequence[Row], file: str) -> None:
    if len(rows) > 1:
        line, cells = rows[0]
        pairs = [(tidy(cell), tidy(below)) for cell, below in zip(cells, rows[1][1], strict=False) if tidy(cell)]
        units = [cell for cell, below in pairs if is_number(below) and not re.search("^#|[0-9]", cell)]
        if len(units) == len(pairs) and len(cells) > 1 and any(unit.lower() not in _MISSING for unit in units):
            raise Mistake("this row looks like units; move them into the column names, or delete it", Place(file, line))


def _fitted(rows: list[Row], grid: Grid, first: Sequence[Row]) -> list[Row]:
    """Every row as wide as the header, where that cannot put a cell in the wrong column."""
    width = len(grid.titles)
    return [row if len(row[1]) == width else _refitted(row, grid, first) for row in rows]


def _refitted(row: Row, grid: Grid, first: Sequence[Row]) -> Row:
    line, cells = row
    width = len(grid.titles)
    named = max(index for index, title in enumerate(grid.titles, 1) if title)
    counts = f"this row has {len(cells)} cells, and line {grid.header.line} names {named} columns"
    if len(cells) > width and (filled(cells[named:]) or (tidy(cells[named - 1]) and len(cells) != len(first[0][1]))):
        raise Mistake(f"{counts}; quote any cell that holds the separator", Place(grid.header.file, line))
    if len(cells) < named:
        full = next((other[len(cells) : named] for _, other in first if len(other) >= named), [])
        if any(map(is_number, filled(full))) and any(map(is_number, filled(cells))):
            raise Mistake(f"{counts}; add a separator where a cell is blank", Place(grid.header.file, line))
    return line, cells[:width] + [""] * (width - len(cells))


def _without_notes(rows: list[Row], grid: Grid) -> list[Row]:
    """A note is marked as one or set apart, and nothing but lone cells follows it."""
    end = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        line, cells = rows[index]
        text, *others = filled(cells)
        is_lone = not others and not is_number(text) and len(filled(grid.titles)) > 1
        is_set_apart = line - rows[index - 1][0] > 1 and len(text.split()) > 2
        if _NOTE.match(text) and (len(others) < len(filled(grid.titles)) - 1 or not others or end < len(rows)):
            end = index
        elif not is_lone:
            break
        elif is_set_apart or _LONE_NOTE.match(text):
            end = index
    return rows[:end]
