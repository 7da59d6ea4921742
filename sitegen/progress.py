"""Work says how far it has come, for another thread to look at. Saying so costs next to nothing."""

from collections.abc import Collection, Iterator
from time import monotonic
from typing import Self, TypeVar

T = TypeVar("T")

_SECONDS_OF_PATIENCE = 1.0

_under_way: list["Stage"] = []  # from the outermost to the innermost


class Stage:
    """A part of the work, for a `with`. Given a `total`, it counts so many things of its name, such as "run"."""

    def __init__(self, name: str, total: int = 0) -> None:
        self.name = name
        self.total = total
        self.done = 0
        self.since = monotonic()

    def __enter__(self) -> Self:
        _under_way.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        if self in _under_way:  # a loop that a mistake cut short ends with the stage around it
            del _under_way[_under_way.index(self) :]

    def __str__(self) -> str:
        return f"{self.name} {min(self.done + 1, self.total):,} of {self.total:,}" if self.total else self.name


def tracked(items: Collection[T], name: str) -> Iterator[T]:
    """The items, for a loop that is a stage."""
    with Stage(name, len(items)) as stage:
        for item in items:
            yield item
            stage.done += 1


def in_words() -> str:
    """Where this process is, as in "content/walk.md, `game` at line 7, run 4,097 of 10,000". Empty for quick work."""
    stages = list(_under_way)
    if not stages or monotonic() - stages[0].since < _SECONDS_OF_PATIENCE:
        return ""
    return ", ".join(str(stage) for stage in stages if stage.total != 1)
