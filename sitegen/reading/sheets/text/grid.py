"""A file's cells as text. They stay in one buffer, and a column is worked on as arrays of places in it.

The *shape* of a cell is its text with every digit made a 1, but for a 0 that comes first. A million prices have a
handful of shapes, so it is the shapes that are parsed, and the digits are then fetched for all cells at once.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from sitegen.problems import Mistake, Place
from sitegen.reading.sheets.text.coding import CodedTexts, Ints, first_appearances, hashes
from sitegen.values.numerals import POINT

MOST_ROWS = 20_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 250_000_000
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff\x1a"
SPARE = 96  # a cell of up to this many bytes is fetched whole, so a buffer ends in as many spare ones
_WORD = 8
_BATCH = 2**17
_VARIED = 20_000  # rows that show whether nearly all cells of a column differ
_ENDS = 200
_FEW_COLUMNS = 50  # so many are looked at more quickly than the used width is found
_IS_PLAIN = np.array([bytes([byte]).isalnum() for byte in range(256)])
_SAFE_DIGITS = 18  # as many as fit in 64 bits
_FIRST_BYTES = np.tril(np.full((SPARE + 1, SPARE), 255, np.uint8), -1).view(np.uint64)
_NOT_A_FIRST_ZERO = re.compile(rb"[1-9]|(?<=[0-9])0")


def _as_typed(text: str) -> str:
    return normalize("NFC", text).replace("\xa0", " ")


def _unquoted(text: str) -> str:
    if text[-1:] != '"' or not text[:-1].startswith(('"', '="')):
        return text
    text = text.removeprefix("=")[1:-1].replace('""', '"').strip(PADDING)
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text  # Excel's guard for `007`


def shown(cell: str) -> str:
    return cell.replace(POINT, ".")


def shape_of(cell: str) -> str:
    return _NOT_A_FIRST_ZERO.sub(b"1", cell.encode()).decode()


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


class TextGrid:
    """Cell number i lies between `bounds[i]` and `bounds[i + 1]`, and row r begins with cell number `firsts[r]`."""

    def __init__(self, file: str, buffer: bytes, bounds: Ints, firsts: Ints, lines: Ints, separator: str) -> None:
        self.file = file
        self.lines = lines
        self.widths = np.diff(firsts)
        self.separator = separator  # none for a workbook, whose cells are not quoted either
        self._buffer = buffer
        self._bounds = bounds
        self._firsts = firsts
        self._shapes: dict[int, tuple[Ints, CodedTexts]] = {}  # by column: of the rows that were last asked for
        require_within_limits(file, rows=len(lines), columns=int(self.widths.max(initial=0)))

    @classmethod
    def of(cls, file: str, rows: Iterable[Sequence[str]]) -> "TextGrid":
        """From rows of text, one to a line, all of one width."""
        lines = ["\0".join(row).encode() + b"\0" for row in rows]
        buffer = b"".join([b"\0", *lines, bytes(SPARE)])
        bounds = np.flatnonzero(np.frombuffer(buffer, np.uint8)[:-SPARE] == 0)
        numbers = np.arange(len(lines) + 1)
        width = lines[0].count(0) if lines else 0
        return cls(file, buffer, bounds, numbers * width, numbers[1:], separator="")

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> Place:
        return Place(self.file, int(self.lines[row]))

    def row(self, row: int) -> list[str]:
        bounds = self._bounds[self._firsts[row] : self._firsts[row + 1] + 1].tolist()
        return self._decoded([self._buffer[start + 1 : end] for start, end in pairwise(bounds)])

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
        pairs = self._fetched(self._spans(0, rows)[0], 2)
        return np.asarray(_IS_PLAIN.take(pairs[:, 0]) | (_IS_PLAIN.take(pairs[:, 1]) & (pairs[:, 0] == ord('"'))))

    def _rows_to_search(self, column: int, rows: Ints, like: Sequence[int]) -> Ints | None:
        """Positions in `rows`, or None for all of them.

        A million different addresses would take seconds to read. In such a column it is enough to search the rows at
        each end, those with an empty cell, and those as long as one of `like`.
        """
        if len(rows) <= _VARIED:
            return None
        spans = self._spans(column, rows[:_VARIED])
        shapes, texts = (len(self._distinct(*spans, as_shapes)[1]) for as_shapes in (True, False))
        if shapes < 0.1 * _VARIED or texts < 0.9 * _VARIED:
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
        """`rows` rise. Finding the table and reading it ask for ever fewer, so the last answer is kept."""
        known_rows, known = self._shapes.get(column, (None, None))
        if known and known_rows is rows:
            return known
        positions = _positions(rows, known_rows) if known_rows is not None else None
        shapes = known.take(positions) if known and positions is not None else self._coded(column, rows, as_shapes=True)
        if 2 * len(rows) >= len(self):
            self._shapes[column] = rows, shapes
        return shapes

    def texts(self, column: int, rows: Ints) -> CodedTexts:
        if column in self._shapes and not any("0" in text or "1" in text for text in self._shapes[column][1].texts):
            return self.shapes(column, rows)
        return self._coded(column, rows, as_shapes=False)

    def search(
        self, column: int, rows: Ints, test: Callable[[str], object], like: Sequence[int] = ()
    ) -> dict[int, str]:
        """The shapes that pass a test, by their positions in `rows`."""
        positions = self._rows_to_search(column, rows, like)
        shapes = self.shapes(column, rows if positions is None else rows[positions])
        hits = np.flatnonzero(shapes.where(test))
        places = hits if positions is None else positions[hits]
        return {at: shapes.texts[code] for at, code in zip(places.tolist(), shapes.codes[hits].tolist(), strict=True)}

    def digits(self, column: int, rows: Ints, shape: str) -> Callable[[int, int], Ints]:
        """For cells of one shape: the numbers that their digits make between two places in that shape."""
        starts, ends = self._spans(column, rows)
        written = self._buffer[starts[0] : ends[0]]
        offsets = (at for at, byte in enumerate(written) if byte in b"0123456789")
        offset_of = {at: next(offsets) for at, sign in enumerate(shape) if sign in "01"}
        values = self._fetched(starts, len(written))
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

    def _spans(self, column: int, rows: Ints) -> tuple[Ints, Ints]:
        """A row that ends before the column has a blank there."""
        first, last = int(rows[0]), int(rows[-1]) + 1
        width = int(self.widths[first])
        if last - first == len(rows) and width > column and (self.widths[first:last] == width).all():
            start, end = self._firsts[first] + column, self._firsts[last]
            return self._bounds[start:end:width] + np.intp(1), self._bounds[start + 1 : end + 1 : width]
        is_there = self.widths[rows] > column
        cells = np.where(is_there, self._firsts[rows] + column, 0)
        starts = self._bounds[cells].astype(np.intp) + 1
        return starts, np.where(is_there, self._bounds[cells + 1], starts)

    def _decoded(self, cells: Collection[bytes]) -> list[str]:
        joined = _as_typed(b"\0".join(cells).decode())
        texts = [text.strip(PADDING) for text in joined.split("\0")] if cells else []
        return list(map(_unquoted, texts)) if self.separator and '"' in joined else texts

    def _coded(self, column: int, rows: Ints, as_shapes: bool) -> CodedTexts:
        """Texts come in order of first appearance. One that is padded in two ways comes twice."""
        codes = np.empty(len(rows), np.int32)
        seen: dict[bytes, int] = {}
        for at in range(0, len(rows), _BATCH):
            local, texts = self._distinct(*self._spans(column, rows[at : at + _BATCH]), as_shapes)
            codes[at : at + _BATCH] = np.array([seen.setdefault(text, len(seen)) for text in texts], np.int32).take(
                local
            )
        return CodedTexts(codes, self._decoded(seen))

    def _distinct(self, starts: Ints, ends: Ints, as_shapes: bool) -> tuple[Ints, list[bytes]]:
        lengths = ends - starts
        if lengths.max() <= SPARE:
            words = self._padded(starts, lengths)
            if as_shapes:
                _blur(words.view(np.uint8))
            codes, firsts = first_appearances(hashes(words))
            if (words == words[firsts].take(codes, axis=0)).all():
                return codes, words[firsts].view(f"S{words[0].nbytes}").ravel().tolist()
        return np.arange(len(starts)), list(self._one_by_one(starts, ends, as_shapes))

    def _one_by_one(self, starts: Ints, ends: Ints, as_shapes: bool) -> Iterator[bytes]:
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            written = self._buffer[start:end]
            yield _NOT_A_FIRST_ZERO.sub(b"1", written) if as_shapes else written

    def _padded(self, starts: Ints, lengths: Ints) -> Ints:
        """A row of words for each cell, filled out with zeros."""
        count = max(1, -(-int(lengths.max()) // _WORD))
        words = self._fetched(starts, count * _WORD).view(np.uint64)
        words &= np.ascontiguousarray(_FIRST_BYTES[:, :count]).take(lengths, axis=0)
        return words

    def _fetched(self, starts: Ints, length: int) -> Ints:
        """A row of so many bytes from each start."""
        windows: Ints = np.ndarray(len(self._buffer) - length + 1, f"V{length}", self._buffer, strides=(1,))
        return windows[starts].view(np.uint8).reshape(len(starts), length)


def _positions(rows: Ints, among: Ints) -> Ints | None:
    """Where rows stand among others, if they all do."""
    if len(among) and among[-1] - among[0] + 1 == len(among):
        return rows - among[0] if not len(rows) or (among[0] <= rows[0] and rows[-1] <= among[-1]) else None
    positions = np.searchsorted(among, rows)
    return positions if (among.take(positions, mode="clip") == rows).all() else None


def _blur(cells: Ints) -> None:
    """Turn cells into their shapes."""
    values = cells - np.uint8(ord("0"))
    is_digit = values < 10
    follows_digit = np.roll(is_digit, 1)
    follows_digit[:, 0] = False
    becomes_one = is_digit & (follows_digit | (values > 0))
    cells -= (values - np.uint8(1)) * becomes_one
