"""What later marks would hide. A line is painted again on top, in dashes, and a dot is drawn wider."""

import numpy as np
from numpy.typing import NDArray

from sitegen.model.shapes import Spots, Tiles, Trace
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.drawing import Drawn, Placed
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.surface import WIDTH
from sitegen.rendering.figures.thinning import along
from sitegen.stats.numerical.floats import Floats

_DEEPEST = 3
_HIDDEN_SHARE = 0.12  # of a line; less is a crossing
_MOST_LINES = 18
_MOST_DOTS = 100


def show_hidden(drawn: list[Drawn], frame: Frame) -> list[Stroke]:
    """Widens the dots, and returns the dashes."""
    lines, dots = [], []
    for one in reversed(drawn):
        for shape, placed in zip(one.item.shapes, one.placed, strict=True):
            if isinstance(shape, Trace) and not isinstance(one.item.shapes[0], Tiles):
                lines.append((one.item.mark.colour, placed))
            elif (
                isinstance(shape, Spots) and len(placed.strokes) <= 2 and len(placed.dots) <= _MOST_DOTS
            ):  # not a crowd
                dots.append((one.item.mark.colour, placed))
    if len({colour for colour, _ in dots}) > 1:
        _widen_dots([placed for _, placed in dots], frame)
    if len({colour for colour, _ in lines}) > 1 and len(lines) <= _MOST_LINES:
        return _dashes([placed for _, placed in lines], frame)
    return []


def _dashes(from_the_front: list[Placed], frame: Frame) -> list[Stroke]:
    """Where a line is not hidden, its dashes lie on itself and do not show."""
    cover = _Cover(frame)
    dashes = []
    for placed in from_the_front:
        line, points = placed.strokes[0], placed.traced
        is_solid = not {"dashed", "second", "third"} & set(line.classes.split())
        above_the_axis = points[points[:, 1] < frame.plot.bottom - 3]  # on it, all densities end together
        depths = cover.at(above_the_axis if len(above_the_axis) or not is_solid else points)
        depth = int(np.sort(depths)[int(len(depths) * (1 - _HIDDEN_SHARE))]) if len(depths) else 0
        if depth:
            dashes.append(line._replace(classes=f"{line.classes} over{depth}") if is_solid else line)
        if is_solid and placed is not from_the_front[-1]:
            cover.add(along(placed.lines, 1.5), depth + 1, reach=1)
    return dashes


def _widen_dots(from_the_front: list[Placed], frame: Frame) -> None:
    cover = _Cover(frame)
    for placed in from_the_front:
        depths = cover.at(placed.dots)
        dots = placed.strokes[0]
        if "large" in dots.classes:
            depths[:] = 0
        for depth in np.unique(depths[depths > 0]).tolist():
            placed.strokes.insert(
                0, dots._replace(points=placed.dots[depths == depth], classes=f"{dots.classes} under{depth}")
            )
        cover.add(placed.dots, depths + 1, reach=2)


class _Cover:
    """How many lines or dots deep each point of the page lies."""

    def __init__(self, frame: Frame) -> None:
        self._corner = np.array(frame.plot[:2]) - 4
        self._depths = np.zeros((WIDTH + 8, int(frame.plot.bottom - frame.plot.top) + 10), np.uint8)

    def at(self, points: Floats) -> NDArray[np.uint8]:
        x, y = np.rint(points - self._corner).astype(int).T
        return np.asarray(self._depths[x, y])

    def add(self, points: Floats, depths: "int | NDArray[np.uint8]", reach: int) -> None:
        x, y = np.floor(points - self._corner).astype(int).T
        near = np.arange(1 - reach, reach + 1)
        block = (x + near[:, None, None], y + near[None, :, None])
        self._depths[block] = np.maximum(self._depths[block], np.minimum(depths, _DEEPEST))
