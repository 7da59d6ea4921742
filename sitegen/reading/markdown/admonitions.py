"""The many names that generators have for a box, and which of ours each one is."""

import re
from xml.etree.ElementTree import Element

from sitegen.model.slots import ALERTS, ARGUMENTS, STATEMENTS
from sitegen.reading.markdown.boxes import Fold, add_box, new_box
from sitegen.reading.markdown.document import Document

_LIKE = {
    "note": "abstract cite info information question quote faq help seealso summary tldr todo",
    "tip": "check done hint success",
    "important": "attention",
    "warning": "warn",
    "caution": "bug danger error fail failure missing",
}
_ALERT_FOR = {name: alert for alert, names in _LIKE.items() for name in names.split()}
_WORDS = {"seealso": "See also", "tldr": "TL;DR", "faq": "FAQ", "warn": ""}
ADMONITIONS = (*ALERTS, *_ALERT_FOR)


def names_a_solution(title: str) -> bool:
    """Most generators have no box for a solution, so authors give another this title. It must be withheld alike."""
    return re.match(r"(?i)[*_]*solutions?[*_]*(?:$|[.:]| +(?:\d|to ex|\())", title) is not None


def add_admonition(
    document: Document, parent: Element, name: str, line: int, title: str = "", id: str = "", fold: Fold = ""
) -> Element:
    """The element to fill. An unknown name is a note that has the name for its title."""
    name = name.lower()
    if names_a_solution(title):
        name, title = "solution", "" if title.lower() == "solution" else title
    if name in (*ALERTS, *STATEMENTS, *ARGUMENTS):
        box = name
    else:
        box, title = _ALERT_FOR.get(name, "note"), title or _WORDS.get(name, name.capitalize())
    return add_box(document, parent, new_box(document, line, box, id, numbered=False, fold=fold), title)
