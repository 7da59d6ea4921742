"""Where each panel stands, with its axes, their labels and their titles."""

import math
from typing import NamedTuple

from sitegen.model.axes import Axis, Span
from sitegen.model.shapes import Tiles
from sitegen.rendering.figures.grid import grid_and_axis
from sitegen.rendering.figures.names import MOST_ROWS, AxisLabels, lines_beside, names_below, names_beside
from sitegen.rendering.figures.scales import Scale
from sitegen.rendering.figures.scene import Scene
from sitegen.rendering.figures.surface import DESKTOP_TYPE, LINE, WIDTH, Rect, Ticks
from sitegen.rendering.figures.text import Text, lines_for, one_line, width
from sitegen.rendering.figures.tick_labels import ticks_below, ticks_beside
from sitegen.rendering.figures.ticks import Graduation

MARGIN = 33  # half of "100%"
_NUMBERS_MARGIN = 78
_WIDEST_MARGIN = 340
_GAP = 8
_DROP = 11  # from the x axis to its labels, which so clear the lowest label of the y axis
_HEAD = 1.5 * LINE + 2
_GUTTER = 40
_THINNEST_BAR = 11
_BOLD = 1.14  # how much wider it is


class Reach(NamedTuple):
    """The limits of both axes."""

    x: Span
    y: Span
    least_margin: float = 0  # on the left


class Frame(NamedTuple):
    x: Scale
    y: Scale
    plot: Rect
    ceiling: float  # as high as a label may go
    grid: str  # and the axis, as SVG
    texts: list[Text]


def framework(scene: Scene, reach: Reach, ceiling: float, right_margin: float = MARGIN) -> tuple[list[Frame], int]:
    """A frame for each panel, below the key, and their height. Above them is a line for a title and for labels."""
    title = one_line(scene.y.label)
    top = round(_title(title, 0, ceiling).box().bottom + LINE / 2 + 1)
    columns = _columns(scene)
    tall = _plot_height(scene, top, columns)
    ticks = _ticks_up(scene, reach.y, tall)
    left = max(_margin(scene, reach.y, tall, ticks), reach.least_margin)
    wide = (WIDTH - left - right_margin - _GUTTER * (columns - 1)) / columns
    names = list(map(one_line, scene.panels))
    name_room = (wide + min(_GUTTER - _GAP, right_margin)) / _BOLD
    name_lines = lines_for(names, name_room, 2) if any(names) else 0
    head = name_lines * LINE + 2 * _GAP if name_lines else 0

    frames = []
    foot = desktop_foot = 0.0
    for position, name in enumerate(names):
        row, column = divmod(position, columns)
        start = round(left + column * (wide + _GUTTER))
        bottom = round(top + (row + 1) * (head + tall) + (row * _GAP - LINE / 2 if head else 0))
        plot = Rect(start, bottom - tall, round(start + wide), bottom)
        x = Scale(*reach.x, scene.x.scale == "log", plot.left, plot.right)
        y = _upright_scale(scene.y, reach.y, plot.top, plot.bottom)
        beside = _beside(scene.y, y, ticks, left - _GAP)
        below = _below(scene.x, x, bottom + _DROP, _GUTTER / 2 if columns > 1 else WIDTH)
        texts = [Text(name, start, plot.top - _GAP, 1, -1, "panel", name_room, name_lines)] if name else []
        if column == 0:
            texts += beside
        if position + columns >= len(names):
            texts += below.texts
            foot = max(foot, bottom + _DROP + below.depth + 1)
            desktop_foot = max(desktop_foot, bottom + _DROP + (below.desktop_depth or below.depth) + 1)
        places = tuple(sorted({text.x for text in below.texts}))
        grid = grid_and_axis(scene, x, y, [text.y for text in beside], places)
        frames.append(Frame(x, y, plot, ceiling, grid, [text for text in texts if text.words]))

    if title:
        is_short = width(title) < WIDTH / 2  # then it stands over the tick labels
        start = max(round(left - _GAP - width(title, DESKTOP_TYPE)), 0) if is_short else 0
        frames[0].texts.append(_title(title, start, ceiling))
    footer = Text(one_line(scene.x.label), (left + WIDTH - right_margin) / 2, foot, 0, 1, "title", WIDTH, 2)
    if not footer.words:
        return frames, round(foot + 1)
    if desktop_foot < foot:
        frames[0].texts.append(footer._replace(screen="on-phone"))
        frames[0].texts.append(footer._replace(y=desktop_foot, screen="on-desktop"))
    else:
        frames[0].texts.append(footer)
    return frames, round(footer.box().bottom + 1)


def _title(words: str, start: float, ceiling: float) -> Text:
    return Text(words, start, ceiling + 1, 1, 1, "title", WIDTH, 2)


def left_margin(scene: Scene, y_limits: Span) -> float:
    """Room for the labels of the y axis."""
    tall = _plot_height(scene, _HEAD, _columns(scene))
    return _margin(scene, y_limits, tall, _ticks_up(scene, y_limits, tall))


def _margin(scene: Scene, y_limits: Span, tall: float, ticks: Ticks) -> float:
    if scene.y.names:
        widths = [text.wide for text in names_beside(scene.y, _upright_scale(scene.y, y_limits, 0, tall), WIDTH)]
    else:
        widths = [width(label) for _, label in ticks]
    needed = math.ceil(max(widths) - 1e-9) + _GAP if widths else 0
    usual = MARGIN if scene.y.ticks == "none" or scene.y.names else _NUMBERS_MARGIN
    return min(max(usual, needed), _WIDEST_MARGIN)


def _columns(scene: Scene) -> int:
    count = len(scene.panels)
    if count <= 2:
        return count
    has_long_names = any(width(one_line(name)) > 2 * 150 for name in scene.panels)
    return 2 if count == 4 or scene.x.names or scene.y.names or has_long_names else 3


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
    return min(max((_THINNEST_BAR / max(thick, 1e-9) for thick in thicknesses if thick > 0), default=0), 6 * LINE)


def _upright_scale(axis: Axis, limits: Span, top: float, bottom: float) -> Scale:
    start, end = (top, bottom) if axis.names else (bottom, top)
    return Scale(*limits, axis.scale == "log", start, end)


def _below(axis: Axis, x: Scale, top: float, overhang: float) -> AxisLabels:
    return names_below(axis, x, top) if axis.names else ticks_below(Graduation.of(axis), x, top, overhang)


def _beside(axis: Axis, y: Scale, ticks: Ticks, right: float) -> list[Text]:
    if axis.names:
        return names_beside(axis, y, right)
    levels = y.places([value for value, _ in ticks])
    return [Text(label, right, level, -1, 0) for level, (_, label) in zip(levels, ticks, strict=True)]


def _ticks_up(scene: Scene, limits: Span, tall: float) -> Ticks:
    return [] if scene.y.names else ticks_beside(Graduation.of(scene.y), *limits, tall, scene.shades is not None)
