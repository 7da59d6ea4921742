"""The parser of block structure, and the simplest blocks."""

import re
from typing import ClassVar, TypeAlias
from xml.etree.ElementTree import Element, SubElement

from markdown.blockparser import BlockParser

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.reading.markdown.document import Document
from sitegen.reading.markdown.lines import Lines

MAX_NESTING = 32
Syntaxes: TypeAlias = tuple[type["BlockSyntax"], ...]


class Parser(BlockParser):
    md: Document

    def learn(self, syntaxes: dict[str, Syntaxes]) -> None:
        """They are given `by_sign`."""
        self._sorts_by_sign = syntaxes
        self._by_sign: dict[str, list[BlockSyntax]] = {}

    def _candidates(self, line: str) -> list["BlockSyntax"]:
        sign = line.lstrip(" ")[:1] or " "
        if sign not in self._sorts_by_sign:
            sign = ""
        if sign not in self._by_sign:
            self._by_sign[sign] = [syntax(self) for syntax in self._sorts_by_sign[sign]]
        return self._by_sign[sign]

    def read_one(self, parent: Element, lines: Lines) -> None:
        for syntax in self._candidates(lines.text):
            if (start := syntax.start.match(lines.text)) and syntax.accepts(parent, lines):
                if lines.after_blank and parent.tag == "li":
                    parent.set("loose", "")
                syntax.read(parent, lines, start)
                return

    def fill(self, parent: Element, lines: Lines) -> None:
        """Read blocks until the container that `parent` stands for ends."""
        if len(self.state) > MAX_NESTING:
            raise Mistake(
                f"lists, quotes and passages are nested more than {MAX_NESTING} deep; flatten them",
                self.md.place(lines.number),
            )
        self.state.set(parent.tag)
        while lines:
            self.read_one(parent, lines)
        self.state.reset()

    def ends_text(self, lines: Lines, *, paragraph: bool) -> bool:
        """Whether the current line ends a paragraph or table above it."""
        if lines.blank:
            return True
        if lines.text.startswith("    "):
            return False
        in_paragraph = paragraph and bool(lines)
        return any(syntax.interrupts(lines.text, in_paragraph) for syntax in self._candidates(lines.text))


def by_sign(syntaxes: Syntaxes) -> dict[str, Syntaxes]:
    """Those that can start with each sign, in the order in which they are tried. The empty sign is any other."""
    signs = ["", *{sign for syntax in syntaxes for sign in syntax.signs}]
    return {sign: tuple(each for each in syntaxes if not each.signs or sign in set(each.signs)) for sign in signs}


class BlockSyntax:
    """A kind of block, known by its first line."""

    pattern: ClassVar[str]
    signs: ClassVar[str] = ""  # those that it can start with, if not any
    start: ClassVar[re.Pattern[str]]

    def __init_subclass__(cls) -> None:
        if "pattern" in vars(cls):
            cls.start = lazy_pattern(cls.pattern)

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.document = parser.md

    def accepts(self, parent: Element, lines: Lines) -> bool:
        """For a block that its first line alone does not prove."""
        return True

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return self.start.match(line) is not None

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        """Take at least one line, and add what it holds to `parent`."""
        raise NotImplementedError


class Blank(BlockSyntax):
    signs = " \t"
    pattern = r"[ \t]*$"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        while lines and lines.blank:
            lines.advance()
        lines.after_blank = True


class ThematicBreak(BlockSyntax):
    signs = "-*_"
    pattern = r" {0,3}([-*_])(?:[ \t]*+\1){2,}+[ \t]*$"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        SubElement(parent, "hr")
        lines.advance()
