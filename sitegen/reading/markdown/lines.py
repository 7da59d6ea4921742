"""The lines that block processors read, with the margins of the open quotes and list items taken off."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.source import SourceText, without_reserved

QUOTE = 0  # as a margin; any other margin is a width of indentation
QUOTE_MARK = lazy_pattern(" {0,3}> ?")
_STRUCTURE = lazy_pattern(r"(?:[ \t>]|(?:[-+*]|[0-9]{1,9}[.)])(?=[ \t]))*+")
_NEXT_TEXT = lazy_pattern(r"(?:\n[ \t>]*+(?=\n))*+\n(.*)")
TAB = 4


class Lines:
    """A cursor that is true while its line belongs to the innermost open container.

    Splitting at blank lines, as Python-Markdown's parser would, loses line numbers and cuts fences in two.
    """

    def __init__(self, text: str, first: int) -> None:
        self.source = SourceText(without_reserved(text), first)
        self.number = first - 1
        self.text = ""  # what is left of the current line
        self.end = -1  # the position in the source at which it ends
        self.after_blank = False
        self.is_exhausted = False
        self._written = ""  # the whole line
        self._width = 0  # its length, once the tabs among its markers are spaces
        self._margins: list[int] = []
        self._matched = 0
        self.advance()

    def __bool__(self) -> bool:
        return self._matched == len(self._margins) and not self.is_exhausted

    @property
    def blank(self) -> bool:
        return not self.text.strip(" \t")

    def next_text(self) -> str:
        """The next line that is not blank, without as much margin as this one has."""
        ahead = _NEXT_TEXT.match(self.source.text, self.end)
        return ahead[1].expandtabs(TAB)[self._width - len(self.text) :] if ahead else ""

    def previous_text(self) -> str:
        """The line above, likewise."""
        end = self.end - len(self._written) - 1
        return self.source.text[self.source.text.rfind("\n", 0, end) + 1 : end][self._width - len(self.text) :]

    def is_followed_by(self, pattern: str) -> bool:
        return re.compile(pattern).match(self.source.text, self.end) is not None

    def advance(self) -> None:
        whole, start = self.source.text, self.end + 1
        end = whole.find("\n", start)
        self.end = end if end >= 0 else len(whole)
        self.is_exhausted = start >= len(whole)
        self.number += 1
        self.after_blank = False
        self.text = self._written = whole[start : self.end]
        if "\t" in self.text and (structure := _STRUCTURE.match(self.text)):
            self.text = structure[0].expandtabs(TAB) + self.text[structure.end() :]
        self._width = len(self.text)
        self._matched = 0
        for margin in self._margins:
            if margin == QUOTE and (mark := QUOTE_MARK.match(self.text)):
                self.text = self.text[mark.end() :]
            elif margin != QUOTE and not self.text[:margin].strip(" "):
                self.text = self.text[margin:]
            else:
                break
            self._matched += 1

    def take(self) -> str:
        text = self.text
        self.advance()
        return text

    def take_code(self, indent: int) -> str:
        """Take the line without up to `indent` spaces, and with its tabs as they were written."""
        text = self.text[:indent].lstrip(" ") + self.text[indent:]
        if "\t" in self._written:
            margin, column, position = self._width - len(text), 0, 0
            while column < margin:
                column += TAB - column % TAB if self._written[position] == "\t" else 1
                position += 1
            text = " " * (column - margin) + self._written[position:]
        self.advance()
        return text

    @contextmanager
    def inside(self, margin: int, marker: int) -> Iterator[None]:
        """Open a container, whose marker is the next `marker` characters of this line."""
        self.text = self.text[marker:]
        self.after_blank = False
        self._margins.append(margin)
        self._matched += 1
        yield
        self._margins.pop()
        self._matched = min(self._matched, len(self._margins))
