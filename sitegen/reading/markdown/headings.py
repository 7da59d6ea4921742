"""Headings and their ids."""

import re
import unicodedata
from collections.abc import Sequence
from html import unescape
from xml.etree.ElementTree import Element

from sitegen.model.slots import TOKEN, Citation, Expression, Heading, Math, Slot
from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.attributes import split_attributes
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.document import HEADING_TAGS, Document, Target, add_prose, label_of, set_token
from sitegen.reading.markdown.lines import Lines

_TAG = lazy_pattern("<[^<>]*>")
_NO_LETTER = lazy_pattern(r"[^\w -]")


class HashHeading(BlockSyntax):
    signs = "#"
    pattern = r" {0,3}(#{1,6})(?:[ \t]|$)"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        text = _without_closing_marks(lines.text[start.end() :])
        add_heading(self.document, parent, len(start[1]), text, lines.number)
        lines.advance()


def _without_closing_marks(text: str) -> str:
    words = text.rstrip(" \t").rstrip("#")
    return (words if words[-1:] in ("", " ", "\t") else text).strip(" \t")


def add_heading(document: Document, parent: Element, level: int, text: str, line: int) -> None:
    words, attributes = split_attributes(text)
    if words != text:
        text = _without_closing_marks(words)
    if "id" in attributes:
        document.claim_id(attributes["id"], line)
    if document.is_pandoc and re.fullmatch(r"[\w ,.?'-]{3,}", text):
        target = Target(f"#{attributes.get('id') or _slug_of(text)}", "", line)
        document.heading_targets.setdefault(label_of(text), target)
    add_prose(parent, f"h{level}", text, line).attrib.update(attributes, at=str(line))


def heading_token(
    document: Document, tag: str, attributes: dict[str, str], html: str, line: int, is_labelled: bool = True
) -> str:
    others = {name: value for name, value in attributes.items() if name != "id"}
    level = int(tag[1])
    heading = Heading(
        document.place(line), level, attributes["id"], others, document.flow(html), document.words(html), is_labelled
    )
    return document.slot(heading)


class Headings:
    """Gives each heading the id that GitHub would, unless the author has given it one."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._repeats: dict[str, int] = {}

    def make_slots(self, root: Element) -> None:
        for heading in [element for element in root.iter() if element.tag in HEADING_TAGS]:
            line = int(heading.attrib.pop("at"))
            html = self._document.inner_html(heading)
            is_labelled = bool(heading.get("id"))
            if not is_labelled:
                heading.set("id", self._new_id(html, line))
            token = heading_token(self._document, heading.tag, heading.attrib, html, line, is_labelled)
            set_token(heading, token)

    def _new_id(self, html: str, line: int) -> str:
        id = slug = self._slug(html)
        while id in self._document.ids:
            self._repeats[slug] = self._repeats.get(slug, 0) + 1
            id = f"{slug}-{self._repeats[slug]}"
        self._document.claim_id(id, line)
        return id

    def _slug(self, html: str) -> str:
        return _slug_of(unescape(_as_written(_TAG.sub("", html), self._document.slots)))


def _slug_of(text: str) -> str:
    kept = _NO_LETTER.sub(_if_an_accent, text.strip().lower())
    return kept.replace(" ", "-") or "section"


def _if_an_accent(sign: re.Match[str]) -> str:
    return sign[0] if unicodedata.category(sign[0]).startswith("M") else ""


def _as_written(text: str, slots: Sequence[Slot]) -> str:
    """An id does not depend on values, so that links to it outlast new data."""

    def written(token: re.Match[str]) -> str:
        match slots[int(token[1])]:
            case Expression(source=source) | Citation(source=source):
                return source.partition("|")[0].strip()
            case Math(tex=tex, values=values):
                return _as_written(tex, values)
        return ""

    return TOKEN.sub(written, text)
