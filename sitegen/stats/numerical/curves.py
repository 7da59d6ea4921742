"""The points through which to draw a function, chosen by what it does.

It is probed all along its range. Wherever it bends far more than it does nearby, however faintly, it is looked at more
closely, until it turns out smooth (a spike) or never does (a jump or a pole). Then the points that a straight line can
stand for are dropped. Every choice is made by a threshold, so noise in the last digits moves no point.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.numerical.floats import Floats, starts_of_runs

Flags: TypeAlias = NDArray[np.bool_]
Ends: TypeAlias = tuple[float, float]

_ROUND_STEPS = 50  # a curve always has points at these even places
_TOLERANCE = 1e-3  # of its height: a third of a pixel
_FAINTEST = 1e-7  # of a value; a smaller bend may be noise
_POLE_MARGIN = 1 / 40  # of the range: the heights nearer to a pole than this may run off the chart
_FARTHEST = 1000  # times its height: how far a curve is followed towards a pole
_MOST_ROUNDS = 24  # of adding points; a curve that needs more is so wild that it keeps them all
_APPROACH = (100, 10_000, 1_000_000)  # in finest steps: the distances at which a pole is told from a jump
_LARGEST = 1e300
_GOLDEN = (math.sqrt(5) - 1) / 2
_NOWHERE = np.empty(0)


class Effort(NamedTuple):
    probes: int  # a multiple of 50
    parts: int  # into which a step is cut for a closer look
    most: int  # values of the function, in all
    finest: float = 1e-10  # the narrowest step, as a share of the range


ON_ARRAYS = Effort(4000, 4, 40_000)  # for a function that takes microseconds for each place
WITH_LANDMARKS = Effort(200, 16, 12_000)  # for one whose narrow parts are known
ONE_BY_ONE = Effort(100, 2, 1000)


class Sampled(NamedTuple):
    x: Floats
    y: Floats  # NaN where the function has no value, and at each jump and pole
    window: Ends | None  # if it has poles, the heights that show the rest


@np.errstate(all="ignore")  # gaps, poles and overflows are expected
def sampled(
    function: Callable[[Floats], Floats],
    ends: Ends,
    effort: Effort = ON_ARRAYS,
    *,
    landmarks: Sequence[float] | Floats = (),
    through: Sequence[float] | Floats = (),
    window: Ends | None = None,
    noise: float = 0,
    log_x: bool = False,
    log_y: bool = False,
) -> Sampled:
    """The curve between `ends`, which has a point at each of `through`.

    `landmarks` are places where something narrow may happen, `window` the heights that will be seen, if they are
    known, and `noise` the error of the function's values near zero.
    """
    search = _Search(function, ends, effort, noise, log_x, log_y)
    probes = _probes((float(ends[0]), float(ends[1])), effort.probes, log_x)
    extra = [place for place in (*landmarks, *through) if ends[0] < place < ends[1]]
    search.add(np.concatenate([probes, extra]) if extra else probes)
    search.refine(None)
    given = search.upright(window) if window else None
    search.refine(given or search.window() or search.extent)

    found = search.window()
    seen = given or found or search.extent
    search.break_off(seen, is_clipped=bool(found))
    wanted = np.zeros(len(search.x), bool)
    wanted[search.x[:-1].searchsorted(np.concatenate([probes[:: effort.probes // _ROUND_STEPS], through]))] = True
    kept = _needed(search.u, search.squeezed(seen), wanted, search.tolerance(seen))
    if given:
        found = None
    elif found and log_y:
        found = (10 ** found[0], 10 ** found[1])
    return Sampled(search.x[kept], search.y[kept], found)


def thinned(x: Floats, y: Floats, through: Sequence[float] = ()) -> Sampled:
    """Of very many points in order, those that it takes to draw the same line."""
    wanted = np.isin(x, through)
    wanted[:: max(len(x) // _ROUND_STEPS, 1)] = True
    kept = _needed(x, y, wanted, _TOLERANCE * float(np.ptp(y)) + _FAINTEST * float(np.abs(y).max()))
    return Sampled(x[kept], y[kept], None)


@lru_cache(maxsize=256)
def _probes(ends: Ends, count: int, log: bool) -> Floats:
    """Short decimals."""
    steps = _uneven_steps(count)
    low, high = ends
    if log:
        x = 10 ** (math.log10(low) + (math.log10(high) - math.log10(low)) * steps / count)
        grain = x * (x[-1] / x[-2] - 1)
    else:
        x = low + (high - low) * steps / count
        grain = np.float64(high - low) / count
    decimals = np.ceil(0.6 - np.log10(grain))
    if abs(decimals).max() <= 20:  # beyond, a power of ten is no exact float
        scale = 10 ** abs(decimals)
        x = np.where(decimals < 0, np.rint(x / scale) * scale, np.rint(x * scale) / scale)
    x[0], x[-1] = ends
    return np.asarray(np.minimum(np.maximum(x, low), high))


@lru_cache(maxsize=16)
def _uneven_steps(count: int) -> Floats:
    """From 0 to `count`. Between the even places they are uneven, so that no wave can keep in step with them."""
    steps = np.arange(count + 1.0)
    steps += np.where(steps % (count // _ROUND_STEPS), (steps * _GOLDEN % 1 - 0.5) * 0.6, 0)
    return steps


class _Search:
    """The points found so far, in order: `x` and `y`, and `u` and `v` on the scales that they are drawn to."""

    def __init__(
        self, function: Callable[[Floats], Floats], ends: Ends, effort: Effort, noise: float, log_x: bool, log_y: bool
    ) -> None:
        self._function = function
        self._effort = effort
        self._noise = noise
        self._log_x = log_x
        self._log_y = log_y
        low, high = np.log10(ends) if log_x else ends
        self._range = high - low
        self._finest = max(effort.finest * self._range, 16 * math.ulp(max(abs(low), abs(high))))
        self.x = self.y = self.u = self.v = _NOWHERE

    def add(self, places: Floats) -> None:
        x = np.concatenate([self.x, places])
        order = x.argsort(kind="stable")
        order = order[starts_of_runs(x[order])]
        self.x = x[order]
        self.y = np.concatenate([self.y, self._heights(places)])[order]
        self.u = np.log10(self.x) if self._log_x else self.x
        self.v = self._to_scale(self.y)
        least, most = float(np.fmin.reduce(self.v)), float(np.fmax.reduce(self.v))
        self.extent: Ends = (0, 0) if math.isnan(least) else (least, most)

        self._widths = self.u[1:] - self.u[:-1]  # of each step
        self._shares = self._widths[:-1] / (self.u[2:] - self.u[:-2])  # where each point is between its neighbours
        self._bends = self._bends_of(self.v)
        self._is_finest = self._widths <= self._finest
        self._has_finest = bool(np.count_nonzero(self._is_finest))
        self._stands_out = _beside(self._standing_out())
        is_missing = np.isnan(self.v)
        self._ends_a_gap = is_missing[1:] != is_missing[:-1]
        self._is_suspect = self._stands_out | self._ends_a_gap

    def refine(self, seen: Ends | None) -> None:
        """Looks closer at what stands out and at the ends of gaps, and given what is `seen`, at all that is rough."""
        parts = self._effort.parts
        while True:
            is_wanted = self._is_suspect
            if seen:
                v = self.squeezed(seen)
                bends = self._bends if v is self.v else self._bends_of(v)
                is_wanted = is_wanted | _beside(bends > 2 * self.tolerance(seen))
            (steps,) = (is_wanted & ~self._is_finest if self._has_finest else is_wanted).nonzero()
            if not steps.size or len(self.x) + steps.size * (parts - 1) > self._effort.most:
                return
            places = (self.u[steps, None] + self._widths[steps, None] * (np.arange(1, parts) / parts)).ravel()
            self.add(10**places if self._log_x else places)

    def upright(self, heights: Ends) -> Ends:
        return (math.log10(heights[0]), math.log10(heights[1])) if self._log_y else heights

    def squeezed(self, seen: Ends) -> Floats:
        """`v`, with all heights beyond what is seen pressed into as much room again."""
        low, high = seen
        if low <= self.extent[0] and self.extent[1] <= high:
            return self.v
        inside = self.v.clip(low, high)
        beyond = self.v - inside
        return inside + beyond / (1 + np.abs(beyond) / (high - low)) if high - low else inside

    def tolerance(self, seen: Ends) -> float:
        return max(_TOLERANCE * (seen[1] - seen[0]), 1e-12 * abs(seen[0]), 1e-12 * abs(seen[1]), self._noise)

    def window(self) -> Ends | None:
        """If there are poles, the heights of all that is not close to one."""
        if not self._has_finest:
            return None
        poles = self._poles()
        if not poles.size:
            return None
        margin = self._range * min(_POLE_MARGIN, 0.1 / len(poles))
        places = np.concatenate([self.u, poles - margin, poles + margin])
        heights = np.interp(places, self.u, self.v, np.nan, np.nan)
        near = np.searchsorted(poles, places - 0.999 * margin) < np.searchsorted(poles, places + 0.999 * margin)
        heights = heights[~near & ~np.isnan(heights)]
        return (float(heights.min()), float(heights.max())) if heights.size and np.ptp(heights) else None

    def break_off(self, seen: Ends, is_clipped: bool) -> None:
        """Puts a point without a value into each jump, and in place of those that are far up a pole."""
        if not self._has_finest:
            return
        is_unresolved = self._stands_out & self._is_finest
        jumps = np.flatnonzero(is_unresolved & (np.abs(np.diff(self.v)) > 3 * self.tolerance(seen)))
        if is_clipped:
            is_far = np.abs(self.v - seen[0]) > _FARTHEST * (seen[1] - seen[0])
            self.y, self.v = np.where(is_far, np.nan, [self.y, self.v])
        self.x, self.u = (np.insert(row, jumps + 1, (row[jumps] + row[jumps + 1]) / 2) for row in (self.x, self.u))
        self.y, self.v = (np.insert(row, jumps + 1, np.nan) for row in (self.y, self.v))

    def _bends_of(self, v: Floats) -> Floats:
        """How far each point lies from the line between its neighbours."""
        bends = np.zeros(len(v))
        before = v[:-2]
        np.fmax(abs(v[1:-1] - before - (v[2:] - before) * self._shares), 0.0, out=bends[1:-1])
        return bends

    def _standing_out(self) -> Flags:
        """The points at which the curve bends far more sharply than three points before and after."""
        widths = self._widths / self._range
        sharpness = np.zeros(len(self.u) + 6)
        np.divide(self._bends[1:-1] / widths[:-1], widths[1:], out=sharpness[4:-4])
        is_sharp = sharpness[3:-3] > 4.0 * np.maximum(sharpness[:-6], sharpness[6:])
        if not np.count_nonzero(is_sharp):
            return is_sharp
        return is_sharp & (self._bends > _FAINTEST * np.abs(self.v) + (self._noise + 1e-290))

    def _poles(self) -> Floats:
        """Near a pole, each step of an approach changes the height at least as much as the step before it."""
        steps = np.flatnonzero(self._is_suspect & self._is_finest)
        steps = steps[np.diff(self.u[steps], prepend=-np.inf) > _APPROACH[0] * self._finest]
        if not steps.size:
            return _NOWHERE
        u = self.u[steps, None] + self._finest * np.outer(_APPROACH, [-1, 1])[:, None]
        is_inside = (self.u[0] <= u) & (u <= self.u[-1])
        v = np.full(u.shape, np.nan)
        v[is_inside] = self._to_scale(self._heights(10 ** u[is_inside] if self._log_x else u[is_inside]))
        last, before = v[0] - v[1], v[1] - v[2]
        is_no_noise = np.abs(last) > _FAINTEST * np.abs(v[1]) + self._noise
        grows = is_no_noise & (last * np.sign(before) > 0.95 * np.abs(before))
        overflows = np.fmax(np.abs(self.v[steps]), np.abs(self.v[steps + 1])) > _LARGEST / 10
        return np.asarray(self.u[steps[grows.any(axis=1) | overflows]])

    def _heights(self, places: Floats) -> Floats:
        heights = np.asarray(self._function(places), float)
        return np.where(np.abs(heights) < _LARGEST, heights, np.nan)

    def _to_scale(self, y: Floats) -> Floats:
        return np.log10(np.where(y > 0, y, np.nan)) if self._log_y else y


def _beside(points: Flags) -> Flags:
    """The steps that start or end at these."""
    return points[:-1] | points[1:]


def _needed(u: Floats, v: Floats, kept: Flags, tolerance: float) -> Flags:
    """Adds to the `kept` points the ends of gaps, and then those that stray furthest from the line through these."""
    is_gap = np.isnan(v)
    if np.count_nonzero(is_gap):
        starts = starts_of_runs(is_gap)
        kept[:-1] |= starts[1:]
        kept = starts | (kept & ~is_gap)
    kept[0] = kept[-1] = True
    for _ in range(_MOST_ROUNDS):
        (rows,) = kept.nonzero()
        strays = np.fmax(abs(v - np.interp(u, u[rows], v[rows])), 0.0)
        strays[kept] = 0.0
        (far,) = (strays > tolerance).nonzero()
        if not far.size:
            return kept
        stretches = rows[1:].searchsorted(far)
        is_furthest = strays[far] > 0.999 * np.maximum.reduceat(strays, rows)[stretches]
        kept[far[is_furthest][starts_of_runs(stretches[is_furthest])]] = True
    return kept | (strays > 0)
