"""Boxes, figures, tables with captions, and included files: what every way of writing them comes down to."""

from typing import Literal, TypeAlias
from xml.etree.ElementTree import Element

from sitegen.model.slots import CAPTIONED, STATEMENTS, Container
from sitegen.reading.markdown.blocks import Parser
from sitegen.reading.markdown.document import TITLE, Document, add_prose
from sitegen.reading.markdown.lines import Lines

Fold: TypeAlias = Literal["", "closed", "open"]


def new_box(
    document: Document, line: int, box: str, id: str = "", *, numbered: bool = True, about: str = "", fold: Fold = ""
) -> Container:
    """A statement has a number unless it is not `numbered`. A figure or table also needs an id."""
    if id:
        document.claim_id(id, line)
    takes_number = box in STATEMENTS or (box in CAPTIONED and bool(id))
    return Container(document.place(line), box=box, id=id, numbered=numbered and takes_number, about=about, fold=fold)


def add_box(document: Document, parent: Element, box: Container, title: str = "", line: int = 0) -> Element:
    """The element to fill with the box's content. `title` is Markdown, on `line` if that is not the box's own."""
    element = document.add_container(parent, box)
    if title:
        add_prose(element, TITLE, title, line or document.line_of(box.place))
    return element


def add_included(parser: Parser, parent: Element, path: str, line: int) -> None:
    """Read another file as if its text stood here."""
    document = parser.md
    place = document.place(line)
    document.open_includes.append(place)
    with document.problems.at(place):
        text, start = document.context.include(path, document.open_includes)
        parser.fill(parent, Lines(text, document.line_of(start)))
    document.open_includes.pop()
