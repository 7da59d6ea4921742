"""A table's caption, which stands in a paragraph under or above it: `: Rates {#tbl-rates}` or `Table: Rates`."""

import re
from xml.etree.ElementTree import Element

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.attributes import split_attributes
from sitegen.reading.markdown.boxes import add_box, new_box
from sitegen.reading.markdown.document import Document

_CAPTION = lazy_pattern(r"(?:[Tt]able)?:[ \t]+(?:\(\\?#(?P<id>tab:[\w-]+)\)\s*)?(?P<words>.+)", re.DOTALL)


def join_caption(document: Document, parent: Element) -> None:
    """If the last two blocks are a table and its caption, make them one."""
    pair = parent[-2:]
    if len(pair) < 2 or "div" not in (pair[0].tag, pair[1].tag):
        return
    tables = [block for block in pair if block.tag == "div" and block.find("table") is not None]
    paragraphs = [block for block in pair if block.tag == "p"]
    if not (tables and paragraphs and (caption := _CAPTION.match(paragraphs[0].text or ""))):
        return
    del parent[-2:]
    words, attributes = split_attributes(caption["words"])
    line = int(paragraphs[0].attrib["line"])
    box = new_box(document, line, "table", caption["id"] or attributes.get("id", ""))
    add_box(document, parent, box, words).append(tables[0])
