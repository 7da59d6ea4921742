"""Each kind of mark as strokes on the page, with the points that its label may hang on."""

from collections.abc import Sequence, Sized
from typing import NamedTuple

import numpy as np

from sitegen.model.charts import Area, Bars, Box, Dots, Line, Mark, Ranges, Rule, Series, Stems
from sitegen.problems import Mistake
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.clearance import CELL
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.surface import Array, colour_class
from sitegen.rendering.figures.thinning import along, cut, distinct, envelope, segments

_WIDEST_BAR = 64
_MOST_SEGMENTS = 1000


class Shape(NamedTuple):
    mark: Mark
    strokes: list[Stroke]
    ink: Array  # points that no label may cover
    anchors: Array


def shapes(marks: Sequence[Mark], frame: Frame) -> list[Shape]:
    """The marks in the order of painting, which puts tints at the back."""
    bars = [position for position, mark in enumerate(marks) if isinstance(mark, Bars)]
    made = [
        _bars(mark, frame, bars.index(position), len(bars)) if isinstance(mark, Bars) else _shape(mark, frame)
        for position, mark in enumerate(marks)
    ]
    return sorted(made, key=lambda shape: (not isinstance(shape.mark, Box), not isinstance(shape.mark, Area)))


def check(mark: Mark) -> None:
    """Refuse a mark that a site's own kind has put together wrongly."""
    if isinstance(mark, Rule) and (mark.x is None) == (mark.y is None):
        raise Mistake("a `Rule` needs either `x` or `y`")
    lengths = sorted(
        {len(field) for field in vars(mark).values() if isinstance(field, Sized) and not isinstance(field, str)}
    )
    if len(lengths) > 1:
        raise Mistake(f"a `{type(mark).__name__}` needs lists of one length, not {lengths[0]} and {lengths[-1]}")


def style(mark: Mark) -> str:
    """The classes that figures.css knows a mark by."""
    options = [option for option in ("dashed", "large") if getattr(mark, option, False)]
    return " ".join([type(mark).__name__.lower(), *options, colour_class(mark.colour)])


def is_dense(mark: Mark) -> bool:
    """Whether it has so many points that the strokes of the whole chart should be finer."""
    if isinstance(mark, Line):
        return len(mark.x) > (60 if mark.dots else 300)
    if isinstance(mark, Ranges):
        return len(mark.at) > 60
    return isinstance(mark, Dots | Stems) and len(mark.x) > 60


def dots(mark: Mark, points: Array) -> list[Stroke]:
    """A hollow dot is a small one, in the paper's colour, on a full one."""
    size = " large" if isinstance(mark, Dots) and mark.large else ""
    strokes = [Stroke(points, f"dots{size} {colour_class(mark.colour)}", "dots")]
    if isinstance(mark, Dots) and mark.hollow:
        strokes.append(Stroke(points, f"dots{size} hole", "dots"))
    return strokes if len(points) else []


def _shape(mark: Mark, frame: Frame) -> Shape:
    match mark:
        case Line():
            return _line(mark, frame)
        case Area():
            return _area(mark, frame)
        case Stems():
            return _stems(mark, frame)
        case Dots():
            points = distinct(_inside(_points(mark, frame), frame))
            return Shape(mark, dots(mark, points), _blots(points, 8 if mark.large else 4), points)
        case Ranges():
            return _ranges(mark, frame)
        case Rule():
            return _rule(mark, frame)
        case Box():
            return _box(mark, frame)
    raise Mistake(f"a `{type(mark).__name__}` cannot be drawn; use a mark such as `Line` or `Dots`")


def _points(mark: Series, frame: Frame) -> Array:
    """A series on the page, with NaN for each point that has no place there."""
    values = np.array([mark.x, mark.y], float)
    values[:, ~(np.isfinite(values) & ((values > 0) | [[not frame.x.log], [not frame.y.log]])).all(axis=0)] = np.nan
    return np.column_stack([frame.x(values[0]), frame.y(values[1])])


def _known(points: Array) -> Array:
    return points[~np.isnan(points[:, 1])]


def _inside(points: Array, frame: Frame) -> Array:
    return points[frame.x.holds(points[:, 0]) & frame.y.holds(points[:, 1])]


def _blots(points: Array, radius: float) -> Array:
    """The centre and the corners of each dot."""
    return np.reshape(points[:, None] + radius * np.array([[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]]), (-1, 2))


def _zero(frame: Frame) -> float:
    return float(frame.y.clamp(frame.y([0]))[0])


def _line(mark: Line, frame: Frame) -> Shape:
    points = _points(mark, frame)
    line = envelope(cut(points, frame.plot))
    if not mark.dots:  # a point with no neighbour would not be seen
        missing = np.concatenate([[True], np.isnan(points[:, 1]), [True]])
        points = points[missing[:-2] & missing[2:]]
    points = distinct(_inside(points, frame), _MOST_SEGMENTS)
    trace = np.vstack([points, along(line, CELL)])
    return Shape(
        mark,
        [Stroke(line, style(mark)), *dots(mark, points)],
        np.vstack([trace, _known(line), _blots(points, 4)]),
        trace,
    )


def _area(mark: Area, frame: Frame) -> Shape:
    points, zero = envelope(_known(_points(mark, frame))), _zero(frame)
    # Where the curve leaves the plot above or below, the area's edge follows the plot's.
    between_sides = cut(points, frame.plot._replace(top=-np.inf, bottom=np.inf))
    top = _known(np.vstack([between_sides, cut(points, frame.plot)]))
    top = top[np.argsort(top[:, 0], kind="stable")]
    if not len(top):
        return Shape(mark, [], top, top)
    top[:, 1] = frame.y.clamp(top[:, 1])
    outline = np.vstack([[top[0, 0], zero], top, [top[-1, 0], zero]])
    columns = np.linspace(top[0, 0], top[-1, 0], 9)[1:-1]
    heights = np.interp(columns, *top.T) - zero
    inner = [np.column_stack([columns, zero + share * heights]) for share in (0.2, 0.45, 0.7)]
    return Shape(mark, [Stroke(outline, style(mark))], along(outline, CELL), np.vstack(inner))


def _tops(points: Array, frame: Frame) -> Array:
    """The ends of bars or stems. Of those too close to tell apart, the longest stand for the rest."""
    points = points[frame.x.holds(points[:, 0]) & ~np.isnan(points[:, 1])]
    points[:, 1] = frame.y.clamp(points[:, 1])
    if len(points) > 400:
        points = points[np.argsort(-np.abs(points[:, 1] - _zero(frame)), kind="stable")]
        columns = points[:, 0] // 1.5 * 2 + (points[:, 1] > _zero(frame))
        points = points[np.unique(columns, return_index=True)[1]]
    return points


def _stems(mark: Stems, frame: Frame) -> Shape:
    points = _points(mark, frame)
    tops = _tops(points, frame)
    stems = segments(tops * [1, 0] + [0, _zero(frame)], tops)
    heads = _inside(points, frame) if len(points) <= 400 else tops[:0]
    ink = np.vstack([along(stems, CELL), _blots(heads, 4)])
    return Shape(mark, [Stroke(stems, style(mark)), *dots(mark, heads)], ink, tops)


def _bars(mark: Bars, frame: Frame, position: int, count: int) -> Shape:
    tops, zero = _tops(_points(mark, frame), frame), _zero(frame)
    pitch = (frame.x.end - frame.x.start) / (frame.x.high - frame.x.low)
    wide = min(max(pitch * (0.8 if pitch > 4 else 1) / count, 1.5), _WIDEST_BAR)
    centres = tops[:, 0] + (position - (count - 1) / 2) * wide
    left, tops[:, 0], right = (frame.x.clamp(centres + side * wide / 2) for side in (-1, 0, 1))
    base, lift = np.full(len(tops), zero), np.full(len(tops), np.nan)
    outline = np.column_stack([left, base, left, tops[:, 1], right, tops[:, 1], right, base, lift, lift]).reshape(-1, 2)
    spines = segments(tops * [1, 0] + [0, zero], tops)  # so that no label fits inside a wide bar
    return Shape(mark, [Stroke(outline, style(mark))], along(np.vstack([outline, spines]), CELL), tops)


def _ranges(mark: Ranges, frame: Frame) -> Shape:
    length, across = (frame.y, frame.x) if mark.upright else (frame.x, frame.y)
    order = slice(None, None, -1 if mark.upright else 1)
    at, low, high = across(mark.at), length(mark.low), length(mark.high)
    rows = np.column_stack([length.clamp(low), length.clamp(high), at])
    seen = across.holds(at) & ~np.isnan(low + high) & (length.holds(low) | (rows[:, 0] != rows[:, 1]))
    rows = distinct(rows[seen], _MOST_SEGMENTS)
    lines = segments(rows[:, [0, 2]], rows[:, [1, 2]])[:, order]
    middles = rows[rows[:, 0] == rows[:, 1], 1:] if mark.middle is None else np.column_stack([length(mark.middle), at])
    middles = distinct(_inside(middles[:, order], frame), _MOST_SEGMENTS)
    trace = np.vstack([along(lines, CELL), middles])
    return Shape(
        mark,
        [Stroke(lines, style(mark)), *dots(mark, middles)],
        np.vstack([trace, _known(lines), _blots(middles, 4)]),
        trace,
    )


def _rule(mark: Rule, frame: Frame) -> Shape:
    left, top, right, bottom = frame.plot
    if mark.x is not None:
        ends = np.column_stack([frame.x([mark.x] * 2), [bottom, top]])
    else:
        ends = np.column_stack([[left, right], frame.y(np.array([mark.y] * 2))])
    line = _inside(ends, frame)
    trace = along(line, CELL)
    return Shape(mark, [Stroke(line, style(mark))], trace, trace)


def _box(mark: Box, frame: Frame) -> Shape:
    (left, right), (top, bottom) = np.sort(frame.x.clamp(frame.x(mark.x))), np.sort(frame.y.clamp(frame.y(mark.y)))
    outline = np.array([[left, bottom], [left, top], [right, top], [right, bottom]])
    if not (left < right and top < bottom):
        outline = outline[:0]
    return Shape(mark, [Stroke(outline, style(mark))], along(outline, CELL), along(outline[1:3], CELL))
