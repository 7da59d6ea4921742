"""Searching a text in linear time, and knowing the line of what is found."""

import re
from bisect import bisect_right
from functools import cached_property

from markdown.util import ETX, STX

from sitegen.model.slots import CLOSE, OPEN
from sitegen.patterns import lazy_pattern

_RESERVED = lazy_pattern(f"[\0{STX}{ETX}{OPEN}{CLOSE}]")
COMMENT = lazy_pattern(r"<!--(?:(?!<!--)[\s\S])*?-->")


def without_reserved(text: str) -> str:
    """Take out the characters that placeholders are made of."""
    return _RESERVED.sub("", text)


class SourceText:
    """A text that starts on a known line, and is read from left to right."""

    def __init__(self, text: str, line: int) -> None:
        self.text = text
        self._counted = 0  # the position up to which lines are counted
        self._line = line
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
