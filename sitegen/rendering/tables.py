"""A table as HTML, its digits aligned and its best entries marked."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from sitegen.model.printing import PrintedColumn, printed_columns
from sitegen.model.tables import Table, is_number
from sitegen.rendering.markup import text_html
from sitegen.stats.numbers import approx
from sitegen.values.formats import Format

_LONG = 10  # rows; from here on the heading stays in view, and the reader can sort
_AFTER_UNITS = re.compile(r"[^\d]*[\d,]+(.*)")
_SORTS_AS_READ = re.compile(r"[−+]?[^\d<>≈.]*[\d,]+(\.\d+)?(%| points)?")  # what tables.js can parse
_NEEDS_NO_ESCAPE = re.compile(r"[\w ,.%/+−$€£×⁻-]*")
_WIDEST_PADDING = 9


class _Set(NamedTuple):
    """A column as it is set: the attribute that aligns it, each cell's content, and the attribute that sorts it."""

    side: str
    htmls: list[str]
    ranks: str


def table_html(table: Table, format: Format | None) -> str:
    """`format` is the block's."""
    length = len(table.rows)
    columns = [_set(column, length) for column in printed_columns(table, format)]
    head = "".join(
        f'<th scope="col"{column.side}{column.ranks}>{text_html(heading)}</th>' if heading else "<td></td>"
        for heading, column in zip(table.headings, columns, strict=True)
    )
    if table.total and is_number(table.total[0]):
        columns[0].htmls[-1] = f"Total {columns[0].htmls[-1]}"
    cells = [
        f"<td{column.side}>{{}}</td>" if i else f'<th scope="row"{column.side}>{{}}</th>'
        for i, column in enumerate(columns)
    ]
    rows = list(map(f"<tr>{''.join(cells)}</tr>".format, *(column.htmls for column in columns))) if columns else []
    foot = f"<tfoot>{rows.pop()}</tfoot>" if table.total else ""
    content = f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody>{foot}"
    return f'<div class="scroll{" long" if length >= _LONG else ""}" tabindex="0"><table>{content}</table></div>'


def _set(column: PrintedColumn, length: int) -> _Set:
    texts = column.texts()
    numbers = [row for row, value in enumerate(column.values) if is_number(value)]
    htmls = [text if type(text) is str and _NEEDS_NO_ESCAPE.fullmatch(text) else text_html(text) for text in texts]
    for row in column.best:
        htmls[row] = f'<strong class="best">{htmls[row]}</strong>'
    dates = [row for row, value in enumerate(column.values) if isinstance(value, date)]
    for row in dates:
        if type(column.values[row]) is date and "-" in texts[row]:
            htmls[row] = f'<time class="unbroken">{htmls[row]}</time>'
    _line_up(htmls, {row: texts[row] for row in numbers})

    ranks = ""
    if length >= _LONG and (dates or not all(_SORTS_AS_READ.fullmatch(texts[row]) for row in numbers)):
        ranks = f' data-ranks="{_ranks(column.values[:length], set(numbers or dates))}"'
    return _Set(' class="right"' if numbers else "", htmls, ranks)


def _line_up(htmls: list[str], numbers: dict[int, str]) -> None:
    """Pad the numbers so that their units stand in one line."""
    tails = {}
    for row, text in numbers.items():
        match = _AFTER_UNITS.match(text)
        if match and len(match[1]) <= _WIDEST_PADDING and "×" not in text:
            tails[row] = _width(match[1])
    widest = max(tails.values(), default=0)
    for row, tail in tails.items():
        if tail < widest:
            htmls[row] = f'<span style="padding-right:{widest - tail:g}ch">{htmls[row]}</span>'


@lru_cache(maxsize=4096)
def _width(tail: str) -> float:
    """In digits."""
    return len(tail) - 0.55 * sum(map(tail.count, "./")) + 0.5 * tail.count("%")


def _ranks(values: list[Any], ordered: set[int]) -> str:
    """Each row's place among the rows in `ordered`. The others have none, and sort last."""
    rows = sorted((row for row in range(len(values)) if row in ordered), key=lambda row: _size(values[row]))
    places = {row: str(place) for place, row in enumerate(rows)}
    return ",".join(places.get(row, "") for row in range(len(values)))


def _size(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None) - (value.utcoffset() or timedelta())
    return datetime.fromordinal(value.toordinal()) if isinstance(value, date) else approx(value).value
