"""The axes of each panel, with their ticks, grid lines and titles."""

import math
import re
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from sitegen.model.axes import Axis, Span
from sitegen.model.shapes import Tiles
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.names import MOST_ROWS, AxisLabels, lines_beside, names_below, names_beside
from sitegen.rendering.figures.scales import Scale
from sitegen.rendering.figures.scene import Scene, stands_on_zero
from sitegen.rendering.figures.surface import DESKTOP_TYPE, LEADING, LINE, PHONE_TYPE, WIDTH, Rect
from sitegen.rendering.figures.text import Text, lines_for, one_line, width
from sitegen.rendering.figures.ticks import choices

MARGIN = 33  # half of "100%"
_NUMBERS_MARGIN = 78
_WIDEST_MARGIN = 340
_GAP = 8
_TICK = 5
_DROP = 11  # from the x axis to its labels, which so clear the lowest label of the y axis
_HEAD = 1.5 * LINE + 2
_GUTTER = 40
_THINNEST_BAR = 11
_BOLD = 1.14  # how much wider it is


class Frame(NamedTuple):
    x: Scale
    y: Scale
    ceiling: float  # as high as a label may go
    strokes: list[Stroke]
    texts: list[Text]

    @property
    def plot(self) -> Rect:
        top, bottom = sorted((self.y.start, self.y.end))
        return Rect(self.x.start, top, self.x.end, bottom)


class Framework(NamedTuple):
    frames: list[Frame]
    height: int


def framework(scene: Scene, limits: tuple[Span, Span], ceiling: float, right_margin: float = MARGIN) -> Framework:
    """A frame for each panel, below the key. Above them is a line for the y axis's title and for labels."""
    title = Text(one_line(scene.y.label), 0, ceiling + 1, 1, 1, "title", WIDTH, 2)
    top = round(title.box().bottom + LINE / 2 + 1)
    columns = _columns(scene)
    tall = _plot_height(scene, top, columns)
    left = left_margin(scene, limits[1], tall)
    wide = (WIDTH - left - right_margin - _GUTTER * (columns - 1)) / columns
    names = [one_line(name) for name in scene.panels]
    name_room = (wide + min(_GUTTER - _GAP, right_margin)) / _BOLD
    name_lines = lines_for(names, name_room, 2) if any(names) else 0
    head = name_lines * LINE + 2 * _GAP if name_lines else 0

    frames = []
    foot = desktop_foot = 0.0
    for position, name in enumerate(names):
        row, column = divmod(position, columns)
        start = round(left + column * (wide + _GUTTER))
        bottom = round(top + (row + 1) * (head + tall) + (row * _GAP - LINE / 2 if head else 0))
        x = Scale(*limits[0], scene.x.scale == "log", start, round(start + wide))
        y = _upright_scale(scene.y, limits[1], bottom - tall, bottom)
        beside = [text._replace(x=left - _GAP) for text in _beside(scene, y)]
        below = _below(scene.x, x, bottom + _DROP, _GUTTER / 2 if columns > 1 else WIDTH)
        texts = [Text(name, start, bottom - tall - _GAP, 1, -1, "panel", name_room, name_lines)]
        if column == 0:
            texts += beside
        if position + columns >= len(names):
            texts += below.texts
            foot = max(foot, bottom + _DROP + below.depth + 1)
            desktop_foot = max(desktop_foot, bottom + _DROP + (below.desktop_depth or below.depth) + 1)
        strokes = _lines(scene, x, y, [text.y for text in beside], sorted({text.x for text in below.texts}))
        frames.append(Frame(x, y, ceiling, strokes, [text for text in texts if text.words]))

    if width(title.words) < WIDTH / 2:  # a short title stands over the tick labels
        title = title._replace(x=max(round(left - _GAP - width(title.words, DESKTOP_TYPE)), 0))
    footer = Text(one_line(scene.x.label), (left + WIDTH - right_margin) / 2, foot, 0, 1, "title", WIDTH, 2)
    footers = [footer._replace(screen="on-phone"), footer._replace(y=desktop_foot, screen="on-desktop")]
    frames[0].texts.extend(text for text in (title, *(footers if desktop_foot < foot else [footer])) if text.words)
    return Framework(frames, round(footer.box().bottom + 1 if footer.words else foot + 1))


def left_margin(scene: Scene, y_limits: Span, tall: float | None = None) -> float:
    """Room for the labels of the y axis."""
    tall = tall or _plot_height(scene, _HEAD, _columns(scene))
    labels = [text._replace(x=WIDTH).box() for text in _beside(scene, _upright_scale(scene.y, y_limits, 0, tall))]
    needed = max((math.ceil(box.right - box.left) + _GAP for box in labels), default=0)
    usual = MARGIN if scene.y.ticks == "none" or scene.y.names else _NUMBERS_MARGIN
    return min(max(usual, needed, scene.least_margin), _WIDEST_MARGIN)


def _columns(scene: Scene) -> int:
    count = len(scene.panels)
    has_long_names = any(width(one_line(name)) > 2 * 150 for name in scene.panels)
    if count in (1, 2, 4) or scene.x.names or scene.y.names or has_long_names:
        return min(count, 2)
    return 3


def _plot_height(scene: Scene, top: float, columns: int) -> int:
    if scene.y.names:
        rows = min(len(scene.y.names), MOST_ROWS)
        lines = max(lines_beside(scene.y), 1.6 if rows <= 10 and columns == 1 else 1)
        return round(max(rows * max(lines * LINE + 5, _room_for_bars(scene)), 3 * LINE))
    if columns > 1:
        return (200 if columns == 2 else 150) + 50 * (len(scene.panels) == columns)
    foot = _DROP + 2 + LINE * ((scene.x.ticks != "none") + bool(scene.x.label))
    usual = WIDTH * min(max(scene.aspect, 0.35), 2) - foot - _HEAD
    return round(max(usual + _HEAD - top, 0.8 * usual))  # a key takes a little from the plot, and then adds height


def _room_for_bars(scene: Scene) -> float:
    """The height of a row in which bars side by side can still be seen."""
    bars = [shape for shape in scene.shapes if isinstance(shape, Tiles) and shape.looks != "tint" and len(shape.top)]
    thicknesses = [abs(tiles.top[0] - tiles.bottom[0]) for tiles in bars]
    return min(max((_THINNEST_BAR / thick for thick in thicknesses if thick > 0), default=0), 6 * LINE)


def _upright_scale(axis: Axis, limits: Span, top: float, bottom: float) -> Scale:
    start, end = (top, bottom) if axis.names else (bottom, top)
    return Scale(*limits, axis.scale == "log", start, end)


def _lines(scene: Scene, x: Scale, y: Scale, levels: list[float], places: list[float]) -> list[Stroke]:
    """The grid at these heights, the x axis with ticks at these places, and the line that bars stand on."""
    top, bottom = sorted((y.start, y.end))
    tiles = [shape for shape in scene.shapes if isinstance(shape, Tiles) and shape.looks != "tint"]
    if any(shape.values is not None for shape in tiles):
        across = [] if scene.y.names else [[x.start - _TICK, level, x.start, level] for level in levels]
        return [_segments(across + [[at, bottom, at, bottom + _TICK] for at in places if not scene.x.names], "axis")]
    grid = [] if scene.y.names and tiles else [[x.start, level, x.end, level] for level in levels]
    if scene.y.names and not scene.x.names:
        grid += [[at, top, at, bottom] for at in places]
    axis = [[x.start, bottom, x.end, bottom], *([at, bottom, at, bottom + _TICK] for at in places)] if places else []
    if any(map(stands_on_zero, tiles)):
        if scene.y.names and x.low <= 0 <= x.high:
            axis.append([x([0])[0], top, x([0])[0], bottom])
        elif not scene.y.names and y.low < 0 <= y.high:
            axis.append([x.start, y([0])[0], x.end, y([0])[0]])
    return [_segments(grid, "grid"), _segments(axis, "axis")]


def _segments(ends: list[list[float]], classes: str) -> Stroke:
    return Stroke(np.array([[*line, np.nan, np.nan] for line in ends]).reshape(-1, 2), classes)


def _below(axis: Axis, x: Scale, top: float, overhang: float) -> AxisLabels:
    if axis.names:
        return names_below(axis, x, top)
    if axis.ticks != "dates":
        return AxisLabels(numbers_below(axis, x, top, overhang), LINE * (axis.ticks != "none"))
    # A desktop has room to name every month or day.
    few, many = (numbers_below(axis, x, top, overhang, size) for size in (PHONE_TYPE, DESKTOP_TYPE))
    if len(few) < len(many) and {text.x for text in few} <= {text.x for text in many}:
        few = [text._replace(screen="on-phone") for text in few] + [text._replace(screen="on-desktop") for text in many]
    return (
        AxisLabels(few, 2 * LINE, 2 * DESKTOP_TYPE * LEADING + 6)
        if any("\n" in text.words for text in few)
        else AxisLabels(few, LINE)
    )


def numbers_below(axis: Axis, x: Scale, top: float, overhang: float, size: float = PHONE_TYPE) -> list[Text]:
    """The finest ticks whose labels keep their distance. None reaches more than `overhang` beyond the axis."""
    most = 11 if axis.ticks == "counts" else 8 if axis.holds_numbers else 14
    outermost: list[Text] = []
    for ticks in choices(axis, x.low, x.high, most):
        places = x([value for value, _ in ticks]).tolist()
        labels = [_in_two_lines(label) if axis.ticks == "dates" else label for _, label in ticks]
        if len(ticks) == 1 and outermost:  # one tick gives no scale
            break
        if texts := _spaced(places, labels, x, top, overhang, size):
            return texts
        if axis.holds_numbers:
            outermost = _spaced([places[0], places[-1]], [labels[0], labels[-1]], x, top, overhang, size) or outermost
    return outermost


def _spaced(places: list[float], labels: list[str], x: Scale, top: float, overhang: float, size: float) -> list[Text]:
    """The labels, or none if they are crowded."""
    texts = []
    reached = -math.inf
    for at, label in zip(places, labels, strict=True):
        half = max(width(line, size) for line in label.split("\n")) / 2
        across: Literal[-1, 0, 1] = 0
        if at - half < max(x.start - overhang + 2, 0):
            across = 1
        elif at + half > min(x.end + overhang - 2, WIDTH):
            across = -1
        if at + (across - 1) * half - reached < 0.6 * size:
            return []
        reached = at + (across + 1) * half
        texts.append(Text(label, at, top, across, 1))
    return texts


def _in_two_lines(label: str) -> str:
    """The year goes under the day or the month, and the day under the time."""
    return re.sub(r"(.+) (\d\d:[\d:]+)$", r"\2\n\1", re.sub(r",? (?=\d{4}$)", "\n", label))


def _beside(scene: Scene, y: Scale) -> list[Text]:
    axis = scene.y
    if axis.names:
        return names_beside(axis, y)
    chosen: list[Text] = []
    has_rows = any(isinstance(shape, Tiles) and shape.shades for shape in scene.shapes)  # each wants its tick
    for ticks in choices(axis, y.low, y.high, 12 if has_rows else 7):
        places = y([value for value, _ in ticks]).tolist()
        spacing = min((a - b for a, b in pairwise(places)), default=math.inf)
        if chosen and len(ticks) < 3:  # crowded is better than bare
            break
        if spacing >= LINE:
            chosen = [Text(label, 0, at, -1, 0) for at, (_, label) in zip(places, ticks, strict=True)]
        if spacing >= (LINE if has_rows else 1.35 * LINE):
            break
    return chosen
