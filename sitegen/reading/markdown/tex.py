"""Which dollar signs and brackets are math, and where it ends."""

import re
from typing import NamedTuple

from sitegen.model.dollars import math_at
from sitegen.model.slots import Expression, Math, token
from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.document import Document
from sitegen.reading.markdown.escaped_tex import as_meant
from sitegen.reading.markdown.expressions import INSIDE
from sitegen.reading.markdown.source import SourceText

_ENVIRONMENTS = (
    "equation|align|alignat|aligned|alignedat|flalign|gather|gathered|multline|eqnarray|split|displaymath"
    "|cases|array|[pbBvV]?matrix"
)
OPENER = rf"\$\$(?!\$)|\\\\?[(\[](?![\d.-]+[a-z]{{2}}\])|\\begin\{{(?:{_ENVIRONMENTS})\*?\}}"
_OPENER = lazy_pattern(OPENER)
# Not after a lone backslash. They look back only once they are found, which lets the search leap.
_CLOSERS = {"$$": r"\$\$(?<![^\\]\\..)", r"\(": r"\\\)(?<![^\\]\\..)", r"\[": r"\\\](?<![^\\]\\..)"}

# Converters write `\[1\]` and `\[sic\]` for plain brackets.
_BRACKETED_WORDS = lazy_pattern(r"(?!\s)(?:[\d\s,.;:…–-]+|(?=.*[^\W\d_]{3})[^\\^_=+<>{}|/*()]+)", re.DOTALL)
# Pandoc takes a macro's definition on a line of its own, without dollar signs.
_DEFINITION = lazy_pattern(r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator)\*?[{\\].*\}(?= *(?:\n|$))")
_BARE_REFERENCE = lazy_pattern(r"\\(?:eq)?ref\{[^{}\n]{1,200}\}")
_QUARTO_LABEL = lazy_pattern(r"\s*\{#([\w:.-]{1,200})\}")
_MYST_LABEL = lazy_pattern(r" *\(([^\W\d][\w:.-]{0,200})\) *(?=\n|$)")
_BOOKDOWN_LABEL = lazy_pattern(r"\(\\#(eq:[\w/-]+)\)")
_STOP = lazy_pattern(r"\s*([.,;。，；])(?=\s|$|(?<![.,;]))")
_SHORT = lazy_pattern(r"(?:(?!\\(?:\\|label|tag|begin)).){1,60}")
_VALUE = lazy_pattern(rf"\\\\|<!--|\\val(?![A-Za-z])(?:\s*\{{(?P<source>{INSIDE})\}})?")


class MathSpan(NamedTuple):
    """Math in a text: the positions of its TeX, and the one after its closing delimiter."""

    start: int
    stop: int
    end: int
    display: bool


def closer_of(opener: str) -> str:
    """A pattern for the delimiter that closes `opener`."""
    if opener.startswith(r"\begin"):
        return re.escape(opener.replace("begin", "end", 1))
    if opener.startswith("\\\\"):  # Jekyll and Hugo need the backslashes doubled
        return r"\\\\\)" if opener.endswith("(") else r"\\\\\]"
    return _CLOSERS[opener]


def find_math(source: SourceText, start: int) -> MathSpan | None:
    """The math that opens at `start`, if any does."""
    text = source.text
    if opener := _OPENER.match(text, start):
        closer = source.find(closer_of(opener[0]), opener.end())
        if not closer or closer.start() == opener.end():
            return None
        if opener[0].startswith(r"\begin"):
            return MathSpan(start, closer.end(), closer.end(), display=True)
        if opener[0].endswith("[") and _BRACKETED_WORDS.fullmatch(text, opener.end(), closer.start()):
            return None
        is_inline = opener[0].endswith("(") or (opener[0] == "$$" and _is_in_a_sentence(text, start, closer.end()))
        return MathSpan(opener.end(), closer.start(), closer.end(), display=not is_inline)
    if math := math_at(text, start):
        tex, end = math
        return MathSpan(tex.start, tex.stop, end, display=False)
    return None


def _is_in_a_sentence(text: str, start: int, end: int) -> bool:
    """Jekyll writes inline math as `$$x$$` too. A short formula with words on its line is taken for that."""
    if not _SHORT.fullmatch(text, start + 2, end - 2) or _QUARTO_LABEL.match(text, end):
        return False
    before, after = text[max(0, start - 20) : start].rpartition("\n")[2], text[end : end + 20].partition("\n")[0]
    if _MYST_LABEL.match(text, end) and not before.strip():
        return False
    return not before.endswith(">") and any(map(str.isalpha, before + after))


def read_math(document: Document, source: SourceText, start: int) -> tuple[str, int] | None:
    """The token for the math that opens at `start`, and where the text goes on."""
    if span := find_math(source, start):
        display = span.display or (document.is_pandoc and source.text.startswith("$$", start))
        after, end = _after_display(document, source.text, span.end) if display else ("", span.end)
        delimiter = source.text[start : span.start]
        tex = as_meant(source.text[span.start : span.stop], delimiter, document.text, document.start.file)
        return math_token(document, tex + after, source.line_at(start), display), end
    if reference := _BARE_REFERENCE.match(source.text, start):
        return math_token(document, reference[0], source.line_at(start), display=False), reference.end()
    if start and source.text[start - 1] != "\n":
        return None
    if definition := _DEFINITION.match(source.text, start):
        return math_token(document, definition[0], source.line_at(start), display=False), definition.end()
    if (opener := _OPENER.match(source.text, start)) and not opener[0].endswith(("(", "[")):
        closer = opener[0].replace("begin", "end", 1)
        document.complain(source.line_at(start), f"`{opener[0]}` is not closed; end the formula with `{closer}`")
    return None


def _after_display(document: Document, text: str, end: int) -> tuple[str, int]:
    """The TeX for what follows a displayed formula and belongs to it: a full stop or the like, and a label."""
    tex = ""
    if stop := _STOP.match(text, end):
        tex, end = (stop[1] if stop[1].isascii() else f"\\text{{{stop[1]}}}"), stop.end()
    label = _QUARTO_LABEL.match(text, end) or _MYST_LABEL.match(text, end)
    # `(approximately)` is a remark, unless the text is MyST.
    if label and (
        label.re.pattern == _QUARTO_LABEL.pattern or re.search("[_:]|^eq[-0-9]", label[1]) or document.is_myst
    ):
        return f"{tex}\\label{{{label[1]}}}", label.end()
    return tex, end


def math_token(document: Document, tex: str, line: int, display: bool) -> str:
    """Make a slot of TeX that starts on `line`, with its comments gone and its values as slots of their own."""
    if r"(\#" in tex:
        tex = _BOOKDOWN_LABEL.sub(r"\\label{\1}", tex)
    line += tex.count("\n", 0, len(tex) - len(tex.lstrip()))
    tex = tex.lstrip()
    values: list[Expression] = []
    if r"\val" in tex or "<!--" in tex:
        tex, values = _without_values_and_comments(document, SourceText(tex, line))
    tex = tex.rstrip().replace("\\" * 4, "\\" * 2)  # Hugo's way to end a row
    if tex.endswith("\\"):
        tex += " "  # `\ ` is a command
    return document.slot(Math(document.place(line), tex, display, values))


def _without_values_and_comments(document: Document, source: SourceText) -> tuple[str, list[Expression]]:
    tex, position = source.text, 0
    pieces = []
    values: list[Expression] = []
    while match := _VALUE.search(tex, position):
        pieces.append(tex[position : match.start()])
        piece, position = match[0], match.end()
        if match["source"] is not None:
            piece = token(len(values))
            values.append(Expression(document.place(source.line_at(match.start())), match["source"].strip()))
        elif piece == r"\val":
            document.complain(source.line_at(position), r"`\val` needs an expression in braces: `\val{coin.mean}`")
            break
        elif piece == "<!--" and (closer := source.find("-->", position)):
            piece, position = "", closer.end()
        # Line breaks stay, so that a mistake further down is reported at its own line.
        pieces.append(piece + " \n" * tex.count("\n", match.start(), position))
    return "".join(pieces) + tex[position:], values
