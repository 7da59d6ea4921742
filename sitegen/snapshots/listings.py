"""A table or a figure as rows of facts. What is too long to list is held by fingerprints."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from sitegen.model.answers import Exhibit
from sitegen.model.charts import Chart, Dataset, datasets_of
from sitegen.model.marks import Channel
from sitegen.model.printing import printed_columns
from sitegen.model.tables import Table
from sitegen.snapshots.entries import Fact, abridged
from sitegen.snapshots.fingerprints import NOISE, Fingerprint
from sitegen.snapshots.wording import Wording
from sitegen.stats.numbers import Approx, approx
from sitegen.values.formats import DEFAULT, PERCENT, Format, reads

MOST_CELLS = 10_000  # of one view; more are held in parts
_MOST_PARTS = 25
_MOST_POINTS = 40  # of one mark
_POINT_ERROR = 1e-11  # of a channel's largest value, so that float noise near zero is left out
_STEADY_DIGITS = 9
_FINE_DIGITS = 7  # a change in so many printed digits could hide in a fingerprint's tolerance
_BLANK = Fact("")
T = TypeVar("T")


@dataclass
class ListedRows:
    """A row's first fact names it, and `columns` name the others. The rest is how the page calls them today."""

    words: dict[str, str]
    columns: list[str]
    rows: list[list[Fact]]
    headings: list[str] = field(default_factory=list)
    row_titles: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(map(len, self.rows))

    def facts(self) -> Iterator[Fact]:
        yield from map(Fact, [*self.words.values(), *self.columns])
        for row in self.rows:
            yield from row


def listing_of(exhibit: Exhibit, wording: Wording, *, points: bool = True) -> ListedRows:
    """Without `points`, every mark is held by fingerprints, however short."""
    view = exhibit.view
    listing = _table(view, exhibit.format, wording) if isinstance(view, Table) else _chart(view, wording, points)
    listing.words = {name: abridged(text) for name, text in listing.words.items()}
    if listing.size <= MOST_CELLS:
        return listing
    parts = in_parts(range(len(listing.rows)), _MOST_PARTS, least=100)
    rows = [
        [Fact(f"rows {part[0] + 1:,} to {part[-1] + 1:,}"), Fact(fingerprint(f for i in part for f in listing.rows[i]))]
        for part in parts
    ]
    return ListedRows(listing.words | {"list of columns": abridged(", ".join(listing.columns))}, [""], rows)


def in_parts(items: Sequence[T], most: int, least: int = 1) -> list[Sequence[T]]:
    length = max(least, math.ceil(len(items) / most))
    return [items[start : start + length] for start in range(0, len(items), length)]


def fingerprint(facts: Iterable[Fact]) -> Fingerprint:
    texts, terms, noises = [], [], []
    for fact in facts:
        value = fact.value
        if isinstance(value, Fingerprint):
            texts.append(value.digest)
            terms.append(value.sum)
            noises.append(value.tolerance)
        elif isinstance(value, Approx | float):
            near = approx(value)
            if near.digits >= _STEADY_DIGITS and near.value:
                texts.append(fact.text if fact.printed_digits >= _FINE_DIGITS else "-" if near.value < 0 else "+")
                terms.append(_logarithm(near.value))
                noises.append(NOISE)
            else:
                texts.append(fact.text if near.digits else "0")
        elif isinstance(value, int | Fraction):
            texts.append(f"{value.numerator:x}/{value.denominator:x}")
        else:
            texts.append(value if isinstance(value, str) else fact.entry)
    return Fingerprint.of(texts, terms, math.hypot(*noises))


def _logarithm(value: Decimal) -> float:
    """Of its size, which may lie beyond the range of floats."""
    _, digits, exponent = value.as_tuple()
    return math.log(Decimal((0, digits, 1 - len(digits)))) + (int(exponent) + len(digits) - 1) * math.log(10)


def _table(table: Table, block_format: Format | None, wording: Wording) -> ListedRows:
    columns = printed_columns(table, block_format)
    facts = [list(map(Fact, column.values, column.formats)) for column in columns]
    words = {"caption": wording.without_own(table.caption, table.columns)}
    if table.columns and not wording.is_own(table.columns[0]):
        words["first heading"] = table.columns[0]
    if table.keys and (computed := [name for name in table.columns[1:] if not wording.is_own(name)]):
        words["list of headings"] = ", ".join(computed)
    if best := [f"row {row + 1} of column {i + 1}" for i, column in enumerate(columns) for row in sorted(column.best)]:
        words["choice of the best"] = ", ".join(best)
    rows = list(map(list, zip(*facts, strict=True)))
    return ListedRows(words, list(table.keys or table.columns[1:]), rows, list(table.headings[1:]))


def _chart(chart: Chart, wording: Wording, points: bool) -> ListedRows:
    datasets = list(datasets_of(chart))
    labels = [chart.x.label, chart.y.label, *(dataset.label for dataset in datasets)]
    words = {"caption": wording.without_own(chart.caption, labels)}
    for name, axis in {"x": chart.x, "y": chart.y}.items():
        if axis.label and not wording.is_own(axis.label):
            words[f"{name} axis"] = axis.label
        if axis.names:
            words[f"list of names on the {name} axis"] = ", ".join(axis.names)
    if computed := [d.label for d in datasets if d.label not in ("", d.key) and not wording.is_own(d.label)]:
        words["list of labels"] = ", ".join(computed)

    headings = {channel.role: channel.heading for dataset in datasets for channel in dataset.channels}
    listing = ListedRows(words, list(headings), [], list(headings.values()))
    for dataset in datasets:
        is_short = points and len(dataset.channels[0].values) <= _MOST_POINTS and not dataset.is_sampled
        for place, facts in _points(dataset) if is_short else _outline(dataset):
            name = ", ".join(filter(None, [dataset.panel, dataset.key, place]))
            listing.rows.append([Fact(name), *(facts.get(role, _BLANK) for role in headings)])
            listing.row_titles.append(", ".join(filter(None, [dataset.panel, dataset.title, place])))
    return listing


def _points(dataset: Dataset) -> Iterator[tuple[str, dict[str, Fact]]]:
    """Each point, under the name or the date at which it stands."""
    columns = {channel.role: _facts(channel, channel.values) for channel in dataset.channels}
    naming = [channel for channel in dataset.channels if not channel.holds_numbers]
    length = len(dataset.channels[0].values)
    for i in range(length):
        place = ", ".join(columns[channel.role][i].text for channel in naming)
        facts = {channel.role: columns[channel.role][i] for channel in dataset.channels if channel.holds_numbers}
        yield place or (f"point {i + 1}" if length > 1 else ""), facts


def _outline(dataset: Dataset) -> Iterator[tuple[str, dict[str, Fact]]]:
    """The extremes of each channel, and a fingerprint of all its values."""
    lowest, highest, whole = {}, {}, {}
    for channel in dataset.channels:
        if channel.holds_numbers:
            extremes, mark = _measured(channel)
        else:
            dates = [value for value in channel.values if isinstance(value, date)]
            extremes = [min(dates), max(dates)] if dates else []
            mark = Fingerprint.of(list(map(str, channel.values)), [])
        whole[channel.role] = Fact(mark)
        if extremes:
            lowest[channel.role], highest[channel.role] = _facts(channel, extremes)
    yield from {"lowest": lowest, "highest": highest, "all points": whole}.items()


def _measured(channel: Channel) -> tuple[list[object], Fingerprint]:
    """Each value counts by its place on the axis."""
    import numpy as np

    values = np.asarray(channel.values, dtype=float)
    is_drawn = np.isfinite(values) & (values > 0 if _is_logarithmic(channel) else True)
    drawn = values[is_drawn]
    gaps = np.packbits(is_drawn).tobytes().hex()
    if not len(drawn):
        return [], Fingerprint.of([gaps], [])
    terms = np.log(drawn) if _is_logarithmic(channel) else drawn / (np.abs(drawn).max() or 1)
    return [float(drawn.min()), float(drawn.max())], Fingerprint.of([gaps], terms.tolist())


def _facts(channel: Channel, values: Sequence[object]) -> list[Fact]:
    axis = channel.axis
    format = (axis and axis.format) or (PERCENT if axis and axis.ticks == "percent" else DEFAULT)
    if not channel.holds_numbers:
        return [Fact(x if x is None or isinstance(x, date | str) else reads(x), format) for x in values]
    numbers = [float(x) for x in values]  # type: ignore[arg-type]
    largest = max((abs(x) for x in numbers if math.isfinite(x)), default=0)

    def known(x: float) -> object:
        if not math.isfinite(x):
            return None
        if axis and axis.ticks == "counts" and x.is_integer():
            return int(x)
        return Approx.of(x, absolute=0 if _is_logarithmic(channel) else _POINT_ERROR * largest) if largest else 0

    return [Fact(known(x), format) for x in numbers]


def _is_logarithmic(channel: Channel) -> bool:
    return channel.axis is not None and channel.axis.scale == "log"
