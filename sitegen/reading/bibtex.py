"""The entries of a BibTeX file, each with its line and its fields still in TeX.

pybtex's public parser forgets lines, and gives up on a slip in a field that no reader would see.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place, Problem, Problems

MAX_ABBREVIATION = 10_000  # characters; each `@string` could otherwise double the one before

_COMMENT_LINE = lazy_pattern(r"^[ \t]*%.*", re.MULTILINE)
_SPACE = lazy_pattern(r"\s*")
_NAME = lazy_pattern(r"""[^\d\s"#%'(),={}][^\s"#%'(),={}]*""")
_HEAD = lazy_pattern(r"\w+\s*[{(]")
_NUMBER = lazy_pattern("[0-9]+")
_KEY = {"}": re.compile(r"[^\s,}]+"), ")": re.compile(r"[^\s,]+")}
_DELIMITER = lazy_pattern('[{}"]')
_CLOSERS = {"{": "}", "(": ")", '"': '"'}


class BibEntry(NamedTuple):
    key: str
    place: Place
    fields: dict[str, str]  # by their names in lower case
    fault: Problem | None  # in a field that a reader would see


class BibScanner:
    def __init__(self, text: str, file: str, shown: Container[str], problems: Problems) -> None:
        """An abbreviation that is not defined matters only in the fields that are `shown`."""
        self._text = _COMMENT_LINE.sub("", text)
        self._shown = shown
        self._problems = problems
        self._abbreviations: dict[str, str] = {}
        self._position = 0
        self._counted = 0  # the position that `_place` is of
        self._place = Place(file)
        self._start = self._place  # of the current entry
        self._fault: Problem | None = None

    def entries(self) -> Iterator[BibEntry]:
        while (at := self._text.find("@", self._position)) >= 0:
            self._position = at + 1
            self._start = self._here()
            self._fault = None
            with self._problems.at(self._start):
                if entry := self._entry():
                    yield entry

    def _entry(self) -> BibEntry | None:
        starts_line = not self._text[max(0, self._position - 80) : self._position - 1].rpartition("\n")[2].strip()
        if not starts_line and not _HEAD.match(self._text, self._position):
            return None  # an address in a remark between the entries
        kind = self._require(_NAME, "a kind of entry").lower()
        opener = self._take("{") or self._take("(")
        if not opener and kind != "comment":
            raise self._expected("`{`")
        if kind == "comment":
            return None
        closer = _CLOSERS[opener]
        entry = None
        if kind == "preamble":
            self._value(is_shown=True)
        elif kind == "string":
            name = self._field_name()
            meaning = self._value(is_shown=True)
            if not self._fault:
                self._abbreviations[name] = meaning
        else:
            entry = BibEntry(self._require(_KEY[closer], "a key"), self._start, self._fields(), self._fault)
        if not self._take(closer):
            raise self._expected(f"`{closer}`")
        return entry

    def _fields(self) -> dict[str, str]:
        fields = {}
        while True:
            if _NAME.match(self._text, self._skip_space()):
                name = self._field_name()
                fields[name] = " ".join(self._value(is_shown=name in self._shown).split())
            if not self._take(","):
                return fields

    def _field_name(self) -> str:
        name = self._require(_NAME, "a name").lower()
        if not self._take("="):
            raise self._expected("`=`")
        return name

    def _value(self, is_shown: bool) -> str:
        pieces: list[str] = []
        while not pieces or self._take("#"):
            if opener := self._take("{") or self._take('"'):
                pieces.append(self._up_to(_CLOSERS[opener]))
            elif _NUMBER.match(self._text, self._position):
                pieces.append(self._require(_NUMBER, "a number"))
            else:
                pieces.append(self._abbreviated(self._require(_NAME, "a value"), is_shown))
        return "".join(pieces)

    def _up_to(self, closer: str) -> str:
        start, depth = self._position, 0
        for sign in _DELIMITER.finditer(self._text, start):
            self._position = sign.end()
            if depth == 0 and sign[0] == closer:
                return self._text[start : sign.start()]
            depth += {"{": 1, "}": -1}.get(sign[0], 0)
            if depth < 0:
                raise Mistake('this `}` closes no `{`; look for a missing `"` before it', self._here())
        self._position = len(self._text)
        raise self._expected(f"`{closer}`")

    def _abbreviated(self, name: str, is_shown: bool) -> str:
        meaning = self._abbreviations.get(name.lower())
        if meaning is None and is_shown:
            self._fault = Problem(self._here(), f"no `@string` defines `{name}`; define it, or write `{{{name}}}`")
        if meaning and len(meaning) > MAX_ABBREVIATION:
            self._problems.add(
                self._start, f"`{name}` stands for more than {MAX_ABBREVIATION:,} characters; shorten it"
            )
            return ""
        return meaning or ""

    def _skip_space(self) -> int:
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        return self._position

    def _take(self, sign: str) -> str:
        """The sign if it comes next, or else nothing."""
        if not self._text.startswith(sign, self._skip_space()):
            return ""
        self._position += 1
        return sign

    def _require(self, pattern: re.Pattern[str], what: str) -> str:
        if not (match := pattern.match(self._text, self._skip_space())):
            raise self._expected(what)
        self._position = match.end()
        return match[0]

    def _expected(self, what: str) -> Mistake:
        if self._position == len(self._text):
            return Mistake('this entry is not closed; look for a missing `}` or `"`', self._start)
        advice = "look for a missing comma, brace or quote up to here"
        return Mistake(f"{what} expected in this entry; {advice}", self._here())

    def _here(self) -> Place:
        file, line = self._place
        self._place = Place(file, line + self._text.count("\n", self._counted, self._position))
        self._counted = self._position
        return self._place
