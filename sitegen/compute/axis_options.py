"""Reads `x_label`, `y_label`, `x_format` and `y_format`, which any block that shows a figure takes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from sitegen.compute.table_options import possible_views, read_format
from sitegen.model.article import AXIS_OPTIONS
from sitegen.model.axes import Axis
from sitegen.model.charts import Chart
from sitegen.model.outline import Node, as_scalar
from sitegen.model.results import View
from sitegen.problems import Mistake


def with_axis_options(
    view: View, options: Mapping[str, Node], label: Callable[[str], str], all_views: Iterable[Callable[[], View]]
) -> View:
    """`label` fills in a label's values. `all_views` are the block's, made only to tell whether it has a figure."""
    written = {key: node for key, node in options.items() if key in AXIS_OPTIONS}
    if not written:
        return view
    if isinstance(view, Chart):
        return replace(view, x=_changed(view.x, "x", written, label), y=_changed(view.y, "y", written, label))
    if not any(isinstance(other, Chart) for other in possible_views(all_views)):
        option, node = next(iter(written.items()))
        raise Mistake(f"`{option}` is for figures, and this block has none", node.place)
    return view


def _changed(axis: Axis, direction: str, written: Mapping[str, Node], label: Callable[[str], str]) -> Axis:
    if title := written.get(f"{direction}_label"):
        axis = replace(axis, label=label(as_scalar(title).phrase))
    if node := written.get(f"{direction}_format"):
        format = read_format(as_scalar(node))
        suited = ("date", "month", "year") if axis.ticks == "dates" else ()
        suits = format.name not in ("date", "month") if axis.holds_numbers else format.name in suited
        if not suits:
            raise Mistake(f"`{format.name}` is no format for what the `{direction}` axis holds", node.place)
        axis = replace(axis, format=format)
    return axis
