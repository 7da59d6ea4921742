"""What later marks would hide. A line is painted again on top, in dashes, and a dot is drawn wider."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from sitegen.model.shapes import Spots, Tiles, Trace
from sitegen.rendering.figures.canvas import Path, Stroke
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.drawing.placed import Placed
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.surface import WIDTH
from sitegen.stats.numerical.floats import Floats

_DEEPEST = 3
_HIDDEN_SHARE = 0.12  # of a line; less is a crossing
_MOST_LINES = 18
_MOST_DOTS = 100
_BORDER = 4
_ROW = WIDTH + 2 * _BORDER


def dashes_of_hidden_lines(drawn: list[Drawn], frame: Frame) -> list[Path]:
    """Where a line is not hidden, its dashes lie on itself and do not show."""
    curves = [one for one in drawn if not isinstance(one.item.shapes[0], Tiles)]  # not the outlines of bars
    lines = _from_the_front(curves, Trace)
    if len({line.colour for line in lines}) < 2 or len(lines) > _MOST_LINES:
        return []
    cover = _Cover(frame)
    dashes: list[Path] = []
    for line in lines:
        is_solid = {"dashed", "second", "third"}.isdisjoint(line.classes.split())
        depth = 0 if cover.is_blank else _depth(line.traced, is_solid, cover, frame)
        if depth:
            dashes.append(Stroke(line.lines, f"{line.classes} over{depth}" if is_solid else line.classes))
        if is_solid and line is not lines[-1]:
            cover.add(line.route.points(1.5), depth + 1, reach=1)
    return dashes


def widen_hidden_dots(drawn: list[Drawn], frame: Frame) -> None:
    spots = _from_the_front(drawn, Spots)
    spots = [placed for placed in spots if len(placed.strokes) <= 2 and len(placed.dots) <= _MOST_DOTS]  # no crowd
    if len({placed.colour for placed in spots}) < 2:
        return
    cover = _Cover(frame)
    for placed in spots:
        dots = placed.strokes[0]
        stays = cover.is_blank or "large" in dots.classes
        depths = np.zeros(len(placed.dots), np.uint8) if stays else cover.at(placed.dots)
        for depth in sorted(set(depths.tolist()) - {0}):
            placed.strokes.insert(0, Stroke(placed.dots[depths == depth], f"{dots.classes} under{depth}", "dots"))
        if placed is not spots[-1]:
            cover.add(placed.dots, depths + 1, reach=2)


def _from_the_front(drawn: list[Drawn], kind: type) -> list[Placed]:
    return [placed for one in reversed(drawn) for placed in one.placed if isinstance(placed.shape, kind)]


def _depth(points: Floats, is_solid: bool, cover: "_Cover", frame: Frame) -> int:
    """How deep a good part of a line lies."""
    depths = cover.at(points)
    if not np.count_nonzero(depths):
        return 0
    above_the_axis = depths[points[:, 1] < frame.plot.bottom - 3]  # on it, all densities end together
    if len(above_the_axis) or not is_solid:
        depths = above_the_axis
    depths.sort()
    return int(depths[int(len(depths) * (1 - _HIDDEN_SHARE))]) if len(depths) else 0


class _Cover:
    """How many lines or dots deep each point of the plot lies."""

    def __init__(self, frame: Frame) -> None:
        plot = frame.plot
        self.is_blank = True
        self._corner = int((plot.top - _BORDER) * _ROW + plot.left - _BORDER)
        self._depths = np.zeros(int(plot.bottom - plot.top + 2 * _BORDER) * _ROW, np.uint8)

    def at(self, points: Floats) -> NDArray[np.uint8]:
        return self._depths.take(self._positions(np.rint(points)))

    def add(self, points: Floats, depths: "int | NDArray[np.uint8]", reach: int) -> None:
        block = self._positions(points) + _near(reach)
        depths = np.minimum(depths, _DEEPEST, dtype=np.uint8)
        self._depths[block] = depths if self.is_blank else np.maximum(self._depths[block], depths)
        self.is_blank = False

    def _positions(self, points: Floats) -> NDArray[np.intp]:
        whole = points.astype(np.intp)
        return whole[:, 1] * _ROW + (whole[:, 0] - self._corner)


@cache
def _near(reach: int) -> NDArray[np.intp]:
    """A column of the steps from a position to those around it."""
    steps = range(1 - reach, reach + 1)
    return np.array([[down * _ROW + across] for down in steps for across in steps])
