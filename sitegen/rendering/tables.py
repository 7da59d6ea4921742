"""A table as HTML, its digits aligned and its best entries marked."""

from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from sitegen.model.printing import PrintedColumn
from sitegen.model.prose import Prose
from sitegen.model.tables import Table, is_number
from sitegen.patterns import lazy_pattern
from sitegen.progress import tracked
from sitegen.rendering.fuller import hides_digits, with_fuller
from sitegen.rendering.markup import text_html
from sitegen.stats.numbers import approx
from sitegen.values.formats import in_full
from sitegen.values.languages import local, spoken, word

_LONG = 10  # rows; from here on the heading stays in view, and the reader can sort
_MOST_WITH_DIGITS = 5_000  # cells; a larger table leaves further digits to its download
_AFTER_UNITS = lazy_pattern(r"[^\d]*[\d,]+(.*)")
_SORTS_AS_READ = lazy_pattern(r"[−+]?[^\d<>≈.]*[\d,]+(\.\d+)?(%| points)?")  # what tables.js can parse
_AS_ZEROS = str.maketrans("123456789", "000000000")
_WIDEST_PADDING = 9


class _Set(NamedTuple):
    """A column as it is set: the attribute that aligns it, each cell's content, and the attribute that sorts it."""

    side: str
    htmls: list[str]
    ranks: str


def table_html(table: Table, printed: list[PrintedColumn]) -> str:
    length = len(table.rows)
    is_small = length * len(table.columns) <= _MOST_WITH_DIGITS
    columns = [_set(column, length, with_digits=is_small) for column in tracked(printed, "setting column")]
    head = "".join(
        f'<th scope="col"{column.side}{column.ranks}>{text_html(heading)}</th>' if heading else "<td></td>"
        for heading, column in zip(table.headings, columns, strict=True)
    )
    if table.total and is_number(table.total[0]):
        columns[0].htmls[-1] = f"{text_html(word('Total'))} {columns[0].htmls[-1]}"
    elif table.total and table.total[0] == "Total":
        columns[0].htmls[-1] = text_html(word("Total"))
    cells = [
        f"<td{column.side}>{{}}</td>" if i else f'<th scope="row"{column.side}>{{}}</th>'
        for i, column in enumerate(columns)
    ]
    rows = list(map(f"<tr>{''.join(cells)}</tr>".format, *(column.htmls for column in columns))) if columns else []
    foot = f"<tfoot>{rows.pop()}</tfoot>" if table.total else ""
    start = f'<div class="scroll{" long" if length >= _LONG else ""}" tabindex="0"><table>'
    return "".join([start, f"<thead><tr>{head}</tr></thead><tbody>", *rows, f"</tbody>{foot}</table></div>"])


def _set(column: PrintedColumn, length: int, *, with_digits: bool) -> _Set:
    values = column.values
    texts = column.texts()
    examples = dict(zip(map(type, values), values, strict=True))  # a column has few types, and many cells
    number_types = {kind for kind, example in examples.items() if is_number(example)}
    numbers = [row for row, value in enumerate(values) if type(value) in number_types]
    has_dates = len(numbers) < len(values) and any(isinstance(example, date) for example in examples.values())
    dates = [row for row, value in enumerate(values) if isinstance(value, date)] if has_dates else []

    is_english = spoken().is_english
    shown = texts if is_english else list(map(_for_the_reader, values, texts))
    joined = "".join(shown)
    is_safe = Prose not in examples and text_html(joined) == joined
    htmls = list(shown if is_safe else map(text_html, shown))
    for row in numbers if with_digits else ():
        number: Any = values[row]
        number = approx(number) if isinstance(number, float) else number
        digits = column.in_full[row] = str(number) if type(number) is int else in_full(number)
        if hides_digits(texts[row], digits):
            htmls[row] = with_fuller(htmls[row], number, digits)
    for row in column.best:
        htmls[row] = f'<strong class="best">{htmls[row]}</strong>'
    for row in dates:
        if type(values[row]) is date and "-" in texts[row]:
            htmls[row] = f'<time class="unbroken">{htmls[row]}</time>'
        elif not isinstance(values[row], datetime):
            htmls[row] = f'<span class="unbroken">{htmls[row]}</span>'
    shapes = "\n".join([texts[row] for row in numbers]).translate(_AS_ZEROS).split("\n") if numbers else []
    if paddings := _paddings(frozenset(shapes)):
        for row, shape in zip(numbers, shapes, strict=True):
            if shape in paddings:
                htmls[row] = f"{paddings[shape]}{htmls[row]}</span>"

    ranks = ""
    if length >= _LONG and (dates or not all(is_english and _SORTS_AS_READ.fullmatch(shape) for shape in set(shapes))):
        ranks = f' data-ranks="{_ranks(values[:length], set(numbers or dates))}"'
    return _Set(' class="right"' if numbers else "", htmls, ranks)


def _for_the_reader(value: object, text: str) -> str:
    return text if isinstance(value, str) else local(text)


@lru_cache(maxsize=256)
def _paddings(shapes: frozenset[str]) -> dict[str, str]:
    """Start tags that bring the units of numbers into one line. A shape is a number's text with every digit a zero."""
    tails = {shape: tail for shape in shapes if (tail := _tail(shape)) is not None}
    widest = max(tails.values(), default=0)
    return {shape: f'<span style="padding-right:{widest - t:g}ch">' for shape, t in tails.items() if t < widest}


def _tail(text: str) -> float | None:
    """The width, in digits, of what follows the units. None where there is no such point to line up."""
    match = _AFTER_UNITS.match(text)
    if not match or len(match[1]) > _WIDEST_PADDING or "×" in text:
        return None
    return len(match[1]) - 0.55 * sum(map(match[1].count, "./")) + 0.5 * match[1].count("%")


def _ranks(values: list[Any], ordered: set[int]) -> str:
    """Each row's place among the rows in `ordered`. The others have none, and sort last."""
    rows = sorted((row for row in range(len(values)) if row in ordered), key=lambda row: _size(values[row]))
    places = {row: str(place) for place, row in enumerate(rows)}
    return ",".join(places.get(row, "") for row in range(len(values)))


def _size(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None) - (value.utcoffset() or timedelta())
    return datetime.fromordinal(value.toordinal()) if isinstance(value, date) else approx(value).value
