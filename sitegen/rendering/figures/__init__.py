"""Charts as inline SVG, with real text, in the colours and type of the page (see theme/assets/figures.css)."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from sitegen.model.charts import Chart
from sitegen.model.shapes import Shape, Spans, Spots, Trace
from sitegen.problems import Mistake
from sitegen.rendering.figures.composition import composed
from sitegen.rendering.figures.frame import left_margin
from sitegen.rendering.figures.scales import limits
from sitegen.rendering.figures.scene import Scene, scene_of
from sitegen.rendering.figures.surface import WIDTH
from sitegen.rendering.figures.text import one_line


def draw(chart: Chart, id: str) -> str:
    """An `<svg>` element, whose only id is `id` with "-svg" after it."""
    return draw_states([chart], id)[0]


def draw_states(charts: Sequence[Chart], id: str) -> list[str]:
    """One figure in each state of its controls. Its horizontal axis stays put while the reader moves them."""
    try:
        scenes = [scene_of(chart) for chart in charts]
        if len(scenes) > 1:
            scenes = _aligned(scenes)
        return [_svg(chart, scene, id) for chart, scene in zip(charts, scenes, strict=True)]
    except OverflowError:
        raise Mistake("a number is too large to draw; keep within ±1e300") from None


def _aligned(scenes: list[Scene]) -> list[Scene]:
    lows, highs = zip(*(limits(scene, "x") for scene in scenes), strict=True)
    widest = (min(lows), max(highs))
    scenes = [scene if scene.x.names else replace(scene, x=replace(scene.x, limits=widest)) for scene in scenes]
    margin = max(left_margin(scene, limits(scene, "y")) for scene in scenes)
    return [replace(scene, least_margin=margin) for scene in scenes]


def _svg(chart: Chart, scene: Scene, id: str) -> str:
    parts, height = composed(scene)
    observed = [shape for item in scene.items if not item.mark.is_sampled for shape in item.shapes]
    is_dense = any(map(_is_dense, observed))
    alternative = escape(one_line(chart.description or chart.caption) or "A chart")
    return (
        f'<svg id="{escape(id)}-svg" class="chart{" dense" * is_dense}" role="img" aria-label="{alternative}" '
        f'viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}">'
        f"{''.join(part.svg() for part in parts)}</svg>"
    )


def _is_dense(shape: Shape) -> bool:
    """Whether it has so many points that the strokes of the whole chart should be finer."""
    if isinstance(shape, Spans):
        return len(shape.at) > 60
    return isinstance(shape, Trace | Spots) and len(shape.x) > (300 if isinstance(shape, Trace) else 60)
