"""Bare SVG paths, whose looks are left to figures.css.

matplotlib's own SVG backend repeats a style on every path, and importing it (or any `Axes`) loads the font manager,
which takes a tenth of a second, and far longer on a new machine.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from sitegen.stats.numerical.floats import Floats

_TOLERANCE = 0.15  # how far a simplified line may stray
_WORTH_SIMPLIFYING = 400  # points; fewer weigh too little to repay importing matplotlib
_MOST_FINE_DOTS = 120


class Stroke(NamedTuple):
    """Rows of x and y on the page. A row of NaN lifts the pen."""

    points: Floats
    classes: str
    form: Literal["line", "closed", "dots"] = "line"
    colour: str = ""  # in place of that of its classes

    def svg(self) -> str:
        if not len(self.points):
            return ""
        steps = _dots(self.points) if self.form == "dots" else _lines(self.points, "z" * (self.form == "closed"))
        colour = f' color="{self.colour}"' if self.colour else ""
        return f'<path class="{self.classes}"{colour} d="{steps.replace(" -", "-")}"/>' if steps else ""


def simplified(line: Floats) -> Floats:
    """A long line without the points that do not change its course."""
    if len(line) < _WORTH_SIMPLIFYING:
        return line
    from matplotlib.path import Path

    path = Path(line)
    path.simplify_threshold = _TOLERANCE
    cleaned = path.cleaned(remove_nans=True, simplify=True)
    starts = np.flatnonzero(np.asarray(cleaned.codes) == Path.MOVETO)
    return np.insert(np.asarray(cleaned.vertices, float)[:-1], starts[1:], np.nan, axis=0)


def _lines(points: Floats, close: str) -> str:
    known = ~np.isnan(points[:, 0] + points[:, 1])
    starts = np.flatnonzero((known & ~np.append(False, known[:-1]))[known]).tolist()
    if not starts:
        return ""
    tenths = np.rint(points[known] * 10).astype(int)
    moves = tenths[1:] - tenths[:-1]
    steps = ["", *map(_step, *moves.T.tolist())]
    for start, (x, y) in zip(starts, tenths[starts].tolist(), strict=True):
        steps[start] = f"{close if start else ''}M{x / 10:g} {y / 10:g}"
    return "".join(steps) + close


@lru_cache(maxsize=8192)
def _step(dx: int, dy: int) -> str:
    """Given in tenths."""
    if dx and dy:
        return f"l{dx / 10:g} {dy / 10:g}"
    return f"h{dx / 10:g}" if dx else f"v{dy / 10:g}" if dy else ""


def _dots(points: Floats) -> str:
    """A dot is the round cap of a line of no length, so that the stylesheet sets its size."""
    if len(points) <= _MOST_FINE_DOTS:
        return "".join(f"M{x:g} {y:g}h0" for x, y in points.round(1).tolist())
    whole = np.rint(points).astype(int)
    in_strips = whole[np.lexsort((whole[:, 0], whole[:, 1] // 8))]  # short steps take few digits
    return "".join(f"m{dx} {dy}h0" for dx, dy in np.diff(in_strips, axis=0, prepend=0).tolist())
