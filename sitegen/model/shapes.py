"""The five shapes that every mark is drawn with, in the units of the axes.

`looks` names classes of theme/assets/figures.css. An item with a coordinate that is NaN is left out.
"""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from sitegen.model.axes import Axis, Span

if TYPE_CHECKING:
    from numpy.typing import NDArray

Coordinates: TypeAlias = "Sequence[float] | NDArray[Any]"


@dataclass(frozen=True)
class Trace:
    """A line through points."""

    x: Coordinates
    y: Coordinates
    looks: str = "line"
    _: KW_ONLY
    gaps: Coordinates = ()  # the positions of the points that are not joined to the one before
    steps: bool = False  # each height holds until the next x
    window: Span | None = None  # the heights that the axis must hold, if the rest may run off it


@dataclass(frozen=True)
class Fill:
    """The region between a curve and a lower one, or zero."""

    x: Coordinates
    y: Coordinates
    base: "Coordinates | None" = None
    looks: str = "area"
    _: KW_ONLY
    gaps: Coordinates = ()
    window: Span | None = None


@dataclass(frozen=True)
class Spots:
    x: Coordinates
    y: Coordinates
    looks: str = "dots"


@dataclass(frozen=True)
class Spans:
    """Straight lines: level at heights `at`, or `upright` at those x. An infinite end reaches the edge."""

    at: Coordinates
    low: Coordinates
    high: Coordinates
    looks: str = "ranges"
    _: KW_ONLY
    upright: bool = False


@dataclass(frozen=True)
class Tiles:
    """Rectangles, in the mark's colour or each in the shade of its value."""

    left: Coordinates
    right: Coordinates
    bottom: Coordinates
    top: Coordinates
    looks: str = "bars"
    _: KW_ONLY
    values: "Coordinates | None" = None
    shades: Axis | None = None  # what the values are, with their limits


Shape: TypeAlias = Trace | Fill | Spots | Spans | Tiles


def room_for(left: Coordinates, right: Coordinates) -> Tiles:
    """It draws nothing, but the x axis holds it."""
    unseen = [math.nan] * len(left)
    return Tiles(left, right, unseen, unseen, "room")
