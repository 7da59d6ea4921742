"""How many values fall in each bin. Beside a density, it is scaled to have an area of 1."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, replace
from fractions import Fraction
from operator import eq
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks._words.phrases import counted
from sitegen.blocks.charting.layers import LayerData, as_column
from sitegen.blocks.charting.sketch import Sketch
from sitegen.blocks.marks import offered
from sitegen.blocks.marks._bins import Bins, bins_for, log_bins_for, step_of
from sitegen.model.marks import Channel, Mark
from sitegen.model.shapes import Coordinates, Shape, Tiles, Trace, room_for
from sitegen.problems import Mistake
from sitegen.stats.numerical.floats import Floats
from sitegen.values.columns import Column
from sitegen.values.formats import PERCENT, reads

Tests: TypeAlias = NDArray[np.bool_]

_MOST_BINS = 1000
_MOST_OVERLAID = 3


class Histogram(Mark):
    edges: Coordinates
    first: Coordinates  # the least value that each bin holds
    last: Coordinates
    counts: Coordinates
    _: KW_ONLY
    heights: "Coordinates | None" = None  # if not the counts
    base: "Coordinates | None" = None  # what it is stacked on
    overlaid: bool = False  # others must show through it
    pale: bool = False

    def channels(self) -> Sequence[Channel]:
        ends = [Channel("from", self.first, "x"), Channel("to", self.last, "x")]
        where = [Channel("x", self.first, "x")] if all(map(eq, self.first, self.last)) else ends
        scaled = [] if self.heights is None else [Channel("y", self.heights, "y")]
        return [*where, Channel("count", self.counts), *scaled]

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        base = np.zeros(len(self.counts)) if self.base is None else self.base
        top = np.add(base, self.counts if self.heights is None else self.heights)
        looks = "bins" + " overlaid" * self.overlaid + " pale" * self.pale
        tiles = Tiles(self.edges[:-1], self.edges[1:], base, np.where(self.counts, top, np.nan), looks)
        shapes: list[Shape] = [tiles]
        if self.overlaid:
            shapes.append(Trace(np.append(self.edges[0], self.edges), [0, *top, 0], "line fine", steps=True))
        if len(top) < 3:  # they would be slabs if they filled the plot
            width = self.edges[1] - self.edges[0]
            shapes.append(room_for([self.edges[0] - 2 * width], [self.edges[-1] + 2 * width]))
        return shapes


@offered("a histogram", needs="x", takes="bins by stacked horizontal shade", about="x", turn=1)
def marks(rows: LayerData, sketch: Sketch) -> Iterator[Mark]:
    x = _values(rows, sketch)
    sketch.x.call(rows.title("x"), rows.format("x"))
    is_known = sketch.known(x)
    if not is_known.any():
        raise Mistake("there is nothing to draw: `x` has no values", parameter="x")
    histograms = [other for other in sketch.layers if other.layer.mark == "histogram"]
    others = [_values(other, sketch) for other in histograms if other is not rows]
    parts = list(sketch.parts(rows, is_known))
    risings = [np.sort(x[part.rows]) for part in parts]
    pieces = [*risings, *(values[np.isfinite(values)] for values in others)]
    pooled = np.sort(np.concatenate(pieces)) if len(pieces) > 1 else pieces[0]
    bins = _bins(histograms, sketch, pooled, len(parts) * len(histograms))
    all_counts = list(map(bins.counts, risings))
    outside = sum(len(rising) - int(counts.sum()) for rising, counts in zip(risings, all_counts, strict=True))
    if outside:
        verb = "is" if outside == 1 else "are"
        sketch.caption.note(f"{counted(outside, 'value')} outside the bins {verb} not shown.")

    title, unit = _scale(sketch, bins, pooled)
    sketch.stand_on_zero("histograms", title)
    subject = rows.label or rows.title("x") or sketch.x.label or "the values"
    sketch.caption.tell_of(rows, subject, "the distribution of ")
    series = len(rows.groups.names)
    is_stacked = series > _MOST_OVERLAID if rows.layer.stacked is None else rows.layer.stacked
    overlaid = (series > 1 and not is_stacked) or len(histograms) > 1
    first, last = bins.ends
    is_shaded = _shaded(rows, sketch, x, is_known, is_alone=len(parts) == len(histograms) == 1)
    for part, counts in zip(parts, all_counts, strict=True):
        total = sum(len(other.rows) for other in parts if other is part or (is_stacked and other.panel == part.panel))
        heights = counts * unit / (max(total, 1) * bins.widths) if unit else counts
        sketch.y.measure(heights[heights > 0])
        base = sketch.stack.add(part.panel, bins.edges[:-1], heights) if is_stacked else None
        whole = Histogram(
            bins.edges,
            first,
            last,
            counts,
            heights=heights if unit else None,
            base=base,
            overlaid=overlaid,
            pale=series == 1 and len(histograms) == 1 and (bool(sketch.others(rows)) or is_shaded is not None),
            **rows.looks(part),
        )
        yield whole
        if is_shaded is not None:
            shaded = bins.counts(np.sort(x[is_shaded]))
            scaled = heights * shaded / np.maximum(counts, 1) if unit else None
            key = whole.key and f"{whole.key} shaded"
            yield replace(whole, counts=shaded, heights=scaled, pale=False, label="", name="Shaded", key=key)


def _shaded(rows: LayerData, sketch: Sketch, x: Floats, is_known: Tests, is_alone: bool) -> Tests | None:
    """The rows that `shade` picks. A bin that holds both sorts is shaded as high as those rows reach."""
    shade = rows.layer.shade
    if shade is None:
        return None
    if not is_alone:
        raise Mistake("`shade` is for a single histogram, without `by` or `panels`", parameter="shade")
    if not isinstance(shade, Column):
        holds = (float(shade[0].low) <= x) & (x <= float(shade[0].high))
    elif len(shade) == len(x):
        holds = shade.holds()
    else:
        raise Mistake(f"`x` has {len(x):,} values, and the test in `shade` has {len(shade):,}", parameter="shade")
    is_shaded: Tests = holds & is_known
    count, whole = int(is_shaded.sum()), int(is_known.sum())
    share = reads(Fraction(count, whole), PERCENT)
    sketch.caption.note(f"The shaded part holds {reads(count)} of {reads(whole)}, or {share}.")
    return is_shaded


def _values(rows: LayerData, sketch: Sketch) -> Floats:
    x = sketch.x.place(rows["x"])
    if sketch.x.names:
        raise Mistake("a histogram needs numbers or dates; `mark: bars` counts the rows for each text", parameter="x")
    if sketch.x.is_log:
        sketch.x.axis()  # it refuses what a log scale cannot show
    return x


def _bins(histograms: list[LayerData], sketch: Sketch, rising: Floats, series: int) -> Bins:
    """All histograms of a chart have the same."""
    asked = next((rows.layer.bins for rows in histograms if rows.layer.bins is not None), None)
    listed = as_column(asked)
    if listed is not None:
        edges = sketch.x.place(listed)
        if not 2 <= len(edges) <= _MOST_BINS + 1 or sketch.x.names or not (np.diff(edges) > 0).all():
            raise Mistake(
                f"a list of `bins` gives their edges, from 2 to {_MOST_BINS + 1:,} of them, rising", parameter="bins"
            )
        return Bins(edges)
    if asked is not None and not (type(asked) is int and 1 <= asked <= _MOST_BINS):
        raise Mistake(f"`bins` takes a whole number from 1 to {_MOST_BINS:,}, or a list of edges", parameter="bins")
    if sketch.x.is_log:
        return log_bins_for(rising[rising > 0], asked)
    return bins_for(rising, asked, sketch.x.limits(), series)


def _scale(sketch: Sketch, bins: Bins, rising: Floats) -> tuple[str, float]:
    """What the heights are, and for a density the width that has its share for a height."""
    shown = [rows.layer for rows in sketch.layers if rows.layer.mark == "distribution"]
    if any(layer.cumulative for layer in shown):
        raise Mistake(
            "a histogram cannot share an axis with a cumulative distribution; draw `steps` of the sorted values"
        )
    if shown and all(layer.of.is_discrete for layer in shown):
        return "Probability", step_of(rising) or 1
    widths = bins.widths.tolist()
    is_uneven = max(widths) - min(widths) > 1e-6 * max(widths) and not sketch.x.is_log
    return ("Density", 1) if shown or sketch.has_density or is_uneven else ("Count", 0)
