"""Numbers and dates along an axis: the finest ticks whose labels keep their distance."""

import math
from functools import lru_cache
from operator import sub
from typing import Literal

from sitegen.patterns import lazy_pattern
from sitegen.rendering.figures.names import AxisLabels
from sitegen.rendering.figures.scales import Scale
from sitegen.rendering.figures.surface import DESKTOP_TYPE, LEADING, LINE, PHONE_TYPE, WIDTH, Ticks
from sitegen.rendering.figures.text import Text, widest_line
from sitegen.rendering.figures.ticks import Graduation

_BEFORE_YEAR = lazy_pattern(r",? (?=\d{4}$)")
_DAY_AND_TIME = lazy_pattern(r"(.+) (\d\d:[\d:]+)$")


@lru_cache(maxsize=256)
def ticks_below(graduation: Graduation, x: Scale, top: float, overhang: float) -> AxisLabels:
    """No label reaches more than `overhang` beyond the axis."""
    texts = _finest_below(graduation, x, top, overhang, PHONE_TYPE)
    if graduation.ticks != "dates":
        return AxisLabels(texts, 0 if graduation.ticks == "none" else LINE)
    # A desktop has room to name every month or day.
    more = _finest_below(graduation, x, top, overhang, DESKTOP_TYPE)
    if len(texts) < len(more) and {text.x for text in texts} <= {text.x for text in more}:
        texts = [text._replace(screen="on-phone") for text in texts]
        texts += [text._replace(screen="on-desktop") for text in more]
    if any("\n" in text.words for text in texts):
        return AxisLabels(texts, 2 * LINE, 2 * DESKTOP_TYPE * LEADING + 6)
    return AxisLabels(texts, LINE)


@lru_cache(maxsize=4096)
def ticks_beside(graduation: Graduation, low: float, high: float, tall: float, has_rows: bool) -> Ticks:
    """If the chart `has_rows`, as a heat map does, each of them wants its tick."""
    y = Scale(low, high, graduation.log, 0, tall)
    chosen: Ticks = []
    for ticks in graduation.choices(low, high, 12 if has_rows else 7, upright=True):
        if chosen and len(ticks) < 3:  # crowded is better than bare
            break
        places = y.places([value for value, _ in ticks])
        spacing = min(map(sub, places[1:], places), default=math.inf)
        if spacing >= LINE:
            chosen = ticks
        if spacing >= (LINE if has_rows else 1.35 * LINE):
            break
    return chosen


def _finest_below(graduation: Graduation, x: Scale, top: float, overhang: float, size: float) -> list[Text]:
    most = 11 if graduation.ticks == "counts" else 8 if graduation.holds_numbers else 14
    outermost: list[Text] = []
    for ticks in graduation.choices(x.low, x.high, most):
        if len(ticks) == 1 and outermost:  # one tick gives no scale
            break
        if graduation.ticks == "dates":
            ticks = [(value, _in_two_lines(label)) for value, label in ticks]
        if texts := _spaced(ticks, x, top, overhang, size):
            return texts
        if graduation.holds_numbers:
            outermost = _spaced([ticks[0], ticks[-1]], x, top, overhang, size) or outermost
    return outermost


def _spaced(ticks: Ticks, x: Scale, top: float, overhang: float, size: float) -> list[Text]:
    """The labels, or none if they are crowded."""
    leftmost = max(x.start - overhang + 2, 0)
    rightmost = min(x.end + overhang - 2, WIDTH)
    texts = []
    reached = -math.inf
    for at, (_, label) in zip(x.places([value for value, _ in ticks]), ticks, strict=True):
        half = widest_line(label, size) / 2
        across: Literal[-1, 0, 1] = 1 if at - half < leftmost else -1 if at + half > rightmost else 0
        if at + (across - 1) * half - reached < 0.6 * size:
            return []
        reached = at + (across + 1) * half
        texts.append(Text(label, at, top, across, 1))
    return texts


def _in_two_lines(label: str) -> str:
    """The year goes under the day or the month, and the day under the time."""
    return _DAY_AND_TIME.sub(r"\2\n\1", _BEFORE_YEAR.sub("\n", label))
