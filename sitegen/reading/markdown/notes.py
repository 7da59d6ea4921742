"""Footnotes: their marks, and the notes that these share."""

from sitegen.model.article import FenceContent
from sitegen.model.slots import Container, Footnote, Heading, Note, walk
from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.document import Document

_BLOCK_TAG = lazy_pattern(r"<(?:div|pre|ul|ol|dl|table|blockquote|figure|details|fieldset|hr|h[1-6]|p )")
_BETWEEN_PARAGRAPHS = lazy_pattern(r"</p>\s*<p>")
_PARAGRAPH_TAG = lazy_pattern("</?p>")


def note_mark(document: Document, label: str, line: int) -> str:
    """The token of a mark. Its note is filled once all the text has been read."""
    return document.slot(Footnote(document.place(line), document.notes.setdefault(label, Note())))


def inline_note(document: Document, html: str, line: int) -> str:
    note = Note()
    fill_note(document, note, html)
    return document.slot(Footnote(document.place(line), note))


def fill_note(document: Document, note: Note, html: str) -> None:
    """A note within a note has no margin to stand in, and may be the note itself."""
    slots = list(walk(document.flow(html)))
    if nested := next((slot for slot in slots if isinstance(slot, Footnote)), None):
        document.problems.add(nested.place, "a footnote cannot hold another footnote; move this one into the text")
        return
    holds_blocks = _BLOCK_TAG.search(html) or any(
        isinstance(slot, Container | Heading | FenceContent) for slot in slots
    )
    note.is_inline = not holds_blocks
    if note.is_inline:
        html = _PARAGRAPH_TAG.sub("", _BETWEEN_PARAGRAPHS.sub("<br>", html))
    note.content = document.flow(html.strip())
