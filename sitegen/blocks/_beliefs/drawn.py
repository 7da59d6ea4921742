"""Beliefs about p as the marks of a chart, on an axis that follows their mass."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sitegen.blocks import Axis, Line, Mark, Number, _former
from sitegen.blocks._beliefs.curves import density_curve, former_places, heights, spans_of
from sitegen.blocks.marks._events import area_under, mass_label
from sitegen.model.axes import Span
from sitegen.stats.numerical.curves import Sampled, thinned
from sitegen.stats.numerical.floats import hull, sorted_union
from sitegen.stats.priors import Prior

_MOST_RULES = 3
_MOST_STEMS = 120
_STEEPEST = 40  # the ratio of two peaks that one axis can show


class Pictured(NamedTuple):
    belief: Prior
    label: str
    colour: int | None = 0  # grey is for a prior, which does not move the axis
    shaded: tuple[Number | float, Number | float] | None = None


def drawn(beliefs: Sequence[Pictured], label: str = "p", limits: Span | None = None) -> tuple[Axis, Axis, list[Mark]]:
    """The two axes and the marks."""
    if limits is None:
        spans = [span for shown in beliefs if shown.colour is not None for span in spans_of(shown.belief)]
        low, high = hull(spans)
        limits = (0, 1) if high - low > 0.55 or high - low < 1e-14 else (low, high)
    smooth = any(shown.belief.betas for shown in beliefs)

    def marks_within(window: Span | None) -> list[Mark]:
        marks = []
        for shown in beliefs:
            if shown.belief.betas:
                marks += _curve(shown, limits, window)
            if shown.belief.points:
                marks += _points(shown, limits, smooth)
        return marks

    marks = marks_within(None)
    cut = _below_infinity(marks, limits)
    if not any(shown.belief.points for shown in beliefs):
        cut = _below_spike(marks, cut) or cut
    if cut:  # the foot of a spike, which did not matter beside its peak, is now all that is seen
        marks = marks_within(cut)
    return Axis(label, limits=limits), Axis("Density" if smooth else "Probability", limits=cut), marks


def cut_off(y: Axis) -> str:
    """A sentence for the caption, where `drawn` left out the greatest heights."""
    return " The highest part runs off the chart." if y.limits else ""


def _below_infinity(marks: list[Mark], limits: Span) -> Span | None:
    """The heights to show when a density runs off to infinity, which would flatten everything else."""
    if not any(_has_pole(mark, limits) for mark in marks):
        return None
    from sitegen.blocks import Stems

    margin = (limits[1] - limits[0]) / 60
    tops = []
    for mark in (mark for mark in marks if isinstance(mark, Line | Stems)):
        gap = margin if _has_pole(mark, limits) else 0
        x, y = np.asarray(mark.x), np.nan_to_num(mark.y)
        tops.append(y[(limits[0] + gap <= x) & (x <= limits[1] - gap)].max(initial=0))
    return 0, float(f"{1.1 * max(tops):.2g}")


def _has_pole(mark: Mark, limits: Span) -> bool:
    if not isinstance(mark, Line) or not mark.window:
        return False
    gaps = np.asarray(mark.x)[np.isnan(mark.y)]
    return bool(((limits[0] <= gaps) & (gaps <= limits[1])).any())


def _below_spike(marks: list[Mark], cut: Span | None) -> Span | None:
    """The same when one density is so much narrower than another that the wide one would lie on the axis."""
    lines = [mark for mark in marks if isinstance(mark, Line) and mark.colour is not None]
    if len(lines) == 1 and not cut:
        return None
    tops = [float(np.fmax.reduce(line.y)) for line in lines]
    return (0, float(f"{4 * min(tops):.2g}")) if (cut[1] if cut else max(tops)) > _STEEPEST * min(tops) else None


def _shaded(shown: Pictured) -> Span | None:
    """Floats near the two ends, without the noise of their last digits."""
    if not shown.shaded:
        return None
    low, high = shown.shaded
    return float(f"{float(low):.14g}"), float(f"{float(high):.14g}")


def _curve(shown: Pictured, limits: Span, window: Span | None) -> list[Mark]:
    shaded = _shaded(shown)
    curve = density_curve(shown.belief, limits, shaded or (), window)

    def former() -> list[Mark]:
        x = former_places(shown.belief, limits)
        return _former.density_curve(x, partial(heights, shown.belief), shown.label, shaded)

    return _line(shown, curve, shaded, shown.label, "", former)


def _line(
    shown: Pictured, curve: Sampled, shaded: Span | None, label: str, name: str, former: _former.Former
) -> list[Mark]:
    """A curve, after the area under its shaded part."""
    x, y, window = curve
    colour = shown.colour
    area = area_under(curve, [shaded], colour=colour, name=f"{name or label}, shaded", former=former) if shaded else []
    line = Line(
        x,
        y,
        label=label,
        name=name,
        colour=colour,
        dashed=colour is None,
        window=window,
        is_sampled=True,
        former=_former.NONE if area else former,
    )
    return [*area, line]


def _points(shown: Pictured, limits: Span, beside_density: bool) -> list[Mark]:
    from sitegen.blocks import Box, Dots, Rule, Stems

    points = shown.belief.points
    colour = shown.colour
    if beside_density and len(points) <= _MOST_RULES:
        whose = f"{shown.label}: " if shown.label else ""
        return [
            Rule(x=float(p), label=whose + mass_label(weight, p), name=f"{whose}{p}", colour=colour)
            for p, weight in points
            if colour is not None and limits[0] <= float(p) <= limits[1]
        ]
    x, y = np.array(points, dtype=float).T
    if beside_density:  # each mass as the density that would spread it to the next point
        y = y * (len(x) - 1) / (x[-1] - x[0])
    if len(x) > _MOST_STEMS:
        inside = (limits[0] <= x) & (x <= limits[1])
        x, y = x[inside], y[inside]
    label, name = ("", f"{shown.label}, points") if shown.belief.betas else (shown.label, "")
    if len(x) > _MOST_STEMS:
        ends = [end for end in _shaded(shown) or () if x[0] < end < x[-1]]
        places = sorted_union(x, ends)
        curve = thinned(places, np.interp(places, x, y), ends)
        former = partial(_former.grid_curve, x, y, name or label or "line")
        return _line(shown, curve, _shaded(shown), label, name, former)
    if colour is None:
        return [Dots(x, y, label=label, name=name, colour=None, hollow=True)]
    shaded = None if shown.belief.betas else _shaded(shown)
    behind = [Box(x=shaded, y=(0, y.max(initial=0)), colour=colour, name=f"{label}, shaded")] if shaded else []
    return [*behind, Stems(x, y, label=label, name=name, colour=colour)]
