"""What the processors of one conversion share."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown

from sitegen.model.slots import TOKEN, Slot, token
from sitegen.problems import Place, Problems

# Tags of the tree that never reach the HTML.
BARE = "bare"  # only its content is written
PASSAGE = "passage"  # its content moves into the slot of a `When` or a `Footnote`


class Target(NamedTuple):
    """Where a link leads, and the line that says so."""

    address: str
    title: str
    line: int


class Document(Markdown):
    def __init__(self, start: Place, slots: list[Slot], problems: Problems, cites: bool) -> None:
        self.cites = cites  # whether there is a bibliography
        self.start = start
        self.slots = slots
        self.problems = problems
        self.targets: dict[str, Target] = {}  # link definitions by label
        self.notes: dict[str, Element] = {}  # footnote definitions by label
        self.marks: dict[str, list[tuple[int, int]]] = {}  # the slot and line of each mark, by label
        self.linked = 0  # characters of all links' addresses and titles so far
        super().__init__(output_format="html")

    def slot(self, slot: Slot) -> str:
        self.slots.append(slot)
        return token(len(self.slots) - 1)

    def slots_in(self, html: str) -> list[Slot]:
        return [self.slots[int(index)] for index in TOKEN.findall(html)]

    def place(self, line: int) -> Place:
        return Place(self.start.file, line)

    def complain(self, line: int, message: str) -> None:
        self.problems.add(self.place(line), message)

    def keep(self, html: str) -> str:
        """A placeholder for finished HTML, which later processors leave alone."""
        return self.htmlStash.store(html)

    def add_html(self, parent: Element, html: str) -> None:
        self.set_html(SubElement(parent, BARE), html)

    def set_html(self, block: Element, html: str) -> None:
        block.clear()
        block.tag, block.text, block.tail = BARE, self.keep(html), "\n"

    def inner_html(self, element: Element) -> str:
        content = Element(BARE)
        unwrap(content)
        content.text = element.text
        content.extend(element)
        return self.postprocessors["raw_html"].run(self.serializer(content))


def add_prose(parent: Element, tag: str, text: str, line: int) -> Element:
    """Add an element whose text is read later, when all link definitions are known."""
    element = SubElement(parent, tag, line=str(line))
    element.text = text
    return element


def unwrap(element: Element) -> None:
    element.tag = None  # type: ignore[assignment]  # the serializer then writes only the content


def label_of(text: str) -> str:
    return " ".join(text.split()).casefold()


class Source:
    """A text that starts on a known line, and is read from left to right."""

    def __init__(self, text: str, line: int) -> None:
        self.text = text
        self._counted, self._line = 0, line
        self._found: dict[str, re.Match[str] | None] = {}

    def line_at(self, position: int) -> int:
        self._line += self.text.count("\n", self._counted, position) - self.text.count("\n", position, self._counted)
        self._counted = position
        return self._line

    def find(self, pattern: str, position: int) -> re.Match[str] | None:
        """The next match. It is remembered, so that many openers without a closer cost one search."""
        found = self._found.get(pattern)
        if pattern not in self._found or (found and found.start() < position):
            found = self._found[pattern] = re.compile(pattern).search(self.text, position)
        return found

    def code_end(self, start: int, stop: int) -> int | None:
        """Where the code span ends that the backticks from `start` to `stop` open."""
        ends = self._backticks.get(stop - start, [])
        index = bisect_right(ends, stop)
        return ends[index] if index < len(ends) else None

    @cached_property
    def _backticks(self) -> dict[int, list[int]]:
        ends: dict[int, list[int]] = {}
        for run in re.finditer("`+", self.text):
            ends.setdefault(len(run[0]), []).append(run.end())
        return ends
