"""Shapes whose points are joined: lines, and the regions under and between them."""

from functools import cached_property

import numpy as np

from sitegen.model.shapes import Coordinates, Fill, Trace
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.drawing.placed import MOST_BARS, MOST_PIECES, NOTHING, Placed
from sitegen.rendering.figures.drawing.projection import FAR, Projector
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.surface import Rect
from sitegen.rendering.figures.thinning import cut, known, simplified, sparse
from sitegen.stats.numerical.floats import Floats

_LIFT = np.full((1, 2), np.nan)
# Where a label may lie in a region, as shares of its width and of its height.
_ACROSS = np.arange(1, 8) / 8
_UP = np.array([[0.2], [0.45], [0.7]])


class PlacedTrace(Placed):
    def __init__(self, trace: Trace, project: Projector, colour: str) -> None:
        super().__init__(trace, colour)
        points, self.targets, is_all_seen = project(trace)
        gaps = trace.gaps
        if trace.steps:
            ((points, _, is_all_seen),) = project.each([(np.repeat(trace.x, 2)[1:], np.repeat(trace.y, 2)[:-1])])
            gaps = 2 * np.asarray(gaps) - 1
        points = _with_gaps(points, gaps)
        self.lines = simplified(points if is_all_seen else cut(points, project.frame.plot))
        self.strokes = [Stroke(self.lines, self.classes)]
        if len(points) == 1 or len(gaps) or (not is_all_seen and np.count_nonzero(np.isnan(points[:, 1]))):
            self.dots = _lone(points, project.frame)
            self.strokes.append(Stroke(self.dots, f"dots {colour}", "dots"))


class PlacedFill(Placed):
    def __init__(self, fill: Fill, project: Projector, colour: str) -> None:
        super().__init__(fill, colour)
        self._frame = frame = project.frame
        tops, _, is_all_seen = project(fill)
        self._rows = np.empty((len(tops), 3))  # x, top and base
        self._rows[:, :2] = tops
        ground = frame.y.ground
        self._rows[:, 2] = ground if fill.base is None else np.minimum(np.maximum(frame.y(fill.base), -FAR), FAR)

        self._edges = []  # the top and the base of each stretch
        outline = []
        is_unbroken = is_all_seen and fill.base is None and not len(fill.gaps)
        for run in [tops] if is_unbroken else _runs(_with_gaps(self._rows, fill.gaps)):
            run = run if fill.may_turn else _from_the_left(run)
            top = _edge(run[:, :2], frame, is_all_seen)
            if not len(top):
                continue
            if fill.base is None:
                base = np.array([[top.item(0, 0), ground], [top.item(-1, 0), ground]])
            else:
                base = _edge(run[:, ::2], frame, is_all_seen=False)
            self._edges.append((top, base))
            outline += [_LIFT, base[:1], top, base[:0:-1]]
        self.lines = np.concatenate(outline[1:]) if outline else NOTHING
        self.strokes = [Stroke(self.lines, self.classes)]

    @cached_property
    def targets(self) -> Floats:
        x, top, base = self._rows.T
        is_seen = self._frame.x.holds(x) & ~np.isnan(base)
        return np.where(is_seen, [x, self._frame.y.clamp(top), x, self._frame.y.clamp(base)], np.nan).T

    @cached_property
    def anchors(self) -> Floats:
        """Points inside its widest stretch."""
        if not self._edges:
            return NOTHING
        widest = max(self._edges, key=lambda edges: abs(edges[0][-1, 0] - edges[0][0, 0]))
        top, base = map(_from_the_left, widest)
        columns = top[0, 0] + (top[-1, 0] - top[0, 0]) * _ACROSS
        ceiling = np.interp(columns, top[:, 0], top[:, 1])
        floor = np.interp(columns, base[:, 0], base[:, 1]) if len(base) else ceiling
        anchors = np.empty((len(_UP), len(_ACROSS), 2))
        anchors[:, :, 0] = columns
        anchors[:, :, 1] = floor + _UP * (ceiling - floor)
        return anchors.reshape(-1, 2)


def _with_gaps(rows: Floats, gaps: Coordinates) -> Floats:
    return np.insert(rows, np.asarray(gaps, int), np.nan, axis=0) if len(gaps) else rows


def _lone(points: Floats, frame: Frame) -> Floats:
    """The points of a line that have no neighbour, and so would not be seen."""
    missing = np.concatenate([[True], np.isnan(points[:, 1]), [True]])
    lone = points[missing[:-2] & missing[2:]]
    return sparse(lone[frame.x.holds(lone[:, 0]) & frame.y.holds(lone[:, 1])], MOST_PIECES)


def _runs(rows: Floats) -> list[Floats]:
    """The stretches in which no row has a NaN."""
    is_missing = np.isnan(rows[:, 1] + rows[:, 2])
    if not np.count_nonzero(is_missing):
        return [rows]
    turns = np.flatnonzero(np.diff(is_missing, prepend=True, append=True)).reshape(-1, 2)
    if len(turns) > MOST_BARS:  # such gaps are too narrow to see
        return [rows[~is_missing]]
    return [rows[start:stop] for start, stop in turns.tolist()]


def _edge(points: Floats, frame: Frame, is_all_seen: bool) -> Floats:
    """A region's edge, which follows the plot's where the curve leaves it above or below."""
    edge = simplified(points)
    if is_all_seen:
        return edge
    edge = known(cut(edge, Rect(frame.plot.left, -np.inf, frame.plot.right, np.inf)))
    if np.count_nonzero(frame.y.holds(edge[:, 1])) == len(edge):
        return edge
    # Each step gets a point where it crosses the top of the plot, and one where it crosses the bottom.
    steps = np.diff(edge, axis=0, append=edge[-1:])
    crossings = np.sort(([frame.plot.top, frame.plot.bottom] - edge[:, 1:]) / steps[:, 1:])
    shares = np.column_stack([np.zeros(len(edge)), crossings])
    is_point = (shares > 0) & (shares < 1)
    is_point[:, 0] = True
    rows = is_point.nonzero()[0]
    x, y = (edge[rows] + steps[rows] * shares[is_point][:, None]).round(2).T
    return np.column_stack([x, frame.y.clamp(y)])


def _from_the_left(points: Floats) -> Floats:
    return points.take(points[:, 0].argsort(kind="stable"), axis=0)
