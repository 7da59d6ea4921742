"""Direct labels: each goes next to its own mark, on the best spot that is clear of all ink and text."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from sitegen.model.shapes import Fill, Shape, Spans, Spots, Tiles, Trace
from sitegen.rendering.figures.canvas import Stroke
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.frame import Frame
from sitegen.rendering.figures.ink import Ink, touches
from sitegen.rendering.figures.scene import Item, stands_on_zero
from sitegen.rendering.figures.surface import COLOURS, LINE, WIDTH, Rect
from sitegen.rendering.figures.text import Text, width, wrap
from sitegen.stats.numerical.floats import Floats

_MOST_ANCHORS = 32
_WIDEST = 420
_WIDEST_UNBROKEN = 150
_LEADERS = (28, 56)
_WORD_SPACE = 12
_COST_OF_DISTANCE = 1 / 200
_COST_OF_RIVALS_NEAR = 0.5
_COST_OF_RIVALS_CLOSE = 2.0


class DirectLabel(NamedTuple):
    text: Text
    leader: Stroke | None


# Of an anchor: across, down, and how much worse a label reads there.
_Side: TypeAlias = tuple[Literal[-1, 0, 1], Literal[-1, 0, 1], float]
_ABOVE: _Side = (0, -1, 0.0)
_BELOW: _Side = (0, 1, 0.4)
_AROUND: Sequence[_Side] = (  # from the best
    _ABOVE,
    (1, -1, 0.1),
    (-1, -1, 0.15),
    (1, 0, 0.2),
    (-1, 0, 0.3),
    (1, 1, 0.3),
    (-1, 1, 0.3),
    _BELOW,
)
_AT_A_DISTANCE = [(length, _AROUND) for length in _LEADERS]


def direct_labels(
    wanted: list[Drawn], drawn: list[Drawn], frame: Frame, right: float = WIDTH
) -> list[DirectLabel] | Item:
    """The labels of the wanted marks, or else the first whose label has no clear place."""
    if not wanted:
        return []
    room = Rect(frame.plot.left, frame.ceiling, right, frame.plot.bottom)
    inks = [(one.item, one.ink()) for one in drawn]
    ink = reduce(or_, [own for _, own in inks])
    taken = [text.box() for text in frame.texts if text.y <= room.bottom]
    labels = []
    for one in sorted(wanted, key=lambda one: len(one.first.anchors)):  # those with least choice go first
        rivals = reduce(or_, [own for other, own in inks if _rivals(one.item, other)] or [0])
        label = _Search(one, room, ink, rivals, taken, colours_repeat=len(wanted) > COLOURS).label()
        if not label:
            return one.item
        labels.append(label)
        taken.append(label.text.box())
        if label.leader:
            taken.append(_box_between(*label.leader.points.ravel().tolist()))
    return labels


def label_class(item: Item) -> str:
    if "stacked" in item.shapes[0].looks:
        return "name"  # it lies on its own colour
    return f"halo {'tinted ' * (item.is_tinted or isinstance(item.shapes[0], Fill))}{item.colour}"


def _rivals(item: Item, other: Item) -> bool:
    """Whether the label of `item` could be taken to name the other."""
    differs = other.mark.colour != item.mark.colour
    is_alike = type(other.shapes[0]) is type(item.shapes[0])
    if isinstance(item.shapes[0], Fill) and item.is_tinted:
        return differs and is_alike
    return differs or (isinstance(item.shapes[0], Trace) and is_alike and other is not item)


class _Search:
    """For the place of one label. It looks at the best places first, and stops when no other can be better."""

    def __init__(
        self, drawn: Drawn, room: Rect, ink: Ink, rivals: Ink, taken: list[Rect], colours_repeat: bool
    ) -> None:
        self._item = drawn.item
        self._anchors = _anchors(drawn)
        self._room = room
        self._ink = ink
        self._rivals = rivals
        self._taken = taken
        # Where a rival runs through the anchor only colour tells whose label it is, which will do until colours repeat.
        self._cost_of_sharing = math.inf if colours_repeat and isinstance(self._item.shapes[0], Trace) else 3

    def label(self) -> DirectLabel | None:
        """First close by, then at the end of a leader line."""
        for gap, sides in (_close_by(self._item), *_AT_A_DISTANCE):
            for wide, lines in _settings(self._item.label):
                if label := self._best(gap, sides, wide, lines):
                    return label
        return None

    def _best(self, gap: float, sides: Sequence[_Side], wide: float, lines: int) -> DirectLabel | None:
        """The clear box that costs least, once nearness to rivals is counted."""
        has_leader = gap in _LEADERS
        rise = gap if has_leader else gap - 2  # the letters do not fill a line's height
        tall = lines * LINE
        leftmost, topmost, rightmost, lowest = self._room
        best = None
        least = math.inf
        for distance, x, y in self._anchors:
            anchor_cost = distance * _COST_OF_DISTANCE
            if anchor_cost >= least:
                break
            if touches(self._rivals, x, y, x, y, 2.0):
                anchor_cost += self._cost_of_sharing
            for across, down, side_cost in sides:
                cost = anchor_cost + side_cost
                if cost >= least:
                    break
                hook_x, hook_y = x + across * gap, y + down * rise
                left, top = hook_x + (across - 1) * wide / 2, hook_y + (down - 1) * tall / 2
                right, bottom = left + wide, top + tall
                is_in_room = leftmost <= left and right <= rightmost and topmost <= top and bottom <= lowest
                if not is_in_room or touches(self._ink, left, top + 2, right, bottom - 2):
                    continue
                if touches(self._rivals, left, top, right, bottom, 18.0):
                    if cost + _COST_OF_RIVALS_NEAR >= least:
                        continue
                    are_close = touches(self._rivals, left, top, right, bottom, 6.0)
                    cost += _COST_OF_RIVALS_CLOSE if are_close else _COST_OF_RIVALS_NEAR
                if cost >= least or Rect(left, top, right, bottom).meets(self._taken, _WORD_SPACE):
                    continue
                if not has_leader or self._can_lead(_box_between(x, y, hook_x, hook_y)):
                    best = x, y, hook_x, hook_y, across, down
                    least = cost - 1e-9
        if not best:
            return None
        x, y, hook_x, hook_y, across, down = best
        text = Text(self._item.label, hook_x, hook_y, across, down, label_class(self._item), wide, lines)
        if not has_leader:
            return DirectLabel(text, None)
        ends = np.array([[x, y], [hook_x - 2 * across, hook_y - 2 * down]]).round(1)
        return DirectLabel(text, Stroke(ends, f"leader {self._item.colour}"))

    def _can_lead(self, path: Rect) -> bool:
        return not touches(self._rivals, *path, 2.0) and not path.meets(self._taken)


def _box_between(x: float, y: float, other_x: float, other_y: float) -> Rect:
    return Rect(min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))


def _anchors(drawn: Drawn) -> list[list[float]]:
    """Some points of a mark as distance, x and y, from the nearest to where a reader looks first."""
    x, y = drawn.first.anchors[:, 0], drawn.first.anchors[:, 1]
    first_x, first_y = _first_look(drawn.item.shapes[0], x, y)
    table = np.rint(np.array([np.hypot(x - first_x, y - first_y), x, y]).T * 10.0) / 10.0
    return sorted([table[table[:, 0].argmin()].tolist(), *table[:: len(x) // _MOST_ANCHORS + 1].tolist()])


def _first_look(shape: Shape, x: Floats, y: Floats) -> tuple[float, float]:
    """The middle of a region, the top of a rule, a hump or bars, and the end of anything else."""
    if isinstance(shape, Fill):
        return x.sum() / len(x), y.sum() / len(y)
    if isinstance(shape, Spans) and shape.looks == "rule":
        end = (x - y).argmax()
        return x[end], y[end]
    top = y.item(y.argmin())
    has_hump = min(y.item(0), y.item(-1)) - top > 8
    if (isinstance(shape, Spans) and not stands_on_zero(shape)) or (isinstance(shape, Trace) and not has_hump):
        return x[-1], y[-1]
    highest = x[y <= top + 0.05]
    return np.add.reduce(highest) / len(highest), top


def _close_by(item: Item) -> tuple[float, Sequence[_Side]]:
    """How far a label without a leader stands from its anchor, and on which sides it may."""
    if isinstance(item.shapes[0], Fill):
        return 0, [(0, 0, 0.0)]
    if isinstance(item.shapes[0], Tiles) and item.is_tinted:
        return 7, [_ABOVE, _BELOW]
    for shape in item.shapes:
        if isinstance(shape, Spots):
            return 14 if "large" in shape.looks else 10, _AROUND
    return 6, _AROUND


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
