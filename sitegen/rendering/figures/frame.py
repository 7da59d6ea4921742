"""The axes. Given `x.limits`, the margins depend on the kinds of axis alone, so a slider's figures all line up."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sitegen.model.charts import Axis, Chart
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.scales import Scale, limits
from sitegen.rendering.figures.surface import DESKTOP_TYPE, LINE, PHONE_TYPE, WIDTH, Rect
from sitegen.rendering.figures.text import Text, one_line, width
from sitegen.rendering.figures.ticks import choices

_MARGIN = 33  # half of "100%"
_NUMBERS_MARGIN = 78
_NAMES_MARGIN = 200
_GAP = 8
_TICK = 5
_DROP = 11  # from the x axis to its labels, which so clear the lowest label of the y axis
_HEAD = 1.5 * LINE + 2
_MOST_ROWS = 60


class Frame(NamedTuple):
    x: Scale
    y: Scale
    ceiling: float  # the foot of the key
    strokes: list[Stroke]
    texts: list[Text]

    @property
    def plot(self) -> Rect:
        top, bottom = sorted((self.y.start, self.y.end))
        return Rect(self.x.start, top, self.x.end, bottom)


def height(chart: Chart) -> int:
    rows = min(len(chart.y.names), _MOST_ROWS)
    if not rows:
        return round(WIDTH * min(max(chart.aspect, 0.35), 2))
    # A few names have two lines each. Many have one, and leave two over for a key.
    lines = max(2 * rows, 4) if rows <= 10 else rows + 2
    return round(lines * (LINE + 1) + _HEAD + _foot(chart.x))


def key_room(chart: Chart) -> float:
    """The height that the plot can spare."""
    least_plot = min(len(chart.y.names), _MOST_ROWS) * LINE or 4 * LINE
    return height(chart) - _HEAD - _foot(chart.x) - least_plot - _GAP


def frame(chart: Chart, ceiling: float, right_margin: float = _MARGIN) -> Frame:
    """The axes, in the room below the key. Above the plot is a line for the y axis's title and for labels."""
    title = Text(one_line(chart.y.label), 0, ceiling + 1, 1, 1, "title", WIDTH, 2)
    top, bottom = round(title.box().bottom + LINE / 2 + 1), round(height(chart) - _foot(chart.x))
    y_ends = (top, bottom) if chart.y.names else (bottom, top)
    y = Scale(*limits(chart, "y"), chart.y.scale == "log", *y_ends)
    beside = _names_beside(chart.y, y) if chart.y.names else _numbers_beside(chart.y, y)

    left = _left_margin(chart, beside)
    x = Scale(*limits(chart, "x"), chart.x.scale == "log", left, WIDTH - right_margin)
    below = _names_below(chart.x, x, bottom) if chart.x.names else _numbers_below(chart.x, x, bottom)
    # A label too long for the margin runs on into the plot, with a halo, rather than move it.
    beside = [
        text._replace(x=left - _GAP, classes=text.classes or "halo" * (width(text.words) > left)) for text in beside
    ]
    if width(title.words) < WIDTH / 2:  # a short title stands over the tick labels
        title = title._replace(x=max(round(left - _GAP - width(title.words, DESKTOP_TYPE)), 0))

    grid = [[x.start, text.y, x.end, text.y] for text in beside]
    axis = [[x.start, bottom, x.end, bottom], *([text.x, bottom, text.x, bottom + _TICK] for text in below)]
    strokes = [_lines(grid, "grid"), _lines(axis if below else [], "axis")]
    footer = Text(one_line(chart.x.label), (x.start + x.end) / 2, height(chart) - LINE - 1, 0, 1, "title")
    return Frame(x, y, ceiling, strokes, [text for text in (title, *beside, *below, footer) if text.words])


def _left_margin(chart: Chart, labels: list[Text]) -> int:
    usual = _MARGIN if chart.y.ticks == "none" or chart.y.names else _NUMBERS_MARGIN
    if chart.x.limits and chart.x.ticks != "none":
        return _NAMES_MARGIN if chart.y.names else usual
    return min(max([usual, *(math.ceil(width(label.words)) + _GAP for label in labels)]), _NAMES_MARGIN)


def _foot(axis: Axis) -> float:
    lines = 2 if axis.names else axis.ticks != "none"
    return _DROP + 1 + LINE * (lines + bool(axis.label))


def _lines(ends: list[list[float]], classes: str) -> Stroke:
    return Stroke(np.array([[*line, np.nan, np.nan] for line in ends]).reshape(-1, 2), classes)


def _numbers_below(axis: Axis, x: Scale, bottom: float) -> list[Text]:
    for ticks in choices(axis, x.low, x.high, 11 if axis.ticks == "counts" else 8):
        places = x([value for value, _ in ticks]).tolist()
        texts = [Text(label, at, bottom + _DROP, 0, 1) for at, (_, label) in zip(places, ticks, strict=True)]
        if all(b.left - a.right >= 0.7 * PHONE_TYPE for a, b in pairwise(text.box() for text in texts)):
            return texts
    return []


def _numbers_beside(axis: Axis, y: Scale) -> list[Text]:
    most = min(max(int((y.start - y.end) / 42), 3), 7)
    for ticks in choices(axis, y.low, y.high, most):
        places = y([value for value, _ in ticks]).tolist()
        if all(a - b >= LINE for a, b in pairwise(places)):
            return [Text(label, 0, at, -1, 0) for at, (_, label) in zip(places, ticks, strict=True)]
    return []


def _named(axis: Axis, scale: Scale, least_room: float) -> tuple[list[tuple[str, float]], float]:
    """Every name, or every so many, with its place; and the room that each has."""
    pitch = (scale.end - scale.start) / (scale.high - scale.low)
    stride = math.ceil(least_room / pitch)
    shown = range(max(math.ceil(scale.low), 0), min(math.floor(scale.high) + 1, len(axis.names)), stride)
    return list(zip((one_line(axis.names[i]) for i in shown), scale(shown).tolist(), strict=True)), pitch * stride


def _names_below(axis: Axis, x: Scale, bottom: float) -> list[Text]:
    longest = max(width(one_line(name)) for name in axis.names)
    names, room = _named(axis, x, min(longest, 3 * PHONE_TYPE) + _GAP)
    return [
        Text(name, at, bottom + _DROP, 0, 1, "name", min(room - _GAP, 2 * at, 2 * (WIDTH - at)), 2)
        for name, at in names
    ]


def _names_beside(axis: Axis, y: Scale) -> list[Text]:
    names, room = _named(axis, y, LINE)
    roomy = all(min(room / 2, at - y.start, y.end - at) >= LINE for _, at in names)
    return [Text(name, 0, at, -1, 0, "name", _NAMES_MARGIN - _GAP, 2 if roomy else 1) for name, at in names]
