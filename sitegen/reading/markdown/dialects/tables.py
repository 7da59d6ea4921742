"""Tables that GitHub lacks: kramdown's without a header, and Pandoc's that are laid out with spaces or as a grid."""

import re
from itertools import pairwise
from textwrap import dedent
from unicodedata import combining, east_asian_width
from xml.etree.ElementTree import Element

from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.paragraphs import Paragraph
from sitegen.reading.markdown.tables import add_table, split_row

_RULE = r"[\s|:+]*[-=][\s|:+=-]*"
_COLUMN_RULES = r" {0,3}-{2,}+(?: ++-{2,}+)++ *$"


class AnyParagraph(Paragraph):
    """Lines that all start with a bar are a table, also without a header or with a ruler of another length."""

    def add_text(self, parent: Element, text: str, line: int) -> None:
        if not (text.startswith("|") and self._add_barred(parent, text, line)):
            super().add_text(parent, text, line)

    def _add_barred(self, parent: Element, text: str, line: int) -> bool:
        """Add the table, if the text is one."""
        written = text.split("\n")
        is_barred = all(row.startswith("|") for row in written) and (written[1:] or (" | " in text and text[-1] == "|"))
        rows = {n: split_row(row) for n, row in enumerate(written if is_barred else ()) if not re.fullmatch(_RULE, row)}
        widths = {len(cells) for cells in rows.values()}
        if len(widths) != 1 or min(widths) < 2:
            return False
        headers = int(len(written) > 2 and 0 in rows and 1 not in rows)
        add_table(self.parser, parent, [[Lines(cell, line + n) for cell in row] for n, row in rows.items()], headers)
        return True


class SimpleTable(BlockSyntax):
    """Runs of dashes mark the columns. With a rule above the header, a row may have several lines."""

    signs = "-"
    pattern = rf"{_COLUMN_RULES}|(?P<top> {{0,3}}-{{9,}} *$)"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return False  # as a thematic break, the line does so already

    def accepts(self, parent: Element, lines: Lines) -> bool:
        if " " not in lines.text.strip():
            return lines.is_followed_by(rf"(?:\n.*\S.*){{1,5}}\n(?m:{_COLUMN_RULES})\n.*\S")
        return lines.is_followed_by(r"\n.*\S {2,}\S") and (self._has_header(parent, lines) or self.document.is_pandoc)

    def _has_header(self, parent: Element, lines: Lines) -> bool:
        return len(parent) > 0 and parent[-1].get("line") == str(lines.number - 1) and parent[-1].tag == "p"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        first, header = lines.number, []
        if start["top"]:
            lines.advance()
            while lines and not re.match(_COLUMN_RULES, lines.text):
                header.append(lines.take())
        elif self._has_header(parent, lines):
            header = [lines.previous_text()]
            del parent[-1]
        starts = [0, *[run.start() for run in re.finditer("-+", lines.take())][1:], 10**6]
        rows = [(first, header)] if header else []
        rows += self._rows(lines, are_paragraphs=bool(start["top"]))
        cells = [[Lines(_column(row, *span, flush=True), line) for span in pairwise(starts)] for line, row in rows]
        add_table(self.parser, parent, cells, int(bool(header)))

    def _rows(self, lines: Lines, are_paragraphs: bool) -> list[tuple[int, list[str]]]:
        paragraphs: list[tuple[int, list[str]]] = [(lines.number, [])]
        while lines and (are_paragraphs or not lines.blank):
            text = lines.take()
            if re.fullmatch(r" *--[- ]*", text):
                break
            if text.strip():
                paragraphs[-1][1].append(text)
            else:
                paragraphs.append((lines.number, []))
        if len(paragraphs) == 1:
            first, texts = paragraphs[0]
            return [(line, [text]) for line, text in enumerate(texts, first)]
        return [row for row in paragraphs if row[1]]


class GridTable(BlockSyntax):
    signs = "+"
    pattern = r" {0,3}\+(?:[-=:]{2,}+\+)++[ \t]*$"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return False

    def accepts(self, parent: Element, lines: Lines) -> bool:
        return lines.is_followed_by(r"\n[ >]*\|")

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        borders = [corner.start() for corner in re.finditer(r"\+", lines.take())]
        rows: list[list[Lines]] = []
        texts: list[str] = []
        headers = 0
        while lines and lines.text.lstrip().startswith(("|", "+")):
            if any(_column([lines.text], at, at + 1) not in ("|", "+") for at in borders):
                advice = "line up its bars with the corners above; cells cannot be joined"
                self.document.complain(lines.number, f"this row does not fit the table's grid; {advice}")
            if self.start.match(lines.text):
                first = lines.number - len(texts)
                rows.append([Lines(_column(texts, left + 1, right), first) for left, right in pairwise(borders)])
                headers = headers or ("=" in lines.text) * len(rows)
                texts = []
            else:
                texts.append(lines.text)
            lines.advance()
        if texts:
            self.document.complain(lines.number - 1, "this table is not closed; end it with a line like its first")
        add_table(self.parser, parent, rows, headers)


def _column(texts: list[str], left: int, right: int, flush: bool = False) -> str:
    """What stands between two columns of the screen, on which a Chinese character takes two."""
    pieces = []
    for text in texts:
        screen = text if text.isascii() else _by_column(text)
        piece = "".join(screen[left:right]).rstrip()
        pieces.append(piece.lstrip() if flush else piece)
    return dedent("\n".join(pieces))


def _by_column(text: str) -> list[str]:
    columns: list[str] = []
    for sign in text:
        if combining(sign) and columns:
            columns[-1] += sign
        else:
            columns += [sign, ""] if east_asian_width(sign) in "WF" else [sign]
    return columns
