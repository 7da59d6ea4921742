"""Putting a figure together. Labels go beside their marks if they can, then in the margin, and last in a key."""

from sitegen.model.charts import Area, Box, Chart, Mark, Rule
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.frame import Frame, frame, key_room
from sitegen.rendering.figures.key import Key, key
from sitegen.rendering.figures.labels import Label, direct_labels
from sitegen.rendering.figures.margin import margin_labels, margin_width
from sitegen.rendering.figures.shapes import Shape, shapes, style
from sitegen.rendering.figures.text import Text, one_line

_MOST_DIRECT_LABELS = 16


def parts(chart: Chart) -> list[Stroke | Text]:
    """All that is painted, from the back to the front."""
    # Marks that look alike and have one label are labelled once.
    direct = list({(label, style(mark)): mark for mark in chart.marks if (label := one_line(mark.label))}.values())
    keyed: list[Mark] = []
    if len(direct) > _MOST_DIRECT_LABELS:
        direct, keyed = keyed, direct
    while True:
        legend = key(keyed, key_room(chart))
        axes = frame(chart, legend.height)
        drawn = shapes(chart.marks, axes)
        outcome = direct_labels(_visible(direct, drawn), drawn, axes)
        if not isinstance(outcome, Mark):
            return _stacked(axes, drawn, outcome, legend)
        # Either all series are in the key or none is, and likewise all that annotates them.
        group = [mark for mark in direct if _annotates(mark) == _annotates(outcome)]
        direct = [mark for mark in direct if _annotates(mark) != _annotates(outcome)]
        if in_margin := _with_margin(chart, group, direct, legend):
            return in_margin
        keyed += group


def _with_margin(chart: Chart, lines: list[Mark], others: list[Mark], legend: Key) -> list[Stroke | Text] | None:
    if not (margin := margin_width(chart, lines)):
        return None
    axes = frame(chart, legend.height, margin)
    drawn = shapes(chart.marks, axes)
    if not (at_ends := margin_labels(_visible(lines, drawn), axes)):
        return None
    inside = direct_labels(_visible(others, drawn), drawn, axes, right=axes.plot.right)
    return None if isinstance(inside, Mark) else _stacked(axes, drawn, at_ends + inside, legend)


def _annotates(mark: Mark) -> bool:
    return isinstance(mark, Rule | Box | Area)


def _visible(marks: list[Mark], drawn: list[Shape]) -> list[Shape]:
    wanted = set(map(id, marks))
    return [shape for shape in drawn if id(shape.mark) in wanted and len(shape.anchors)]


def _stacked(axes: Frame, drawn: list[Shape], labels: list[Label], legend: Key) -> list[Stroke | Text]:
    """Text lies under the marks, so that its halo hides grid lines but no data and no tint."""
    return [
        *axes.strokes,
        *axes.texts,
        *(part for label in labels for part in label if part),
        *(stroke for shape in drawn for stroke in shape.strokes),
        *legend.strokes,
        *legend.texts,
    ]
