"""Fences and indented code: code to show, math, and the article's own blocks."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.directives import OWN_DIRECTIVES, add_passage, read_directive
from sitegen.reading.markdown.document import BARE, Fence, set_token
from sitegen.reading.markdown.highlighting import code_html
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.raw import add_raw_html
from sitegen.reading.markdown.slips import check_language
from sitegen.reading.markdown.tex import math_token

# `{.python}` is Pandoc's way to name a language.
KIND = lazy_pattern(r"\{\s*+(?![.#}]|[\w-]+=)(?P<kind>[^\s,{}]*)(?P<options>[^}]*)\}?(?P<argument>.*)")
_LANGUAGE = lazy_pattern(r"(?:\{[^.]*\.)?([\w+#.-]*)")


class Fenced(BlockSyntax):
    signs = "`~"
    pattern = r"(?P<indent> {0,3})(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        line, info = lines.number, start["info"].strip()
        block = KIND.match(info)
        body = self._read_body(lines, start, strict=block is not None)
        language = match[1] if not block and (match := _LANGUAGE.match(info)) else ""
        if info == "{=html}":
            add_raw_html(self.document, parent, body, line + 1)
        elif block:
            self.add_block(parent, lines, line, block, body)
        elif language == "math" and body.strip():
            SubElement(parent, "p").text = math_token(self.document, body, line + 1, display=True)
        else:
            check_language(self.document, info, body, line)
            self.document.add_html(parent, code_html(body, language))

    def _read_body(self, lines: Lines, start: re.Match[str], strict: bool) -> str:
        """Code may run to the end of its container, as on GitHub, but a block (`strict`) must be closed."""
        line, fence, indent = lines.number, start["fence"], len(start["indent"])
        body: list[str] = []
        lines.advance()
        while lines:
            if fence in lines.text and (other := self.start.match(lines.text)) and other["fence"].startswith(fence):
                if not other["info"].strip():
                    lines.advance()
                    return "".join(body)
                if strict:
                    break
            body.append(lines.take_code(indent) + "\n")
        if strict:
            mend = (
                f"before line {lines.number}, or give it a longer fence than those inside it" if lines else "after it"
            )
            self.document.complain(line, f"this block is not closed; put a line of {fence[:20]} {mend}")
        return "".join(body)

    def add_block(self, parent: Element, lines: Lines, line: int, block: re.Match[str], body: str) -> None:
        """`lines` are those that follow the fence."""
        argument = (block["options"] + block["argument"]).strip()
        kind = block["kind"]
        if kind == "when":
            add_passage(self.parser, parent, argument, body, line)
        elif kind in OWN_DIRECTIVES and kind not in self.document.context.own_kinds:
            OWN_DIRECTIVES[kind](self.parser, parent, read_directive(kind, argument, body, line))
        else:
            fence = Fence(self.document.place(line), kind, argument, body)
            set_token(SubElement(parent, BARE), self.document.slot(fence))


def take_until(lines: Lines, nesting: Callable[[str], int], indent: int = 0) -> str | None:
    """The text up to the line that closes what is open, or None without one.

    `nesting` is 1 for a line that opens another of its kind and -1 for one that closes. Code is not asked.
    """
    taken: list[str] = []
    depth, code_fence = 1, ""
    while lines:
        text = lines.take_code(indent)
        depth += 0 if code_fence else nesting(text)
        if depth == 0:
            return "".join(taken)
        if fence := Fenced.start.match(text.lstrip()):
            closes = fence["fence"].startswith(code_fence) and not fence["info"].strip()
            code_fence = fence["fence"] if not code_fence else "" if closes else code_fence
        taken.append(text + "\n")
    return None


class Indented(BlockSyntax):
    pattern = " {4}"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        code = []
        while lines and (lines.blank or self.start.match(lines.text)):
            code.append(lines.take_code(start.end()))
        while not code[-1].strip(" \t"):
            code.pop()
            lines.after_blank = True
        self.document.add_html(parent, code_html("\n".join(code) + "\n", ""))
