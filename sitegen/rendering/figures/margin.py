"""Labels in the right margin, at the ends of lines that run too close together to hold them in between."""

import numpy as np

from sitegen.model.shapes import Trace
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.labels import DirectLabel, label_class
from sitegen.rendering.figures.scene import Item, Scene
from sitegen.rendering.figures.surface import LINE
from sitegen.rendering.figures.text import Text, width

_LEADER = 24
_WIDEST = 220


def margin_width(scene: Scene, items: list[Item]) -> int | None:
    """The room that these labels need, if they may have it: given limits promise that the axis stays put."""
    if scene.x.limits or not items or not all(isinstance(item.shapes[0], Trace) for item in items):
        return None
    widest = max(width(item.label) for item in items)
    return round(widest + _LEADER + 1) if widest <= _WIDEST else None


def margin_labels(lines: list[Drawn], frame: Frame) -> list[DirectLabel]:
    """The labels, or none if the ends of the lines cannot be told apart or are too many."""
    lines = sorted(lines, key=lambda line: line.first.anchors[-1, 1])
    x, y = np.array([line.first.anchors[-1] for line in lines]).reshape(-1, 2).T.round(1)
    edge = frame.plot.right
    stacked = LINE * np.arange(len(lines))
    highest = frame.ceiling + LINE / 2 + 1
    lowest = frame.plot.bottom - LINE * (len(lines) - 1) - 3
    if (x < edge - 1).any() or (np.diff(y) < 3).any() or lowest < highest:
        return []
    # Halfway between pushing crowded labels down and pushing them up.
    down = np.maximum.accumulate(y - stacked)
    up = np.minimum.accumulate((y - stacked)[::-1])[::-1]
    levels = (np.clip((down + up) / 2, highest, lowest) + stacked).round(1)
    labels = []
    for line, end, level in zip(lines, y, levels, strict=True):
        text = Text(line.item.label, edge + _LEADER, level, 1, 0, label_class(line.item))
        leader = np.array([[edge + 6, end], [edge + _LEADER - 4, level]])
        labels.append(DirectLabel(text, Stroke(leader, f"leader {line.item.colour}")))
    taken = [text.box() for text in frame.texts]
    return [] if any(label.text.box().meets(taken) for label in labels) else labels
