"""Cutting points down to those that a reader can see: inside the plot, and no closer than the eye resolves."""

from itertools import pairwise

import numpy as np

from sitegen.rendering.figures.surface import Array, Rect

_MOST_POINTS = 1500
_MOST_DOTS = 3000
_STRETCHES = 400


def envelope(points: Array) -> Array:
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
    for after in np.flatnonzero((steps > stretch) & (np.diff(known, prepend=0) > 1)):  # gaps wide enough to see
        keep |= {known[after - 1], known[after] - 1, known[after]}
    return points[sorted(keep)]


def distinct(rows: Array, most: int = _MOST_DOTS) -> Array:
    """One row from each cell of the finest grid that leaves few enough."""
    cell = 1.0
    while len(rows) > most:
        cells = (rows // cell) @ 2048.0 ** np.arange(rows.shape[1])
        rows = rows[np.sort(np.unique(cells, return_index=True)[1])]
        cell *= 1.5
    return rows


def segments(starts: Array, ends: Array) -> Array:
    """Separate lines as one run of points, with the pen lifted between them."""
    return np.hstack([starts, ends, np.full_like(starts, np.nan)]).reshape(-1, 2)


def cut(points: Array, plot: Rect) -> Array:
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


def along(points: Array, spacing: float) -> Array:
    """Points on a line, at most `spacing` apart."""
    step = points[1:] - points[:-1]
    lengths = np.maximum(abs(step[:, 0]), abs(step[:, 1])) + 1e-6
    drawn = np.flatnonzero(~np.isnan(lengths))
    if not drawn.size:
        return points[~np.isnan(points[:, 1])]
    ends = lengths[drawn].cumsum()
    wanted = np.linspace(0, ends[-1], int(ends[-1] / spacing) + 2)
    which = np.minimum(np.searchsorted(ends, wanted), len(ends) - 1)
    share = 1 - (ends[which] - wanted) / lengths[drawn[which]]
    return np.asarray(points[drawn[which]] + step[drawn[which]] * share[:, None])
