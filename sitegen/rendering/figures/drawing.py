"""Each shape as strokes on the page, with the ink that labels avoid and the places that a reader can point at."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sitegen.model.shapes import Coordinates, Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.rendering.figures.canvas import Stroke, simplified
from sitegen.rendering.figures.clearance import CELL
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.scene import Item, stands_on_zero
from sitegen.rendering.figures.surface import colour_class
from sitegen.rendering.figures.thinning import THINNEST, along, cut, distinct, envelope, merged, segments
from sitegen.stats.numerical.floats import Floats

_MOST_SEGMENTS = 1000
_MOST_BARS = 400
_NARROW = 7  # a bin that has no room for an outline
_NOTHING: Floats = np.empty((0, 2))
_CORNERS = np.array([[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]])


@dataclass
class Placed:
    """One shape on the page."""

    strokes: list[Stroke]
    targets: Floats  # left, top, right and bottom of each item, or NaN where it is not seen
    lines: Floats = field(default_factory=lambda: _NOTHING)
    dots: Floats = field(default_factory=lambda: _NOTHING)
    anchors: Floats | None = None  # where a label may hang, if not all along its lines and dots

    @cached_property
    def traced(self) -> Floats:
        return along(self.lines, CELL) if len(self.lines) else _NOTHING


@dataclass
class Drawn:
    """One mark on the page."""

    item: Item
    placed: list[Placed]

    @cached_property
    def ink(self) -> Floats:
        """Points that no label may cover."""
        clouds = [_NOTHING]
        for shape, placed in zip(self.item.shapes, self.placed, strict=True):
            blots = placed.dots[:, None] + (8 if "large" in shape.looks else 4) * _CORNERS
            clouds += [placed.traced, _known(placed.lines), blots.reshape(-1, 2)]
        return np.vstack(clouds)

    @cached_property
    def anchors(self) -> Floats:
        first = self.placed[0]
        return np.vstack([first.dots, first.traced]) if first.anchors is None else first.anchors


def drawn(item: Item, frame: Frame) -> Drawn:
    colour = colour_class(item.mark.colour)
    return Drawn(item, [_placed(shape, frame, colour) for shape in item.shapes])


def dot_strokes(points: Floats, classes: str) -> list[Stroke]:
    """A hollow dot is a small one, in the paper's colour, on a full one."""
    strokes = [Stroke(points, classes, "dots")]
    if "hollow" in classes:
        strokes.append(Stroke(points, "dots large hole" if "large" in classes else "dots hole", "dots"))
    return strokes


def outlines(boxes: Floats) -> Floats:
    """Rows of left, top, right and bottom, as one run of corners."""
    left, top, right, bottom = boxes.T
    lift = np.full(len(boxes), np.nan)
    return np.column_stack([left, bottom, left, top, right, top, right, bottom, lift, lift]).reshape(-1, 2)


def _placed(shape: Shape, frame: Frame, colour: str) -> Placed:
    match shape:
        case Trace():
            return _trace(shape, frame, colour)
        case Fill():
            return _fill(shape, frame, colour)
        case Spots():
            return _spots(shape, frame, colour)
        case Spans():
            return _spans(shape, frame, colour)
        case Tiles():
            return _tiles(shape, frame, colour)


def _points(x: Coordinates, y: Coordinates, frame: Frame) -> Floats:
    """On the page, with NaN for each point that has no place there."""
    values = np.array([x, y], float)
    values[:, ~(np.isfinite(values) & ((values > 0) | [[not frame.x.log], [not frame.y.log]])).all(axis=0)] = np.nan
    return np.column_stack([frame.x(values[0]), frame.y(values[1])])


def _known(points: Floats) -> Floats:
    return points[~np.isnan(points[:, 1])]


def _seen(points: Floats, frame: Frame) -> Floats:
    """With NaN for those outside the plot."""
    return np.where((frame.x.holds(points[:, 0]) & frame.y.holds(points[:, 1]))[:, None], points, np.nan)


def _with_gaps(points: Floats, gaps: Coordinates) -> Floats:
    return np.insert(points, np.asarray(gaps, int), np.nan, axis=0) if len(gaps) else points


def _trace(trace: Trace, frame: Frame, colour: str) -> Placed:
    own = _points(trace.x, trace.y, frame)
    if trace.steps:
        treads = _points(np.repeat(trace.x, 2)[1:], np.repeat(trace.y, 2)[:-1], frame)
        points = _with_gaps(treads, 2 * np.asarray(trace.gaps) - 1)
    else:
        points = _with_gaps(own, trace.gaps)
    line = simplified(envelope(cut(points, frame.plot)))
    missing = np.concatenate([[True], np.isnan(points[:, 1]), [True]])
    lone = points[missing[:-2] & missing[2:]]  # with no neighbour, they would not be seen
    lone = distinct(_known(_seen(lone, frame)), _MOST_SEGMENTS) if len(lone) else lone
    strokes = [Stroke(line, f"{trace.looks} {colour}"), Stroke(lone, f"dots {colour}", "dots")]
    return Placed(strokes, np.tile(_seen(own, frame), 2), line, lone)


def _fill(fill: Fill, frame: Frame, colour: str) -> Placed:
    tops = _points(fill.x, fill.y, frame)
    bases = np.column_stack([tops[:, 0], frame.y(np.zeros(len(tops)) if fill.base is None else fill.base)])
    both = np.hstack([tops, bases])
    both[np.isnan(both).any(axis=1)] = np.nan
    targets = np.column_stack([both[:, 0], frame.y.clamp(both[:, 1]), both[:, 0], frame.y.clamp(both[:, 3])])
    targets[~frame.x.holds(both[:, 0])] = np.nan

    both = _with_gaps(both, fill.gaps)
    runs = [_known(run) for run in np.split(both, np.flatnonzero(np.diff(np.isnan(both[:, 0]))) + 1)]
    runs = [run for run in runs if len(run)]
    if len(runs) > _MOST_BARS:  # such gaps are too narrow to see
        runs = [_known(both)]
    outline, anchors, widest = [_NOTHING], _NOTHING, -1.0
    for run in runs:
        top = _edge(run[:, :2], frame)
        if not len(top):
            continue
        on_zero = np.column_stack([top[[0, -1], 0], frame.y.clamp(run[[0, -1], 3])])
        base = on_zero if fill.base is None else _edge(run[:, 2:], frame)
        outline += [base[:1], top, base[:0:-1], np.full((1, 2), np.nan)]
        if top[-1, 0] - top[0, 0] > widest:
            widest = top[-1, 0] - top[0, 0]
            anchors = _inner(top, base)
    lines = np.vstack(outline)
    return Placed([Stroke(lines, f"{fill.looks} {colour}")], targets, lines, anchors=anchors)


def _edge(points: Floats, frame: Frame) -> Floats:
    """A region's edge, which follows the plot's where the curve leaves it above or below."""
    points = simplified(envelope(points))
    edge = _known(cut(points, frame.plot._replace(top=-np.inf, bottom=np.inf)))
    if not frame.y.holds(edge[:, 1]).all():
        edge = np.vstack([edge, _known(cut(points, frame.plot))])
    edge = edge[np.argsort(edge[:, 0], kind="stable")]
    edge[:, 1] = frame.y.clamp(edge[:, 1])
    return edge


def _inner(top: Floats, base: Floats) -> Floats:
    columns = np.linspace(top[0, 0], top[-1, 0], 9)[1:-1]
    floor = np.interp(columns, *base.T) if len(base) else np.interp(columns, *top.T)
    heights = np.interp(columns, *top.T) - floor
    return np.vstack([np.column_stack([columns, floor + share * heights]) for share in (0.2, 0.45, 0.7)])


def _spots(spots: Spots, frame: Frame, colour: str) -> Placed:
    seen = _seen(_points(spots.x, spots.y, frame), frame)
    points = _known(seen)
    if spots.looks != "dots":  # plain ones are thinned together, as a crowd
        points = distinct(points, _MOST_SEGMENTS)
    return Placed(dot_strokes(points, f"{spots.looks} {colour}"), np.tile(seen, 2), dots=points)


def _spans(spans: Spans, frame: Frame, colour: str) -> Placed:
    length, across = (frame.y, frame.x) if spans.upright else (frame.x, frame.y)
    order = slice(None, None, -1 if spans.upright else 1)
    at, low, high = across(spans.at), length(spans.low), length(spans.high)
    rows = np.column_stack([length.clamp(low), length.clamp(high), at])
    seen = across.holds(at) & ~np.isnan(low + high) & (length.holds(low) | (rows[:, 0] != rows[:, 1]))
    targets = np.hstack([rows[:, [0, 2]][:, order], rows[:, [1, 2]][:, order]])
    targets[~seen] = np.nan

    rows, is_grounded = rows[seen], stands_on_zero(spans)
    if is_grounded and len(rows) > _MOST_BARS:
        middles, least, most = merged(rows[:, 2], rows[:, 0], rows[:, 1])
        rows = np.column_stack([most, least, across.clamp(middles)])
    rows = distinct(rows, _MOST_SEGMENTS)
    lines = segments(rows[:, [0, 2]], rows[:, [1, 2]])[:, order]
    strokes = [Stroke(lines, f"{spans.looks} {colour}")]
    if spans.looks.startswith("ranges"):  # one of no length would not be seen
        strokes.append(Stroke(rows[rows[:, 0] == rows[:, 1], 1:][:, order], f"dots {colour}", "dots"))
    return Placed(strokes, targets, lines, anchors=rows[:, 1:][:, order] if is_grounded else None)


def _tiles(tiles: Tiles, frame: Frame, colour: str) -> Placed:
    x = np.sort([frame.x(tiles.left), frame.x(tiles.right)], axis=0)
    y = np.sort([frame.y(tiles.top), frame.y(tiles.bottom)], axis=0)
    plot = frame.plot
    seen = (x[1] >= plot.left) & (x[0] <= plot.right) & (y[1] >= plot.top) & (y[0] <= plot.bottom)
    x, y = frame.x.clamp(x), frame.y.clamp(y)
    targets = np.where(seen[:, None], np.column_stack([x[0], y[0], x[1], y[1]]), np.nan)
    boxes = targets[seen]
    if tiles.values is not None or not len(boxes):  # shades are painted by `shades`
        return Placed([], targets, anchors=_NOTHING)
    boxes = _visible(boxes, frame)
    outline = outlines(boxes)
    middles = (boxes[:, 0] + boxes[:, 2]) / 2
    tops = np.column_stack([middles, boxes[:, 1]])
    is_narrow = "bins" in tiles.looks and (boxes[:, 2:] - boxes[:, :2]).max(axis=0).min() < _NARROW
    strokes = [Stroke(outline, f"{tiles.looks}{' narrow' * bool(is_narrow)} {colour}", "closed")]
    if tiles.looks == "tint":
        return Placed(strokes, targets, outline, anchors=along(outline[1:3], CELL))
    spines = segments(np.column_stack([middles, boxes[:, 3]]), tops)  # so that no label fits inside a wide bar
    return Placed(strokes, targets, np.vstack([outline, spines]), anchors=tops)


def _visible(boxes: Floats, frame: Frame) -> Floats:
    """Bars that are thinner than a line are widened, and merged with their neighbours."""
    is_level = frame.y.start < frame.y.end
    order = [1, 0, 3, 2] if is_level else [0, 1, 2, 3]
    first, low, last, high = boxes[:, order].T
    if (last - first).max() >= THINNEST:
        return boxes
    across = frame.y if is_level else frame.x
    middles, low, high = merged((first + last) / 2, low, high)
    sides = [across.clamp(middles + side * THINNEST / 2) for side in (-1, 1)]
    return np.column_stack([sides[0], low, sides[1], high])[:, order]
