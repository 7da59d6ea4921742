"""Bare SVG paths, whose looks are left to figures.css.

matplotlib's own SVG backend repeats a style on every path, and importing it (or any `Axes`) loads the font manager,
which takes a tenth of a second, and far longer on a new machine.
"""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.numerical.floats import Floats

_MOST_FINE_DOTS = 120
_LIFTED = -(10**8)  # stands for NaN among whole numbers


class _Tenths(dict[int, str]):
    """Lengths as they are written. A page has room for only a few thousand."""

    def __missing__(self, count: int) -> str:
        text = self[count] = f"{count / 10:g}"
        return text


_TENTHS = _Tenths()


class Stroke(NamedTuple):
    """Rows of x and y on the page. A row of NaN lifts the pen."""

    points: Floats
    classes: str
    form: Literal["line", "dots"] = "line"

    def svg(self) -> str:
        return path(self.classes, _dots(self.points) if self.form == "dots" else _lines(self.points))


class Blocks(NamedTuple):
    """Rectangles, as rows of left, top, right and bottom."""

    boxes: Floats
    classes: str
    colour: str = ""  # in place of that of its classes

    def svg(self) -> str:
        outlines = [
            f"M{_TENTHS[left]} {_TENTHS[bottom]}"
            f"v{_TENTHS[top - bottom]}h{_TENTHS[right - left]}v{_TENTHS[bottom - top]}z"
            for left, top, right, bottom in _in_tenths(self.boxes).tolist()
        ]
        without_idle_steps = "".join(outlines).replace("h0v", "v").replace("v0h", "h").replace("v0v0z", "z")
        return path(self.classes, without_idle_steps.replace("v0z", "z"), self.colour)


Path: TypeAlias = Stroke | Blocks


def path(classes: str, steps: str, colour: str = "") -> str:
    coloured = f' color="{colour}"' if colour else ""
    return f'<path class="{classes}"{coloured} d="{steps.replace(" -", "-")}"/>' if steps else ""


def dot_strokes(points: Floats, classes: str) -> list[Stroke]:
    """A hollow dot is a small one, in the paper's colour, on a full one."""
    strokes = [Stroke(points, classes, "dots")]
    if "hollow" in classes:
        strokes.append(Stroke(points, "dots large hole" if "large" in classes else "dots hole", "dots"))
    return strokes


def segments(ends: Floats) -> Floats:
    """Rows of a start and an end, as one run of points with the pen lifted between them."""
    points = np.empty((len(ends), 6))
    points[:, :4] = ends
    points[:, 4:] = np.nan
    return points.reshape(-1, 2)


def _in_tenths(places: Floats) -> NDArray[np.intp]:
    return np.rint(places * 10).astype(np.intp)


def _lines(points: Floats) -> str:
    steps: list[str] = []
    last_x = last_y = _LIFTED
    for x, y in zip(*_in_tenths(np.fmax(points, _LIFTED / 10)).T.tolist(), strict=True):
        if y == _LIFTED:
            pass
        elif last_y == _LIFTED:
            steps.append(f"M{_TENTHS[x]} {_TENTHS[y]}")
        elif x != last_x:
            across = _TENTHS[x - last_x]
            steps.append(f"h{across}" if y == last_y else f"l{across} {_TENTHS[y - last_y]}")
        elif y != last_y:
            steps.append(f"v{_TENTHS[y - last_y]}")
        last_x, last_y = x, y
    return "".join(steps)


def _dots(points: Floats) -> str:
    """A dot is the round cap of a line of no length, so that the stylesheet sets its size."""
    if len(points) <= _MOST_FINE_DOTS:
        return "".join([f"M{_TENTHS[x]} {_TENTHS[y]}h0" for x, y in _in_tenths(points).tolist()])
    whole = np.rint(points).astype(int)
    in_strips = whole[np.lexsort((whole[:, 0], whole[:, 1] // 8))]  # short steps take few digits
    return "".join(f"m{dx} {dy}h0" for dx, dy in np.diff(in_strips, axis=0, prepend=0).tolist())
