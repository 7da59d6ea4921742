"""A chart as shapes in panels, with x running across the page and y up it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sitegen.model.axes import Axis
from sitegen.model.charts import Chart, channels_of
from sitegen.model.marks import Channel, Mark
from sitegen.model.shapes import Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.problems import Mistake
from sitegen.rendering.figures.text import one_line

MOST_PANELS = 30


@dataclass(frozen=True, eq=False)
class Item:
    """A mark in one panel."""

    mark: Mark
    shapes: list[Shape]
    channels: list[Channel]

    @cached_property
    def label(self) -> str:
        return one_line(self.mark.label)

    @property
    def is_tinted(self) -> bool:
        """Whether it is only a pale region, with no line in its full colour."""
        return all(shape.looks in ("area", "tint") for shape in self.shapes)

    @property
    def annotates(self) -> bool:
        return self.mark.is_guide or self.is_tinted


@dataclass(frozen=True)
class Scene:
    x: Axis
    y: Axis
    panels: dict[str, list[Item]]
    aspect: float
    least_margin: float = 0  # on the left

    @property
    def items(self) -> list[Item]:
        return [item for items in self.panels.values() for item in items]

    @property
    def shapes(self) -> list[Shape]:
        return [shape for item in self.items for shape in item.shapes]


def scene_of(chart: Chart) -> Scene:
    names = list(dict.fromkeys(mark.panel for mark in chart.marks if mark.panel)) or [""]
    if len(names) > MOST_PANELS:
        raise Mistake(f"a chart can have at most {MOST_PANELS} panels, and this has {len(names):,}")
    panels = {}
    for name in names:
        marks = [mark for mark in chart.marks if mark.panel in ("", name)]
        panels[name] = [_item(mark, marks, chart) for mark in marks]
    across = _with_whole_bars(chart.x, [shape for items in panels.values() for item in items for shape in item.shapes])
    x, y = (chart.y, across) if chart.horizontal else (across, chart.y)
    return Scene(x, y, panels, chart.aspect)


def stands_on_zero(shape: Shape) -> bool:
    match shape:
        case Fill():
            return shape.base is None or not np.any(shape.base)
        case Spans():
            return not np.any(shape.low)
        case Tiles():
            return shape.values is None and not (np.any(shape.bottom) and np.any(shape.left))
    return False


def _with_whole_bars(axis: Axis, shapes: list[Shape]) -> Axis:
    """A bar that stands at one of the limits is not cut in half."""
    if not axis.limits:
        return axis
    low, high = axis.limits
    for room in (shape for shape in shapes if isinstance(shape, Tiles) and shape.looks == "room"):
        sides = np.fmax(np.array([room.left, room.right]), np.array([room.bottom, room.top]))  # whichever way it lies
        inside = sides[:, np.abs(sides.mean(axis=0) - np.mean(axis.limits)) <= np.ptp(axis.limits) * (0.5 + 1e-9)]
        low, high = float(inside.min(initial=low)), float(inside.max(initial=high))
    return replace(axis, limits=(low, high))


def _item(mark: Mark, among: list[Mark], chart: Chart) -> Item:
    channels = channels_of(mark, chart)
    shapes = mark.shapes(among)
    return Item(mark, [_on_its_side(shape, mark) if chart.horizontal else shape for shape in shapes], channels)


def _on_its_side(shape: Shape, mark: Mark) -> Shape:
    match shape:
        case Spots() | Trace(steps=False):
            return replace(shape, x=shape.y, y=shape.x)
        case Spans():
            return replace(shape, upright=not shape.upright)
        case Tiles():
            return replace(shape, left=shape.bottom, right=shape.top, bottom=shape.left, top=shape.right)
    raise Mistake(f"`{type(mark).__name__.lower()}` cannot be drawn in a horizontal chart")
