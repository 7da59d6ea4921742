"""How far each axis reaches."""

import math
from datetime import date

import numpy as np

from sitegen.model.axes import Axis, Direction, Span
from sitegen.model.shapes import Coordinates, Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.problems import Mistake
from sitegen.rendering.figures.scene import Scene, stands_on_zero
from sitegen.stats.numerical.floats import ends_of

_LARGEST = 1e300


def limits_of(scene: Scene, direction: Direction) -> Span:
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
    parts: list[Coordinates] = [()]
    for shape in scene.shapes:
        parts += _reach(shape, direction, scene.x.limits)
    values = np.concatenate(parts, dtype=float, casting="unsafe")
    values = values[(values > 0) & (values < math.inf) if log else np.isfinite(values)]
    if not values.size:
        if log:
            raise Mistake(f"a log scale needs a value above 0, and the {direction} axis has none; use a linear scale")
        raise Mistake(f"there is nothing to draw, as no {direction} value is a finite number")
    return ends_of(values)


def _reach(shape: Shape, direction: Direction, sides: Span | None) -> list[Coordinates]:
    """The values that an axis must hold, when the x axis ends at `sides`."""
    match shape:
        case Trace() | Fill() | Spots() if direction == "x":
            return [shape.x]
        case Spots():
            if not sides:
                return [shape.y]
            x = np.asarray(shape.x, float)
            seen = (sides[0] <= x) & (x <= sides[1])
            return [np.where(seen, shape.y, np.nan) if 0 < np.count_nonzero(seen) < len(x) else shape.y]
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
    if not sides or not len(places):
        return heights
    x = np.asarray(places, float)
    first, last = ends_of(x)
    if sides[0] <= first and last <= sides[1]:
        return heights
    before, beyond = x < sides[0], x > sides[1]
    is_step_seen = ~((before[:-1] & before[1:]) | (beyond[:-1] & beyond[1:]))
    seen = np.zeros(len(x), bool)
    seen[1:] = is_step_seen
    seen[:-1] |= is_step_seen
    inside = np.asarray(heights, float)[seen]
    return inside if len(inside) else heights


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
