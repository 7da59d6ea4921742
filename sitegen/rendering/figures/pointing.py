"""What a reader is told on pointing at a mark. readings.js shows these texts, and computes none."""

from collections.abc import Sequence
from html import escape
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sitegen.model.marks import Channel
from sitegen.model.shapes import Fill, Trace
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.readouts import USUAL_DIGITS, texts_of, words_of
from sitegen.rendering.figures.text import one_line
from sitegen.rendering.figures.thinning import cells
from sitegen.stats.numerical.floats import Floats

Rows: TypeAlias = NDArray[np.intp]

_MOST_ROWS = 800  # in a figure; of more, some are picked from all over it
_MOST_OF_MANY = 400
_MOST_ON_A_CURVE = 52
_DIGITS_OF_A_SAMPLE = 7


def readings(drawn: list[Drawn]) -> str:
    pointable = list(filter(_can_be_pointed_at, drawn))
    total = sum([len(one.first.targets) for one in pointable])
    share = 1 if total <= _MOST_ROWS else _MOST_OF_MANY / total
    return "".join([_readings(one, share) for one in pointable])


def _can_be_pointed_at(drawn: Drawn) -> bool:
    channels = drawn.item.channels
    if drawn.item.is_tinted and drawn.item.mark.is_sampled:  # its curve speaks for it
        return False
    return bool(channels) and len(channels[0].values) == len(drawn.first.targets) > 0


def _readings(drawn: Drawn, share: float) -> str:
    """A mark's title and headings, then its rows. Each has its point or its box, then a text for each heading."""
    item = drawn.item
    targets = drawn.first.targets
    most = _MOST_ON_A_CURVE if item.mark.is_sampled else max(round(len(targets) * share), 8)
    rows = _picked(targets, most, is_in_order=isinstance(item.shapes[0], (Trace, Fill)))
    if not len(rows):
        return ""
    head = [item.label or one_line(item.mark.name)]
    columns = [_places(targets.take(rows, axis=0))]
    for channel in item.channels:
        head.append("" if channel.heading in ("x", "y") else one_line(channel.heading))
        columns.append(_column(channel, rows, item.mark.is_sampled))
    lines = "\n".join(map("\t".join, chain([head], zip(*columns, strict=True))))
    return f'<g class="{item.colour}" data-readings="{escape(lines)}"/>'


def _picked(targets: Floats, most: int, is_in_order: bool) -> Rows:
    """Rows from all over the mark, with its highest and its lowest."""
    (seen,) = (~np.isnan(targets[:, 0])).nonzero()
    if len(seen) <= most:
        return seen
    heights = targets[:, 1][seen]
    is_picked = np.zeros(len(seen), bool)
    if is_in_order:
        is_picked[:: len(seen) // most + 1] = True
    else:
        is_picked[cells(targets[seen, :2], most).firsts] = True
    is_picked[heights.argmin()] = is_picked[heights.argmax()] = is_picked[-1] = True
    return seen[is_picked]


def _places(targets: Floats) -> Sequence[str]:
    """Each point, or each box from its top left corner."""
    columns = np.rint(targets).astype(int).T
    if len(columns) == 2:
        return [f"{x} {y}" for x, y in zip(*columns.tolist(), strict=True)]
    sides = [*np.minimum(columns[:2], columns[2:]).tolist(), *np.maximum(columns[:2], columns[2:]).tolist()]
    return [
        f"{left} {top}" if left == right and top == bottom else f"{left} {top} {right} {bottom}"
        for left, top, right, bottom in zip(*sides, strict=True)
    ]


def _column(channel: Channel, rows: Rows, is_sampled: bool) -> Sequence[str]:
    if not channel.holds_numbers:
        return [words_of(channel.values[row]) for row in rows.tolist()]
    # A height belongs to its exact place, which matters where the curve is steep.
    digits = _DIGITS_OF_A_SAMPLE if is_sampled and channel.role == "x" else USUAL_DIGITS
    return texts_of(np.asarray(channel.values, float)[rows].tolist(), channel.axis, digits)
