"""The surface that a figure is laid out on. Its unit is a pixel of a desktop's text column, and y runs down."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

Ticks: TypeAlias = Sequence[tuple[float, str]]

WIDTH = 680
# These three agree with figures.css. Room is made for a phone's type, which is the larger beside the figure.
PHONE_TYPE = 22.5
DESKTOP_TYPE = 14.5
COLOURS = 6
LEADING = 1.2
LINE = PHONE_TYPE * LEADING


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, others: Iterable["Rect"], margin: float = 0) -> bool:
        """Whether it overlaps any of the others, or comes within `margin` of its sides."""
        left, top, right, bottom = self
        for other_left, other_top, other_right, other_bottom in others:
            is_level = top < other_bottom and bottom > other_top
            if is_level and left < other_right + margin and right > other_left - margin:
                return True
        return False


def colour_class(colour: int | None) -> str:
    """Once the palette is used up it starts again, with other lines and dots."""
    if colour is None:
        return "grey"
    return f"c{colour % COLOURS}" + ("", " second", " third")[colour // COLOURS % 3]


@lru_cache(maxsize=8192)
def number(x: float) -> str:
    """A length or a place, as it is written in SVG."""
    return f"{round(float(x), 1) + 0.0:g}"
