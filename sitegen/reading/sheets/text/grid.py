"""A file's cells as text. They stay in its bytes, and a column is worked on as arrays of places in them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from sitegen.problems import Mistake, Place
from sitegen.reading.sheets.text.buffer import Buffer, Extents
from sitegen.reading.sheets.text.coding import CodedTexts, Ints, used
from sitegen.values.numerals import POINT

MOST_ROWS = 20_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 250_000_000
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff\x1a"
_BATCH = 2**16
_VARIED = 20_000  # rows that show whether nearly all cells of a column differ
_ENDS = 200
_FEW_COLUMNS = 50  # so many are looked at more quickly than the used width is found
_IS_PLAIN = np.array([bytes([byte]).isalnum() for byte in range(256)])
_SAFE_DIGITS = 18  # as many as fit in 64 bits


def _as_typed(text: str) -> str:
    return normalize("NFC", text).replace("\xa0", " ")


def _unquoted(text: str) -> str:
    if text[-1:] != '"' or not text[:-1].startswith(('"', '="')):
        return text
    text = text.removeprefix("=")[1:-1].replace('""', '"').strip(PADDING)
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text  # Excel's guard for `007`


def shown(cell: str) -> str:
    return cell.replace(POINT, ".")


def require_within_limits(file: str, *, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise Mistake(
                f"the table spans more than the limit of {most:,} {what}; keep only what you use", Place(file)
            )


class Repeats(NamedTuple):
    """Rows, as the first that holds each text or shape, and the position of each row's own among those."""

    codes: Ints
    rows: Ints

    def of(self, rows: Ints) -> "Repeats":
        is_unbroken = rows[-1] - rows[0] + 1 == len(rows)
        codes, kept = used(self.codes[rows[0] : rows[-1] + 1] if is_unbroken else self.codes.take(rows), len(self.rows))
        return Repeats(codes, self.rows[kept])


class TextGrid:
    """Cell number i lies between `bounds[i]` and `bounds[i + 1]`, and row r begins with cell number `firsts[r]`."""

    def __init__(self, file: str, content: bytes, bounds: Ints, firsts: Ints, lines: Ints, separator: str) -> None:
        self.file = file
        self.lines = lines
        self.widths = np.diff(firsts)
        self.separator = separator  # none for a workbook, whose cells are not quoted either
        self._buffer = Buffer(content)
        self._bounds = bounds
        self._firsts = firsts
        self._by_text: dict[int, Repeats | None] = {}  # both by column, and for all rows of a long file
        self._by_shape: dict[int, Repeats] = {}
        require_within_limits(file, rows=len(lines), columns=int(self.widths.max(initial=0)))

    @classmethod
    def of(cls, file: str, rows: Iterable[Sequence[str]]) -> "TextGrid":
        """From rows of text, one to a line, all of one width."""
        lines = ["\0".join(row).encode() + b"\0" for row in rows]
        content = b"".join([b"\0", *lines])
        bounds = np.flatnonzero(np.frombuffer(content, np.uint8) == 0)
        numbers = np.arange(len(lines) + 1)
        width = lines[0].count(0) if lines else 0
        return cls(file, content, bounds, numbers * width, numbers[1:], separator="")

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> Place:
        return Place(self.file, int(self.lines[row]))

    def row(self, row: int) -> list[str]:
        bounds = self._bounds[self._firsts[row] : self._firsts[row + 1] + 1].tolist()
        return self._decoded([self._buffer.content[start + 1 : end] for start, end in pairwise(bounds)])

    @cached_property
    def _used_width(self) -> int:
        """Up to the last column that holds anything. A spreadsheet may write thousands of separators after it."""
        filled = np.flatnonzero(np.diff(self._bounds) > 1)
        rows = np.searchsorted(self._firsts, filled, "right") - 1
        return int((filled - self._firsts[rows]).max(initial=-1)) + 1

    def is_beyond_use(self, column: int) -> bool:
        return column > _FEW_COLUMNS and column >= self._used_width

    def begin_plainly(self, rows: Ints) -> NDArray[np.bool_]:
        """Which rows have a digit or a Latin letter in their first two bytes, and so are not empty."""
        pairs = self._buffer.fetched(self._extents(0, rows).starts, 2)
        return np.asarray(_IS_PLAIN.take(pairs[:, 0]) | (_IS_PLAIN.take(pairs[:, 1]) & (pairs[:, 0] == ord('"'))))

    def _rows_to_search(self, column: int, rows: Ints, like: Sequence[int]) -> Ints | None:
        """Positions in `rows`, or None for all of them.

        A million different addresses would take seconds to read. In such a column it is enough to search the rows at
        each end, those with an empty cell, and those as long as one of `like`.
        """
        if len(rows) <= _VARIED or self._repeats(column) or self._variety(column, as_shapes=True) < 0.1:
            return None
        lengths = np.diff(self._bounds.take(self._firsts))
        is_searched = self.widths < self.widths[rows[0]]
        for row in like:
            is_searched |= lengths == lengths[row]
        empty_cells = np.flatnonzero(np.diff(self._bounds) == 1)
        is_searched[np.searchsorted(self._firsts, empty_cells, "right") - 1] = True
        is_searched[rows[:_ENDS]] = is_searched[rows[-_ENDS:]] = True
        return np.flatnonzero(is_searched[rows])

    def shapes(self, column: int, rows: Ints) -> CodedTexts:
        """`rows` rise, here and below. A text that is padded in two ways comes twice."""
        return self._coded(column, rows, as_shapes=True)

    def texts(self, column: int, rows: Ints) -> CodedTexts:
        return self._coded(column, rows, as_shapes=False)

    def repeats(self, column: int, rows: Ints) -> Repeats | None:
        """For a long column whose texts recur, so that it pays to read each only once."""
        whole = self._repeats(column) if len(rows) > _VARIED else None
        return whole and whole.of(rows)

    def search(
        self, column: int, rows: Ints, test: Callable[[str], object], like: Sequence[int] = ()
    ) -> dict[int, str]:
        """The shapes that pass a test, by their positions in `rows`."""
        positions = self._rows_to_search(column, rows, like)
        if positions is None and len(rows) > _VARIED:
            # Most often only the row of names passes, which is cheaper to find among all rows than to leave out.
            whole = self._whole(column, as_shapes=True)
            shapes = CodedTexts(whole.codes, self._read(column, whole.rows, as_shapes=True))
            hits = np.flatnonzero(shapes.where(test))
            hits = hits[rows.take(np.searchsorted(rows, hits), mode="clip") == hits]
            places = np.searchsorted(rows, hits)
        else:
            shapes = self.shapes(column, rows if positions is None else rows[positions])
            hits = np.flatnonzero(shapes.where(test))
            places = hits if positions is None else positions[hits]
        return {at: shapes.texts[code] for at, code in zip(places.tolist(), shapes.codes[hits].tolist(), strict=True)}

    def digits(self, column: int, rows: Ints, shape: str) -> Callable[[int, int], Ints]:
        """For cells of one shape: the numbers that their digits make between two places in that shape."""
        starts, ends = self._extents(column, rows)
        written = self._buffer.content[starts[0] : ends[0]]
        offsets = (at for at, byte in enumerate(written) if byte in b"0123456789")
        offset_of = {at: next(offsets) for at, sign in enumerate(shape) if sign in "01"}
        values = self._buffer.fetched(starts, len(written))
        values -= ord("0")

        def number(places: Sequence[int]) -> Ints:
            if len(places) > _SAFE_DIGITS:
                high = number(places[:-_SAFE_DIGITS])
                low = number(places[-_SAFE_DIGITS:])
                return high.astype(object) * 10**_SAFE_DIGITS + low.astype(object) if high.any() else low
            total: Ints = np.zeros(len(rows), np.int32 if len(places) < 10 else np.int64)
            for at in places:
                total *= 10
                total += values[:, offset_of[at]] if at in offset_of else int(shape[at])
            return total.astype(np.int64, copy=False)

        return lambda start, end: number([at for at in range(start, end) if shape[at].isdecimal()])

    def _extents(self, column: int, rows: Ints) -> Extents:
        """A row that ends before the column has a blank at its end."""
        first = int(rows[0])
        last = int(rows[-1]) + 1
        width = int(self.widths[first])
        if last - first == len(rows) and width > column and (self.widths[first:last] == width).all():
            start = self._firsts[first] + column
            end = self._firsts[last]
            return Extents(self._bounds[start:end:width] + np.intp(1), self._bounds[start + 1 : end + 1 : width])
        widths = self.widths.take(rows)
        cells = self._firsts.take(rows) + np.minimum(column, widths - 1)
        ends = self._bounds.take(cells + 1)
        return Extents(np.where(widths > column, self._bounds.take(cells) + np.intp(1), ends), ends)

    def _coded(self, column: int, rows: Ints, as_shapes: bool) -> CodedTexts:
        if not len(rows):
            return CodedTexts(np.empty(0, np.int32), [])
        is_most = len(rows) > max(_VARIED, len(self) // 2)
        codes, firsts = self._whole(column, as_shapes).of(rows) if is_most else self._numbered(column, rows, as_shapes)
        return CodedTexts(codes, self._read(column, firsts, as_shapes))

    def _whole(self, column: int, as_shapes: bool) -> Repeats:
        by_text = self._repeats(column)
        if not as_shapes:
            return by_text or self._numbered(column, np.arange(len(self)), as_shapes)
        if column not in self._by_shape:
            found = self._numbered(column, by_text.rows if by_text else np.arange(len(self)), as_shapes)
            codes = found.codes.astype(np.min_scalar_type(len(found.rows)))
            self._by_shape[column] = Repeats(codes.take(by_text.codes) if by_text else codes, found.rows)
        return self._by_shape[column]

    def _repeats(self, column: int) -> Repeats | None:
        if column not in self._by_text:
            recurs = self._variety(column, as_shapes=False) < 0.9
            self._by_text[column] = self._numbered(column, np.arange(len(self)), as_shapes=False) if recurs else None
        return self._by_text[column]

    def _variety(self, column: int, as_shapes: bool) -> float:
        """The share of the first cells that differ from all before them."""
        return len(self._numbered(column, np.arange(_VARIED), as_shapes).rows) / _VARIED

    def _numbered(self, column: int, rows: Ints, as_shapes: bool) -> Repeats:
        """In batches that fit the processor's cache, and then over the first rows of all the batches."""
        codes = np.empty(len(rows), np.int32)
        firsts = []
        count = 0
        for at in range(0, len(rows), _BATCH):
            batch = rows[at : at + _BATCH]
            local, places = self._buffer.numbered(self._extents(column, batch), as_shapes)
            codes[at : at + _BATCH] = local + count
            firsts.append(batch[places])
            count += len(places)
        candidates = np.concatenate(firsts)
        if len(firsts) == 1:
            return Repeats(codes, candidates)
        merged, places = self._buffer.numbered(self._extents(column, candidates), as_shapes)
        return Repeats(merged.take(codes), candidates[places])

    def _read(self, column: int, rows: Ints, as_shapes: bool) -> list[str]:
        return self._decoded(self._buffer.cells(self._extents(column, rows), as_shapes))

    def _decoded(self, cells: Collection[bytes]) -> list[str]:
        joined = _as_typed(b"\0".join(cells).decode())
        texts = [text.strip(PADDING) for text in joined.split("\0")] if cells else []
        return list(map(_unquoted, texts)) if self.separator and '"' in joined else texts
