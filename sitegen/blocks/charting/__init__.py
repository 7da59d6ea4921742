"""Charts from columns: say which marks show what, and the axes, colours, labels and caption follow.

    chart_of([Layer("histogram", x=waits), Layer("rule", x=2, label="True mean")], x_label="Minutes")

This is the `plot` block without its expressions.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sitegen.blocks.charting.layers import Layer
from sitegen.blocks.charting.rulers import Ruler
from sitegen.blocks.charting.sketch import Sketch
from sitegen.model.charts import Chart
from sitegen.values.formats import Format

__all__ = ["Layer", "chart_of", "together"]


def chart_of(
    layers: Sequence[Layer],
    caption: str = "",
    description: str = "",
    *,
    x_label: str | None = None,
    y_label: str | None = None,
    x_format: Format | None = None,
    y_format: Format | None = None,
    x_range: Sequence[Any] | None = None,
    y_range: Sequence[Any] | None = None,
    log_x: bool = False,
    log_y: bool = False,
) -> Chart:
    x = Ruler("x", x_label, x_format, x_range, log_x)
    y = Ruler("y", y_label, y_format, y_range, log_y)
    return Sketch(layers, x, y).chart(caption, description)


def together(charts: Sequence[Chart], caption: str, description: str = "") -> Chart:
    """One figure of a few charts that share no axis, one above another."""
    first, *others = (replace(chart, aspect=0.42) if len(charts) > 1 else chart for chart in charts)
    return replace(first, below=others, caption=caption, description=description)
