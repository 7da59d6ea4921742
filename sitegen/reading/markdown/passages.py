"""Footnotes and `when` passages, whose HTML lives in their slots."""

from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from sitegen.model.slots import Footnote, When
from sitegen.reading.markdown.document import BARE, PASSAGE, Document, unwrap


def note_mark(document: Document, label: str, line: int) -> str:
    """The token of a mark, whose HTML `Passages` fills in."""
    document.marks.setdefault(label, []).append((len(document.slots), line))
    return document.slot(Footnote(line, label, ""))


def inline_note(document: Document, words: str, line: int) -> str:
    # No defined note has a space in its label.
    return document.slot(Footnote(line, f"inline {len(document.slots)}", _without_notes(document, f"<p>{words}</p>")))


def _without_notes(document: Document, html: str) -> str:
    """A note's HTML, unless it holds a note: that has no margin to stand in, and may be the note itself."""
    slots = document.slots_in(html)
    for slot in slots:
        if isinstance(slot, When):
            slots += document.slots_in(slot.html)
        elif isinstance(slot, Footnote):
            document.complain(slot.line, "a footnote cannot hold another footnote; move this one into the text")
            return ""
    return html


class Passages(Treeprocessor):
    md: Document

    def run(self, root: Element) -> None:
        for element in list(root.iter(BARE)):
            unwrap(element)
        for passage in reversed(list(root.iter(PASSAGE))):  # inner ones first
            html, attributes = self.md.inner_html(passage).strip(), passage.attrib.copy()
            passage.clear()
            unwrap(passage)
            if label := attributes.get("label"):
                html = _without_notes(self.md, html)
                for index, line in self.md.marks[label]:
                    self.md.slots[index] = Footnote(line, label, html)
            else:
                passage.text = self.md.slot(When(int(attributes["at"]), attributes["test"], html)) + "\n"
