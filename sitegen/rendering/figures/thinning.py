"""Cutting points down to those that a reader can see: inside the plot, and no closer than the eye resolves."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.rendering.figures.surface import Rect
from sitegen.stats.numerical.floats import Floats

THINNEST = 1.5
_MOST_POINTS = 1000
_STRETCHES = 400


def envelope(points: Floats) -> Floats:
    """A long curve by the highest and lowest point of each narrow stretch, so that no spike is lost."""
    if len(points) <= _MOST_POINTS:
        return points
    known = np.flatnonzero(~np.isnan(points[:, 1]))
    if len(known) < 2:
        return points[known]
    x, y = points[known].T
    steps = np.abs(np.diff(x, prepend=x[0]))
    stretch = max(steps.sum() / _STRETCHES, 1)
    keep = {known[0], known[-1]}
    for start, stop in pairwise([*np.flatnonzero(np.diff(steps.cumsum() // stretch, prepend=-1)), len(known)]):
        keep |= {known[start + y[start:stop].argmin()], known[start + y[start:stop].argmax()]}
    is_after_gap = np.diff(known, prepend=0) > 1
    if is_after_gap.sum() > _STRETCHES:  # of very many gaps, those that are wide enough to see
        is_after_gap &= steps > stretch
    for after in np.flatnonzero(is_after_gap):
        keep |= {known[after - 1], known[after] - 1, known[after]}
    return points[sorted(keep)]


class Buckets(NamedTuple):
    firsts: NDArray[np.intp]  # the first row in each cell
    of_rows: NDArray[np.intp]  # the cell that each row is in
    size: float


def cells(rows: Floats, most: int) -> Buckets:
    """The rows by the cells of a fine grid that leaves few enough. It is laid like bricks, which shows less."""
    # Of very many rows, a few tell the least size that could do.
    size = cells(rows[::16], most).size if len(rows) > 32 * most else 1.0
    while True:
        shifted = rows.copy()
        shifted[:, 0] += rows[:, 1] // size % 2 * size / 2
        codes = (shifted // size) @ 8192.0 ** np.arange(rows.shape[1])
        _, firsts, of_rows = np.unique(codes, return_index=True, return_inverse=True)
        if len(firsts) <= most:
            return Buckets(firsts, of_rows, size)
        size = math.ceil(2 * size * (len(firsts) / most) ** 0.5) / 2


def distinct(rows: Floats, most: int) -> Floats:
    return rows if len(rows) <= most else rows[np.sort(cells(rows, most).firsts)]


def merged(at: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """Bars that are too close to tell apart, as one that reaches as far as any of them."""
    columns, column = np.unique(at // THINNEST, return_inverse=True)
    least, most = np.full(len(columns), np.inf), np.full(len(columns), -np.inf)
    np.minimum.at(least, column, np.minimum(low, high))
    np.maximum.at(most, column, np.maximum(low, high))
    return (columns + 0.5) * THINNEST, least, most


def segments(starts: Floats, ends: Floats) -> Floats:
    """Separate lines as one run of points, with the pen lifted between them."""
    return np.hstack([starts, ends, np.full_like(starts, np.nan)]).reshape(-1, 2)


def cut(points: Floats, plot: Rect) -> Floats:
    """The parts of a line that lie inside the plot."""
    least, most = np.array(plot[:2]), np.array(plot[2:])
    if not ((points < least) | (points > most)).any():
        return points
    start, step = points[:-1], np.diff(points, axis=0)
    with np.errstate(all="ignore"):
        sides = np.array([least - 1e-6 - start, most + 1e-6 - start]) / step
    enter = np.maximum(sides.min(axis=0).max(axis=1), 0)
    leave = np.minimum(sides.max(axis=0).min(axis=1), 1)
    seen = enter <= leave
    start, step = start[seen], step[seen]
    pieces = segments(start + step * enter[seen, None], start + step * leave[seen, None]).round(1)
    # A piece that ends inside runs on into the next.
    keep = np.ones((len(start), 3), bool)
    keep[:-1, 1:] = ((leave[seen] < 1)[:-1] | (np.diff(np.flatnonzero(seen)) > 1))[:, None]
    return pieces[keep.ravel()]


def along(points: Floats, spacing: float) -> Floats:
    """Points on a line, at most `spacing` apart."""
    step = points[1:] - points[:-1]
    lengths = np.maximum(abs(step[:, 0]), abs(step[:, 1])) + 1e-6
    drawn = np.flatnonzero(~np.isnan(lengths))
    if not drawn.size:
        return points[~np.isnan(points[:, 1])]
    ends = lengths[drawn].cumsum()
    count = int(ends[-1] / spacing) + 1
    wanted = np.arange(count + 1) * (ends[-1] / count)
    which = np.searchsorted(ends[:-1], wanted)
    starts = drawn[which]
    share = 1 - (ends[which] - wanted) / lengths[starts]
    return np.asarray(points.take(starts, axis=0) + step.take(starts, axis=0) * share[:, None])
