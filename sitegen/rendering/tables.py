"""A table as HTML, its digits aligned and its best entries marked."""

import re
from datetime import date

from sitegen.model.tables import Cell, Table, cell_of
from sitegen.rendering.markup import text_html
from sitegen.stats.numbers import Approx, Number
from sitegen.values.formats import PLAIN, Format, reads

_AFTER_UNITS = re.compile(r"[^\d]*[\d,]+(.*)")
_WIDEST_PADDING = 9


def table_html(table: Table, format: Format | None) -> str:
    """`format` is the block's."""
    cells = [[cell_of(entry) for entry in row] for row in table.rows]
    columns = [_column(list(column), format if i else None) for i, column in enumerate(zip(*cells, strict=True))]
    columns = columns or [("", [])] * len(table.columns)
    head = "".join(
        f'<th scope="col"{side}>{text_html(name)}</th>' if name else "<td></td>"
        for name, (side, _) in zip(table.columns, columns, strict=True)
    )
    body = "".join(
        f'<tr><th scope="row"{columns[0][0]}>{first}</th>'
        + "".join(f"<td{side}>{html}</td>" for (side, _), html in zip(columns[1:], others, strict=True))
        + "</tr>"
        for first, *others in zip(*(htmls for _, htmls in columns), strict=True)
    )
    return f'<div class="scroll" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _column(cells: list[Cell], format: Format | None) -> tuple[str, list[str]]:
    """The attribute that aligns the column, and each cell's content."""
    texts = [_text(cell, format) for cell in cells]
    is_number = [isinstance(cell.value, Number | float) and not isinstance(cell.value, bool) for cell in cells]
    tails = [_tail(text) if number else None for text, number in zip(texts, is_number, strict=True)]
    widest = max((tail for tail in tails if tail is not None), default=0)
    htmls = []
    for cell, text, tail in zip(cells, texts, tails, strict=True):
        html = f'<strong class="best">{text_html(text)}</strong>' if cell.best else text_html(text)
        html = f'<time class="unbroken">{html}</time>' if type(cell.value) is date and "-" in text else html
        padded = tail is not None and tail < widest
        htmls.append(f'<span style="padding-right:{widest - (tail or 0):g}ch">{html}</span>' if padded else html)
    return ' class="right"' if any(is_number) else "", htmls


def _tail(text: str) -> float | None:
    """The width, in digits, of what follows the units. None where there is no such point to line up."""
    match = _AFTER_UNITS.match(text)
    if not match or len(match[1]) > _WIDEST_PADDING or "×" in text:
        return None
    return len(match[1]) - 0.55 * sum(map(match[1].count, "./")) + 0.5 * match[1].count("%")


def _text(cell: Cell, format: Format | None) -> str:
    if cell.value is None or isinstance(cell.value, str):
        return "undefined" if cell.value is None else cell.value
    if cell.keep_format:
        return reads(cell.value, cell.format)
    chosen = cell.format if format is None or isinstance(cell.value, int) else format
    # A table may mix exact numbers with others, which are then given in digits.
    return reads(cell.value, PLAIN if chosen.name == "fraction" and isinstance(cell.value, Approx | float) else chosen)
