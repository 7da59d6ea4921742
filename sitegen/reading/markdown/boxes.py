"""Boxes, figures, tables with captions, and included files: what every way of writing them comes down to."""

from dataclasses import replace
from typing import Literal, TypeAlias
from xml.etree.ElementTree import Element, SubElement

from sitegen.model.slots import CAPTIONED, STATEMENTS, Container
from sitegen.reading.markdown.attributes import html_attributes, start_tag
from sitegen.reading.markdown.blocks import Parser
from sitegen.reading.markdown.document import BARE, HEADING_TAGS, TITLE, Document, add_prose, set_token
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.links import address_of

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


def add_plain(document: Document, parent: Element, tag: str, attributes: dict[str, str], line: int) -> Element:
    """An element of HTML to fill."""
    if anchor := document.anchor(attributes.get("id"), line):
        document.add_html(parent, anchor)
    return SubElement(parent, tag, attributes)


def add_fold(parent: Element, title: str, line: int, fold: Fold) -> Element:
    details = SubElement(parent, "details", {"open": "open"} if fold == "open" else {})
    if title:
        add_prose(details, "summary", title, line)
    return details


def add_tab(parent: Element, title: str, line: int) -> Element:
    """Tabs are folds, of which the first is open."""
    return add_fold(parent, title, line, "closed" if len(parent) and parent[-1].tag == "details" else "open")


def add_image(document: Document, parent: Element, address: str, given: dict[str, str], line: int) -> None:
    source = address_of(document, document.plain_address(address), line)
    document.add_html(SubElement(parent, "p"), start_tag("img", {"src": source, "alt": ""} | html_attributes(given)))


def name_last_block(document: Document, parent: Element, id: str, line: int) -> None:
    """A heading or box takes the id, so that a reference can read its words or number."""
    if not id:
        return
    block = parent[-1]
    box = document.containers.get(block)
    if block.tag in HEADING_TAGS and "id" not in block.attrib:
        document.claim_id(id, line)
        block.set("id", id)
    elif box and box.box and not box.id:
        document.claim_id(id, line)
        document.containers[block] = replace(box, id=id, numbered=box.numbered or box.box in CAPTIONED)
    else:
        if box and box.id:
            document.second_names[f"#{id}"] = f"#{box.id}"
        anchor = Element(BARE)
        set_token(anchor, document.keep(f"{start_tag('span', {'id': id})}</span>{document.anchor(id, line)}"))
        parent.insert(-1, anchor)


def add_included(parser: Parser, parent: Element, path: str, line: int) -> None:
    """Read another file as if its text stood here."""
    document = parser.md
    place = document.place(line)
    document.open_includes.append(place)
    solutions = (element for element, container in document.containers.items() if container.box == "solution")
    in_solution = any(parent in solution.iter() for solution in solutions)
    with document.problems.at(place):
        text, start = document.context.include(path, document.open_includes, in_solution)
        parser.fill(parent, Lines(text, document.line_of(start)))
    document.open_includes.pop()
