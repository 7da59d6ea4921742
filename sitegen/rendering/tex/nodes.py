"""TeX as a tree of tokens, each of which remembers its line."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitegen.model.slots import CLOSE, TOKEN
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place

DEEPEST = 50
MOST_SYMBOLS = 20_000  # in one formula, counting those that its macros pass through
GROUP = "{"
SPACE = " "
NEW_ROW = "\\\\"

_TOKEN = lazy_pattern(
    rf"""\\[a-zA-Z]+\s* | \\. | \s+ | {TOKEN.pattern} | \#[1-9](?![0-9a-fA-F]{{5}}\}})
    | (?<=[0-9){CLOSE}])% | (?<=[0-9{CLOSE}][ ])%(?=[ ]*\n|[^\n]*\Z)  # after a number, a percent sign
    | %[^\n]*\s* | .""",
    re.VERBOSE | re.DOTALL,
)
_UNPRINTABLE = lazy_pattern("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")


class TexNode(NamedTuple):
    r"""A character, a command, a slot's token, a `GROUP`, or an environment, whose text is `\begin{name}`."""

    text: str
    place: Place
    children: Sequence["TexNode"] = ()

    @property
    def slot(self) -> int:
        return int(self.text[1:-1])


def parse(tex: str, place: Place) -> list[TexNode]:
    if len(tex) > 10 * MOST_SYMBOLS:
        raise too_long(place)
    if odd := _UNPRINTABLE.search(TOKEN.sub("", tex)):
        raise Mistake(f"the formula holds the unprintable character U+{ord(odd[0]):04X}; delete it", place)
    nodes: list[TexNode] = []
    outer: list[list[TexNode]] = []
    for match in _TOKEN.finditer(tex):
        text = match[0]
        if text == "{":
            require_shallow(len(outer) + 1, place)
            inner: list[TexNode] = []
            nodes.append(TexNode(GROUP, place, inner))
            outer.append(nodes)
            nodes = inner
        elif text == "}":
            if not outer:
                raise Mistake(r"this `}` closes no `{`; write `\}` to print a brace", place)
            nodes = outer.pop()
        elif text[0] != "%":
            word = text.rstrip()
            nodes.append(TexNode("\\ " if word == "\\" else word or SPACE, place))
        elif text == "%" and match.start():
            nodes.append(TexNode(r"\%", place))
        elif "\n" not in tex:
            raise Mistake(r"`%` would hide the rest of the formula; write `\%` for a percent sign", place)
        if "\n" in text:
            place = Place(place.file, place.line + text.count("\n"))
    if outer:
        raise Mistake(r"this `{` is never closed; add `}`, or write `\{` to print a brace", outer[-1][-1].place)
    return nodes


def require_shallow(depth: int, place: Place) -> None:
    if depth > DEEPEST:
        raise Mistake(f"the formula nests more than {DEEPEST} levels deep; does a macro use itself?", place)


def too_long(place: Place) -> Mistake:
    return Mistake(
        f"the formula grows past {MOST_SYMBOLS:,} symbols; split it, or mend a macro that uses itself", place
    )


def spelling(nodes: Iterable[TexNode]) -> str:
    """The nodes as a name, a length or a colour."""
    return "".join(node.text for node in nodes).strip()


def is_blank(nodes: Iterable[TexNode]) -> bool:
    return all(node.text == SPACE for node in nodes)


class Stream(list[TexNode]):
    """The nodes that are still to be read, with the next one last."""

    def __init__(self, nodes: Sequence[TexNode]) -> None:
        super().__init__(reversed(nodes))

    def put_back(self, nodes: Sequence[TexNode]) -> None:
        self.extend(reversed(nodes))

    def is_next(self, *texts: str) -> bool:
        return next((node.text for node in reversed(self) if node.text != SPACE), None) in texts

    def skip(self, text: str) -> bool:
        """Read past `text` if it comes next."""
        found = self.is_next(text)
        while found and self.pop().text != text:
            pass
        return found

    def argument(self, command: TexNode) -> Sequence[TexNode]:
        while self:
            node = self.pop()
            if node.text != SPACE:
                return node.children if node.text == GROUP else [node]
        raise Mistake(f"`{command.text}` lacks an argument; add one in braces", command.place)

    def option(self, command: TexNode) -> list[TexNode] | None:
        return self.until("]", command) if self.skip("[") else None

    def until(self, end: str, opener: TexNode) -> list[TexNode]:
        nodes: list[TexNode] = []
        while self:
            node = self.pop()
            if node.text == end:
                return nodes
            nodes.append(node)
        raise Mistake(f"`{opener.text}` lacks its closing `{end}`", opener.place)

    def rest(self) -> list[TexNode]:
        nodes = self[::-1]
        self.clear()
        return nodes
