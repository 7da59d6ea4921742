"""Searching a text in linear time, and knowing the line of what is found."""

import re
from bisect import bisect_right

from markdown.util import ETX, STX

from sitegen.model.slots import CLOSE, OPEN
from sitegen.patterns import lazy_pattern

_RESERVED = ("\0", STX, ETX, OPEN, CLOSE)
_BACKTICKS = lazy_pattern("``*")  # a plain first character lets the search leap
COMMENT = lazy_pattern(r"<!--(?:(?!<!--)[\s\S])*?-->")


def without_reserved(text: str) -> str:
    """Take out the characters that placeholders are made of."""
    for character in _RESERVED:
        text = text.replace(character, "")
    return text


class SourceText:
    """A text that starts on a known line, and is read from left to right."""

    def __init__(self, text: str, line: int) -> None:
        self.text = text
        self._counted = 0  # the position up to which lines are counted
        self._line = line
        self._found: dict[str, re.Match[str] | None] = {}
        self._backticks: dict[int, list[int]] = {}  # where the runs of each length end

    def line_at(self, position: int) -> int:
        if position >= self._counted:
            self._line += self.text.count("\n", self._counted, position)
        else:
            self._line -= self.text.count("\n", position, self._counted)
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
        if not self._backticks:
            for run in _BACKTICKS.finditer(self.text):
                self._backticks.setdefault(len(run[0]), []).append(run.end())
        ends = self._backticks.get(stop - start, [])
        index = bisect_right(ends, stop)
        return ends[index] if index < len(ends) else None
