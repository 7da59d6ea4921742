"""A matplotlib backend that writes bare SVG paths, and leaves their looks to figures.css.

matplotlib's own SVG backend repeats a style on every path, and importing it (or the base class of all backends)
loads the font manager, which takes a tenth of a second, and far longer on a new machine.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform, Transform

from sitegen.rendering.figures.surface import Array

_MOVE = int(Path.MOVETO)
_TOLERANCE = 0.15  # how far a simplified curve may stray


def _artist(linestyle: Literal["-", "none"], marker: str) -> Line2D:
    """An artist with every setting pinned by which a matplotlibrc could change its path."""
    pinned: dict[str, Any] = {"color": "k", "fillstyle": "full", "markersize": 1, "path_effects": []}
    return Line2D([], [], linestyle=linestyle, marker=marker, transform=IdentityTransform(), **pinned)


_ARTISTS = {"line": _artist("-", "none"), "dots": _artist("none", "o")}


class Stroke(NamedTuple):
    """Rows of x and y on the page. A row of NaN lifts the pen."""

    points: Array
    classes: str
    form: Literal["line", "dots"] = "line"

    def svg(self) -> str:
        if not len(self.points):
            return ""
        artist = copy(_ARTISTS[self.form])  # far quicker than making one
        artist.set_data(self.points[:, 0], self.points[:, 1])
        backend: Any = _Backend()
        artist.draw(backend)
        return f'<path class="{self.classes}" d="{backend.steps}"/>' if backend.steps else ""


class _Backend:
    """As much of a renderer, and of its graphics context, as a `Line2D` asks for."""

    _raster_depth = 0
    _rasterizing = False
    steps = ""

    def _ignore(self, *args: object, **kwargs: object) -> None:
        """Groups, colours and widths mean nothing here."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return self._ignore

    def new_gc(self) -> "_Backend":
        return self

    def points_to_pixels(self, points: float) -> float:
        return points

    def draw_path(self, gc: object, path: Path, transform: Transform) -> None:
        path.simplify_threshold = _TOLERANCE
        path = path.cleaned(transform, remove_nans=True, simplify=True)
        tenths = np.rint(np.asarray(path.vertices)[:-1] * 10).astype(int).tolist()
        steps, last_x, last_y = [], 0, 0
        for (x, y), code in zip(tenths, np.asarray(path.codes).tolist(), strict=False):
            dx, dy, last_x, last_y = (x - last_x) / 10, (y - last_y) / 10, x, y
            if code == _MOVE:
                steps.append(f"M{x / 10:g} {y / 10:g}")
            elif dx or dy:
                steps.append(f"l{dx:g} {dy:g}" if dx and dy else f"h{dx:g}" if dx else f"v{dy:g}")
        self.steps = "".join(steps).replace(" -", "-")

    def draw_markers(self, gc: object, marker: Path, size: Transform, path: Path, *rest: object) -> None:
        """A dot is the round cap of a line of no length, so that the stylesheet sets its size."""
        self.steps = "".join(f"M{x:g} {y:g}h0" for x, y in np.asarray(path.vertices).round(1).tolist())
