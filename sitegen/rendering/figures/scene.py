"""A chart as shapes in panels, with x running across the page and y up it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitegen.model.axes import Axis
from sitegen.model.charts import MOST_PANELS, Chart, channels_of
from sitegen.model.marks import Mark
from sitegen.model.shapes import Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.problems import Mistake
from sitegen.rendering.figures.surface import colour_class
from sitegen.rendering.figures.text import one_line

_TINTS = {"area", "tint"}


class Item:
    """A mark in one panel."""

    def __init__(self, mark: Mark, among: list[Mark], chart: Chart) -> None:
        self.mark = mark
        self.label = one_line(mark.label)
        self.colour = colour_class(mark.colour)
        self.channels = channels_of(mark, chart)
        self.shapes = [_on_its_side(shape, mark) if chart.horizontal else shape for shape in mark.shapes(among)]
        self.is_tinted = {shape.looks for shape in self.shapes} <= _TINTS  # no line has its full colour
        self.annotates = mark.is_guide or self.is_tinted


class Scene(NamedTuple):
    x: Axis
    y: Axis
    panels: dict[str, list[Item]]
    items: list[Item]  # of all panels
    shapes: list[Shape]
    aspect: float
    shades: Axis | None  # of a heat map


def scene_of(chart: Chart) -> Scene:
    names = list({mark.panel: None for mark in chart.marks if mark.panel}) or [""]
    if len(names) > MOST_PANELS:
        raise Mistake(f"a chart can have at most {MOST_PANELS} panels, and this has {len(names):,}")
    panels = {}
    items: list[Item] = []
    for name in names:
        marks = [mark for mark in chart.marks if mark.panel in ("", name)]
        panels[name] = [Item(mark, marks, chart) for mark in marks]
        items += panels[name]
    shapes = [shape for item in items for shape in item.shapes]
    shades = [shape.shades for shape in shapes if isinstance(shape, Tiles) and shape.shades]
    across = _with_whole_bars(chart.x, shapes)
    x, y = (chart.y, across) if chart.horizontal else (across, chart.y)
    return Scene(x, y, panels, items, shapes, chart.aspect, shades[0] if shades else None)


def stands_on_zero(shape: Shape) -> bool:
    match shape:
        case Fill():
            return shape.base is None or not np.count_nonzero(shape.base)
        case Spans():
            return not np.count_nonzero(shape.low)
        case Tiles():
            return shape.values is None and not (np.count_nonzero(shape.bottom) and np.count_nonzero(shape.left))
    return False


def _with_whole_bars(axis: Axis, shapes: list[Shape]) -> Axis:
    """A bar that stands at one of the limits is not cut in half."""
    if not axis.limits:
        return axis
    rooms = [shape for shape in shapes if isinstance(shape, Tiles) and shape.looks == "room"]
    if not rooms:
        return axis
    low, high = axis.limits
    for room in rooms:
        sides = np.fmax(np.array([room.left, room.right]), np.array([room.bottom, room.top]))  # whichever way it lies
        inside = sides[:, np.abs(sides.mean(axis=0) - np.mean(axis.limits)) <= np.ptp(axis.limits) * (0.5 + 1e-9)]
        low, high = float(inside.min(initial=low)), float(inside.max(initial=high))
    return replace(axis, limits=(low, high))


def _on_its_side(shape: Shape, mark: Mark) -> Shape:
    match shape:
        case Spots() | Trace(steps=False):
            return shape._replace(x=shape.y, y=shape.x)
        case Spans():
            return shape._replace(upright=not shape.upright)
        case Tiles():
            return shape._replace(left=shape.bottom, right=shape.top, bottom=shape.left, top=shape.right)
    raise Mistake(f"`{type(mark).__name__.lower()}` cannot be drawn in a horizontal chart")
