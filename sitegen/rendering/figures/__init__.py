"""Charts as inline SVG, with real text, in the colours and type of the page (see theme/assets/figures.css)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from typing import NamedTuple

import numpy as np

from sitegen.model.axes import Axis, Span
from sitegen.model.charts import Chart
from sitegen.model.shapes import Shape, Spans, Spots, Trace
from sitegen.problems import Mistake
from sitegen.progress import tracked
from sitegen.rendering.figures.composition import composed
from sitegen.rendering.figures.frame import Reach, left_margin
from sitegen.rendering.figures.limits import limits_of
from sitegen.rendering.figures.scales import Scale
from sitegen.rendering.figures.scene import Scene, scene_of
from sitegen.rendering.figures.surface import WIDTH
from sitegen.rendering.figures.text import one_line
from sitegen.stats.numerical.floats import hull

_LEAST_PERCENT = 20  # of a shared axis, that each state must fill


class LaidOut(NamedTuple):
    """A chart whose axes are settled."""

    chart: Chart
    framed: list[tuple[Scene, Reach]]  # the chart itself, and those below it

    def svg(self, id: str) -> str:
        """An `<svg>` element, whose only id is `id` with "-svg" after it."""
        with _within_floats():
            return _svg(self.chart, self.framed, id)


def draw(chart: Chart, id: str) -> str:
    return laid_out([chart])[0].svg(id)


def laid_out(charts: Sequence[Chart]) -> list[LaidOut]:
    """One figure in each state of its controls. Its horizontal axis stays put, if it can, while they move."""
    with _within_floats():
        states = [[scene_of(part) for part in (chart, *chart.below)] for chart in tracked(charts, "laying out state")]
        if len(states) > 1 and len(set(map(len, states))) == 1:
            by_part = [_aligned(scenes) for scenes in zip(*states, strict=True)]
            framed = [list(parts) for parts in zip(*by_part, strict=True)]
        else:
            framed = [[(scene, _own_reach(scene)) for scene in scenes] for scenes in states]
    return list(map(LaidOut, charts, framed))


@contextmanager
def _within_floats() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        raise Mistake("a number is too large to draw; keep within ±1e300") from None


def _own_reach(scene: Scene) -> Reach:
    return Reach(limits_of(scene, "x"), limits_of(scene, "y"))


def _aligned(scenes: Sequence[Scene]) -> list[tuple[Scene, Reach]]:
    """The states of one chart, with the same left margin and, if they can share it, the same x axis."""
    across = [limits_of(scene, "x") for scene in scenes]
    widest = hull(across)
    if all(_can_share(scene.x, own, widest) for scene, own in zip(scenes, across, strict=True)):
        scenes = [
            scene if scene.x.limits == widest else scene._replace(x=replace(scene.x, limits=widest)) for scene in scenes
        ]
        across = [widest] * len(scenes)
    up = [limits_of(scene, "y") for scene in scenes]
    margin = max(map(left_margin, scenes, up))
    return [(scene, Reach(x, y, margin)) for scene, x, y in zip(scenes, across, up, strict=True)]


def _can_share(axis: Axis, own: Span, widest: Span) -> bool:
    """Not if the author set the range, or if this state would be squeezed into a corner of it."""
    if axis.names or axis.is_pinned:
        return False
    if axis.limits:
        return True
    start, end = Scale(*widest, axis.scale == "log", 0, 100).places(own)
    return end - start >= _LEAST_PERCENT


@np.errstate(all="ignore")  # what has no place on the page falls at infinity, or is NaN
def _svg(chart: Chart, framed: list[tuple[Scene, Reach]], id: str) -> str:
    content = ""
    height = 0
    is_dense = False
    for scene, reach in framed:
        own, own_height = composed(scene, reach)
        content += f'<g transform="translate(0 {height})">{own}</g>' if height else own
        height += own_height
        for item in scene.items:
            is_dense = is_dense or (not item.mark.is_sampled and any(map(_is_dense, item.shapes)))
    alternative = escape(one_line(chart.description or chart.caption) or "A chart")
    return (
        f'<svg id="{escape(id)}-svg" class="chart{" dense" * is_dense}" role="img" aria-label="{alternative}" '
        f'viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}">{content}</svg>'
    )


def _is_dense(shape: Shape) -> bool:
    """Whether it has so many points that the strokes of the whole chart should be finer."""
    if isinstance(shape, Spans):
        return len(shape.at) > 60
    return isinstance(shape, (Trace, Spots)) and len(shape.x) > (300 if isinstance(shape, Trace) else 60)
