"""Cutting points down to those that a reader can see: inside the plot, and no closer than the eye resolves."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.rendering.figures.canvas import segments
from sitegen.rendering.figures.surface import Rect
from sitegen.stats.numerical.floats import Floats
from sitegen.values.arrays.integers import numbered

THINNEST = 1.5
_MOST_POINTS = 1000
_STRETCHES = 400
_WORTH_STRAIGHTENING = 400  # points; fewer weigh little
_TOLERANCE = 0.2  # how far a straightened line may stray
_MOST_ROUNDS = 10


def simplified(line: Floats) -> Floats:
    """A long line with no more points than it takes to draw it."""
    if len(line) > _MOST_POINTS:
        line = _envelope(line)
    return _straightened(line) if len(line) >= _WORTH_STRAIGHTENING else line


def _envelope(line: Floats) -> Floats:
    """The highest and the lowest point of each narrow stretch, so that no spike is lost."""
    drawn = np.flatnonzero(~np.isnan(line[:, 1]))
    if len(drawn) < 2:
        return line[drawn]
    x, y = line[:, 0][drawn], line[:, 1][drawn]
    steps = np.abs(np.diff(x, prepend=x[0]))
    stretch = max(steps.sum() / _STRETCHES, 1)
    starts = np.flatnonzero(np.diff(np.floor(steps.cumsum() / stretch), prepend=-1))
    keep = np.zeros(len(line), bool)
    keep[drawn[[0, -1]]] = True
    for extreme in (np.minimum, np.maximum):
        of_stretches = extreme.reduceat(y, starts).repeat(np.diff(starts, append=len(y)))
        reaching = np.flatnonzero(y == of_stretches)
        keep[drawn[reaching[np.searchsorted(reaching, starts)]]] = True
    is_after_gap = np.diff(drawn, prepend=drawn[0]) > 1
    if is_after_gap.sum() > _STRETCHES:  # of very many gaps, those that are wide enough to see
        is_after_gap &= steps > stretch
    after = np.flatnonzero(is_after_gap)
    keep[drawn[after - 1]] = keep[drawn[after] - 1] = keep[drawn[after]] = True
    return line[keep]


def _straightened(line: Floats) -> Floats:
    """Without the points that do not change its course. In each round, every other point may go."""
    points = line[:, 0] + 1j * line[:, 1]
    strayed = np.zeros(len(points))  # how far the line is from the truth, at most, in the step after each point
    for turn in range(_MOST_ROUNDS):
        middles = np.arange(1 + turn % 2, len(points) - 1, 2)
        chords = points[middles + 1] - points[middles - 1]
        offsets = points[middles] - points[middles - 1]
        with np.errstate(all="ignore"):
            distances = np.abs(offsets - chords * (offsets / chords).real.clip(0, 1))
        errors = distances + np.maximum(strayed[middles - 1], strayed[middles])
        can_go = errors <= _TOLERANCE
        strayed[middles[can_go] - 1] = errors[can_go]
        keep = np.ones(len(points), bool)
        keep[middles[can_go]] = False
        if keep.mean() > 0.98 and turn:
            break
        points, strayed = points[keep], strayed[keep]
    return points.view(float).reshape(-1, 2)


class Buckets(NamedTuple):
    firsts: NDArray[np.intp]  # the first row in each cell
    of_rows: NDArray[np.intp]  # the cell that each row is in
    size: float


def cells(rows: Floats, most: int) -> Buckets:
    """The rows by the cells of a fine grid that leaves few enough. It is laid like bricks, which shows less."""
    # Of very many rows, a few tell the least size that could do.
    size = cells(rows[::16], most).size if len(rows) > 32 * most else 1.0
    while True:
        of_rows, firsts = numbered(_cell_codes(rows, size))
        if len(firsts) <= most:
            return Buckets(firsts, of_rows, size)
        size = math.ceil(2 * size * (len(firsts) / most) ** 0.5) / 2


def _cell_codes(rows: Floats, size: float) -> NDArray[np.int64]:
    first, second, *others = (column / size for column in rows.T)
    courses = second.astype(np.int64)
    codes = np.zeros(len(rows), np.int64)
    for places in (*reversed(others), courses, first + (courses & 1) / 2):
        whole = places.astype(np.int64, copy=False)
        codes = codes * (whole.max() + 1) + whole
    return codes


def sparse(rows: Floats, most: int) -> Floats:
    """Of too many rows, one for each cell."""
    return rows if len(rows) <= most else rows[np.sort(cells(rows, most).firsts)]


def merged(at: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """Bars that are too close to tell apart, as one that reaches as far as any of them."""
    columns, column = np.unique(at // THINNEST, return_inverse=True)
    least, most = np.full(len(columns), np.inf), np.full(len(columns), -np.inf)
    np.minimum.at(least, column, np.minimum(low, high))
    np.maximum.at(most, column, np.maximum(low, high))
    return (columns + 0.5) * THINNEST, least, most


def known(points: Floats) -> Floats:
    """Without the rows that lift the pen."""
    return points.compress(~np.isnan(points[:, 1]), axis=0)


def cut(points: Floats, plot: Rect) -> Floats:
    """The parts of a line that lie inside the plot."""
    line = np.ascontiguousarray(points.T)
    corners = np.array(plot, float).reshape(2, 2, 1)
    least, most = corners[0], corners[1]
    if not np.count_nonzero((line < least) | (line > most)):
        return points
    starts = line[:, :-1]
    steps = line[:, 1:] - starts
    # How far along each step it meets the sides, in x and in y.
    to_least, to_most = (least - 1e-6 - starts) / steps, (most + 1e-6 - starts) / steps
    nearer, further = np.minimum(to_least, to_most), np.maximum(to_least, to_most)
    enter = np.maximum(np.maximum(nearer[0], nearer[1]), 0.0)
    leave = np.minimum(np.minimum(further[0], further[1]), 1.0)
    (seen,) = (enter <= leave).nonzero()
    starts, steps, enter, leave = starts.take(seen, axis=1), steps.take(seen, axis=1), enter[seen], leave[seen]
    pieces = segments(np.concatenate([starts + steps * enter, starts + steps * leave]).T.round(1))
    # A piece that ends inside runs on into the next.
    keep = np.ones((len(seen), 3), bool)
    keep[:-1, 1:] = ((leave[:-1] < 1) | (seen[1:] - seen[:-1] > 1))[:, None]
    return pieces.compress(keep.ravel(), axis=0)


class Route:
    """A line, with the distance along it at which each of its points stands."""

    def __init__(self, line: Floats) -> None:
        self.corners = line = np.ascontiguousarray(line)
        steps = np.abs(line[1:] - line[:-1])
        lengths = np.maximum(steps[:, 0], steps[:, 1])
        self._reached = np.zeros(len(line))
        np.add.accumulate(lengths, out=self._reached[1:])
        if len(line) < 2 or math.isnan(self._reached[-1]):
            np.add.accumulate(np.fmax(lengths, 0.0), out=self._reached[1:])  # 0 where the pen is lifted
            is_known = np.isfinite(line[:, 1])
            self.corners = line.compress(is_known, axis=0)
            self._reached = self._reached[is_known]

    def points(self, spacing: float) -> Floats:
        """Points on it, at most `spacing` apart."""
        length = self._reached.item(-1) if len(self.corners) else 0
        if not length:
            return self.corners
        count = int(length / spacing) + 1
        wanted = np.arange(count + 1.0) * (length / count)
        as_complex = np.interp(wanted, self._reached, self.corners.view(complex).ravel())  # both coordinates at once
        return np.asarray(as_complex).view(float).reshape(-1, 2)
