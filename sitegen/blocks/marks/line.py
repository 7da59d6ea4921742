"""A line through points, from left to right."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sitegen.model.axes import Span
from sitegen.model.marks import Mark, Series
from sitegen.model.shapes import Floats, Shape, Spots, Trace


@dataclass(frozen=True)
class Line(Series):
    _: KW_ONLY
    dashed: bool = False
    dots: bool = False
    fine: bool = False  # it is so jagged that it needs a thinner pen
    faint: bool = False  # it is one of very many
    gaps: Floats = ()  # the positions of the points that are not joined to the one before
    window: Span | None = None  # the heights that the axis must hold, if the rest may run off it

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        looks = "line" + " dashed" * self.dashed + " fine" * self.fine + " faint" * self.faint
        trace = Trace(self.x, self.y, looks, gaps=self.gaps, window=self.window)
        return [trace, Spots(self.x, self.y)] if self.dots else [trace]
