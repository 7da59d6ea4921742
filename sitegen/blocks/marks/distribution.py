"""A distribution's chances, density or cumulative chances, with an event shaded."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain

import numpy as np

from sitegen.blocks.charting.layers import Layer, LayerData, Subset
from sitegen.blocks.charting.sketch import Sketch
from sitegen.blocks.marks import offered
from sitegen.blocks.marks._events import Shaded, area_under, mass_label
from sitegen.blocks.marks._mass import UNSEEN, bulk_of, has_few_values, narrow_places, support_of
from sitegen.blocks.marks.bars import Bars
from sitegen.blocks.marks.line import Line
from sitegen.model.axes import Span
from sitegen.model.marks import Mark
from sitegen.problems import Mistake
from sitegen.stats.distribution import Distribution
from sitegen.stats.numbers import Refusal
from sitegen.stats.numerical.curves import Effort, Sampled, sampled
from sitegen.stats.numerical.floats import Floats
from sitegen.values.columns import Column
from sitegen.values.formats import PERCENT, reads

_NEGLIGIBLE = Fraction(1, 10**12)
_WORTH_A_NOTE = Fraction(1, 200)
_MOST_RULES = 12
_FOR_A_DENSITY = Effort(500, 8, 12_000)
_FOR_WHOLE_NUMBERS = Effort(500, 2, 500)  # no closer look, which would find a jump at each


@offered("a distribution", needs="of", takes="shade cumulative", about="of", turn=2)
def marks(rows: LayerData, sketch: Sketch) -> Iterator[Mark]:
    _name_axes(rows, sketch)
    subject = rows.label or rows.title("of") or "the values"
    opening = "the cumulative distribution of " if rows.layer.cumulative else "the distribution of "
    sketch.caption.tell_of(rows, subject, opening)
    for part in rows.parts():
        yield from _Portrait(rows, sketch, part, subject).marks()


class _Portrait:
    """One distribution in one panel."""

    def __init__(self, rows: LayerData, sketch: Sketch, part: Subset, subject: str) -> None:
        self._rows = rows
        self._sketch = sketch
        self._of: Distribution = rows.layer.of
        self._is_cumulative = rows.layer.cumulative
        self._looks = rows.looks(part, subject)
        self._shaded = _shaded(rows.layer)
        self._shading = dict(self._looks)
        self._shading.update(label="", name=f"{subject}, shaded", key=rows.layer.key and f"{rows.layer.key} shaded")
        if rows.layer.shade is not None:
            chance = reads(rows.layer.shaded_chance or self._shaded.chance, PERCENT)
            # Beside one of several pieces, a bare number would be taken for the chance of that piece.
            is_in_pieces = len(rows.layer.shade if self._of.is_of_text else self._shaded.spans) > 1
            self._shading["label"] = f"{chance} in all" if is_in_pieces else chance
            sketch.caption.note(f"What is shaded has a chance of {chance}.")

    def marks(self) -> Iterator[Mark]:
        if self._of.is_of_text:
            return self._of_text()
        span = _shared_span(self._rows, self._sketch)
        return self._of_values(span) if self._of.is_discrete else self._of_density(span)

    def _of_text(self) -> Iterator[Mark]:
        if self._is_cumulative:
            raise Mistake("texts have no order, so their chances cannot be `cumulative`", parameter="cumulative")
        listed = self._of.outcomes()
        x = self._sketch.x.name(Column.of(listed.values))
        self._sketch.limit_names("a distribution")
        yield from self._bars(x, np.asarray(listed.chances), self._shaded.holds(listed.values))

    def _of_values(self, span: Span) -> Iterator[Mark]:
        try:
            listed = self._of.outcomes(_NEGLIGIBLE)
        except Refusal:
            if not self._of.is_whole:
                raise
            yield from self._of_density(span)  # so many bars would make a curve
            return
        every, chances = np.array(listed.numbers, float), np.asarray(listed.chances)
        start, stop = every.searchsorted(span[0]), every.searchsorted(span[1], "right")
        ruler, x = self._sketch.x, every[start:stop]
        x = ruler.name(Column.reals(x)) if ruler.holds == "names" else ruler.measure(x)
        if not self._is_cumulative:
            yield from self._bars(x, chances[start:stop], self._shaded.holds(listed.numbers[start:stop]))
            return
        from sitegen.blocks.marks.steps import Steps

        so_far = np.minimum(np.cumsum([0, *chances]), 1)
        air = (span[1] - span[0]) / 12 or 1
        ends = (span[0] - air, span[1] + air)
        heights = self._sketch.y.measure(so_far[start + 1 : stop + 1], is_whole=False)
        yield from self._tints(ends)
        yield Steps(x, heights, between=ends, before=so_far[start], dashed=self._rows.layer.dashed, **self._looks)

    def _bars(self, x: Floats, y: Floats, held: list[bool]) -> Iterator[Mark]:
        """Stems where bars would hide others, or where the values are unevenly spread."""
        sketch = self._sketch
        pitch = 1 if sketch.x.names or len(x) < 2 else float((x[1:] - x[:-1]).min())
        is_uneven = len(x) > 1 and x.max() - x.min() > 10 * len(x) * pitch
        every = _distributions(sketch)
        discrete = [rows for rows in every if rows.layer.of.is_discrete]
        is_beside_a_density = len(discrete) < len(every)
        if is_beside_a_density and not is_uneven and not math.isclose(pitch, 1):
            y = y / pitch
            sketch.caption.note("To compare with the density, each chance is divided by the step between values.")
        sketch.y.measure(y[y > 0], is_whole=False)
        are_stems = is_uneven or any(other.layer.mark in ("histogram", "bars") for other in sketch.layers)
        slot = (discrete.index(self._rows), len(discrete))
        has_shade = self._rows.layer.shade is not None
        is_shaded = np.array(held, bool)
        for chosen, looks, is_pale in ((~is_shaded, self._looks, has_shade), (is_shaded, self._shading, False)):
            if not np.count_nonzero(chosen):
                continue
            if are_stems:
                from sitegen.blocks.marks.stems import Stems

                stems = Stems(x[chosen], y[chosen], **looks)
                yield replace(stems, colour=None) if is_pale else stems
            else:
                pale = is_pale or looks["colour"] is None
                yield Bars(x[chosen], y[chosen], pitch=pitch, slot=slot, pale=pale, **looks)

    def _of_density(self, span: Span) -> Iterator[Mark]:
        x, y, window = curve = self._curve(span)
        if self._is_cumulative:
            yield from self._tints(span)
        else:
            yield from area_under(curve, self._shaded.spans, **self._shading)
        yield Line(x, y, window=window, dashed=self._rows.layer.dashed, is_sampled=True, **self._looks)
        if not (self._of.is_continuous or self._of.is_discrete or self._is_cumulative):
            yield from self._atoms()

    def _curve(self, span: Span) -> Sampled:
        of, sketch = self._of, self._sketch

        def function(x: Floats) -> Floats:
            x = np.rint(x) if of.is_discrete else x
            return of.cumulative(x)[0] if self._is_cumulative else of.heights(x)

        corners = [] if of.is_discrete else of.landmarks(_NEGLIGIBLE)
        x, y, window = sampled(
            function,
            span,
            _FOR_WHOLE_NUMBERS if of.is_discrete else _FOR_A_DENSITY,
            landmarks=[*map(float, corners), *narrow_places(of, span)],
            through=list(chain(*self._shaded_within(span))),
            window=None if sketch.y.is_log else sketch.y.limits(),
            log_x=sketch.x.is_log,
            log_y=sketch.y.is_log,
        )
        sketch.x.measure(x, is_whole=False)
        sketch.y.measure(y[y > 0], is_whole=False)
        if sketch.y.is_log:
            return Sampled(x, y, window)
        if self._is_cumulative:
            return Sampled(x, y, (0, 1))
        if window:
            sketch.caption.note("Where the density grows without bound, it runs off the chart.")
            return Sampled(x, y, (0, window[1]))
        known = ~np.isnan(y)  # a density is the outline of an area, so its jumps are drawn
        x, y = x[known], y[known]
        return Sampled(x, y, (0, float(y.max(initial=0))))

    def _atoms(self) -> Iterator[Mark]:
        """Beside a density, the values that have a chance of their own."""
        from sitegen.blocks.marks.rule import Rule

        chances = {x: self._of.at(x) for x in self._of.landmarks(_NEGLIGIBLE)}
        atoms = {x: chance for x, chance in chances.items() if chance > UNSEEN}
        if len(atoms) > _MOST_RULES:
            raise Mistake(f"this has both a density and {len(atoms):,} single values; draw it with `cumulative: true`")
        for x, chance in atoms.items():
            yield replace(Rule(x=float(x), **self._looks), label=mass_label(chance, x))

    def _tints(self, span: Span) -> Iterator[Mark]:
        from sitegen.blocks.marks._tint import Box

        for position, (start, end) in enumerate(self._shaded_within(span)):
            tint = Box(x=(start, end), y=(0, 1), **self._shading)
            yield replace(tint, label="") if position else tint

    def _shaded_within(self, span: Span) -> list[list[float]]:
        low, high = span
        return [[min(max(end, low), high) for end in ends] for ends in self._shaded.spans]


@lru_cache(maxsize=8)  # the axis and each panel ask for the same
def _shaded(layer: Layer) -> Shaded:
    return Shaded(layer.of, layer.shade or ())


def _distributions(sketch: Sketch) -> list[LayerData]:
    return [rows for rows in sketch.layers if rows.layer.mark == "distribution"]


def _name_axes(rows: LayerData, sketch: Sketch) -> None:
    every = _distributions(sketch)
    if len({bool(other.layer.cumulative) for other in every}) > 1:
        raise Mistake("a cumulative distribution cannot share an axis with one that is not", parameter="cumulative")
    are_discrete = all(other.layer.of.is_discrete for other in every)
    sketch.y.call("Cumulative probability" if rows.layer.cumulative else "Probability" if are_discrete else "Density")
    titles = {other.title("of") for other in every}
    if not sketch.x.titles and len(titles) == 1 and rows.title("of") != str(rows.layer.of):
        sketch.x.call(rows.title("of"))


def _shared_span(rows: LayerData, sketch: Sketch) -> Span:
    """The range that was asked for, or one that holds every distribution, its shaded part, and the other marks."""
    if limits := sketch.x.limits():
        return limits
    every = _distributions(sketch)
    if any(other.layer.of.is_of_text for other in every):
        raise Mistake("one axis cannot hold both texts and numbers, as these distributions have")
    if rows is every[0]:
        # Grey is for a prior, which may be too vague to be shown whole.
        shown_whole = [other for other in every if other.layer.colour is not None or has_few_values(other.layer.of)]
        for other in shown_whole or every:
            sketch.x.widen(_own_span(other, sketch))
    assert sketch.x.extent
    if sketch.x.is_log and sketch.x.extent[0] <= 0:
        raise Mistake("this distribution reaches down to 0, so a log scale needs an `x_range`", parameter="log")
    return sketch.x.extent


def _own_span(rows: LayerData, sketch: Sketch) -> Span:
    of: Distribution = rows.layer.of
    low, high, is_cut = bulk_of(of)
    least, most = support_of(of)
    width = high - low
    for end in chain(*_shaded(rows.layer).spans):
        is_within_reach = max(least, low - width) < end < min(most, high + width)
        if math.isfinite(end) and is_within_reach:  # a far tail is seen to start
            low = min(low, max(end - width / 20, least))
            high = max(high, min(end + width / 20, most))
    if is_cut and len(sketch.layers) == 1:
        outside = 1 - of.between(low, high)
        if outside > _WORTH_A_NOTE:
            sketch.caption.note(f"A chance of {reads(outside, PERCENT)} lies beyond the axis.")
    return low, high
