"""Beliefs about p as the marks of a chart, on an axis that follows their mass."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sitegen.blocks import Area, Axis, Box, Dots, Line, Mark, Number, Rule, Stems, _former, reads
from sitegen.model.axes import Span
from sitegen.stats.families.beta import Beta
from sitegen.stats.numerical.curves import WITH_LANDMARKS, Sampled, sampled, thinned
from sitegen.stats.numerical.densities import Densities
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.priors import Prior
from sitegen.values.formats import PERCENT, as_given

_VISIBLE = 1e-3  # of the heaviest part
_MOST_RULES = 3
_FEW_POINTS = 21
_MOST_STEMS = 120
_MOST_LANDMARKS = 1500
_STEEPEST = 40  # the ratio of two peaks that one axis can show


class Pictured(NamedTuple):
    belief: Prior
    label: str
    colour: int | None = 0  # grey is for a prior, which does not move the axis
    shaded: tuple[Number, Number] | None = None


def drawn(beliefs: Sequence[Pictured], label: str = "p", limits: Span | None = None) -> tuple[Axis, Axis, list[Mark]]:
    """The two axes and the marks."""
    if limits is None:
        spans = [span for shown in beliefs if shown.colour is not None for span in _spans(shown.belief)]
        low, high = min(low for low, _ in spans), max(high for _, high in spans)
        limits = (0, 1) if high - low > 0.55 or high - low < 1e-14 else (low, high)
    smooth = any(shown.belief.betas for shown in beliefs)

    def marks_within(window: Span | None) -> list[Mark]:
        return [mark for shown in beliefs for mark in (*_curve(shown, limits, window), *_points(shown, limits, smooth))]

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


def heights(belief: Prior, x: Floats) -> Floats:
    """The density, which may be infinite at 0 and 1."""
    with np.errstate(divide="ignore", over="ignore"):
        t = np.clip(np.log(x / (1 - x)), -1e12, 1e12)
        y: Floats = np.exp(Densities(belief.betas).log_height(t)).sum(axis=0)
    return y


def density_curve(belief: Prior, limits: Span, through: Sequence[float] = (), window: Span | None = None) -> Sampled:
    """It goes on beyond the limits as far as it has mass, for a control may widen the axis."""
    humps = _humps(belief)
    ends = min(low for low, _ in [limits, *humps]), max(high for _, high in [limits, *humps])
    narrow = [hump for hump in humps if hump[1] - hump[0] < (ends[1] - ends[0]) / 3]
    count = min(_MOST_LANDMARKS // (len(narrow) + 1) + 3, 41)
    landmarks = np.ravel([np.linspace(low, high, count) for low, high in narrow])
    if limits != ends:
        through = [*through, *np.linspace(*limits, 21).round(3 - _magnitude(limits[1] - limits[0])).tolist()]
    return sampled(partial(heights, belief), ends, WITH_LANDMARKS, landmarks=landmarks, through=through, window=window)


def former_places(belief: Prior, limits: Span) -> Floats:
    return _former.density_places(_humps(belief), limits)


def _below_infinity(marks: list[Mark], limits: Span) -> Span | None:
    """The heights to show when a density runs off to infinity, which would flatten everything else."""
    if not any(_has_pole(mark, limits) for mark in marks):
        return None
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
    tops = [float(np.nanmax(mark.y)) for mark in marks if isinstance(mark, Line) and mark.colour is not None]
    return (0, float(f"{4 * min(tops):.2g}")) if (cut[1] if cut else max(tops)) > _STEEPEST * min(tops) else None


def _spans(belief: Prior) -> list[Span]:
    """Where the parts that can be seen have their mass."""
    spans, least = _humps(belief), _least_seen(belief)
    points = [float(p) for p, _ in belief.points]
    seen = [k for k, (_, weight) in enumerate(belief.points) if float(weight) >= least]
    if not belief.betas and len(points) <= _FEW_POINTS and points[-1] - points[0] > 0.2:
        spans.append((0, 1))
    elif seen:
        spans.append((points[max(seen[0] - 1, 0)], points[min(seen[-1] + 1, len(points) - 1)]))
    return spans


def _humps(belief: Prior) -> list[Span]:
    """The same for the densities alone, from the heaviest down."""
    betas, least = sorted(belief.betas, key=lambda pair: -float(pair[1])), _least_seen(belief)
    return [_span(part) for part, weight in betas if float(weight) >= least]


def _least_seen(belief: Prior) -> float:
    return _VISIBLE * max(float(weight) for _, weight in belief.parts)


def _span(part: Beta) -> Span:
    a, b = float(part.a), float(part.b)
    mean, sd = a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b)
    # The long tail reaches further than a normal one, and the short tail less far.
    lean = 2 * (b - a) / (a + b) / (a + b + 2)
    low, high = mean - 4.1 * sd + min(lean, 1.5 * sd), mean + 4.1 * sd + max(lean, -1.5 * sd)
    low, high = min(low, high - 1e-13), max(high, low + 1e-13)  # floats near 1 can show nothing narrower
    unit = 10 ** max(0, 1 - _magnitude(high - low))
    return max(0, math.floor(low * unit + 1e-6) / unit), min(1, math.ceil(high * unit - 1e-6) / unit)


def _magnitude(width: float) -> int:
    return math.floor(math.log10(width) + 1e-6)


def _shaded(shown: Pictured) -> Span | None:
    """Floats near the two ends, without the noise of their last digits."""
    if not shown.shaded:
        return None
    low, high = (float(f"{float(end):.14g}") for end in shown.shaded)
    return low, high


def _curve(shown: Pictured, limits: Span, window: Span | None) -> list[Mark]:
    if not shown.belief.betas:
        return []
    shaded = _shaded(shown)
    curve = density_curve(shown.belief, limits, shaded or (), window)

    def former() -> list[Mark]:
        x = former_places(shown.belief, limits)
        return _former.density_curve(x, partial(heights, shown.belief), shown.label, shaded)

    return _former.in_place_of(former, _line(shown, curve, shown.label, ""))


def _line(shown: Pictured, curve: Sampled, label: str, name: str) -> list[Mark]:
    """A curve, after the area under its shaded part."""
    x, y, window = curve
    colour, shaded = shown.colour, _shaded(shown)
    line = Line(x, y, label=label, name=name, colour=colour, dashed=colour is None, window=window, is_sampled=True)
    if not shaded:
        return [line]
    inside = (shaded[0] <= x) & (x <= shaded[1])
    area = Area(x[inside], y[inside], colour=colour, name=f"{name or label}, shaded", window=window, is_sampled=True)
    return [area, line] if inside.any() else [line]


def _points(shown: Pictured, limits: Span, beside_density: bool) -> list[Mark]:
    points, colour = shown.belief.points, shown.colour
    if not points:
        return []
    if beside_density and len(points) <= _MOST_RULES:
        whose = f"{shown.label}: " if shown.label else ""
        return [
            Rule(
                x=float(p), label=f"{whose}{reads(weight, PERCENT)} on {as_given(p)}", name=f"{whose}{p}", colour=colour
            )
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
        places = np.union1d(x, ends)
        curve = thinned(places, np.interp(places, x, y), ends)
        former = partial(_former.grid_curve, x, y, name or label or "line")
        return _former.in_place_of(former, _line(shown, curve, label, name))
    if colour is None:
        return [Dots(x, y, label=label, name=name, colour=None, hollow=True)]
    shaded = None if shown.belief.betas else _shaded(shown)
    behind = [Box(x=shaded, y=(0, y.max(initial=0)), colour=colour, name=f"{label}, shaded")] if shaded else []
    return [*behind, Stems(x, y, label=label, name=name, colour=colour)]
