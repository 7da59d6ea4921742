"""Pairs of values as points on the page."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sitegen.model.shapes import Coordinates, Fill, Shape, Spots, Tiles, Trace
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.scales import placed
from sitegen.stats.numerical.floats import Floats

FAR = 1e9  # where a huge value is put, to be cut off like anything else

# Rows of x and y, with NaN for each that has no place on the page; the same with NaN also for those outside the plot;
# and whether all are inside.
Projection: TypeAlias = tuple[Floats, Floats, bool]


class Projector:
    """Both axes of a frame at once. So are the points of all its shapes, which takes little longer than one would."""

    def __init__(self, frame: Frame, shapes: list[Shape]) -> None:
        self.frame = frame
        left, top, right, bottom = frame.plot
        columns = np.array([*frame.x.terms, left, right, *frame.y.terms, top, bottom]).reshape(2, 5, 1)
        self._terms = columns[:, 0], columns[:, 1], columns[:, 2]
        self._least, self._most = columns[:, 3], columns[:, 4]
        # A line and its dots have the same coordinates.
        pairs = {(id(shape.x), id(shape.y)): shape[:2] for shape in shapes if isinstance(shape, (Trace, Fill, Spots))}
        self._known = dict(zip(pairs, self.each(list(pairs.values())), strict=True)) if pairs else {}

    def __call__(self, shape: Trace | Fill | Spots) -> Projection:
        return self._known[id(shape.x), id(shape.y)]

    def each(self, pairs: list[tuple[Coordinates, Coordinates]]) -> list[Projection]:
        across, up = zip(*pairs, strict=True)
        values = self._evened(np.concatenate(across + up, dtype=float, casting="unsafe").reshape(2, -1))
        places = placed(values, *self._terms)
        is_inside = (self._least <= places) & (places <= self._most)
        if np.count_nonzero(is_inside) == is_inside.size:
            points = seen = places.T.copy()
        else:
            is_finite = np.isfinite(values)
            is_inside = is_inside[0] & is_inside[1]
            near = np.minimum(np.maximum(places, -FAR), FAR)
            points = np.where(is_finite[0] & is_finite[1], near, np.nan).T.copy()
            seen = np.where(is_inside, places, np.nan).T
        projections = []
        end = 0
        for x, y in pairs:
            assert len(x) == len(y)
            start, end = end, end + len(x)
            is_all_seen = seen is points or np.count_nonzero(is_inside[start:end]) == len(x)
            projections.append((points[start:end], seen[start:end], is_all_seen))
        return projections

    def boxes(self, tiles: Tiles) -> tuple[Floats, NDArray[np.bool_]]:
        """A row for each of left, top, right and bottom, cut to the plot; and whether each box is seen."""
        values = np.array([[tiles.left, tiles.top], [tiles.right, tiles.bottom]], float)
        sides = placed(self._evened(values), *self._terms)
        one, other = sides[0], sides[1]
        starts = np.maximum(np.minimum(one, other), self._least)
        ends = np.minimum(np.maximum(one, other), self._most)
        remains = starts <= ends
        return np.concatenate([starts, ends]), remains[0] & remains[1]

    def _evened(self, values: Floats) -> Floats:
        """In place. The last axis but one runs from x to y."""
        for row, scale in enumerate((self.frame.x, self.frame.y)):
            if scale.log:
                values[..., row, :] = scale.evened(values[..., row, :])
        return values
