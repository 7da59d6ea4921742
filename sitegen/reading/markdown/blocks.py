"""The parser of block structure, and the simplest blocks."""

import re
from collections.abc import Iterable
from typing import ClassVar, cast
from xml.etree.ElementTree import Element, SubElement

from markdown.blockparser import BlockParser
from markdown.blockprocessors import BlockProcessor

from sitegen.problems import Mistake
from sitegen.reading.markdown.document import Document
from sitegen.reading.markdown.lines import Lines

MAX_NESTING = 32
_MAY_START_BLOCK = re.compile(r" {0,3}[-#>+*_`~<\[{0-9]")


class Parser(BlockParser):
    md: Document

    def fill(self, parent: Element, lines: Lines) -> None:
        """Read blocks until the container that `parent` stands for ends."""
        if len(self.state) > MAX_NESTING:
            raise Mistake(
                f"lists, quotes and passages are nested more than {MAX_NESTING} deep; flatten them",
                self.md.place(lines.number),
            )
        self.state.set(parent.tag)
        self.parseBlocks(parent, cast("list[str]", lines))
        self.state.reset()

    def ends_text(self, lines: Lines, *, paragraph: bool) -> bool:
        """Whether the current line ends a paragraph or table above it."""
        if lines.blank:
            return True
        if not _MAY_START_BLOCK.match(lines.text):
            return False
        blocks = cast("Iterable[BlockSyntax]", self.blockprocessors)
        return any(block.interrupts(lines.text, paragraph and bool(lines)) for block in blocks)


class BlockSyntax(BlockProcessor):
    """A kind of block, known by its first line."""

    parser: Parser
    start: ClassVar[re.Pattern[str]]

    def __init__(self, parser: Parser) -> None:
        super().__init__(parser)
        self.document = parser.md

    def test(self, parent: Element, block: str) -> bool:
        return self.start.match(block) is not None

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return self.start.match(line) is not None

    def run(self, parent: Element, blocks: list[str]) -> None:
        lines = cast("Lines", blocks)
        if lines.after_blank and parent.tag == "li":
            parent.set("loose", "")
        self.read(parent, lines, cast("re.Match[str]", self.start.match(lines.text)))

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        """Take at least one line, and add what it holds to `parent`."""
        raise NotImplementedError


class Blank(BlockSyntax):
    start = re.compile(r"[ \t]*$")

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        while lines and lines.blank:
            lines.advance()
        lines.after_blank = True


class ThematicBreak(BlockSyntax):
    start = re.compile(r" {0,3}([-*_])(?:[ \t]*+\1){2,}+[ \t]*$")

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        SubElement(parent, "hr")
        lines.advance()
