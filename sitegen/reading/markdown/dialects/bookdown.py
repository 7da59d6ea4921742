r"""bookdown's `\@ref(fig:rates)`, its boxes written as chunks, and its text references."""

import re
from xml.etree.ElementTree import Element

from sitegen.model.slots import ARGUMENTS, STATEMENTS, Reference
from sitegen.reading.markdown.admonitions import ADMONITIONS, add_admonition
from sitegen.reading.markdown.blocks import BlockSyntax, Parser
from sitegen.reading.markdown.boxes import add_box, new_box
from sitegen.reading.markdown.dialects.cells import is_on
from sitegen.reading.markdown.dialects.quarto import bookdown_id
from sitegen.reading.markdown.directives import Directive
from sitegen.reading.markdown.document import Document, InlineForm
from sitegen.reading.markdown.inline import inline_html
from sitegen.reading.markdown.lines import Lines

ENGINES = (*STATEMENTS, *ARGUMENTS, "block", "block2", "asis")
_TEXT_REFERENCE = r"\(ref:(?P<label>[\w/-]+)\)"


def add_engine(parser: Parser, parent: Element, chunk: Directive) -> None:
    document, options = parser.md, chunk.options
    if not (is_on(options, "echo") and is_on(options, "include")):
        return
    style = options.get("type", "").removeprefix("rmd")
    word = style if style in (*STATEMENTS, *ARGUMENTS) else chunk.name
    if word in (*STATEMENTS, *ARGUMENTS):
        box = new_box(document, chunk.line, word, bookdown_id(word, chunk.id if "label" in options else ""))
        parent = add_box(document, parent, box, options.get("name", ""))
    elif options.get("type", "").startswith("rmd"):
        parent = add_admonition(document, parent, style if style in ADMONITIONS else "note", chunk.line)
    parser.fill(parent, chunk.lines)


class TextReference(BlockSyntax):
    """`(ref:label) Words`, a paragraph of one line, defines what `(ref:label)` stands for."""

    signs = "("
    pattern = rf"{_TEXT_REFERENCE} +(?P<words>\S.*)"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        self.document.named_texts[start["label"]] = start["words"].rstrip(), lines.number
        lines.advance()


class PartHeading(BlockSyntax):
    """`# (PART) Basics {-}` divides the book, which `chapters` does here."""

    signs = "#"
    pattern = r"# \((?:PART\\?\*?|APPENDIX)\) "

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        lines.advance()


def _text(document: Document, match: re.Match[str], line: int) -> str | None:
    words, defined = document.named_texts.get(match["label"], ("", line))
    if not words or "(ref:" in words:
        document.complain(line, f"`{match[0]}` has no text of its own in this file; write the words in its place")
        return ""
    return inline_html(document, words, defined)


def _reference(document: Document, match: re.Match[str], line: int) -> str:
    return document.slot(Reference(document.place(line), f"#{match['id']}", bare=not match["id"].startswith("eq:")))


INLINE = (InlineForm("\\", r"\\\\?@ref\((?P<id>[\w:./-]+)\)", _reference),)
PANDOC_INLINE = (InlineForm("(", _TEXT_REFERENCE, _text),)
