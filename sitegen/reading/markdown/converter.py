"""Python-Markdown, set up to read as GitHub does."""

import re
from typing import Self
from xml.etree.ElementTree import Element

from markdown.postprocessors import RawHtmlPostprocessor
from markdown.treeprocessors import PrettifyTreeprocessor, Treeprocessor
from markdown.util import ETX, STX, Registry

from sitegen.model.slots import CLOSE, OPEN, Slot
from sitegen.problems import Place, Problems
from sitegen.reading.markdown.attributes import AttributeLine
from sitegen.reading.markdown.blocks import Blank, Parser, ThematicBreak
from sitegen.reading.markdown.containers import List, NoteDefinition, Quote
from sitegen.reading.markdown.document import PASSAGE, Document
from sitegen.reading.markdown.emphasis import emphasis_processor
from sitegen.reading.markdown.fences import Fenced, Indented
from sitegen.reading.markdown.headings import Heading, HeadingIds
from sitegen.reading.markdown.inline import read_inline
from sitegen.reading.markdown.paragraphs import Paragraph
from sitegen.reading.markdown.passages import Passages
from sitegen.reading.markdown.raw import RawHtml

_BLOCKS = (
    Blank,
    Indented,
    Fenced,
    Heading,
    Quote,
    ThematicBreak,
    List,
    RawHtml,
    NoteDefinition,
    AttributeLine,
    Paragraph,
)
_RESERVED = re.compile(f"[\0{STX}{ETX}{OPEN}{CLOSE}]")


def to_html(text: str, start: Place, slots: list[Slot], problems: Problems, cites: bool = False) -> str:
    """The HTML of a body whose first line is `start`. It holds the tokens of what is appended to `slots`."""
    with problems.at(start):
        return _Converter(start, slots, problems, cites).convert(_RESERVED.sub("", text))
    return ""


def to_inline_html(text: str, start: Place, slots: list[Slot], problems: Problems, cites: bool = False) -> str:
    """The same for a caption, which has no blocks and no wrapping `<p>`."""
    document, caption = _Converter(start, slots, problems, cites), Element("span")
    caption.text = _RESERVED.sub("", text).rstrip()
    with problems.at(start):
        read_inline(document, caption, start.line)
        return document.inner_html(caption).strip()
    return ""


class _Prose(Treeprocessor):
    """Reads the text of paragraphs, headings and cells, and then of the footnotes that they use."""

    md: Document

    def run(self, root: Element) -> None:
        self._read(root)
        for label in list(self.md.marks):
            root.append(self.md.notes[label])
            self._read(root[-1])

    def _read(self, root: Element) -> None:
        for element in [element for element in root.iter() if "line" in element.attrib]:
            read_inline(self.md, element, int(element.attrib.pop("line")))


class _Converter(Document):
    def build_parser(self) -> Self:
        self.block_level_elements.append(PASSAGE)
        self.preprocessors = Registry()
        self.parser = Parser(self)
        for rank, block in enumerate(_BLOCKS):
            self.parser.blockprocessors.register(block(self.parser), block.__name__, -rank)
        self.inlinePatterns = Registry()
        self.inlinePatterns.register(emphasis_processor(self), "emphasis", 0)
        self.treeprocessors = Registry()
        for rank, step in enumerate((_Prose, HeadingIds, PrettifyTreeprocessor, Passages)):
            self.treeprocessors.register(step(self), step.__name__, -rank)
        self.postprocessors = Registry()
        self.postprocessors.register(RawHtmlPostprocessor(self), "raw_html", 0)
        return self
