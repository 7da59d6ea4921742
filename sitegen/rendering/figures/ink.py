"""Which parts of the page hold ink, so that a label can keep clear of them."""

from functools import lru_cache
from math import floor
from typing import TypeAlias

import numpy as np

from sitegen.rendering.figures.surface import WIDTH
from sitegen.stats.numerical.floats import Floats

# A grid of cells, row after row, as the bits of one number. To join, widen or test it takes a few operations.
Ink: TypeAlias = int

CELL = 4
_SPARE = 22  # blank cells after each row, and rows above the page, for a box that reaches out of it
_ROW = WIDTH // CELL + _SPARE  # a whole number of bytes
_CORNER = _SPARE * _ROW
_STRIDES = np.array([1, _ROW])


def ink_at(points: Floats) -> Ink:
    positions = (points / CELL).astype(np.intp).dot(_STRIDES)
    cells = np.zeros(positions.item(positions.argmax()) + 1, bool)
    cells[positions] = True
    return int.from_bytes(bytes(_CORNER // 8) + np.packbits(cells, bitorder="little").tobytes(), "little")


def ink_within(boxes: Floats) -> Ink:
    """All that lies in rows of left, top, right and bottom."""
    ink = 0
    for left, top, right, bottom in (boxes / CELL).astype(np.intp).tolist():
        ink |= _block(right - left + 1, bottom - top + 1) << (_CORNER + top * _ROW + left)
    return ink


def widened(ink: Ink, cells: int) -> Ink:
    for step in (1, _ROW) * cells:
        ink |= ink << step | ink >> step
    return ink


def touches(ink: Ink, left: float, top: float, right: float, bottom: float, margin: float = 0.0) -> bool:
    """Whether there is ink in this box, or within `margin` of it."""
    if not ink:
        return False
    first_column, last_column = floor((left - margin) / CELL), floor((right + margin) / CELL)
    first_row, last_row = floor((top - margin) / CELL), floor((bottom + margin) / CELL)
    from_the_corner = ink >> (_CORNER + first_row * _ROW + first_column)
    return from_the_corner & _block(last_column - first_column + 1, last_row - first_row + 1) != 0


@lru_cache(maxsize=1024)
def _block(columns: int, rows: int) -> int:
    """The bits of a box in the top left corner."""
    full_rows = ((1 << columns) - 1).to_bytes(_ROW // 8, "little") * rows
    return int.from_bytes(full_rows, "little")
