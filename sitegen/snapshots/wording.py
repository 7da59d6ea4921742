"""Tells the words that an author wrote, and may reword, from those that were computed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from sitegen.model.answers import Shown
from sitegen.model.outline import Items, Node, Scalar, as_entries, as_items, is_mapping
from sitegen.problems import Mistake

OWN_WORDS = "…"  # stands for them in a default caption
_VALUE = re.compile(r"\{\{.*?\}\}|\\val\{[^{}]*\}")
_COLUMN = re.compile(r"""\w+(?:\.(\w+)|\[["'](.+)["']\])""")


class Wording:
    """The words in one block's parameters. The values in them are recorded apart, as those in prose are."""

    def __init__(self, parameters: Iterable[Node], in_labels: Sequence[Shown]) -> None:
        phrases = {" ".join(phrase.split()) for node in parameters for phrase in _phrases(node)}
        columns = {match[1] or match[2] for match in map(_COLUMN.fullmatch, phrases) if match}
        self._fixed = phrases | columns | {shown.text for shown in in_labels}
        patterns = (_VALUE.split(phrase) for phrase in phrases)
        self._with_values = [pieces for pieces in patterns if len(pieces) > 1 and any(pieces)]

    def is_own(self, label: str) -> bool:
        label = " ".join(label.split())
        return label in self._fixed or any(_fits(label, pieces) for pieces in self._with_values)

    def without_own(self, caption: str, labels: Iterable[str]) -> str:
        """A default caption may repeat the labels."""
        own = sorted({label for label in labels if label and self.is_own(label)}, key=len, reverse=True)
        if not own:
            return str(caption)
        return re.sub(rf"(?<![\w.])(?:{'|'.join(map(re.escape, own))})(?!\w)", OWN_WORDS, caption)


def say_the_same(one: str, other: str) -> bool:
    """Whether two captions differ at most where one of them has the author's words."""
    return _fits(one, other.split(OWN_WORDS)) or _fits(other, one.split(OWN_WORDS))


def _fits(text: str, pieces: list[str]) -> bool:
    """Whether the text is these pieces, with anything between them."""
    if len(pieces) == 1:
        return text == pieces[0]
    first, *middle, last = pieces
    position = len(first)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text.endswith(last) and position <= len(text) - len(last)


def _phrases(node: Node) -> Iterator[str]:
    if isinstance(node, Scalar):
        yield from (node.text, node.word)
    with suppress(Mistake):
        if is_mapping(node):
            for key, value in as_entries(node).items():
                yield key
                yield from _phrases(value)
        elif isinstance(node, Items) or (isinstance(node, Scalar) and node.text.startswith("[")):
            for item in as_items(node):
                if item != node:
                    yield from _phrases(item)
