"""A key above the plot, for the marks that cannot be labelled directly."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sitegen.model.charts import Area, Bars, Box, Dots, Mark, Stems
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.shapes import dots, style
from sitegen.rendering.figures.surface import LINE, WIDTH, colour_class
from sitegen.rendering.figures.text import Text, one_line, width

_SAMPLE = 26
_INDENT = _SAMPLE + 10
_GUTTER = 14
_MOST_COLUMNS = 4
_MOST_UNALIGNED = 6


class Key(NamedTuple):
    height: float
    strokes: list[Stroke]
    texts: list[Text]


def key(marks: list[Mark], most_height: float) -> Key:
    """Entries in rows, shortened no more than it takes to fit. Any that still do not fit are counted."""
    if not marks:
        return Key(0, [], [])
    labels = [one_line(mark.label) for mark in marks]
    wanted = [width(label) + _INDENT + _GUTTER for label in labels]
    if len(marks) > _MOST_UNALIGNED:
        wanted = [max(wanted)] * len(marks)
    most_rows = max(int(most_height / LINE), 1)
    for columns in range(1, _MOST_COLUMNS + 1):
        slots = [slot for slot in _flow([min(wide, WIDTH / columns) for wide in wanted]) if slot.row < most_rows]
        if len(slots) == len(marks):
            break
    strokes: list[Stroke] = []
    texts: list[Text] = []
    for mark, label, (x, row, wide) in zip(marks, labels, slots, strict=False):
        y = (row + 0.5) * LINE + 1
        if len(texts) == len(slots) - 1 < len(marks) - 1:
            texts.append(Text(f"and {len(marks) - len(texts)} more", x, y, 1, 0, room=WIDTH - x))
        else:
            strokes += _sample(mark, round(x) + 2, y)
            texts.append(Text(label, x + _INDENT, y, 1, 0, colour_class(mark.colour), wide - _INDENT - _GUTTER + 0.01))
    return Key(texts[-1].y + LINE / 2 + 4, strokes, texts)


class _Slot(NamedTuple):
    x: float
    row: int
    width: float


def _flow(widths: list[float]) -> Iterator[_Slot]:
    x, row = 0.0, 0
    for wide in widths:
        if x + wide > WIDTH + 0.01:
            x, row = 0, row + 1
        yield _Slot(x, row, wide)
        x += wide


def _sample(mark: Mark, x: float, y: float) -> list[Stroke]:
    end, middle = x + _SAMPLE, np.array([[x + _SAMPLE / 2, y]])
    if isinstance(mark, Area | Bars | Box):
        return [Stroke(np.array([[x, y + 7], [x, y - 7], [end, y - 7], [end, y + 7]]), style(mark))]
    if isinstance(mark, Dots | Stems):
        return dots(mark, middle)
    line = Stroke(np.array([[x, y], [end, y]]), style(mark))
    return [line, *dots(mark, middle)] if getattr(mark, "dots", False) else [line]
