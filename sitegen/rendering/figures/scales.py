"""How far each axis reaches, and where a value falls on the page."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.model.charts import Area, Axis, Bars, Box, Chart, Dots, Floats, Line, Mark, Ranges, Rule, Series, Stems
from sitegen.problems import Mistake
from sitegen.rendering.figures.surface import Array

Direction = Literal["x", "y"]
_LARGEST = 1e300
_FAR = 1e9  # page units: where infinity is put, to be cut off like anything else


class Scale(NamedTuple):
    """`low` and `high` fall at `start` and `end` on the page."""

    low: float
    high: float
    log: bool
    start: float
    end: float

    def __call__(self, values: "Floats") -> Array:
        at, low, high = np.asarray(values, float), self.low, self.high
        with np.errstate(all="ignore"):
            if self.log:
                at, low, high = np.log10(np.maximum(at, 0)), math.log10(low), math.log10(high)
            placed = self.start + (at - low) / (high - low) * (self.end - self.start)
        # Rounding twice keeps noise in the last digit from deciding a tie, such as 0.125.
        return np.asarray(np.minimum(np.maximum(placed, -_FAR), _FAR).round(5).round(2))

    def clamp(self, placed: Array) -> Array:
        return np.minimum(np.maximum(placed, min(self.start, self.end)), max(self.start, self.end))

    def holds(self, placed: Array) -> NDArray[np.bool_]:
        return np.asarray(self.clamp(placed) == placed)


def limits(chart: Chart, direction: Direction) -> tuple[float, float]:
    """The ends of an axis: those given, or else round the marks."""
    axis: Axis = getattr(chart, direction)
    log = axis.scale == "log"
    if axis.names and log:
        raise Mistake(f"the {direction} axis shows names, so it cannot have a log scale")
    if axis.names and not axis.limits:
        return -0.5, len(axis.names) - 0.5
    low, high = map(float, axis.limits or _extent(chart, direction, log))
    if not -_LARGEST <= low <= high <= _LARGEST:
        raise Mistake(f"the {direction} axis cannot run from {low:g} to {high:g}; it must rise, and stay within ±1e300")
    if log and low <= 0:
        raise Mistake(f"the {direction} axis cannot start at {low:g} on a log scale; start above 0")
    if axis.ticks == "dates" and not 1 <= low <= high <= date.max.toordinal():
        raise Mistake(f"the {direction} axis shows dates, and {low:g} to {high:g} are not days of the calendar")
    if high - low <= 1e-13 * abs(high) or (not log and high - low < 1 / _LARGEST):
        low, high = _around(high, axis)
    elif not axis.limits and (direction == "y" or any(isinstance(mark, Dots | Ranges | Stems) for mark in chart.marks)):
        low, high = _padded(low, high, log, keep_zero=direction == "y")
    # Noise in the last digit must not decide whether a tick is inside.
    digits = 7 + max(0, round(math.log10(max(abs(low), abs(high)) / (high - low))))
    return float(f"{low:.{digits}e}"), float(f"{high:.{digits}e}")


def _extent(chart: Chart, direction: Direction, log: bool) -> tuple[float, float]:
    marks = [_between(mark, *chart.x.limits) for mark in chart.marks] if chart.x.limits else chart.marks
    values = np.concatenate([[], *(part for mark in marks for part in _reach(mark, direction))], dtype=float)
    values = values[np.isfinite(values) & (values > 0 if log else True)]
    if not values.size:
        if log:
            raise Mistake(f"a log scale needs a value above 0, and the {direction} axis has none; use a linear scale")
        raise Mistake(f"there is nothing to draw, as no {direction} value is a finite number")
    return values.min(), values.max()


def _between(mark: Mark, left: float, right: float) -> Mark:
    """A curve without the stretches that the x axis cuts off, which should not set the height."""
    if not isinstance(mark, Line | Area):
        return mark
    x = np.asarray(mark.x, float)
    side = (x > right).astype(int) - (x < left)
    seen = side == 0
    crosses = side[:-1] * side[1:] < 0  # from one side right over to the other
    seen[:-1] |= crosses | (side[1:] == 0)
    seen[1:] |= crosses | (side[:-1] == 0)
    return replace(mark, y=np.asarray(mark.y, float)[seen]) if seen.any() else mark


def _reach(mark: Mark, direction: Direction) -> Iterator[Array]:
    parts: list[Floats] = []
    match mark:
        case Bars() if direction == "x":
            parts = [np.asarray(mark.x, float) + side for side in (-0.5, 0.5)]
        case Area() | Bars() | Stems() if direction == "y":
            parts = [mark.y, [0]]
        case Series() | Box():
            parts = [getattr(mark, direction)]
        case Ranges() if mark.upright == (direction == "x"):
            parts = [mark.at]
        case Ranges():
            parts = [mark.low, mark.high, () if mark.middle is None else mark.middle]
        case Rule() if getattr(mark, direction) is not None:
            parts = [[getattr(mark, direction)]]
    return (np.asarray(part, float) for part in parts)


def _around(value: float, axis: Axis) -> tuple[float, float]:
    """Room for data that are all the same."""
    if axis.scale == "log":
        return max(value / 10, math.ulp(0)), value * 10
    if axis.ticks in ("counts", "dates") and abs(value) < 1e12:
        return value - 1, value + 1
    if abs(value) < 1 / _LARGEST:
        return 0, 1
    return min(0, value * 1.25), max(0, value * 1.25)


def _padded(low: float, high: float, log: bool, keep_zero: bool) -> tuple[float, float]:
    """A little air, so that no mark lies on the edge, unless it stands on zero."""
    if log:
        factor = 10 ** ((math.log10(high) - math.log10(low)) * 0.03)
        return low / factor or low, min(high * factor, _LARGEST)
    air = (high - low) * 0.04
    if keep_zero and 0 <= low < 4 * air:
        return 0, high + air
    return low - air, high + air
