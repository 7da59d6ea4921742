"""Curves at the fixed places where snapshots of format 1 sampled them. They are computed only to check such a file."""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from fractions import Fraction

import numpy as np

from sitegen.blocks import Area, Line, Mark, Number
from sitegen.model.axes import Span
from sitegen.stats.numerical.floats import Floats
from sitegen.values.formats import Code

Function = Callable[[Floats], Floats]
Former = Callable[[], Sequence[Mark]]
NONE: Former = list  # for a mark that follows the one that answers for them all


def curve_at(x: Floats, function: Function, name: str) -> list[Mark]:
    return [Line(x, function(x), name=name)]


def swept_places(start: Number, end: Number, log: bool) -> list[Number]:
    if not log:
        return [start + (end - start) * Fraction(step, 120) for step in range(121)]
    ratio = float(end) / float(start)
    return [*(start * Fraction(f"{ratio ** (step / 120):.9g}") for step in range(120)), end]


def swept_curve(names: Sequence[object], heights: Sequence[float], key: str) -> list[Mark]:
    if all(isinstance(name, str) for name in names):
        return [Line(heights, range(len(heights)), key=key)]
    if all(isinstance(name, Code) for name in names):
        names = [date(int(str(year)), 1, 1) for year in names]
    x, y = zip(*sorted(zip(map(_place, names), heights, strict=True), key=lambda point: point[0]), strict=True)
    return [Line(x, y, key=key)]


def density_places(humps: Sequence[Span], limits: Span) -> Floats:
    humps = humps[:6] or [limits]
    fine = [_steps(span, 120 // len(humps) + 10) for span in humps]
    is_wider = any(high - low > 2 * (limits[1] - limits[0]) for low, high in humps)
    return np.unique(np.concatenate([*fine, _steps(limits, 60 if is_wider or humps[1:] else 10)]))


def density_curve(x: Floats, function: Function, label: str, shaded: Span | None) -> list[Mark]:
    x = np.union1d(x, [end for end in shaded or () if x[0] < end < x[-1]])
    y = function(x)
    inside = (shaded[0] <= x) & (x <= shaded[1]) if shaded else np.zeros(len(x), bool)
    area = [Area(x[inside], y[inside], name=f"{label}, shaded")] if inside.sum() > 1 else []
    return [*area, Line(x, y, label=label)]


def grid_curve(x: Floats, y: Floats, name: str) -> list[Mark]:
    every = len(x) // 240 + 1
    return [Line(x[::every], y[::every], name=name)]


def _place(name: object) -> float:
    if isinstance(name, date):
        return name.toordinal() + ((name.hour * 60 + name.minute) / 1440 if isinstance(name, datetime) else 0)
    return float(name) if isinstance(name, Number) else math.nan


def _steps(span: Span, count: int) -> Floats:
    return np.linspace(*span, count + 1).round(4 - math.floor(math.log10(span[1] - span[0]) + 1e-6))
