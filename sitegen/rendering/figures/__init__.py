"""Charts as inline SVG, with real text, in the colours and type of the page (see theme/assets/figures.css)."""

from html import escape

from sitegen.model.charts import Chart
from sitegen.problems import Mistake
from sitegen.rendering.figures.composition import parts
from sitegen.rendering.figures.frame import height
from sitegen.rendering.figures.shapes import check, is_dense
from sitegen.rendering.figures.surface import WIDTH
from sitegen.rendering.figures.text import one_line


def draw(chart: Chart, id: str) -> str:
    """An `<svg>` element, whose only id is `id` with "-svg" after it."""
    for mark in chart.marks:
        check(mark)
    try:
        content = "".join(part.svg() for part in parts(chart))
    except OverflowError:
        raise Mistake("a number is too large to draw; keep within ±1e300") from None
    classes = "chart dense" if any(map(is_dense, chart.marks)) else "chart"
    alternative = escape(one_line(chart.description or chart.caption) or "A chart")
    return (
        f'<svg id="{escape(id)}-svg" class="{classes}" role="img" aria-label="{alternative}" '
        f'viewBox="0 0 {WIDTH} {height(chart)}" width="{WIDTH}" height="{height(chart)}">'
        f"{content}</svg>"
    )
