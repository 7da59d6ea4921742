"""Where the rows and cells of a CSV or TSV file begin and end."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from sitegen.problems import Mistake, Place
from sitegen.reading.sheets.grid import SPARE, Grid, Ints, require_within_limits
from sitegen.values.numerals import is_number

_SEPARATORS = "\t;,|"  # of two that fit equally well, the first is taken
_ANY_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_DECLARED = re.compile(rb'"?sep=([\t -!#-~])"?[,;]*(?=\n)', re.IGNORECASE)
_QUOTED = re.compile(rb'"(?:[^"]++|"")*+"[ \xa0\xc2]*')
NO_SEPARATOR = "\0"
_STRETCH = 2**20


def delimited_grid(text: bytes, file: str) -> Grid:
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := _DECLARED.match(text):
        separator = declared[1].decode()
        text = text[declared.end() :]
    else:
        separator = _separator(text[:200_000].decode(errors="ignore"))
    return split(text, file, separator)


def split(text: bytes, file: str, separator: str) -> Grid:
    # With a line break at each end, every cell lies between two bounds.
    buffer = b"".join([b"\n", text, b"" if text.endswith(b"\n") else b"\n", bytes(SPARE)])
    signs = np.frombuffer(buffer, np.uint8)[:-SPARE]
    bounds = _places(signs, f"\n{separator}", file)
    is_break = signs[bounds] == ord("\n")
    lines = np.arange(1, np.count_nonzero(is_break) + 1, dtype=np.int32)
    if b'"' in text:
        is_outside = _outside(bounds, _quotes(buffer, signs, separator, file))
        lines = lines[is_outside[is_break]]
        bounds = bounds[is_outside]
        is_break = is_break[is_outside]
    return Grid(file, buffer, bounds, np.flatnonzero(is_break).astype(np.int32), lines[:-1], separator)


def _places(signs: Ints, wanted: str, file: str) -> Ints:
    found = []
    count = 0
    for start in range(0, len(signs), _STRETCH):
        stretch = signs[start : start + _STRETCH]
        is_wanted = np.logical_or.reduce([stretch == ord(sign) for sign in wanted])
        found.append(np.flatnonzero(is_wanted).astype(np.uint32) + start)
        count += len(found[-1])
        require_within_limits(file, cells=count // 2 if wanted == '"' else count)
    return np.concatenate(found)


def _outside(bounds: Ints, quotes: Ints) -> Ints:
    """Which bounds have an even number of quotes before them."""
    stretches = np.split(bounds, range(_STRETCH, len(bounds), _STRETCH))
    return np.concatenate([np.searchsorted(quotes, stretch) % 2 == 0 for stretch in stretches])


def _quotes(buffer: bytes, signs: Ints, separator: str, file: str) -> Ints:
    """The places of the quotes that open and close cells. In a file that a program wrote, they all do."""
    quotes = _places(signs, '"', file)
    may_adjoin = np.zeros(256, bool)
    may_adjoin[list(f'"\n{separator}'.encode())] = True
    if len(quotes) % 2 == 0 and may_adjoin[signs[quotes[::2] - 1]].all() and may_adjoin[signs[quotes[1::2] + 1]].all():
        return quotes
    return np.fromiter(_typed_quotes(buffer, separator, file), np.uint32)


def _typed_quotes(buffer: bytes, separator: str, file: str) -> Iterator[int]:
    """Passes over the quotes in `5" disk` and `"Weird" Al`, and allows spaces around a quoted cell."""
    ends = f"\n{separator}".encode()
    at = buffer.find(b'"')
    while at >= 0:
        before = at - 1
        while buffer[before] == ord(" ") and separator != " ":
            before -= 1
        after = at + 1
        if buffer[before] in ends:
            quoted = _QUOTED.match(buffer, at)
            if quoted and buffer[quoted.end()] in ends:
                after = quoted.end()
                yield from (at, after - 1)
            elif separator != "\t" and (not quoted or any(end in quoted[0] for end in ends)):
                raise Mistake(
                    'a quoted cell in this row does not end where it should; close it, and write a `"` in it as `""`',
                    Place(file, buffer.count(b"\n", 0, at)),
                )
        at = buffer.find(b'"', after)


def _separator(start: str) -> str:
    lines = [line for line in start.split("\n") if line.strip()][:300]
    # A single column of numbers such as 0,25 has its commas only in the numbers.
    if lines[1:] and not _ANY_SEPARATOR.search(lines[0]) and all(is_number(line.strip()) for line in lines[1:]):
        return NO_SEPARATOR if any("," in line for line in lines) else ","
    fits = {separator: _fit(lines, separator) for separator in _SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _fit(lines: list[str], separator: str) -> int:
    """A point for each row of the commonest width, and for each in which no other separator is left in text."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(cells for cells in islice(csv.reader(lines, delimiter=separator), 150) if cells[1:])
    clean = sum(all(not _ANY_SEPARATOR.search(cell) or is_number(cell.strip()) for cell in cells) for cells in rows)
    return clean + max(Counter(map(len, rows)).values(), default=0)
