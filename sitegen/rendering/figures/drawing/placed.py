"""What all shapes have once they are on the page."""

from functools import cached_property

import numpy as np

from sitegen.model.shapes import Shape
from sitegen.rendering.figures.canvas import Path
from sitegen.rendering.figures.ink import CELL, Ink, ink_at, widened
from sitegen.rendering.figures.thinning import Route
from sitegen.stats.numerical.floats import Floats

NOTHING: Floats = np.empty((0, 2))
MOST_PIECES = 1000  # segments or dots of one shape, but for a crowd
MOST_BARS = 400


class Placed:
    """One shape on the page. What only a label needs is worked out when it is asked for."""

    strokes: list[Path]
    lines: Floats = NOTHING
    dots: Floats = NOTHING

    def __init__(self, shape: Shape, colour: str) -> None:
        self.shape = shape
        self.colour = colour
        self.classes = f"{shape.looks} {colour}"

    @cached_property
    def targets(self) -> Floats:
        """A row for each item: its point or two corners of its box, or NaN where it is not seen."""
        raise NotImplementedError

    @cached_property
    def anchors(self) -> Floats:
        """Where a label may hang."""
        return np.concatenate([self.dots, self.traced]) if len(self.dots) else self.traced

    @cached_property
    def route(self) -> Route:
        return Route(self.lines)

    @cached_property
    def traced(self) -> Floats:
        """Points all along its lines."""
        return self.route.points(CELL) if len(self.lines) else NOTHING

    def ink(self) -> Ink:
        """What no label may cover."""
        ink = ink_at(np.concatenate([self.traced, self.route.corners])) if len(self.traced) else 0
        if len(self.dots):
            ink |= widened(ink_at(self.dots), 2 if "large" in self.shape.looks else 1)
        return ink
