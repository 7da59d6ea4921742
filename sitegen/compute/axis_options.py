"""Reads `x_label`, `y_label`, `x_format` and `y_format`, which any block that shows a figure takes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from sitegen.compute.parameters import read_format
from sitegen.compute.table_options import possible_views
from sitegen.model.article import AXIS_OPTIONS
from sitegen.model.axes import Axis
from sitegen.model.charts import Chart
from sitegen.model.outline import Node, as_scalar
from sitegen.model.results import View
from sitegen.problems import Mistake
from sitegen.values.formats import Format


def with_axis_options(
    view: View, options: Mapping[str, Node], label: Callable[[str], str], all_views: Iterable[Callable[[], View]]
) -> View:
    """`label` fills in a label's values. `all_views` are the block's, made only to tell whether it has a figure."""
    written = {key: node for key, node in options.items() if key in AXIS_OPTIONS}
    if not written:
        return view
    if isinstance(view, Chart):
        charts = [view, *view.below]
        across = _changed([chart.x for chart in charts], "x", written, label)
        up = _changed([chart.y for chart in charts], "y", written, label)
        first, *below = (replace(chart, x=x, y=y) for chart, x, y in zip(charts, across, up, strict=True))
        return replace(first, below=below)
    if not any(isinstance(other, Chart) for other in possible_views(all_views)):
        option, node = next(iter(written.items()))
        raise Mistake(f"`{option}` is for figures, and this block has none", node.place)
    return view


def _changed(axes: list[Axis], direction: str, written: Mapping[str, Node], label: Callable[[str], str]) -> list[Axis]:
    """The axes of all the charts in one figure."""
    if node := written.get(f"{direction}_label"):
        titles = dict.fromkeys(f"`{axis.label}`" for axis in axes)
        if len(titles) > 1:
            raise Mistake(
                f"one `{direction}_label` cannot name the different axes of this figure ({', '.join(titles)}); "
                "show each in a block of its own, as with `of` in `bayes`",
                node.place,
            )
        title = label(as_scalar(node).phrase)
        axes = [replace(axis, label=title) for axis in axes]
    if node := written.get(f"{direction}_format"):
        format = read_format(as_scalar(node))
        if not any(_suits(format, axis) for axis in axes):
            raise Mistake(f"`{format.name}` is no format for what the `{direction}` axis holds", node.place)
        axes = [replace(axis, format=format) if _suits(format, axis) else axis for axis in axes]
    return axes


def _suits(format: Format, axis: Axis) -> bool:
    if axis.holds_numbers:
        return format.name not in ("date", "month")
    return axis.ticks == "dates" and format.name in ("date", "month", "year")
