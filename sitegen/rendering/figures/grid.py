"""The grid of a panel, its x axis with the ticks, and the line that bars stand on."""

from functools import lru_cache

from sitegen.model.shapes import Tiles
from sitegen.rendering.figures.canvas import path
from sitegen.rendering.figures.scales import Scale
from sitegen.rendering.figures.scene import Scene, stands_on_zero
from sitegen.rendering.figures.surface import number

_TICK = 5


def grid_and_axis(scene: Scene, x: Scale, y: Scale, levels: list[float], places: tuple[float, ...]) -> str:
    """`levels` are the heights of the labels beside the plot, and `places` are where those below it stand."""
    top, bottom = sorted((y.start, y.end))
    tiles = [shape for shape in scene.shapes if isinstance(shape, Tiles) and shape.looks != "tint"]
    ticks = _upright(places, bottom, bottom + _TICK)
    if any(shape.values is not None for shape in tiles):  # a heat map would cover a grid
        beside = "" if scene.y.names else _level(levels, x.start - _TICK, x.start)
        return path("axis", beside if scene.x.names else beside + ticks)

    grid = "" if scene.y.names and tiles else _level(levels, x.start, x.end)
    if scene.y.names and not scene.x.names:
        grid += _upright(places, top, bottom)
    axis = _level([bottom], x.start, x.end) + ticks if places else ""
    if any(map(stands_on_zero, tiles)):
        if scene.y.names and x.low <= 0 <= x.high:
            axis += _upright((x.ground,), top, bottom)
        elif not scene.y.names and y.low < 0 <= y.high:
            axis += _level([y.ground], x.start, x.end)
    return path("grid", grid) + path("axis", axis)


def _level(heights: list[float], left: float, right: float) -> str:
    start, length = number(left), number(right - left)
    return "".join([f"M{start} {number(y)}h{length}" for y in heights])


@lru_cache(maxsize=256)  # figures often share their x axis
def _upright(places: tuple[float, ...], top: float, bottom: float) -> str:
    start, length = number(top), number(bottom - top)
    return "".join([f"M{number(x)} {start}v{length}" for x in places])
