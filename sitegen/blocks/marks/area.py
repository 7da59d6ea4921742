"""The shaded region between a curve and zero."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sitegen.model.axes import Span
from sitegen.model.marks import Mark, Series
from sitegen.model.shapes import Fill, Floats, Shape, Trace


@dataclass(frozen=True)
class Area(Series):
    _: KW_ONLY
    edged: bool = False  # the curve is drawn too
    base: "Floats | None" = None  # what it is stacked on
    gaps: Floats = ()
    window: Span | None = None

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        if self.base is None:
            top, looks = self.y, "area"
        else:
            top, looks = [base + y for base, y in zip(self.base, self.y, strict=True)], "area stacked"
        fill = Fill(self.x, top, self.base, looks, gaps=self.gaps, window=self.window)
        return [fill, Trace(self.x, top, gaps=self.gaps, window=self.window)] if self.edged else [fill]
