"""Whether boxes on the page are clear of ink and of each other, asked of many boxes at once."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sitegen.rendering.figures.surface import WIDTH, Rect
from sitegen.stats.numerical.floats import Floats

CELL = 4


class Ink:
    """The cells of a grid that hold ink, as running totals: any box's count then takes four look-ups."""

    def __init__(self, clouds: Iterable[Floats], height: float) -> None:
        self._last = np.array([[WIDTH], [int(height)]] * 2) // CELL + 1
        cells = np.zeros(self._last[:2, 0] + 1, np.int32)
        for points in clouds:
            x, y = (points / CELL).astype(int).T + 1
            cells[x, y] = 1
        self._is_blank = not cells.any()
        self._totals = cells if self._is_blank else cells.cumsum(1, np.int32).cumsum(0, np.int32)

    def touches(self, boxes: Floats, margin: float = 0) -> NDArray[np.bool_]:
        """`boxes` has a row for each of left, top, right and bottom."""
        if self._is_blank:
            return np.zeros(boxes.shape[1], bool)
        grown = boxes + np.array([[-margin], [-margin], [margin + CELL], [margin + CELL]])
        left, top, right, bottom = np.minimum(np.maximum(grown / CELL, 0), self._last).astype(int)
        totals = self._totals
        return np.asarray(totals[right, bottom] + totals[left, top] > totals[left, bottom] + totals[right, top])


def overlaps(boxes: Floats, others: list[Rect], margin: float = 0) -> NDArray[np.bool_]:
    """Whether each box meets any of the others, or comes within `margin` of its sides."""
    left, top, right, bottom = np.array(others).reshape(-1, 4).T[:, :, None]
    meets = (boxes[0] < right + margin) & (boxes[2] > left - margin) & (boxes[1] < bottom) & (boxes[3] > top)
    return np.asarray(meets.any(axis=0))


def within(boxes: Floats, room: Rect) -> NDArray[np.bool_]:
    left, top, right, bottom = boxes
    return np.asarray((left >= room.left) & (top >= room.top) & (right <= room.right) & (bottom <= room.bottom))
