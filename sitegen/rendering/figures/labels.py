"""Direct labels: each goes next to its own mark, on the best spot that is clear of all ink and text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sitegen.model.shapes import Fill, Spans, Spots, Tiles, Trace
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.clearance import Ink, overlaps, within
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.scene import Item, stands_on_zero
from sitegen.rendering.figures.surface import COLOURS, LINE, WIDTH, Rect, colour_class
from sitegen.rendering.figures.text import Text, width, wrap
from sitegen.stats.numerical.floats import Floats

_MOST_ANCHORS = 32
_WIDEST = 420
_WIDEST_UNBROKEN = 150
_LEADERS = (28, 56)
_WORD_SPACE = 12
# The sides of an anchor that a label may take: across, down, and how much worse that side reads.
_AROUND = np.array(
    [(0, -1, 0), (1, -1, 0.1), (-1, -1, 0.15), (1, 0, 0.2), (-1, 0, 0.3), (1, 1, 0.3), (-1, 1, 0.3), (0, 1, 0.4)]
).T
_ON = np.zeros((3, 1))


class DirectLabel(NamedTuple):
    text: Text
    leader: Stroke | None


def direct_labels(
    wanted: list[Drawn], drawn: list[Drawn], frame: Frame, right: float = WIDTH
) -> list[DirectLabel] | Item:
    """The labels of the wanted marks, or else the first whose label has no clear place."""
    if not wanted:
        return []
    room = frame.plot._replace(top=frame.ceiling, right=right)
    ink = Ink((one.ink for one in drawn), room.bottom + LINE)
    taken = [text.box() for text in frame.texts if text.y <= room.bottom]
    labels = []
    for one in sorted(wanted, key=lambda one: len(one.anchors)):  # those with least choice go first
        rivals = [other.ink for other in drawn if _rivals(one.item, other.item)]
        label = _place(one, _Surroundings(room, ink, Ink(rivals, room.bottom + LINE), taken, len(wanted)))
        if not label:
            return one.item
        labels.append(label)
        taken.append(label.text.box())
        if label.leader:
            taken.append(Rect(*label.leader.points.min(axis=0), *label.leader.points.max(axis=0)))
    return labels


def label_class(item: Item) -> str:
    if "stacked" in item.shapes[0].looks:
        return "name"  # it lies on its own colour
    return f"halo {'tinted ' * (item.is_tinted or isinstance(item.shapes[0], Fill))}{colour_class(item.mark.colour)}"


class _Surroundings(NamedTuple):
    room: Rect
    ink: Ink
    rivals: Ink  # the marks that the label could be taken to name
    taken: list[Rect]
    labels: int


def _rivals(item: Item, other: Item) -> bool:
    differs = other.mark.colour != item.mark.colour
    is_alike = type(other.shapes[0]) is type(item.shapes[0])
    if isinstance(item.shapes[0], Fill) and item.is_tinted:
        return differs and is_alike
    return differs or (isinstance(item.shapes[0], Trace) and is_alike and other is not item)


def _place(drawn: Drawn, around: _Surroundings) -> DirectLabel | None:
    item, words = drawn.item, drawn.item.label
    points, costs = _anchors(drawn)
    # Where a rival runs through the anchor only colour tells whose label it is, which will do until colours repeat.
    shared = around.rivals.touches(np.vstack([points, points]), 2)
    costs[shared] += np.inf if isinstance(item.shapes[0], Trace) and around.labels > COLOURS else 3
    for gap, choices in _attempts(item):
        anchors, sides = points.repeat(choices.shape[1], axis=1), np.tile(choices[:2], len(costs))
        # A corner is nearer than a side, because the letters do not fill a line's height.
        hooks = anchors + sides * (gap if gap in _LEADERS else [[gap], [gap - 2]])
        cost = (costs[:, None] + choices[2]).ravel()
        if gap in _LEADERS:
            paths = np.vstack([np.minimum(anchors, hooks), np.maximum(anchors, hooks)])
            cost[overlaps(paths, around.taken) | around.rivals.touches(paths, 2)] = np.inf
        for wide, lines in _settings(words):
            half = np.array([[wide], [lines * LINE]]) / 2
            boxes = np.vstack([hooks + (sides - 1) * half, hooks + (sides + 1) * half])
            best = _best(boxes, cost, around)
            if best is not None:
                (x, y), (across, down) = hooks[:, best].tolist(), sides[:, best].astype(int).tolist()
                ends = np.array([anchors[:, best], hooks[:, best] - 2 * sides[:, best]]).round(1)
                leader = Stroke(ends, f"leader {colour_class(item.mark.colour)}") if gap in _LEADERS else None
                return DirectLabel(Text(words, x, y, across, down, label_class(item), wide, lines), leader)
    return None


def _best(boxes: Floats, cost: Floats, around: _Surroundings) -> int | None:
    """The clear box that costs least, once nearness to rivals is counted."""
    letters = boxes + np.array([[0], [2], [0], [-2]])
    clear = within(boxes, around.room) & ~around.ink.touches(letters) & ~overlaps(boxes, around.taken, _WORD_SPACE)
    candidates = np.flatnonzero(clear & np.isfinite(cost))
    if not candidates.size:
        return None
    boxes = boxes[:, candidates]
    crowding = 1.5 * around.rivals.touches(boxes, 6) + 0.5 * around.rivals.touches(boxes, 18)
    return int(candidates[(cost[candidates] + crowding).round(6).argmin()])


def _anchors(drawn: Drawn) -> tuple[Floats, Floats]:
    """Some points of a mark, which cost more the further they are from where a reader looks first."""
    points, shape = drawn.anchors, drawn.item.shapes[0]
    x, y = points.T
    highest = y <= y.min() + 0.05
    hump = min(y[0], y[-1]) - y.min() > 8
    if isinstance(shape, Fill):
        first = points.mean(axis=0)
    elif isinstance(shape, Spans) and shape.looks == "rule":
        first = points[(x - y).argmax()]
    elif (isinstance(shape, Spans) and not stands_on_zero(shape)) or (isinstance(shape, Trace) and not hump):
        first = points[-1]
    else:
        first = np.array([x[highest].mean(), y.min()])
    distance = np.hypot(x - first[0], y - first[1]).round(3)
    chosen = np.append(distance.argmin(), np.arange(0, len(points), len(points) // _MOST_ANCHORS + 1))
    return points[chosen].T.round(1), distance[chosen] / 200


def _attempts(item: Item) -> Iterator[tuple[float, Floats]]:
    """Distances from the anchor, each with its sides: first close by, then at the end of a leader line."""
    spots = [shape for shape in item.shapes if isinstance(shape, Spots)]
    if isinstance(item.shapes[0], Fill):
        yield 0, _ON
    elif isinstance(item.shapes[0], Tiles) and item.is_tinted:
        yield 7, _AROUND[:, [0, -1]]
    elif spots:
        yield 14 if "large" in spots[0].looks else 10, _AROUND
    else:
        yield 6, _AROUND
    yield from ((length, _AROUND) for length in _LEADERS)


def _settings(words: str) -> Iterator[tuple[float, int]]:
    """The widths and numbers of lines that hold a label whole."""
    whole = width(words)
    if whole <= _WIDEST:
        yield whole, 1
    for share in (2, 3) if _WIDEST_UNBROKEN < whole < 3 * _WIDEST else ():
        room = min(whole / share + 50, _WIDEST)
        lines = wrap(words, room, 4)
        if len(lines) <= 3 and " ".join(lines) == words:
            yield room, len(lines)
