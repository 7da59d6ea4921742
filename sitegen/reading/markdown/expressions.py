r"""Where `{{ … }}` and `\val{…}` end, and the tags of other generators that look like them."""

from sitegen.model.slots import Confinement, Expression
from sitegen.patterns import lazy_pattern
from sitegen.problems import shorten
from sitegen.reading.markdown.confinement import confinement_in
from sitegen.reading.markdown.document import Document
from sitegen.reading.markdown.source import SourceText

_PIECE = r"""[^{}"'\\]++|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\\[^{}]|[^{}]"""
# The bounds, far above any real expression, keep a failed match short.
INSIDE = rf"(?:{_PIECE}|\{{(?:{_PIECE}|\{{[^{{}}]*+\}}){{0,200}}+\}}){{0,1000}}+"
EXPRESSION = rf"\{{\{{{INSIDE}\}}\}}"
_EXPRESSION = lazy_pattern(EXPRESSION)
_FOREIGN = lazy_pattern(r"\{\{[<%]|\{%")
_IN_TEXT = lazy_pattern(r"\\\{\{|\{[{%]")


def read_expression(
    document: Document, source: SourceText, start: int, in_attribute: Confinement | None = None
) -> tuple[str, int]:
    """What stands for the `{{` or `{%` at `start`, and where the text goes on."""
    line = source.line_at(start)
    if line in document.literal_lines:
        return source.text[start : start + 2], start + 2
    if foreign := _FOREIGN.match(source.text, start):
        closer = source.find(r"[%>]\}\}?", foreign.end())
        if not closer:
            return foreign[0].replace("<", "&lt;"), foreign.end()
        tag = " ".join(source.text[start : closer.end()].split())
        document.complain(
            line,
            f"`{shorten(tag, 60)}` is a tag of another site generator; "
            "write Markdown or HTML in its place, or put it in backticks to show it",
        )
        return "", closer.end()
    if match := _EXPRESSION.match(source.text, start):
        return document.slot(Expression(document.place(line), match[0][2:-2].strip(), in_attribute)), match.end()
    document.complain(line, r"`{{` is not closed; end the expression with `}}`, or write `\{{` to show the braces")
    return "", len(source.text)


def with_expressions(document: Document, tag: str, attribute: str, text: str, line: int) -> str:
    """An attribute's value, with tokens for its expressions."""
    if attribute in ("href", "src") and "{" in text:
        text = document.plain_address(text)
    source = SourceText(text, line)
    pieces = []
    position = 0
    confinement: Confinement | None = None
    while opener := _IN_TEXT.search(text, position):
        pieces.append(text[position : opener.start()])
        if opener[0].startswith("\\"):
            piece, position = "{{", opener.end()
        else:
            if not confinement and not _FOREIGN.match(text, opener.start()):
                with document.problems.at(document.place(line)):
                    confinement = confinement_in(tag, attribute, text)
                if not confinement:
                    return ""
            piece, position = read_expression(document, source, opener.start(), confinement)
        pieces.append(piece)
    return "".join(pieces) + text[position:]
