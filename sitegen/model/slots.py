"""An article's text is static HTML with slots: the places that only computing or the whole site can fill."""

import re
from dataclasses import dataclass
from typing import TypeAlias

# A slot stands in the HTML as its position in the article's list of slots, between two noncharacters.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
TOKEN = re.compile(f"{OPEN}([0-9]+){CLOSE}")


def inside_of(tag: str) -> str:
    """A pattern for an element's content. It stops at any tag of that name, so unclosed ones take linear time."""
    return rf"(?:[^<]++|<(?!/?{tag}\b))*+"


HEADING = re.compile(rf'(<h([1-6]) id="([^"<>]*)"[^<>]*>)({inside_of("h[1-6]")})(</h\2>)')


def token(index: int) -> str:
    return f"{OPEN}{index}{CLOSE}"


@dataclass(frozen=True)
class Expression:
    r"""The inside of `{{ … }}` or `\val{…}`, format included."""

    line: int
    source: str
    as_text: bool = False  # it stands in an attribute, where no element can go


@dataclass(frozen=True)
class Math:
    r"""TeX without its delimiters. Each `\val{…}` in it has become the token of an `Expression`."""

    line: int
    tex: str
    display: bool


@dataclass(frozen=True)
class Fence:
    """A block as written: ```` ```{kind} argument ```` on `line`, and its body from the next line on."""

    line: int
    kind: str
    argument: str
    body: str


@dataclass(frozen=True)
class When:
    """A passage that is evaluated and shown only if its test is true."""

    line: int
    test: str
    html: str


@dataclass(frozen=True)
class Link:
    """The value of an `href` or `src` that points inside the site, as the author wrote it."""

    line: int
    target: str


@dataclass(frozen=True)
class Reference:
    """A whole link without words of its own: `[](#id)` or `[](other.md#id)`."""

    line: int
    target: str


@dataclass(frozen=True)
class Cited:
    key: str
    before: str = ""
    after: str = ""  # such as "p. 12"
    with_author: bool = True  # false for `-@key`


@dataclass(frozen=True)
class Citation:
    """`[see @one, p. 12; @two]`."""

    line: int
    works: tuple[Cited, ...]
    source: str
    in_sentence: bool = False  # a bare `@key`, which stays text unless the bibliography has it


@dataclass(frozen=True)
class Footnote:
    """A footnote's mark. All marks of one note share its label and its HTML."""

    line: int
    label: str
    html: str


Slot: TypeAlias = Expression | Math | Fence | When | Link | Reference | Citation | Footnote
