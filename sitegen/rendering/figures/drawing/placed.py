"""What all shapes have once they are on the page."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from sitegen.model.shapes import Shape
from sitegen.rendering.figures.canvas import Path
from sitegen.rendering.figures.ink import CELL, Ink, ink_at, widened
from sitegen.rendering.figures.thinning import Route
from sitegen.stats.numerical.floats import Floats

T = TypeVar("T")

NOTHING: Floats = np.empty((0, 2))
MOST_PIECES = 1000  # segments or dots of one shape, but for a crowd
MOST_BARS = 400


class once(Generic[T]):
    """A `cached_property` without the lock, which in Python 3.11 costs as much as most of these take."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, owner: object, kind: type) -> T:
        value = self._compute(owner)
        setattr(owner, self._compute.__name__, value)
        return value


class Placed:
    """One shape on the page. What only a label needs is worked out when it is asked for."""

    strokes: list[Path]
    targets: Floats  # a row for each item: its point or two corners of its box, or NaN where it is not seen
    lines: Floats = NOTHING
    dots: Floats = NOTHING

    def __init__(self, shape: Shape, colour: str) -> None:
        self.shape = shape
        self.colour = colour
        self.classes = f"{shape.looks} {colour}"

    @once
    def anchors(self) -> Floats:
        """Where a label may hang."""
        return np.concatenate([self.dots, self.traced]) if len(self.dots) else self.traced

    @once
    def route(self) -> Route:
        return Route(self.lines)

    @once
    def traced(self) -> Floats:
        """Points all along its lines."""
        return self.route.points(CELL) if len(self.lines) else NOTHING

    def ink(self) -> Ink:
        """What no label may cover."""
        ink = ink_at(np.concatenate([self.traced, self.route.corners])) if len(self.traced) else 0
        if len(self.dots):
            ink |= widened(ink_at(self.dots), 2 if "large" in self.shape.looks else 1)
        return ink
