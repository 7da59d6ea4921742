"""How far each axis reaches, and where a value falls on the page."""

import math
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.model.axes import Axis, Direction, Span
from sitegen.model.shapes import Coordinates, Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.problems import Mistake
from sitegen.rendering.figures.scene import Scene, stands_on_zero
from sitegen.stats.numerical.floats import Floats

_LARGEST = 1e300
_FAR = 1e9  # page units: where infinity is put, to be cut off like anything else


class Scale(NamedTuple):
    """`low` and `high` fall at `start` and `end` on the page."""

    low: float
    high: float
    log: bool
    start: float
    end: float

    def __call__(self, values: Coordinates) -> Floats:
        at, low, high = np.asarray(values, float), self.low, self.high
        with np.errstate(all="ignore"):
            if self.log:
                at, low, high = np.log10(np.maximum(at, 0)), math.log10(low), math.log10(high)
            placed = self.start + (at - low) / (high - low) * (self.end - self.start)
        # Rounding twice keeps noise in the last digit from deciding a tie, such as 0.125.
        return np.asarray(np.minimum(np.maximum(placed, -_FAR), _FAR).round(5).round(2))

    def clamp(self, placed: Floats) -> Floats:
        return np.minimum(np.maximum(placed, min(self.start, self.end)), max(self.start, self.end))

    def holds(self, placed: Floats) -> NDArray[np.bool_]:
        return np.asarray(self.clamp(placed) == placed)


def limits(scene: Scene, direction: Direction) -> Span:
    """The ends of an axis: those given, or else round the marks."""
    axis: Axis = getattr(scene, direction)
    log = axis.scale == "log"
    if axis.names and log:
        raise Mistake(f"the {direction} axis shows names, so it cannot have a log scale")
    if axis.names and not axis.limits:
        return -0.5, len(axis.names) - 0.5
    low, high = map(float, axis.limits or _extent(scene, direction, log))
    if not -_LARGEST <= low <= high <= _LARGEST:
        raise Mistake(f"the {direction} axis cannot run from {low:g} to {high:g}; it must rise, and stay within ±1e300")
    if log and low <= 0:
        raise Mistake(f"the {direction} axis cannot start at {low:g} on a log scale; start above 0")
    if axis.ticks == "dates" and not 1 <= low <= high <= date.max.toordinal() + 1:
        raise Mistake(f"the {direction} axis shows dates, and {low:g} to {high:g} are not days of the calendar")
    if high - low <= 1e-13 * abs(high) or (not log and high - low < 1 / _LARGEST):
        low, high = _around(high, axis)
    elif not axis.limits and any(_wants_air(shape, direction) for shape in scene.shapes):
        is_grounded = any(map(stands_on_zero, scene.shapes))
        low, high = _padded(low, high, log, is_grounded, direction)
    # Noise in the last digit must not decide whether a tick is inside.
    digits = 7 + max(0, round(math.log10(max(abs(low), abs(high)) / (high - low))))
    return float(f"{low:.{digits}e}"), float(f"{high:.{digits}e}")


def _extent(scene: Scene, direction: Direction, log: bool) -> Span:
    parts = [part for shape in scene.shapes for part in _reach(shape, direction, scene.x.limits)]
    values = np.concatenate([[], *(np.asarray(part, float) for part in parts)])
    values = values[np.isfinite(values) & (values > 0 if log else True)]
    if not values.size:
        if log:
            raise Mistake(f"a log scale needs a value above 0, and the {direction} axis has none; use a linear scale")
        raise Mistake(f"there is nothing to draw, as no {direction} value is a finite number")
    return values.min(), values.max()


def _reach(shape: Shape, direction: Direction, sides: Span | None) -> list[Coordinates]:
    """The values that an axis must hold, when the x axis ends at `sides`."""
    match shape:
        case Trace() | Fill() | Spots() if direction == "x":
            return [shape.x]
        case Spots():
            x = np.asarray(shape.x, float)
            seen = (sides[0] <= x) & (x <= sides[1]) if sides else True
            return [np.where(seen, shape.y, np.nan) if np.any(seen) else shape.y]
        case Trace():
            return [shape.window or _between(shape.x, shape.y, sides)]
        case Fill():
            base = [0.0] if shape.base is None else _between(shape.x, shape.base, sides)
            return [shape.window or _between(shape.x, shape.y, sides), base]
        case Spans():
            return [shape.at] if shape.upright == (direction == "x") else [shape.low, shape.high]
        case Tiles():
            return [shape.left, shape.right] if direction == "x" else [shape.bottom, shape.top]


def _between(places: Coordinates, heights: Coordinates, sides: Span | None) -> Coordinates:
    """A curve's heights without the stretches that the x axis cuts off."""
    if not sides:
        return heights
    x = np.asarray(places, float)
    side = (x > sides[1]).astype(int) - (x < sides[0])
    seen = side == 0
    crosses = side[:-1] * side[1:] < 0  # from one side right over to the other
    seen[:-1] |= crosses | (side[1:] == 0)
    seen[1:] |= crosses | (side[:-1] == 0)
    return np.asarray(heights, float)[seen] if seen.any() else heights


def _wants_air(shape: Shape, direction: Direction) -> bool:
    """A curve may run from side to side, and a heat map fills its plot."""
    if isinstance(shape, Tiles):
        return shape.values is None and (direction == "y" or shape.looks != "tint")
    if isinstance(shape, Spans) and direction == "x":
        return shape.upright or bool(np.isfinite(shape.low).any())
    return direction == "y" or isinstance(shape, Spots)


def _around(value: float, axis: Axis) -> Span:
    """Room for data that are all the same."""
    if axis.scale == "log":
        return max(value / 10, math.ulp(0)), value * 10
    if axis.ticks in ("counts", "dates") and 0 < abs(value) < 1e12:
        return value - 1, value + 1
    if axis.ticks == "times":
        return value - 1 / 24, value + 1 / 24
    if abs(value) < 1 / _LARGEST:
        return 0, 1
    return min(0, value * 1.25), max(0, value * 1.25)


def _padded(low: float, high: float, log: bool, is_grounded: bool, direction: Direction) -> Span:
    """A little air, so that no mark lies on the edge, unless it stands on zero."""
    if log:
        factor = 10 ** ((math.log10(high) - math.log10(low)) * 0.03)
        return low / factor or low, min(high * factor, _LARGEST)
    air = (high - low) * (0.04 if direction == "y" else 0.03)
    if (direction == "y" and 0 <= low < 4 * air) or (is_grounded and low == 0):
        return 0, high + air
    return low - air, 0 if is_grounded and high == 0 else high + air
