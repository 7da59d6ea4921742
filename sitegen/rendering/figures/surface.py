"""The surface that a figure is laid out on. Its unit is a pixel of a desktop's text column, and y runs down."""

from typing import NamedTuple, TypeAlias

Ticks: TypeAlias = list[tuple[float, str]]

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


def colour_class(colour: int | None) -> str:
    """Once the palette is used up it starts again, with other lines and dots."""
    if colour is None:
        return "grey"
    return f"c{colour % COLOURS}" + ("", " second", " third")[colour // COLOURS % 3]


def number(x: float) -> str:
    return f"{round(float(x), 1) + 0.0:g}"
