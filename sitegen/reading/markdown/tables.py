"""Tables, in which a bar inside math or an expression is no border."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.blocks import Parser
from sitegen.reading.markdown.captions import join_caption
from sitegen.reading.markdown.containers import tighten
from sitegen.reading.markdown.document import BARE, Document, add_prose
from sitegen.reading.markdown.expressions import EXPRESSION
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.source import COMMENT, SourceText
from sitegen.reading.markdown.tex import OPENER, find_math

_MAX_PADDING = 50  # empty cells added to a short row, so that output stays in proportion to input
_RULER = lazy_pattern(r" {0,3}(?! )\|?[ \t]*+:?-++:?[ \t]*+(?:\|[ \t]*+:?-++:?[ \t]*+)*+\|?[ \t]*$")
_ALIGNMENTS = {(True, False): "left", (True, True): "center", (False, True): "right"}
_NO_ROW = lazy_pattern(r" {4}| *\t|(?:[Tt]able)?: [^|]*$")  # code, or a caption
_IN_ROW = lazy_pattern(rf"(?P<math>{OPENER}|\$)|\\.|{EXPRESSION}|(?<!`)(`++)[^`|]++\2|{COMMENT.pattern}|\|")
_CODE_SPAN = lazy_pattern("`[^`]++`")
_NORM = lazy_pattern(r"(?:^|[-+=({]|\\left)\s*+\\\|")


def starts_table(header: str, ruler: str) -> bool:
    if not _RULER.match(ruler) or ruler.lstrip().startswith("- "):
        return False
    width = len(_split(ruler, math=False))
    return len(_cells(header, width)) == width


def split_row(row: str) -> list[str]:
    return _split(row, math=True)


def _new_table(parent: Element) -> Element:
    return SubElement(SubElement(parent, "div", {"class": "scroll", "tabindex": "0"}), "table")


def add_table(parser: Parser, parent: Element, rows: Sequence[Sequence[Lines | Element]], headers: int) -> None:
    """A table whose cells are texts to read, or elements whose content has been read."""
    table = _new_table(parent)
    for section, tag, own_rows in (("thead", "th", rows[:headers]), ("tbody", "td", rows[headers:])):
        group = SubElement(table, section) if own_rows else table
        for contents in own_rows:
            row = SubElement(group, "tr")
            for content in contents:
                cell = SubElement(row, tag)
                if isinstance(content, Element):
                    cell.extend(content)
                elif "\n" in content.source.text.strip():
                    parser.fill(cell, content)
                else:  # so that `1.` or `-` starts no list
                    add_prose(cell, BARE, content.source.text.strip(), content.number)
                if len(cell) == 1:
                    tighten(cell)
    join_caption(parser.md, parent)


def read_table(parser: Parser, parent: Element, header: str, lines: Lines) -> None:
    """Read from the ruler under `header` to the last row."""
    line = lines.number - 1
    columns = [_ALIGNMENTS.get((cell[0] == ":", cell[-1] == ":")) for cell in _split(lines.take(), math=False)]
    table = _new_table(parent)
    _add_row(parser.md, SubElement(table, "thead"), "th", header, line, columns)
    body = Element("tbody")
    while lines and not parser.ends_text(lines, paragraph=False) and not _NO_ROW.match(lines.text):
        _add_row(parser.md, body, "td", lines.text, lines.number, columns)
        lines.advance()
    if len(body):
        table.append(body)


def _add_row(document: Document, section: Element, tag: str, text: str, line: int, columns: list[str | None]) -> None:
    cells = _cells(text, len(columns))
    if any(COMMENT.sub("", surplus).strip() for surplus in cells[len(columns) :]):
        document.complain(
            line,
            f"this row has {len(cells)} cells, and the table's heading has {len(columns)}; "
            r"write `\|` for a bar inside a cell, or add a column",
        )
    row = SubElement(section, "tr")
    for alignment, words in zip(columns, cells + [""] * _MAX_PADDING, strict=False):
        cell = add_prose(row, tag, words, line)
        if alignment:
            cell.set("class", alignment)


def _cells(row: str, width: int) -> list[str]:
    """Dollar signs in neighbouring cells may look like math; the table's width tells."""
    cells = _split(row, math=True)
    if len(cells) < width and len(plain := _split(row, math=False)) == width:
        return plain
    if len(cells) > width:  # other generators let a bar stand in code
        escaped = _CODE_SPAN.sub(lambda code: re.sub(r"(?<!\\)\|", r"\\|", code[0]), row)
        return fitting if len(fitting := _split(escaped, math=True)) == width else cells
    return cells


def _split(row: str, math: bool) -> list[str]:
    row = row.strip(" \t").removeprefix("|")
    source, position = SourceText(row, 0), 0
    cells: list[list[str]] = [[]]
    while match := _IN_ROW.search(row, position):
        cells[-1].append(row[position : match.start()])
        span = find_math(source, match.start()) if math and match["math"] else None
        position = span.end if span else match.end()
        piece = row[match.start() : position]
        if piece == "|":
            cells.append([])
        elif span and _NORM.search(row[span.start : span.stop]):
            cells[-1].append(piece)  # TeX's `\|x\|`, and not a bar escaped for GitHub
        else:
            cells[-1].append(piece.replace(r"\|", "|"))
    cells[-1].append(row[position:])
    texts = ["".join(cell).strip(" \t") for cell in cells]
    return texts if texts[-1] else texts[:-1]
