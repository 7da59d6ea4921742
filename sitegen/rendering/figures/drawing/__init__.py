"""Each mark as strokes on the page, with the ink that labels avoid and the places that a reader can point at."""

from sitegen.model.shapes import Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.rendering.figures.drawing.curves import PlacedFill, PlacedTrace
from sitegen.rendering.figures.drawing.pieces import PlacedSpans, PlacedSpots, PlacedTiles
from sitegen.rendering.figures.drawing.placed import Placed
from sitegen.rendering.figures.drawing.projection import Projector
from sitegen.rendering.figures.ink import Ink
from sitegen.rendering.figures.scene import Item


class Drawn:
    """One mark on the page. Its first shape bears the label, and is what a reader points at."""

    def __init__(self, item: Item, project: Projector) -> None:
        self.item = item
        first, *others = item.shapes
        self.first = _placed(first, project, item.colour)
        self.placed = [self.first]
        for shape in others:
            if shape.looks != "room":
                self.placed.append(_placed(shape, project, item.colour))

    def ink(self) -> Ink:
        ink = 0
        for placed in self.placed:
            ink |= placed.ink()
        return ink


def _placed(shape: Shape, project: Projector, colour: str) -> Placed:
    match shape:
        case Trace():
            return PlacedTrace(shape, project, colour)
        case Fill():
            return PlacedFill(shape, project, colour)
        case Spots():
            return PlacedSpots(shape, project, colour)
        case Spans():
            return PlacedSpans(shape, project.frame, colour)
        case Tiles():
            return PlacedTiles(shape, project, colour)
