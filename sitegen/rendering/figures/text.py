"""Words on a figure: how much room they take in any likely font, and how they are made to fit."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from itertools import accumulate
from typing import Literal, NamedTuple

from sitegen.patterns import lazy_pattern
from sitegen.rendering.figures.surface import DESKTOP_TYPE, LEADING, LINE, PHONE_TYPE, WIDTH, Rect, number
from sitegen.rendering.markup import plain
from sitegen.values.languages import Language, spoken

# In ems, rounded up from DejaVu Sans, which is as wide as a system's sans-serif gets.
_GROUPS = {
    0.28: "ijl'",
    0.34: " .,:;/|IJ",
    0.42: "frt()[]!-⁰¹²³⁴⁵⁶⁷⁸⁹",
    0.56: 'cszL?*"–_⁻',
    0.62: "aekovxyFPTY",
    0.64: "0123456789bdghnpquES$",
    0.70: "ABCKRVXZ",
    0.84: "wDGHNOQU&#+<=>~^−×±≤≥≈",
    0.96: "%M",
    1.00: "mW@…—",
}
_EMS = {letter: ems for ems, letters in _GROUPS.items() for letter in letters}
_BREAKS = lazy_pattern(r"(?<=[ –/])|(?<=\w-)")
_MOST_LINES = 30
_LONGEST = 400  # more letters than any room on a figure holds


def one_line(label: str) -> str:
    """A label as plain text without breaks, which is all that SVG holds."""
    return _in_one_line(label, spoken()) if label else ""


@lru_cache(maxsize=1024, typed=True)
def _in_one_line(label: str, language: Language) -> str:
    return " ".join(plain(label).split())


def _ems(letter: str) -> float:
    if letter in _EMS:
        return _EMS[letter]
    if unicodedata.east_asian_width(letter) == "W" or unicodedata.category(letter) == "So":
        return 1.3
    return _EMS.get(unicodedata.normalize("NFD", letter)[0], 0.85 if letter.islower() else 1.1)


@lru_cache(maxsize=4096)
def width(words: str, size: float = PHONE_TYPE) -> float:
    return size * sum(map(_ems, words))


@lru_cache(maxsize=4096)
def widest_line(words: str, size: float = PHONE_TYPE) -> float:
    return max(width(line, size) for line in words.split("\n"))


def _start(words: str, room: float, size: float) -> str:
    """As many of the first letters as fit."""
    return words[: bisect_right(list(accumulate(map(_ems, words[:_LONGEST]))), room / size)]


def wrap(words: str, room: float, most_lines: int, size: float = PHONE_TYPE) -> list[str]:
    """Lines that fit. What is too long loses its middle, as similar names tend to differ at the end."""
    if width(words, size) <= room:
        return [words]
    if most_lines > 1:
        first = "".join(_BREAKS.split(_start(words, room, size))[:-1]) or _start(words, room, size)
        return [first.rstrip(), *wrap(words[len(first) :].lstrip(), room, most_lines - 1, size)]
    end = _start(words[::-1], (room - size) * 0.4, size)[::-1]
    return [f"{_start(words, room - size - width(end, size), size).rstrip()}…{end.lstrip()}"]


def is_whole(words: str, lines: Sequence[str]) -> bool:
    """Whether the lines hold all the words, and break none."""
    return [part for line in lines for part in _parts(line)] == _parts(words)


def _parts(words: str) -> list[str]:
    return [part.strip() for part in _BREAKS.split(words) if part.strip()]


def lines_for(names: Sequence[str], room: float, usual_most: int) -> int:
    """How many lines the names get. Past `usual_most` they are shortened, but never so that two look alike."""
    different = set(names)
    most = max((len(wrap(name, room, usual_most)) for name in different), default=1)
    while len({tuple(wrap(name, room, most)) for name in different}) < len(different) and most < _MOST_LINES:
        most += 1
    return most


class Text(NamedTuple):
    """Words that hang on a point, and shrink towards it where the type is smaller."""

    words: str  # a line break in them is kept
    x: float
    y: float
    across: Literal[-1, 0, 1] = 0  # left of the point, centred on it, or right of it
    down: Literal[-1, 0, 1] = 0  # above, level, or below
    classes: str = ""
    room: float = WIDTH
    most_lines: int = 1
    angle: int = 0  # how far it is turned about the point, in degrees against the clock
    screen: Literal["", "on-phone", "on-desktop"] = ""  # where it is shown, if not everywhere

    @property
    def wide(self) -> float:
        """The most width that it takes."""
        return min(widest_line(self.words), self.room)

    @lru_cache(maxsize=4096)  # noqa: B019 (figures share many of their texts)
    def box(self) -> Rect:
        """The most that it covers."""
        lines, x = self._set(PHONE_TYPE)
        wide = self.wide
        tall = len(lines) * LINE
        left = x + (self.across - 1) * wide / 2
        top = self.y + (self.down - 1) * tall / 2
        return Rect(left, top, left + wide, top + tall)

    @lru_cache(maxsize=4096)  # noqa: B019
    def svg(self) -> str:
        """One element, or one for each size of type where a desktop has room for more."""
        if self.screen:
            return self._element(*self._set(PHONE_TYPE if self.screen == "on-phone" else DESKTOP_TYPE), self.screen)
        phone = self._set(PHONE_TYPE)
        is_untouched = phone == ([self.words], self.x)  # and so in smaller type too
        desktop = phone if is_untouched else self._set(DESKTOP_TYPE)
        if phone == desktop:
            return self._element(*phone, "")
        return self._element(*phone, "on-phone") + self._element(*desktop, "on-desktop")

    def _set(self, size: float) -> tuple[Sequence[str], float]:
        """The lines, and the nearest x that keeps them on the page."""
        lines, wide = _broken(self.words, self.room, self.most_lines, size)
        if self.angle:
            return lines, self.x
        least = (1 - self.across) * wide / 2
        most = WIDTH - (1 + self.across) * wide / 2
        return lines, self.x if least <= self.x <= most else min(max(self.x, least), most)

    def _element(self, lines: Sequence[str], x: float, screen: str) -> str:
        content = escape(lines[0], quote=False)
        for line in lines[1:]:
            content += f'<tspan x="{number(x)}" dy="{LEADING}em">{escape(line, quote=False)}</tspan>'
        if "…" in lines[-1]:
            content += f"<title>{escape(self.words, quote=False)}</title>"
        attributes = _attributes(self.across, self.down, len(lines), self.classes, screen)
        if self.angle:
            attributes += f' transform="rotate({-self.angle} {number(x)} {number(self.y)})"'
        return f'<text x="{number(x)}" y="{number(self.y)}" {attributes}>{content}</text>'


@lru_cache(maxsize=4096)
def _broken(words: str, room: float, most_lines: int, size: float) -> tuple[Sequence[str], float]:
    """The lines, and the width of the widest."""
    lines = words.split("\n")
    if widest_line(words, size) > room:
        lines = wrap(words, room, most_lines, size)
    return lines, max(width(line, size) for line in lines)


@cache
def _attributes(across: int, down: int, lines: int, classes: str, screen: str) -> str:
    baseline = 0.35 + LEADING * (down * lines - lines + 1) / 2
    classes = " ".join(filter(None, (("end", "", "start")[across + 1], classes, screen)))
    return f'dy="{baseline:.2f}em" class="{classes}"' if classes else f'dy="{baseline:.2f}em"'
