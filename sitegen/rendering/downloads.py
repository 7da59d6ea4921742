"""The numbers that a view shows, as CSV."""

import csv
import io
import math
from collections.abc import Callable, Iterator
from datetime import date

from sitegen.model.charts import Axis, Chart, curves_of
from sitegen.model.results import View
from sitegen.model.tables import Entry, Table, cell_of
from sitegen.rendering.markup import plain
from sitegen.stats.numbers import Number, approx
from sitegen.values.formats import in_full, reads

_BYTE_ORDER_MARK = "\ufeff"  # without it Excel takes UTF-8 for the local code page


def csv_of(view: View) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(_table_rows(view) if isinstance(view, Table) else _chart_rows(view))
    text = stream.getvalue()
    return text if text.isascii() else _BYTE_ORDER_MARK + text


def _text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    text = plain(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def _entry(value: Entry) -> str:
    if isinstance(value, Number | float) and not isinstance(value, bool):
        return in_full(approx(value) if isinstance(value, float) else value)
    return "undefined" if value is None else _text(value if isinstance(value, str) else reads(value))


def _table_rows(table: Table) -> Iterator[list[str]]:
    yield [_text(name) for name in table.columns]
    for row in table.rows:
        yield [_entry(cell_of(entry).value) for entry in row]


def _chart_rows(chart: Chart) -> Iterator[tuple[str, ...]]:
    curves = list(curves_of(chart))
    keys = [key for key in ("x", "y", "low", "middle", "high") if any(key in columns for _, columns in curves)]
    axes = {"x": chart.x, "y": chart.y}
    yield "series", *(_text(axes[key].label or key) if key in axes else key for key in keys)
    for mark, columns in curves:
        length = len(next(iter(columns.values())))
        texts = [
            map(_writer(axes.get(key)), map(float, columns[key])) if key in columns else [""] * length for key in keys
        ]
        yield from zip([_text(mark.title)] * length, *texts, strict=True)


def _writer(axis: Axis | None) -> Callable[[float], str]:
    if axis and axis.names:
        return lambda x: _text(axis.names[round(x)]) if 0 <= round(x) < len(axis.names) else ""
    if axis and axis.ticks == "dates":
        return lambda x: date.fromordinal(int(x)).isoformat()
    return lambda x: f"{x:.10g}" if math.isfinite(x) else ""
