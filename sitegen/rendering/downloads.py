"""The numbers that a view shows, as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from datetime import date, time
from fractions import Fraction
from functools import lru_cache

from sitegen.model.charts import Chart, Dataset, datasets_of
from sitegen.model.marks import Channel
from sitegen.model.printing import PrintedColumn
from sitegen.model.tables import Table, is_number
from sitegen.patterns import lazy_pattern
from sitegen.rendering.markup import plain
from sitegen.stats.numbers import approx
from sitegen.values.digits import MOST_DIGITS, places_of, to_places
from sitegen.values.formats import DEFAULT, FULL_DIGITS, Format, in_full, reads
from sitegen.values.languages import ENGLISH, speaking

_BYTE_ORDER_MARK = "\ufeff"  # without it Excel takes UTF-8 for the local code page
_FLOAT = "%.15g"  # any decimal of this length comes back from a float as it was typed
_SAMPLED = "%.12g"
# A spreadsheet that splits at semicolons or tabs sees no quotes, so for it a cell can also start within the text.
_BEFORE_FORMULA = lazy_pattern(r"""\A(?=\s*+[=+\-@]|[\t\r])|[;\t\r\n](?="*+[=+\-@])""")


def table_csv(table: Table, printed: list[PrintedColumn]) -> str:
    with speaking(ENGLISH):
        return _for_spreadsheets(_of_table(table, printed))


def chart_csv(chart: Chart) -> str:
    with speaking(ENGLISH):
        return _for_spreadsheets(_of_chart(chart))


def _for_spreadsheets(text: str) -> str:
    return text if text.isascii() else _BYTE_ORDER_MARK + text


def _written(rows: Iterable[Iterable[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def _text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return _BEFORE_FORMULA.sub(r"\g<0>'", plain(text))


@lru_cache(maxsize=1024, typed=True)  # a few names fill very many rows, and head many downloads
def _name(text: str) -> str:
    return _quoted(_text(text))


def _quoted(text: str) -> str:
    return _written([[text]]).removesuffix("\r\n") if text else ""


def _entry(value: object, format: Format = DEFAULT, known_in_full: str | None = None) -> str:
    if type(value) is int or (type(value) is Fraction and value.denominator == 1):
        return str(value.numerator)
    if type(value) is Fraction or is_number(value):
        number = approx(value) if isinstance(value, float) else value
        if (places := places_of(number)) is not None:
            return f"{to_places(number, places):f}"
        prints_many = format.digits is not None and format.digits > FULL_DIGITS // 2
        return in_full(number, MOST_DIGITS) if prints_many else known_in_full or in_full(number)
    if isinstance(value, (date, time)):
        return value.isoformat()
    return "undefined" if value is None else _text(value if isinstance(value, str) else reads(value))


def _of_table(table: Table, printed: list[PrintedColumn]) -> str:
    """Without the total, which a spreadsheet would count again."""
    length = len(table.rows)
    columns = [map(_entry, column.values[:length], column.formats, column.in_full) for column in printed]
    return _written([map(_text, table.headings)]) + _written(zip(*columns, strict=True))


def _of_chart(chart: Chart) -> str:
    datasets = [dataset for dataset in datasets_of(chart) if not dataset.is_guide]
    headings: dict[str, str] = {}
    has_panels = False
    for dataset in datasets:
        has_panels = has_panels or bool(dataset.panel)
        for role, _, _, heading, _ in dataset.channels:
            # The charts of one figure may show different things in a column. Then `panel` says which.
            headings[role] = heading if headings.get(role, heading) == heading else role
    roles = sorted(headings, key=lambda role: (role != "x", role != "y"))
    header = ",".join(["panel"] * has_panels + ["series", *[_name(headings[role]) for role in roles]])
    return "".join([header, "\r\n", *[_of_dataset(dataset, has_panels, roles) for dataset in datasets]])


def _of_dataset(dataset: Dataset, has_panels: bool, roles: list[str]) -> str:
    """Its rows, all made by one pattern. That is several times as quick as writing them cell by cell."""
    number = _SAMPLED if dataset.is_sampled else _FLOAT
    channels = {channel.role: channel for channel in dataset.channels}
    names = f"{_name(dataset.panel)},{_name(dataset.title)}" if has_panels else _name(dataset.title)
    pattern = names.replace("%", "%%")
    length = len(dataset.channels[0].values)
    cells: list[object] = [None] * (length * len(channels))  # row after row
    position = 0
    for role in roles:
        field = ""
        if role in channels:
            field, column = _column(channels[role], number)
            cells[position :: len(channels)] = column
            position += 1
        pattern += f",{field}"
    return (f"{pattern}\r\n" * length) % tuple(cells)


def _column(channel: Channel, number: str) -> tuple[str, Sequence[object]]:
    """Its field in the pattern, and what fills that in each row."""
    values = channel.values.tolist() if hasattr(channel.values, "tolist") else channel.values
    if not channel.holds_numbers:
        return "%s", list(map(_field, values))
    if not math.isfinite(sum(values)):
        return "%s", [number % x if math.isfinite(x) else "" for x in values]
    return number, values


def _field(value: object) -> str:
    if isinstance(value, str):
        return _name(value)
    if isinstance(value, (date, time)):
        return value.isoformat()
    return "" if value is None else _quoted(_entry(value))
