"""Python-Markdown, set up to read as GitHub does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from html import escape
from typing import Self
from xml.etree.ElementTree import Element

from markdown.postprocessors import RawHtmlPostprocessor
from markdown.treeprocessors import PrettifyTreeprocessor
from markdown.util import BLOCK_LEVEL_ELEMENTS, Registry

from sitegen.model.outline import Scalar
from sitegen.model.slots import Flow, Slot
from sitegen.patterns import lazy_pattern
from sitegen.problems import Place, Problems
from sitegen.reading.markdown import dialects
from sitegen.reading.markdown.attributes import AttributeLine
from sitegen.reading.markdown.blocks import Blank, Parser, Syntaxes, ThematicBreak, by_sign
from sitegen.reading.markdown.containers import List, NoteDefinition, Quote
from sitegen.reading.markdown.document import (
    BARE,
    PASSAGE,
    TITLE,
    Context,
    Document,
    Fence,
    InlineForm,
    set_token,
    unwrap,
)
from sitegen.reading.markdown.emphasis import emphasis_processor
from sitegen.reading.markdown.fences import Indented
from sitegen.reading.markdown.headings import HashHeading, Headings
from sitegen.reading.markdown.inline import inline_html, read_inline
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.notes import fill_note
from sitegen.reading.markdown.source import without_reserved

_BLOCKS = (dialects.AnyFenced, HashHeading, Quote, ThematicBreak, List, dialects.AnyHtml, NoteDefinition, AttributeLine)
_BLOCK_LEVEL = frozenset([*BLOCK_LEVEL_ELEMENTS, PASSAGE])
_TAG_BUT_OF_STYLE = lazy_pattern(r"<(?!/?(?:em|strong|code|del)>)[^<>]*>")


class MarkdownText:
    """A text whose first line is `start`, read in three steps.

    Making it finds the `fences`, and the definitions of links and notes. Captions and titles can then use those, and
    `body` finishes the work.
    """

    def __init__(self, text: str, start: Place, problems: Problems, context: Context | None = None) -> None:
        self._document = _Converter(text, start, problems, context or Context())
        self._headings = Headings(self._document)
        self._root = Element("div")
        with problems.at(start):
            self._document.parser.fill(self._root, Lines(text, start.line))
        self.fences = [slot for slot in self._document.slots if isinstance(slot, Fence)]

    def caption(self, words: Scalar) -> Flow:
        """Markdown without blocks, and without a `<p>` around it."""
        return self._document.flow(self._inline_html(words))

    def title(self, words: Scalar) -> Flow:
        """The same without links. A title is no place for tags either, so `<` in it is a character."""
        html = self._inline_html(words)
        if "<" in words.text:
            html = _TAG_BUT_OF_STYLE.sub(lambda tag: escape(tag[0]), html)
        return self._document.words(html)

    def body(self, parts: Sequence[Slot]) -> Flow:
        """The text, with `parts` in the places of the `fences`."""
        document = self._document
        read_as: dict[Slot, Slot] = dict(zip(self.fences, parts, strict=True))
        document.slots = [read_as.get(slot, slot) for slot in document.slots]
        with document.problems.at(document.start):
            body = document.flow(self._html(self._root))
            for label, note in list(document.notes.items()):
                fill_note(document, note, self._html(document.note_definitions[label]))
            return body
        return ()

    def _inline_html(self, words: Scalar) -> str:
        text = without_reserved(words.text).rstrip()
        with self._document.problems.at(words.place):
            return inline_html(self._document, text, self._document.line_of(words.place)).strip()
        return ""

    def _html(self, root: Element) -> str:
        document = self._document
        for prose in [element for element in root.iter() if element.get("line")]:
            read_inline(document, prose, int(prose.attrib.pop("line")))
        titles = {box: self._take_title(box) for box in list(root.iter(PASSAGE)) if box is not root}
        self._headings.make_slots(root)
        PrettifyTreeprocessor(document).run(root)
        for element in list(root.iter(BARE)):
            unwrap(element)
        for element in reversed(titles):  # inner ones first
            content = document.flow(document.inner_html(element).strip())
            container = replace(document.containers[element], title=titles[element], content=content)
            set_token(element, document.slot(container))
            unwrap(element)
        return document.inner_html(root).strip()

    def _take_title(self, box: Element) -> Flow:
        title = box.find(TITLE)
        if title is None:
            return ()
        box.remove(title)
        return self._document.flow(self._document.inner_html(title).strip())


class _Converter(Document):
    parser: Parser

    def plain_address(self, written: str) -> str:
        return dialects.plain_address(written)

    def is_block_level(self, tag: object) -> bool:
        return isinstance(tag, str) and tag.lower().rstrip("/") in _BLOCK_LEVEL

    def build_parser(self) -> Self:
        self.parser = Parser(self)
        self.parser.learn(_syntaxes(self.is_pandoc))
        self.inline_forms = _inline_forms(self.is_pandoc)
        self.inlinePatterns = Registry()
        self.inlinePatterns.register(emphasis_processor(self), "emphasis", 0)
        self.treeprocessors = Registry()  # `MarkdownText` runs its steps itself
        self.postprocessors = Registry()
        self.postprocessors.register(RawHtmlPostprocessor(self), "raw_html", 0)
        return self


@cache
def _syntaxes(is_pandoc: bool) -> dict[str, Syntaxes]:
    foreign = (*dialects.BLOCKS, *(dialects.PANDOC_BLOCKS if is_pandoc else ()))
    return by_sign((Blank, Indented, *foreign, *_BLOCKS, dialects.AnyParagraph))


@cache
def _inline_forms(is_pandoc: bool) -> dict[str, list[InlineForm]]:
    forms: dict[str, list[InlineForm]] = {}
    for form in (*dialects.INLINE, *(dialects.PANDOC_INLINE if is_pandoc else ())):
        forms.setdefault(form.opener[0], []).append(form)
    return forms
