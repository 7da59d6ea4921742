"""Bytes in which many cells lie. Each is given by its start and its end, and they are worked on all together.

The *shape* of a cell is its text with every digit made a 1, but for a 0 that comes first. A million prices have a
handful of shapes, so it is the shapes that are parsed, and the digits are then fetched for all cells at once.
"""

import re
from typing import NamedTuple

import numpy as np

from sitegen.reading.sheets.text.coding import Ints, first_appearances, hashes

_WORD = 8
_LONGEST = 96  # bytes; longer cells are taken one by one
_FIRST_BYTES = np.tril(np.full((_LONGEST + 1, _LONGEST), 255, np.uint8), -1).view(np.uint64)
_NOT_A_FIRST_ZERO = re.compile(rb"[1-9]|(?<=[0-9])0")


class Extents(NamedTuple):
    starts: Ints
    ends: Ints


def shape_of(cell: str) -> str:
    return _NOT_A_FIRST_ZERO.sub(b"1", cell.encode()).decode()


class Buffer:
    def __init__(self, content: bytes) -> None:
        self.content = content

    def fetched(self, starts: Ints, length: int) -> Ints:
        """A row of so many bytes from each start, with zeros past the end."""
        last = len(self.content) - length
        if last < 0:
            return Buffer(self.content + bytes(length)).fetched(starts, length)
        windows: Ints = np.ndarray(last + 1, f"V{length}", self.content, strides=(1,))
        if starts[-1] <= last:  # they rise
            rows = windows[starts]
        else:
            rows = windows[np.minimum(starts, last)]
            late = np.flatnonzero(starts > last)
            rows[late] = [self.content[start:].ljust(length, b"\0") for start in starts[late].tolist()]
        return rows.view(np.uint8).reshape(len(starts), length)

    def cells(self, extents: Extents, as_shapes: bool) -> list[bytes]:
        words = self._padded(extents, as_shapes)
        if words is not None:
            return list(words.view(f"S{words[0].nbytes}").ravel().tolist())
        cells = [self.content[start:end] for start, end in zip(*(each.tolist() for each in extents), strict=True)]
        return [_NOT_A_FIRST_ZERO.sub(b"1", cell) for cell in cells] if as_shapes else cells

    def numbered(self, extents: Extents, as_shapes: bool) -> tuple[Ints, Ints]:
        """A code for each cell, counted in order of first appearance, and where each code first appears."""
        words = self._padded(extents, as_shapes)
        if words is not None:
            codes, firsts = first_appearances(hashes(words))
            if words.shape[1] == 1 or (words == words[firsts].take(codes, axis=0)).all():
                return codes, firsts
        seen: dict[bytes, int] = {}
        return first_appearances(
            np.array([seen.setdefault(cell, len(seen)) for cell in self.cells(extents, as_shapes)])
        )

    def _padded(self, extents: Extents, as_shapes: bool) -> Ints | None:
        """A row of words for each cell, filled out with zeros. None if some cell is too long."""
        lengths = extents.ends - extents.starts
        count = max(1, -(-int(lengths.max()) // _WORD))
        if count * _WORD > _LONGEST:
            return None
        words = self.fetched(extents.starts, count * _WORD).view(np.uint64)
        words &= np.ascontiguousarray(_FIRST_BYTES[:, :count]).take(lengths, axis=0)
        if as_shapes:
            _blur(words.view(np.uint8))
        return words


def _blur(cells: Ints) -> None:
    """Turn cells into their shapes."""
    values = cells - np.uint8(ord("0"))
    is_digit = values < 10
    follows_digit = np.roll(is_digit, 1)
    follows_digit[:, 0] = False
    becomes_one = is_digit & (follows_digit | (values > 0))
    cells -= (values - np.uint8(1)) * becomes_one
