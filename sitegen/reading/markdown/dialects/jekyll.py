"""Jekyll's tags that need no theme, and blogdown's math in backticks."""

import re
from functools import lru_cache
from textwrap import dedent
from xml.etree.ElementTree import Element

from sitegen.reading.markdown.attributes import ATTRIBUTES
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.document import Document, InlineForm
from sitegen.reading.markdown.highlighting import code_html
from sitegen.reading.markdown.inline import inline_html
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.tex import math_token

# What a text about TeX, shells or regular expressions has between dollar signs.
_NO_FORMULA = r"\A[^\w\\]*\Z|\A[A-Za-z_ ]{4,}\Z|\\val\b|\{\{ |\.\*|\[\^|\A[({]?[A-Z_]{3,}[)}]?[/:]"
_ABOUT_TEX = r"`(?:\\[a-z]{3,}(?:\{[^`{}]*\})?|\$+ ?(?:…|\.\.\.) ?\$+)`"


def _tag(name: str) -> str:
    return rf"\{{%-?\s*{name}\s*-?%\}}"


class _Enclosed(BlockSyntax):
    """All between a tag at the start of a line and its end tag."""

    end: str

    def take(self, lines: Lines, start: re.Match[str]) -> str:
        line, taken = lines.number, []
        if not lines.source.find(self.end, lines.end - len(lines.text)):
            self.document.complain(line, f"`{start[0].strip()}` is not closed; put its end tag after what it holds")
            lines.advance()
            return ""
        lines.text = lines.text[start.end() :]
        while not (closer := re.search(self.end, lines.text)) and not lines.is_exhausted:
            taken.append(lines.take_code(0))
        if closer:
            taken.append(lines.text[: closer.start()])
            lines.text = lines.text[closer.end() :]
        return "\n".join(taken)


class Highlight(_Enclosed):
    """Hugo's too."""

    signs = "{"
    pattern = r" {0,3}\{(?:%-?|\{<) *highlight +\"?(?P<language>[\w+#.-]+)[^{}]*(?:%\}|>\}\})"
    end = _tag("endhighlight") + r"|\{\{< */ *highlight *>\}\}"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        code = re.sub(_tag("(?:end)?raw"), "", self.take(lines, start))
        self.document.add_html(parent, code_html(dedent(code).strip("\n") + "\n", start["language"]))


class Comment(_Enclosed):
    signs = "{"
    pattern = rf" {{0,3}}(?:{_tag('comment')}|\{{::comment\}})"
    end = _tag("endcomment") + r"|\{:/(?:comment)?\}"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        self.take(lines, start)


class Raw(_Enclosed):
    """Markdown in which double braces are text."""

    signs = "{"
    pattern = rf" {{0,3}}{_tag('raw')}(?!.*endraw)"
    end = _tag("endraw")

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        first = lines.number
        text = self.take(lines, start)
        self.document.literal_lines.update(range(first, lines.number + 1))
        self.parser.fill(parent, Lines(text, first))


def _raw(document: Document, match: re.Match[str], line: int) -> str:
    added = set(range(line, line + match[0].count("\n") + 1)) - document.literal_lines
    document.literal_lines |= added
    html = inline_html(document, match["text"], line)
    document.literal_lines -= added
    return html


def _math(document: Document, match: re.Match[str], line: int) -> str | None:
    """Backticks keep Hugo's Markdown away from a formula. Pandoc and MyST need no such help."""
    tex = match["display"] or match["inline"] or match["bracketed"]
    if document.is_pandoc or re.search(_NO_FORMULA, tex) or document.is_myst:
        return None
    if not _quotes_tex(document.text):
        return None
    return math_token(document, tex, line, display=bool(match["display"]))


@lru_cache(1)
def _quotes_tex(text: str) -> bool:
    """`$x$` alone may as well show how math is written. It is math in a text that has plainer cases of it."""
    if re.search(_ABOUT_TEX, text):
        return False
    formulas = (match[0][2:-2] for match in re.finditer(rf"(?<!`){_MATH}", text))
    return any(re.search(r"\\[A-Za-z]|[\^_=<>]", tex) and not re.search(_NO_FORMULA, tex) for tex in formulas)


_MATH = r"`(?:\$\$(?P<display>[^`]+)\$\$|\$(?P<inline>[^`$\s][^`$]*+)(?<!\s)\$|\\\((?P<bracketed>[^`]+)\\\))`(?!`)"
INLINE = (
    InlineForm("`$", _MATH, _math),
    InlineForm("`\\(", _MATH, _math),
    InlineForm("{%", rf"{_tag('raw')}(?P<text>[\s\S]{{0,5000}}?){_tag('endraw')}", _raw),
    InlineForm("{%", rf"{_tag('comment')}[\s\S]{{0,5000}}?{_tag('endcomment')}", lambda *_: ""),
    # The class of a list's item or of emphasised words, and options of kramdown.
    InlineForm("{:", rf"{ATTRIBUTES.pattern}|\{{::options [^{{}}]*/\}}", lambda *_: ""),
)
