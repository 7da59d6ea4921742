"""Definition lists: a term, and under it `: what it means`."""

import re
from xml.etree.ElementTree import Element, SubElement

from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.containers import tighten
from sitegen.reading.markdown.document import add_prose
from sitegen.reading.markdown.lines import TAB, Lines


def add_term(parent: Element, term: str, line: int) -> Element:
    """The list that it joins or begins."""
    terms = parent[-1] if len(parent) and parent[-1].tag == "dl" else SubElement(parent, "dl")
    add_prose(terms, "dt", term, line)
    return terms


class DefinitionList(BlockSyntax):
    signs = ":"
    pattern = r" {0,3}:(?: {1,4}|\t)(?=\s*\S)"

    def accepts(self, parent: Element, lines: Lines) -> bool:
        """Above a table, it is the caption."""
        has_term = len(parent) > 0 and (
            parent[-1].tag == "dl" or (parent[-1].tag == "p" and "line" in parent[-1].attrib)
        )
        return has_term and not (lines.after_blank and lines.next_text().startswith(("|", "+-")))

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        terms = parent[-1]
        if terms.tag == "p":
            parent.remove(terms)
            terms = add_term(parent, terms.text or "", int(terms.attrib["line"]))
        meaning = SubElement(terms, "dd")
        with lines.inside(min(start.end(), TAB), start.end()):
            self.parser.fill(meaning, lines)
        if len(meaning) == 1:
            tighten(meaning)
