"""Paragraphs, and what only a later line tells from one: underlined headings and tables."""

import re
from xml.etree.ElementTree import Element

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.captions import join_caption
from sitegen.reading.markdown.document import add_prose
from sitegen.reading.markdown.expressions import EXPRESSION
from sitegen.reading.markdown.headings import add_heading
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.links import read_definitions
from sitegen.reading.markdown.source import SourceText
from sitegen.reading.markdown.tables import read_table, starts_table
from sitegen.reading.markdown.tex import OPENER, closer_of, find_math

_UNDERLINE = lazy_pattern(r" {0,3}(?:(=+)|-+)[ \t]*$")
_MAY_STAY_OPEN = lazy_pattern(r"\$\$|\\[(\[]|\\begin|\{\{|<!--")
_SPAN = lazy_pattern(rf"{EXPRESSION}|(?P<opener>{OPENER}|\{{\{{|<!--)|\$|\\.|``*")
_BLANK_LINE = r"\n[ \t>]*+(?:\n|\Z)"
_WORD = lazy_pattern(r"(?:^|\s)(?:[^\W\d_]{3}|[A-Z][a-z]\b)|\$")
_ENVIRONMENT_AFTER = lazy_pattern(r"(?<=[$\[]) *\\begin(?:\{[^{}]*\})+$")
_NOTHING_MORE = lazy_pattern(rf"[ \t]*+(?:{_BLANK_LINE}|\Z)")
_FENCE = r"\n[ \t>]*+(?:```|~~~)"


class Paragraph(BlockSyntax):
    pattern = ""

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return False

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        first, taken = lines.number, _take_with_open_spans(lines)
        while not (lines and _ends_with_rule(taken[-1], lines.text)):
            if self.parser.ends_text(lines, paragraph=True):
                self._add(parent, taken, first)
                return
            taken += _take_with_open_spans(lines)
        if underline := _UNDERLINE.match(lines.text):
            text, line = read_definitions(self.document, _joined(taken), first)
            if text:
                add_heading(self.document, parent, 1 if underline[1] else 2, text, line)
                lines.advance()
        else:
            self._add(parent, taken[:-1], first)
            read_table(self.parser, parent, taken[-1], lines)
            join_caption(self.document, parent)

    def _add(self, parent: Element, taken: list[str], first: int) -> None:
        text, line = read_definitions(self.document, _joined(taken), first)
        if text:
            self.add_text(parent, text, line)

    def add_text(self, parent: Element, text: str, line: int) -> None:
        add_prose(parent, "p", text, line)
        join_caption(self.document, parent)


def _ends_with_rule(last: str, line: str) -> bool:
    return ("-" in line or "=" in line) and (_UNDERLINE.match(line) is not None or starts_table(last, line))


def _joined(taken: list[str]) -> str:
    return "\n".join([line.lstrip(" \t") for line in taken]).rstrip(" \t")


def _take_with_open_spans(lines: Lines) -> list[str]:
    """Take a line, and all up to the end of the math, expression or comment that it leaves open.

    Inside those, a line such as `- c` or `=` starts no block.
    """
    taken, position = [], 0
    while True:
        opener = _left_open(lines.text, position) if _MAY_STAY_OPEN.search(lines.text, position) else None
        closer = opener and _closer_ahead(lines, opener)
        taken.append(lines.take())
        if not closer:
            return taken
        while (lines or opener == "<!--") and lines.end < closer.end():
            taken.append(lines.take())
        if not (lines or opener == "<!--"):
            return taken
        position = max(0, len(lines.text) - (lines.end - closer.end()))


def _left_open(line: str, position: int) -> str | None:
    source = SourceText(line, 0)
    while match := _SPAN.search(line, position):
        position = match.end()
        if match[0][0] == "`":
            closer = source.code_end(match.start(), position)
            position = closer or position
        elif span := find_math(source, match.start()):
            position = span.end
        elif opener := match["opener"]:
            if not (found := source.find(_closer(opener), position)):
                return opener
            position = found.end() if opener == "<!--" else position
    return None


def _closer(opener: str) -> str:
    return {"{{": r"\}\}", "<!--": "-->"}.get(opener) or closer_of(opener)


def _closer_ahead(lines: Lines, opener: str) -> re.Match[str] | None:
    source = lines.source
    closer = source.find(_closer(opener), lines.end)
    if not closer or opener == "<!--":
        return closer
    # Math set off by its delimiters may hold blank lines, if its `$$` cannot be the start of the next formula.
    stands_alone = opener != "{{" and _ENVIRONMENT_AFTER.sub("", lines.text.strip()) == opener
    set_off = stands_alone and (opener != "$$" or _surely_closes(source.text, lines.end, closer))
    limit = source.find(_FENCE if set_off else f"{_FENCE}|{_BLANK_LINE}", lines.end)
    return None if limit and limit.start() < closer.start() else closer


def _surely_closes(text: str, start: int, dollars: re.Match[str]) -> bool:
    """A blank line follows them, or else what they would close is TeX without a sentence."""
    if _NOTHING_MORE.match(text, dollars.end()):
        return True
    paragraphs = re.split(_BLANK_LINE, text[start : dollars.start()])
    return not any(_WORD.search(paragraph) for paragraph in paragraphs[1:])
