"""What a reader is told on pointing at a mark. site.js shows these texts, and computes none."""

import math
from contextlib import suppress
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import numpy as np

from sitegen.model.axes import Axis
from sitegen.model.marks import Channel
from sitegen.model.shapes import Fill, Trace
from sitegen.problems import Mistake
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.surface import colour_class
from sitegen.rendering.figures.text import one_line
from sitegen.rendering.figures.thinning import cells
from sitegen.rendering.figures.ticks import format_of
from sitegen.stats.numerical.floats import Floats
from sitegen.values.digits import MINUS
from sitegen.values.formats import DEFAULT, Format, reads
from sitegen.values.languages import local, spoken

_MOST_ROWS = 800  # in a figure; of more, some are picked from all over it
_MOST_OF_MANY = 400
_MOST_ON_A_CURVE = 52
_TYPED_DIGITS = 7  # a number with no more digits than this is shown whole
_USUAL_DIGITS = 3


class Readings(NamedTuple):
    """A mark's rows. Each has its point or its box on the page, then a text for each heading."""

    title: str
    colour: str
    headings: list[str]
    rows: list[str]

    def svg(self) -> str:
        lines = ["\t".join([self.title, *self.headings]), *self.rows]
        return f'<g class="{self.colour}" data-readings="{escape(chr(10).join(lines))}"/>'


def readings(drawn: list[Drawn]) -> list[Readings]:
    pointable = [one for one in drawn if _can_be_pointed_at(one)]
    total = sum(len(one.placed[0].targets) for one in pointable)
    share = 1 if total <= _MOST_ROWS else _MOST_OF_MANY / total
    found = (_readings(one, share) for one in pointable)
    return [one for one in found if one.rows]


def texts_of(values: Any, axis: Axis | None, digits: int = _USUAL_DIGITS) -> list[str]:
    """Numbers, or places on an axis of names or dates, as a reader is to see them."""
    axis = axis or Axis()
    places = np.asarray(values, float).tolist()
    if not axis.holds_numbers:
        return [_words(meaning, axis.format) for meaning in axis.meanings(places)]
    finite = [place for place in places if math.isfinite(place)]
    spread = max(finite) - min(finite) if finite else 0
    if spread > 1e-11 * max(map(abs, finite), default=0):  # numbers close together need more digits to differ
        digits += max(int(math.log10(max(map(abs, finite)) / spread)), 0)
    format = format_of(axis)
    texts = [_number(place, format, digits) for place in places]
    return texts if spoken().is_english else list(map(local, texts))


def _can_be_pointed_at(drawn: Drawn) -> bool:
    channels = drawn.item.channels
    if drawn.item.is_tinted and drawn.item.mark.is_sampled:  # its curve speaks for it
        return False
    return bool(channels) and len(channels[0].values) == len(drawn.placed[0].targets) > 0


def _readings(drawn: Drawn, share: float) -> Readings:
    mark, targets = drawn.item.mark, drawn.placed[0].targets
    most = _MOST_ON_A_CURVE if mark.is_sampled else max(round(len(targets) * share), 8)
    rows = _picked(targets, most, is_in_order=isinstance(drawn.item.shapes[0], Trace | Fill))
    boxes = np.rint(np.sort(targets[rows].reshape(-1, 2, 2), axis=1)).astype(int).reshape(-1, 4).tolist()
    places = [f"{a} {b}" if (a, b) == (c, d) else f"{a} {b} {c} {d}" for a, b, c, d in boxes]
    columns = [_column(channel, rows, mark.is_sampled) for channel in drawn.item.channels]
    headings = ["" if channel.heading in ("x", "y") else one_line(channel.heading) for channel in drawn.item.channels]
    lines = ["\t".join(row) for row in zip(places, *columns, strict=True)]
    return Readings(one_line(mark.label or mark.name), colour_class(mark.colour), headings, lines)


def _picked(targets: Floats, most: int, is_in_order: bool) -> Any:
    """Rows from all over the mark, with its highest and its lowest."""
    seen = np.flatnonzero(~np.isnan(targets[:, 0]))
    if len(seen) <= most:
        return seen
    corners = targets[seen, :2]
    spread = np.arange(0, len(seen), len(seen) // most + 1) if is_in_order else cells(corners, most).firsts
    extremes = int(corners[:, 1].argmin()), int(corners[:, 1].argmax()), len(seen) - 1
    return seen[sorted({*spread.tolist(), *extremes})]  # np.union1d would import numpy.ma


def _column(channel: Channel, rows: Any, is_sampled: bool) -> list[str]:
    values = (
        [channel.values[row] for row in rows.tolist()]
        if isinstance(channel.values, list)
        else np.asarray(channel.values)[rows]
    )
    if not channel.holds_numbers:
        return [_words(value, None) for value in values]
    # A height belongs to its exact place, which matters where the curve is steep.
    return texts_of(values, channel.axis, _TYPED_DIGITS if is_sampled and channel.role == "x" else _USUAL_DIGITS)


def _words(value: object, format: Format | None) -> str:
    if isinstance(value, datetime):
        return f"{_words(value.date(), None)}, {_words(value.time(), None)}"
    if isinstance(value, date):
        return local(reads(value, format or Format("date")))
    if value is None or isinstance(value, str):
        return one_line(value or "")
    text = reads(value)
    return text.removesuffix(":00") if text.count(":") == 2 else text


@lru_cache(maxsize=8192)
def _number(x: float, format: Format, digits: int) -> str:
    if not math.isfinite(x):
        return "" if math.isnan(x) else "∞" if x > 0 else f"{MINUS}∞"
    exact = f"{x:.15g}" if abs(x) >= 1e9 else f"{x:.12g}"  # without the noise of floats
    if format != DEFAULT:
        if format == Format("percent") and digits > _USUAL_DIGITS:
            format = format._replace(digits=digits - 2)
        with suppress(Mistake):
            number = Fraction(exact)
            return reads(number.limit_denominator(10**6) if format.name in ("fraction", "odds") else number, format)
    if x and not 1e-4 <= abs(x) < 1e15:
        return reads(x, Format("sig", digits))
    # `reads` works in exact arithmetic, and would take longer than drawing the figure.
    whole, _, decimals = exact.partition(".")
    is_typed = len(decimals) <= 2 or len((whole + decimals).lstrip("-0")) <= _TYPED_DIGITS - 2
    places = len(decimals) if is_typed else min(max(digits - 1 - math.floor(math.log10(abs(x))), 0), len(decimals))
    return f"{x + 0.0:,.{places}f}".replace("-", MINUS)
