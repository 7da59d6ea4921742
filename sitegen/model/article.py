"""What reading hands on: the site's settings, and each article as static HTML with slots."""

import keyword
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple, TypeAlias

from sitegen.model.outline import Entries, Node, Scalar
from sitegen.model.slots import TOKEN, Expression, Footnote, Math, Slot, When


@dataclass(frozen=True)
class Settings:
    title: str = ""
    description: str = ""
    author: str = ""
    url: str = ""  # empty, or ending in a slash
    language: str = "en"
    macros: Mapping[str, str] = field(default_factory=dict)


class Each(NamedTuple):
    file: Scalar
    by: Scalar
    sheet: str | None
    options: Mapping[str, Node]  # how the file is read: those parameters of `data`, as written
    title: Scalar | None = None  # of the list of reports
    description: Scalar | None = None

    @property
    def parameter(self) -> str:
        """The column's name, as an expression can spell it."""
        name = "_".join("".join(c if c.isalnum() else " " for c in self.by.text).split())
        return f"{name}_" if keyword.iskeyword(name) else name


@dataclass(frozen=True)
class FrontMatter:
    title: Scalar | None = None
    description: Scalar | None = None
    date: str = ""  # ISO 8601 with a time and a zone
    author: str = ""
    tags: Sequence[str] = ()
    draft: bool = False
    slug: str = ""
    bibliography: Sequence[Scalar] = ()
    macros: Mapping[str, str] = field(default_factory=dict)
    params: Mapping[str, Node] = field(default_factory=dict)
    each: Each | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Block:
    line: int = field(repr=False)
    kind: str
    name: str  # made up from the kind where the author gave none
    named: bool
    parameters: Entries | None  # None if they could not be read
    show: Sequence[Scalar] | None = None
    format: Scalar | None = None
    captioned: Sequence[Scalar] = ()  # the views that `captions` names
    captions: Mapping[str, str] = field(default_factory=dict, repr=False)  # HTML by view; "" is the first shown


@dataclass(frozen=True)
class Show:
    line: int = field(repr=False)
    block: str
    view: str  # empty for the kind's first
    format: Scalar | None
    caption: str = field(repr=False)
    options: Mapping[str, Node] = field(default_factory=dict)  # `formats`, `labels` and `total`, as written


@dataclass(frozen=True)
class Controls:
    line: int = field(repr=False)
    offers: Mapping[str, Node]


Part: TypeAlias = Slot | Block | Show | Controls


class Question(NamedTuple):
    """A slot that computing must answer, and the position of the `when` question that encloses it."""

    slot: int
    part: Expression | When | Block | Show | Controls
    guard: int | None

    def signature(self) -> object:
        """All that the answer depends on, which leaves out the prose around it."""
        match self.part:
            case Expression(source=source):
                return self.guard, source
            case When(test=test):
                return self.guard, "when", test
        return self.guard, self.part


@dataclass(frozen=True)
class Article:
    file: str
    front: FrontMatter
    title: str  # these three are HTML that holds the tokens of `parts`
    description: str
    body: str
    title_id: str  # of the heading that became the title
    parts: Sequence[Part]

    @cached_property
    def questions(self) -> list[Question]:
        questions: list[Question] = []
        seen: set[int] = set()

        def gather(html: str, guard: int | None) -> None:
            for slot in tokens(html):
                if slot not in seen:
                    seen.add(slot)
                    part = self.parts[slot]
                    if isinstance(part, Expression | When | Block | Show | Controls):
                        questions.append(Question(slot, part, guard))
                    gather(inner(part), len(questions) - 1 if isinstance(part, When) else guard)

        gather(self.title + self.description + self.body, None)
        return questions


def tokens(html: str) -> Iterator[int]:
    return map(int, TOKEN.findall(html))


def inner(part: Part) -> str:
    """The text within a slot that may hold further slots."""
    match part:
        case When() | Footnote():
            return part.html
        case Math():
            return part.tex
        case Block():
            return "".join(part.captions.values())
        case Show():
            return part.caption
    return ""


def slug_of(name: str) -> str:
    """Part of an address, in any script. Spelling the signs out keeps `C`, `C#` and `C++` apart."""
    name = (
        unicodedata.normalize("NFC", name)
        .lower()
        .replace("+", " plus ")
        .replace("#", " sharp ")
        .replace("−", " minus ")
    )
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in name).split()
    return "-".join(words)[:60] or sha256(name.encode()).hexdigest()[:8]
