"""An image, and the figure that it is when it has a caption."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import unescape

from sitegen.model.slots import TOKEN, Citation, Expression, Footnote, Math, Slot
from sitegen.reading.markdown.attributes import start_tag
from sitegen.reading.markdown.boxes import new_box
from sitegen.reading.markdown.document import Document, Target
from sitegen.reading.markdown.links import address_of, attribute_text, title_of


def is_captioned(document: Document, words: str, id: str) -> bool:
    """Whether an image that is a paragraph of its own is a figure."""
    return id.startswith(("fig-", "fig:")) or bool(words and (id or document.is_pandoc))


def image_html(document: Document, words: str, target: Target, attributes: dict[str, str], line: int) -> str:
    text = _without_tags(words)
    tag = _tag(document, target, _as_text(document, unescape(text), document.slots), attributes)
    # An attribute cannot hold the mark of a note, which therefore follows the image.
    marks = [mark[0] for mark in TOKEN.finditer(text) if isinstance(document.slots[int(mark[1])], Footnote)]
    return document.anchor(attributes.get("id"), line) + tag + "".join(marks)


def figure_html(document: Document, caption: str, target: Target, attributes: dict[str, str], line: int) -> str:
    figure = new_box(document, line, "figure", attributes.pop("id", ""))
    alt = "" if TOKEN.search(caption) else unescape(_without_tags(caption))
    image = _tag(document, target, alt, attributes)
    return document.slot(replace(figure, content=document.flow(image), title=document.flow(caption)))


def _tag(document: Document, target: Target, alt: str, attributes: dict[str, str]) -> str:
    address = attribute_text(document, "src", target.address, target.line)
    own = {"src": address_of(document, address, target.line), "alt": alt}
    return start_tag("img", own | title_of(document, target) | attributes)


def _without_tags(html: str) -> str:
    return re.sub("<[^<>]*>", "", re.sub(r'<img [^<>]*?alt="([^"]*)"[^<>]*>', r"\1", html))


def _as_text(document: Document, words: str, slots: Sequence[Slot]) -> str:
    def plain(token: re.Match[str]) -> str:
        match slots[int(token[1])]:
            case Expression() as expression:
                return document.slot(replace(expression, in_attribute="text"))
            case Math(tex=tex, values=values):
                return _as_text(document, tex, values)
            case Citation(source=source):
                return source
        return ""

    return TOKEN.sub(plain, words)
