"""A line that holds each height until the next x."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from sitegen.blocks.charting.layers import LayerData
from sitegen.blocks.charting.sketch import Sketch
from sitegen.blocks.charting.tracks import tracks_of
from sitegen.blocks.marks import offered
from sitegen.model.marks import Mark, Series
from sitegen.model.shapes import Shape, Spots, Trace


@dataclass(frozen=True)
class Steps(Series):
    _: KW_ONLY
    dashed: bool = False
    until: float | None = None  # where the last height ends

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        trace = Trace(self.x, self.y, "line" + " dashed" * self.dashed, steps=True)
        if self.until is None:
            return [trace, Spots(self.x[-1:], self.y[-1:])]  # the last height has no tread to show it
        return [trace, Trace([self.x[-1], self.until], [self.y[-1]] * 2, trace.looks)]


@offered("steps", needs="x y", takes="by")
def marks(rows: LayerData, sketch: Sketch) -> Iterator[Mark]:
    for part, x, (y,), _ in tracks_of(rows, sketch, [sketch.up(rows)]):
        yield Steps(x, y, dashed=rows.layer.dashed, **rows.looks(part))
