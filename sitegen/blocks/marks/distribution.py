"""A distribution's chances, density or cumulative chances, with an event shaded."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from sitegen.blocks.charting.layers import LayerData
from sitegen.blocks.charting.sketch import Sketch
from sitegen.blocks.marks import offered
from sitegen.blocks.marks._tint import Box
from sitegen.blocks.marks.area import Area
from sitegen.blocks.marks.bars import Bars
from sitegen.blocks.marks.line import Line
from sitegen.blocks.marks.rule import Rule
from sitegen.blocks.marks.stems import Stems
from sitegen.blocks.marks.steps import Steps
from sitegen.model.axes import Span
from sitegen.model.marks import Mark
from sitegen.problems import Mistake
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.mixture import Weighted
from sitegen.stats.distribution.regions import Stretch, union
from sitegen.stats.numbers import Number, Refusal, divide
from sitegen.stats.numerical.curves import Effort, Heights, sampled
from sitegen.values.columns import Column
from sitegen.values.formats import PERCENT, as_given, reads

_UNSEEN = Fraction(1, 2000)  # the chance in a tail that is left out
_NEGLIGIBLE = Fraction(1, 10**12)
_FENCE = 7  # boxes beyond the quartiles, where a heavy tail is cut
_MOST_WHOLE = 41  # values, of which even the rarest are drawn
_MOST_RULES = 12
_MOST_PARTS = 100
_EFFORT = Effort(500, 8, 12_000)


@offered("a distribution", needs="of", takes="shade cumulative", about="of", turn=2)
def marks(rows: LayerData, sketch: Sketch) -> Iterator[Mark]:
    of: Distribution = rows.layer.of
    title = "Cumulative probability" if rows.layer.cumulative else "Probability" if of.is_discrete else "Density"
    if title == "Probability" and "Density" in sketch.y.titles:
        title = "Density"
    elif title == "Density" and "Probability" in sketch.y.titles:
        sketch.y.titles.remove("Probability")
    sketch.y.call(title)
    if (
        not sketch.x.titles
        and len({other.title("of") for other in sketch.layers} - {""}) == 1
        and rows.title("of") != str(of)
    ):
        sketch.x.call(rows.title("of"))
    subject = rows.label or rows.title("of") or "the values"
    opening = "the cumulative distribution of " if rows.layer.cumulative else "the distribution of "
    sketch.tell_of(subject, opening)

    for part in rows.parts():
        looks = rows.looks(part, subject)
        shading = looks | {"label": "", "name": f"{looks['label'] or looks['name']}, shaded"}
        shading["key"] = looks["key"] and f"{looks['key']} shaded"
        if rows.layer.shade is not None:
            chance = reads(_chance(of, rows.layer.shade), PERCENT)
            shading["label"] = f"{chance} in all" if _is_in_pieces(of, rows.layer.shade) else chance
            sketch.note(f"What is shaded has a chance of {chance}.")
        if _is_of_text(of):
            yield from _of_text(rows, sketch, looks, shading)
        else:
            yield from (_of_values if of.is_discrete else _of_density)(rows, sketch, looks, shading)


def _is_of_text(of: Distribution) -> bool:
    return isinstance(of, Finite) and not (of.is_numeric and not any(isinstance(x, bool) for x in of.values))


def _region(shade: Any) -> list[Stretch]:
    return union(x if isinstance(x, Stretch) else Stretch(x, x) for x in shade or ())


def _chance(of: Distribution, shade: Any) -> Number:
    if isinstance(of, Finite) and _is_of_text(of):
        return divide(sum(w for x, w in zip(of.values, of.weights, strict=True) if _is_in(x, shade)), of.total)
    return of.chance_within(_region(shade))


def _is_in_pieces(of: Distribution, shade: Any) -> bool:
    """Whether a label beside one piece could be taken for the chance of that piece alone."""
    if not of.is_discrete or len(shade) < 2:
        return len(shade) > 1
    if _is_of_text(of):
        return True
    region = _region(shade)
    return bool(of.chance_within([Stretch(region[0].low, region[-1].high)]) != of.chance_within(region))


def _is_in(value: Any, shade: Any) -> bool:
    return any(part.holds(value) if isinstance(part, Stretch) else part == value for part in shade or ())


def _of_text(rows: LayerData, sketch: Sketch, looks: dict[str, Any], shading: dict[str, Any]) -> Iterator[Mark]:
    of: Finite = rows.layer.of
    if rows.layer.cumulative:
        raise Mistake("texts have no order, so their chances cannot be `cumulative`", parameter="cumulative")
    x = sketch.x.name(Column.of(of.values))
    sketch.limit_names("a distribution")
    is_shaded = np.array([_is_in(value, rows.layer.shade) for value in of.values])
    yield from _bars(rows, sketch, x, np.asarray(of.chances), is_shaded, looks, shading)


def _of_values(rows: LayerData, sketch: Sketch, looks: dict[str, Any], shading: dict[str, Any]) -> Iterator[Mark]:
    of: Distribution = rows.layer.of
    low, high = _shared_span(sketch)
    try:
        listed = of.outcomes(_NEGLIGIBLE)
    except Refusal:
        if not of.is_whole:
            raise
        yield from _of_density(rows, sketch, looks, shading)  # so many bars would make a curve
        return
    every = np.array(listed.numbers, float)
    own = np.flatnonzero((low <= every) & (every <= high))
    x = sketch.x.place(Column.reals(every[own]))
    chances = np.asarray(listed.chances)
    if rows.layer.cumulative:
        so_far = np.cumsum(chances)
        air = (high - low) / 12 or 1
        before = so_far[own[0] - 1] if own.size and own[0] else 0
        heights = sketch.y.measure(np.minimum([before, *so_far[own]], 1), is_whole=False)
        yield from _tints(rows, (low - air, high + air), shading)
        yield Steps([low - air, *x], heights, until=high + air, **looks)
        return
    is_shaded = np.array([_is_in(listed.numbers[i], rows.layer.shade) for i in own.tolist()], bool)
    yield from _bars(rows, sketch, x, chances[own], is_shaded, looks, shading)


def _bars(
    rows: LayerData,
    sketch: Sketch,
    x: Heights,
    y: Heights,
    is_shaded: Any,
    looks: dict[str, Any],
    shading: dict[str, Any],
) -> Iterator[Mark]:
    """Stems where bars would hide others, or where the values are unevenly spread."""
    sketch.y.measure(y[y > 0], is_whole=False)
    pitch = 1 if sketch.x.names or len(x) < 2 else float(np.diff(x).min())
    layers = [other for other in sketch.layers if other.layer.mark == "distribution" and other.layer.of.is_discrete]
    is_uneven = len(x) > 1 and np.ptp(x) > 10 * len(x) * pitch
    are_stems = is_uneven or any(other.layer.mark in ("histogram", "bars") for other in sketch.layers)
    slot = (layers.index(rows), len(layers))
    for chosen, own_looks in ((~is_shaded, looks), (is_shaded, shading)):
        is_pale = own_looks is looks and rows.layer.shade is not None
        if chosen.any() and are_stems:
            stems = Stems(x[chosen], y[chosen], **own_looks)
            yield replace(stems, colour=None) if is_pale else stems
        elif chosen.any():
            yield Bars(x[chosen], y[chosen], pitch=pitch, slot=slot, pale=is_pale, **own_looks)


def _of_density(rows: LayerData, sketch: Sketch, looks: dict[str, Any], shading: dict[str, Any]) -> Iterator[Mark]:
    of: Distribution = rows.layer.of
    low, high = _shared_span(sketch)
    sketch.x.measure(np.array([low, high]), is_whole=False)
    region = [_ends(stretch, low, high) for stretch in _region(rows.layer.shade)]
    atoms = [] if of.is_discrete else of.landmarks(_NEGLIGIBLE)
    landmarks = [*map(float, atoms), *_narrow_places(of, (low, high))]

    def function(x: Heights) -> Heights:
        x = np.rint(x) if of.is_discrete else x
        return of.cumulative(x)[0] if rows.layer.cumulative else of.heights(x)

    through = [end for ends in region for end in ends]
    effort = _EFFORT._replace(finest=1 / _EFFORT.probes / 2) if of.is_discrete else _EFFORT
    x, y, window = sampled(
        function,
        (low, high),
        effort,
        landmarks=landmarks,
        through=through,
        log_x=sketch.x.is_log,
        log_y=sketch.y.is_log,
    )
    sketch.y.measure(y[y > 0], is_whole=False)
    if window and not sketch.y.is_log:
        sketch.note("Where the density grows without bound, it runs off the chart.")
    if not window and not rows.layer.cumulative and not sketch.y.is_log:
        x, y = x[~np.isnan(y)], y[~np.isnan(y)]  # a density is the outline of an area, so its jumps are drawn
    if not sketch.y.is_log:
        window = (0, 1 if rows.layer.cumulative else window[1] if window else float(np.nanmax(y)))
    if rows.layer.cumulative:
        yield from _tints(rows, (low, high), shading)
    elif region:
        is_inside = np.any([(start <= x) & (x <= end) for start, end in region], axis=0)
        kept = is_inside | np.append(False, is_inside[:-1])  # a point without a value parts two stretches
        if is_inside.any():
            yield Area(x[kept], np.where(is_inside, y, np.nan)[kept], window=window, is_sampled=True, **shading)
    yield Line(x, y, window=window, dashed=rows.layer.dashed, is_sampled=True, **looks)
    if not of.is_continuous and not rows.layer.cumulative:
        yield from _atoms(of, atoms, looks)


def _narrow_places(of: Distribution, span: Span) -> Iterator[float]:
    """Points on whatever is much narrower than the axis: the whole, or a part of a mixture."""
    if isinstance(of, Weighted):
        for part, _ in of.components[:_MOST_PARTS]:
            yield from _narrow_places(part, span) if not part.is_discrete else ()
    else:
        low, high = _span(of)
        yield from np.linspace(low, high, 41) if high - low < (span[1] - span[0]) / 10 else ()


def _atoms(of: Distribution, places: Any, looks: dict[str, Any]) -> Iterator[Mark]:
    """Beside a density, the values that have a chance of their own."""
    atoms = [(x, chance) for x in places if (chance := of.at(x)) > _UNSEEN]
    if len(atoms) > _MOST_RULES:
        raise Mistake(f"`{of}` has both a density and {len(atoms):,} single values; draw it with `cumulative: true`")
    for x, chance in atoms:
        yield replace(Rule(x=float(x), **looks), label=f"{reads(chance, PERCENT)} on {as_given(x)}")


def _tints(rows: LayerData, span: Span, shading: dict[str, Any]) -> Iterator[Mark]:
    for position, stretch in enumerate(_region(rows.layer.shade)):
        tint = Box(x=_ends(stretch, *span), y=(0, 1), **shading)
        yield replace(tint, label="") if position else tint


def _ends(stretch: Stretch, low: float, high: float) -> Span:
    start = low if stretch.low is None else min(max(float(stretch.low), low), high)
    end = high if stretch.high is None else min(max(float(stretch.high), low), high)
    return start, end


def _shared_span(sketch: Sketch) -> Span:
    """The range that was asked for, or one that holds every distribution, its shaded part, and the other marks."""
    if limits := sketch.x.limits():
        return limits
    ends = list(sketch.x.extent or ())
    layers = [rows.layer for rows in sketch.layers if rows.layer.mark == "distribution"]
    for layer in [layer for layer in layers if layer.colour is not None] or layers:  # grey is for a vague prior
        if _is_of_text(layer.of):
            raise Mistake("one axis cannot hold both texts and numbers, as these distributions have")
        low, high = _span(layer.of)
        ends += [low, high]
        first, last = layer.of.support
        least = -math.inf if first is None else float(first)
        most = math.inf if last is None else float(last)
        for end in (float(end) for stretch in _region(layer.shade) for end in stretch[:2] if end is not None):
            if max(least, 2 * low - high) < end < min(most, 2 * high - low):  # a far tail can still be seen to start
                ends += [max(end - (high - low) / 20, least), min(end + (high - low) / 20, most)]
    low, high = min(ends), max(ends)
    if sketch.x.is_log and low <= 0:
        raise Mistake("this distribution reaches down to 0, so a log scale needs an `x_range`", parameter="log")
    return low, high


@lru_cache(maxsize=256)
def _span(of: Distribution) -> Span:
    """Where the chance is."""
    least, most = of.support
    if of.is_discrete and least is not None and most is not None:
        count = len(of.values) if isinstance(of, Finite) else most - least + 1 if of.is_whole else math.inf
        if count <= _MOST_WHOLE:
            return float(least), float(most)
    low, first, third, high = (float(of.quantile(q)) for q in (_UNSEEN, Fraction(1, 4), Fraction(3, 4), 1 - _UNSEEN))
    if third > first:
        near_low, near_high = (float(of.quantile(q)) for q in (Fraction(1, 20), Fraction(19, 20)))
        low = max(low, min(first - _FENCE * (third - first), near_low - (third - first)))
        high = min(high, max(third + _FENCE * (third - first), near_high + (third - first)))
    width = high - low
    if not of.is_discrete and width:
        unit = 10 ** math.floor(math.log10(width) - 1)
        low, high = (float(f"{steps * unit:.14g}") for steps in (math.floor(low / unit), math.ceil(high / unit)))
    if least is not None and low - float(least) < width / 4:
        low = float(least)
    if most is not None and float(most) - high < width / 4:
        high = float(most)
    is_flat = (
        of.is_continuous
        and (low, high) == tuple(end if end is None else float(end) for end in of.support)
        and not np.ptp(of.heights(np.linspace(low, high, 7)[1:-1]))
    )
    return (low - (high - low) / 8, high + (high - low) / 8) if is_flat and (low, high) != (0, 1) else (low, high)
