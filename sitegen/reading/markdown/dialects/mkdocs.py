"""What MkDocs has from the extensions of Python-Markdown and PyMdown.

Those extensions cut a text at its blank lines and forget line numbers, so their forms are read here.
"""

import re
from html import escape
from xml.etree.ElementTree import Element

from sitegen.reading.markdown.admonitions import add_admonition
from sitegen.reading.markdown.attributes import ATTRIBUTES
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.boxes import Fold, add_fold, add_included, add_tab
from sitegen.reading.markdown.dialects.definitions import add_term
from sitegen.reading.markdown.directives import yaml_options
from sitegen.reading.markdown.document import Document, InlineForm, add_prose
from sitegen.reading.markdown.fences import take_until
from sitegen.reading.markdown.inline import inline_html
from sitegen.reading.markdown.lines import TAB, Lines

_FOLDS: dict[str, Fold] = {"???": "closed", "???+": "open"}


class Admonition(BlockSyntax):
    """`!!! note "Title"`, the folded `??? note`, and the tab `=== "Title"`, each above an indented text."""

    signs = "!?="
    pattern = (
        r' {0,3}(?P<mark>!!!|\?\?\?\+?|===[+!]*(?= +"))(?= ?\w| +")[ ]*+(?P<words>[\w -]*+)(?:"(?P<title>.*)")?[ \t]*$'
    )

    def accepts(self, parent: Element, lines: Lines) -> bool:
        """Without a title in quotes or a text under it, the line is an exclamation."""
        return '"' in lines.text or lines.next_text().startswith(("    ", "\t"))

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        name, _, more = start["words"].strip().partition(" ")
        title = start["title"] or ("" if more.islower() else more)  # words in lower case are further classes
        fold = _FOLDS.get(start["mark"], "")
        if start["mark"].startswith("="):
            box = add_tab(parent, title, lines.number)
        else:
            name = "solution" if "solution" in more.split() else name or "note"
            box = add_admonition(self.document, parent, name, lines.number, title, fold=fold)
        with lines.inside(TAB, start.end()):
            lines.advance()
            self.parser.fill(box, lines)


class SlashFenced(BlockSyntax):
    """`/// note | Title`, up to a line of `///`."""

    signs = "/"
    pattern = r" {0,3}(?P<fence>/{3,}) *(?P<name>[a-z-]+) *(?:\| *(?P<title>.*))?$"

    def accepts(self, parent: Element, lines: Lines) -> bool:
        return lines.source.find(r"\n[ >]*///+ *(?:\n|$)", lines.end) is not None

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        line, name, title = lines.number, start["name"], (start["title"] or "").strip()
        lines.advance()
        options: dict[str, str] = {}
        while lines and re.match(r" {4}\w+: ", lines.text):
            options |= yaml_options(lines.take().strip() + "\n")
        first = lines.number
        body = take_until(lines, lambda text: -(text.strip() == start["fence"])) or ""
        if name == "tab":
            parent = add_tab(parent, title, line)
        elif name == "details" and "type" not in options:
            parent = add_fold(parent, title, line, "closed")
        elif name not in ("html", "define") and not name.endswith("caption"):
            name = options.get("type", "note" if name == "admonition" else name)
            parent = add_admonition(self.document, parent, name, line, title)
        self.parser.fill(parent, Lines(body, first))


class Snippet(BlockSyntax):
    signs = "-"
    pattern = r""" {0,3}-+8<-+ +["'](?P<path>.+)["'][ \t]*$"""

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        add_included(self.parser, parent, start["path"], lines.number)
        lines.advance()


class Contents(BlockSyntax):
    """The theme lists the headings itself."""

    signs = "["
    pattern = r"(?:\[TOC\]|\[\[_?(?:TOC|toc)_?\]\])[ \t]*$"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        lines.advance()


class Abbreviation(BlockSyntax):
    """It is explained where it is defined, as a phone shows no tooltip."""

    signs = "*"
    pattern = r"\*\[(?P<term>[^\[\]]+)\]: *(?P<words>.*)"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        add_prose(add_term(parent, start["term"], lines.number), "dd", start["words"], lines.number)
        lines.advance()


def _marked(document: Document, match: re.Match[str], line: int) -> str:
    return f"<mark>{inline_html(document, match['words'], line)}</mark>"


def _keys(document: Document, match: re.Match[str], line: int) -> str:
    return "+".join(f"<kbd>{escape(key.capitalize())}</kbd>" for key in match["keys"].split("+"))


INLINE = (
    InlineForm(":", rf":(?:material|octicons|fontawesome)-[\w-]+:(?:{ATTRIBUTES.pattern})?", lambda *_: ""),  # an icon
    InlineForm("=", r"(?<![^\s(])==(?P<words>[^\s=][^=\n]{0,300}+)(?<!\s)==(?![\w=])", _marked),
    InlineForm("+", r"(?<![^\s(])\+\+(?P<keys>[a-z][\w-]++(?:\+[\w-]++)*+)\+\+(?![\w+])", _keys),
)
