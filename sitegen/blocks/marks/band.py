"""The region between a low and a high curve, with a line along its middle."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from sitegen.blocks.marks import offered
from sitegen.model.marks import Channel, Mark
from sitegen.model.shapes import Coordinates, Fill, Shape, Spans, Trace

if TYPE_CHECKING:
    from sitegen.blocks.charting.layers import LayerData
    from sitegen.blocks.charting.sketch import Sketch


class Band(Mark):
    x: Coordinates
    low: Coordinates
    high: Coordinates
    middle: "Coordinates | None" = None
    _: KW_ONLY
    gaps: Coordinates = ()

    def channels(self) -> Sequence[Channel]:
        middle = [] if self.middle is None else [Channel("y", self.middle, "y")]
        return [Channel("x", self.x, "x"), *middle, Channel("low", self.low, "y"), Channel("high", self.high, "y")]

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        region = Fill(self.x, self.high, self.low, gaps=self.gaps)
        shapes: list[Shape] = [region] if self.middle is None else [Trace(self.x, self.middle, gaps=self.gaps), region]
        if len(self.x) == 1:  # it has no width
            shapes.append(Spans(self.x, self.low, self.high, upright=True))
        return shapes


@offered("bands", needs="x low high", takes="y by")
def marks(rows: "LayerData", sketch: "Sketch") -> Iterator[Mark]:
    from sitegen.blocks.charting.tracks import tracks_of

    columns = [column for column in sketch.bounds(rows) if column is not None]
    for part, x, own, gaps in tracks_of(rows, sketch, columns):
        yield Band(x, *own, gaps=gaps, **rows.looks(part))
