"""The marks, one file each.

A file holds a subclass of `Mark`, and a function `marks` that makes some from a layer. `plot` offers that as
`mark: FILE`.

`sitegen.blocks` imports some of these files, so they leave importing numpy and matplotlib until they are drawn.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from sitegen.model.marks import Mark
from sitegen.problems import Mistake, hint

if TYPE_CHECKING:
    from sitegen.blocks.charting.layers import LayerData
    from sitegen.blocks.charting.sketch import Sketch

_ROUND = ("pie", "donut", "doughnut")
Maker = Callable[["LayerData", "Sketch"], Iterable[Mark]]


class MarkKind(NamedTuple):
    """How a layer becomes marks."""

    make: Maker
    noun: str  # for the description of the figure
    needs: list[str]
    takes: list[str]
    about: str  # the key that names a series
    turn: int  # one that depends on what else is drawn has a later turn


def offered(
    noun: str, needs: str = "", takes: str = "", about: str = "y", turn: int = 0
) -> Callable[[Maker], MarkKind]:
    """`needs` and `takes` are keys of a layer, with spaces between. All take `label` and `panels`."""
    return lambda make: MarkKind(make, noun, needs.split(), [*takes.split(), "label", "panels"], about, turn)


@cache
def mark_names() -> list[str]:
    return sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] not in "._")


@cache
def mark_kind(name: str) -> MarkKind:
    if name not in mark_names():
        advice = "; `bars` show shares, and can be `stacked`" if name in _ROUND else hint(name, mark_names())
        raise Mistake(f"there is no mark `{name}`{advice}", parameter="mark")
    kind: MarkKind = import_module(f"{__name__}.{name}").marks
    return kind
