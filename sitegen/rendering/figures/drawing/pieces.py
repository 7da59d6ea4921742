"""Shapes whose items stand apart: dots, straight lines and rectangles."""

from functools import cached_property

import numpy as np

from sitegen.model.shapes import Spans, Spots, Tiles
from sitegen.rendering.figures.canvas import Blocks, Stroke, dot_strokes, segments
from sitegen.rendering.figures.drawing.placed import MOST_BARS, MOST_PIECES, Placed
from sitegen.rendering.figures.drawing.projection import Projector
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.ink import CELL, Ink, ink_within
from sitegen.rendering.figures.scene import stands_on_zero
from sitegen.rendering.figures.thinning import THINNEST, Route, known, merged, sparse
from sitegen.stats.numerical.floats import Floats

_NARROW = 7  # a bin that has no room for an outline
_EDGES = [0, 1, 2, 1, 0, 1, 0, 3, 2, 1, 2, 3]  # the top and the sides of a box, each as a box with no thickness


class PlacedSpots(Placed):
    def __init__(self, spots: Spots, project: Projector, colour: str) -> None:
        super().__init__(spots, colour)
        _, self.targets, is_all_seen = project(spots)
        self.dots = self.targets if is_all_seen else known(self.targets)
        if spots.looks != "dots":  # plain ones are thinned together, as a crowd
            self.dots = sparse(self.dots, MOST_PIECES)
        self.strokes = [*dot_strokes(self.dots, self.classes)]


class PlacedSpans(Placed):
    def __init__(self, spans: Spans, frame: Frame, colour: str) -> None:
        super().__init__(spans, colour)
        length, across = (frame.y, frame.x) if spans.upright else (frame.x, frame.y)
        to_ends = [2, 0, 2, 1] if spans.upright else [0, 2, 1, 2]  # from rows of low, high and place
        at = across(spans.at)
        unclamped = length(np.array([spans.low, spans.high], float))
        low, high = length.clamp(unclamped)
        self._is_seen = across.holds(at) & ~np.isnan(low + high) & ((low != high) | (low == unclamped[0]))
        rows = np.array([low, high, at]).T
        self._all_ends = rows.take(to_ends, axis=1)

        rows = rows.compress(self._is_seen, axis=0)
        self._is_grounded = stands_on_zero(spans)
        if self._is_grounded and len(rows) > MOST_BARS:
            middles, least, most = merged(rows[:, 2], rows[:, 0], rows[:, 1])
            rows = np.column_stack([most, least, across.clamp(middles)])
        rows = sparse(rows, MOST_PIECES)
        self._ends = rows.take(to_ends, axis=1)
        self.lines = segments(self._ends)
        self.strokes = [Stroke(self.lines, self.classes)]
        if spans.looks.startswith("ranges"):  # one of no length would not be seen
            self.strokes.append(Stroke(self._ends[rows[:, 0] == rows[:, 1], :2], f"dots {colour}", "dots"))

    @cached_property
    def targets(self) -> Floats:
        return np.where(self._is_seen[:, None], self._all_ends, np.nan)

    @cached_property
    def anchors(self) -> Floats:
        return self._ends[:, 2:] if self._is_grounded else self.traced


class PlacedTiles(Placed):
    def __init__(self, tiles: Tiles, project: Projector, colour: str) -> None:
        super().__init__(tiles, colour)
        sides, is_seen = project.boxes(tiles)
        count = np.count_nonzero(is_seen)
        is_all_seen = count == len(is_seen)
        self.targets = (sides if is_all_seen else np.where(is_seen, sides, np.nan)).T
        self._boxes = np.empty((0, 4))
        self.strokes = []
        if tiles.values is None and count:  # values are painted by `shades`
            sides = _thick_enough(sides if is_all_seen else sides.compress(is_seen, axis=1), project.frame)
            is_narrow = "bins" in tiles.looks and min(map(_greatest, sides[2:] - sides[:2])) < _NARROW
            self._boxes = sides.T
            self.strokes = [Blocks(self._boxes, f"{tiles.looks}{' narrow' * is_narrow} {colour}")]

    @cached_property
    def anchors(self) -> Floats:
        """The middle of each bar's top, or all the top of a tint."""
        left, top, right = self._boxes[:, 0], self._boxes[:, 1], self._boxes[:, 2]
        if self.shape.looks == "tint" and len(top):
            return Route(np.array([[left[0], top[0]], [right[0], top[0]]])).points(CELL)
        return np.array([(left + right) / 2, top]).T

    def ink(self) -> Ink:
        """A label may lie inside a tint, but not inside a bar."""
        if self.shape.looks != "tint":
            return ink_within(self._boxes)
        return ink_within(self._boxes.take(_EDGES, axis=1).reshape(-1, 4))


def _greatest(values: Floats) -> float:
    return values.item(values.argmax())


def _thick_enough(sides: Floats, frame: Frame) -> Floats:
    """Bars that are thinner than a line are widened, and merged with their neighbours."""
    is_level = frame.y.start < frame.y.end
    order = [1, 0, 3, 2] if is_level else [0, 1, 2, 3]
    if _greatest(sides[order[2]] - sides[order[0]]) >= THINNEST:
        return sides
    first, low, last, high = sides[order]
    across = frame.y if is_level else frame.x
    middles, low, high = merged((first + last) / 2, low, high)
    return np.array([across.clamp(middles - THINNEST / 2), low, across.clamp(middles + THINNEST / 2), high])[order]
