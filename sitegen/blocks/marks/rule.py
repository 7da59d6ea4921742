"""A reference line right across the chart, at one x or one y."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.model.marks import Channel, Mark
from sitegen.model.shapes import Shape, Spans
from sitegen.problems import Mistake


@dataclass(frozen=True, kw_only=True)
class Rule(Mark):
    x: float | None = None
    y: float | None = None
    colour: int | None = None

    is_guide = True

    def channels(self) -> Sequence[Channel]:
        if (self.x is None) == (self.y is None):
            raise Mistake("a `Rule` needs either `x` or `y`")
        return [Channel("y", [self.y], "y") if self.x is None else Channel("x", [self.x], "x")]

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        (place,) = self.channels()
        return [Spans(place.values, [-math.inf], [math.inf], "rule", upright=place.along == "x")]
