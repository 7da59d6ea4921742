"""Answers as pieces of HTML. They hold nothing of the prose, so they outlive its edits in the cache."""

from collections.abc import Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict


class Control(NamedTuple):
    name: str
    labels: Sequence[str]
    default: int
    style: str  # "slider", "choice" or "again"


class Words(TypedDict):
    text: str
    html: str
    english: NotRequired[str]  # the text for programs, where the reader's differs


class Display(TypedDict):
    block: str
    view: str
    sort: str  # "Figure" or "Table"
    html: str
    caption: str
    recipe: str
    csv: str


class Variants(TypedDict):
    controls: Sequence[str]
    by_choices: dict[str, Any]  # Words, bool or a list of Display, under a key such as "3,0"


class Fragments(TypedDict):
    """Keyed by a question's position, as text because JSON's keys are."""

    questions: dict[str, Variants]
    panels: dict[str, list[Control]]


def choices_key(choices: Sequence[int]) -> str:
    return ",".join(map(str, choices))
