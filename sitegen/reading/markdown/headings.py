"""Headings and their ids."""

import re
import unicodedata
from collections import Counter
from html import unescape
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from sitegen.model.slots import TOKEN, Citation, Expression, Math
from sitegen.reading.markdown.attributes import ATTRIBUTES, read_attributes, start_tag
from sitegen.reading.markdown.blocks import Block
from sitegen.reading.markdown.document import Document, add_prose
from sitegen.reading.markdown.lines import Lines

_TAGS = frozenset(f"h{level}" for level in range(1, 7))


class Heading(Block):
    start = re.compile(r" {0,3}(#{1,6})(?:[ \t]|$)")

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        add_heading(parent, len(start[1]), _without_closing_marks(lines.text[start.end() :]), lines.number)
        lines.advance()


def _without_closing_marks(text: str) -> str:
    words = text.rstrip(" \t").rstrip("#")
    return (words if words[-1:] in ("", " ", "\t") else text).strip(" \t")


def add_heading(parent: Element, level: int, text: str, line: int) -> None:
    words, brace, rest = text.rpartition("{")
    attributes = {}
    # Straight after a link or code, the attributes are its own; `{n=10}` is only text.
    if (
        rest.lstrip().startswith(tuple("#.:-"))
        and not words.endswith(tuple("\\)]`"))
        and ATTRIBUTES.fullmatch(brace + rest)
    ):
        text, attributes = _without_closing_marks(words), read_attributes(rest)
    add_prose(parent, f"h{level}", text, line).attrib.update(attributes, at=str(line))


class HeadingIds(Treeprocessor):
    """Gives each heading the id that GitHub would, unless the author has given it one."""

    md: Document

    def run(self, root: Element) -> None:
        headings = [(element, int(element.attrib.pop("at"))) for element in root.iter() if element.tag in _TAGS]
        taken: dict[str, int] = {}
        for heading, line in headings:
            if (name := heading.get("id")) and taken.setdefault(name, line) != line:
                self.md.complain(line, f"the id `{name}` is already used on line {taken[name]}; choose another")
        repeats: Counter[str] = Counter()
        for heading, line in headings:
            inner = self.md.inner_html(heading)
            if not (name := heading.attrib.pop("id", "")):
                name = slug = self._slug(inner)
                while name in taken:
                    repeats[slug] += 1
                    name = f"{slug}-{repeats[slug]}"
                taken[name] = line
            # Later stages look for the id as the first attribute, and the serializer would sort them.
            self.md.set_html(heading, f"{start_tag(heading.tag, {'id': name} | heading.attrib)}{inner}</{heading.tag}>")

    def _slug(self, html: str) -> str:
        text = unescape(self._as_written(re.sub("<[^<>]*>", "", html))).strip().lower()
        kept = (letter for letter in text if letter in " -_" or unicodedata.category(letter)[0] in "LMN")
        return "".join(kept).replace(" ", "-") or "section"

    def _as_written(self, text: str) -> str:
        """An id does not depend on values, so that links to it outlast new data."""

        def written(token: re.Match[str]) -> str:
            match self.md.slots[int(token[1])]:
                case Expression(source=source) | Citation(source=source):
                    return source.partition("|")[0].strip()
                case Math(tex=tex):
                    return self._as_written(tex)
            return ""

        return TOKEN.sub(written, text)
