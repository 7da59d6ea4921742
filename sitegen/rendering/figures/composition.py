"""Putting a figure together. Labels go beside their marks if they can, then in the margin, and last in a key."""

from collections import Counter
from typing import NamedTuple, Protocol

from sitegen.model.shapes import Fill, Shape, Tiles, Trace
from sitegen.rendering.figures.coincidence import show_hidden
from sitegen.rendering.figures.crowds import thin_crowd
from sitegen.rendering.figures.drawing import Drawn, drawn
from sitegen.rendering.figures.frame import MARGIN, Frame, framework
from sitegen.rendering.figures.key import Key, key
from sitegen.rendering.figures.labels import DirectLabel, direct_labels
from sitegen.rendering.figures.margin import margin_labels, margin_width
from sitegen.rendering.figures.pointing import readings
from sitegen.rendering.figures.scales import limits
from sitegen.rendering.figures.scene import Item, Scene

_MOST_DIRECT_LABELS = 16
_TINTS, _BARS, _AREAS, _LINES = range(4)  # from the back
_MOST_DOTS = 2400  # in a figure
_FEWEST_DOTS = 200  # in a panel


class Paintable(Protocol):
    def svg(self) -> str: ...


class Composition(NamedTuple):
    parts: list[Paintable]  # from the back to the front
    height: int


class _Draft(NamedTuple):
    """All but the direct labels."""

    legend: Key
    panels: list[tuple[Frame, list[Drawn]]]
    height: int


def composed(scene: Scene) -> Composition:
    # Marks that look alike and have one label are labelled once.
    labelled = {(item.label, item.mark.colour, item.shapes[0].looks): item for item in scene.items if item.label}
    direct = list(labelled.values())
    keyed: list[Item] = []
    if len(scene.panels) > 1 or len(direct) > _MOST_DIRECT_LABELS:
        direct, keyed = [], direct
    elif _are_mingled(direct):
        keyed = [item for item in direct if not item.annotates]
        direct = [item for item in direct if item.annotates]
    while True:
        draft = _draft(scene, keyed)
        frame, marks = draft.panels[0]
        outcome = direct_labels(_visible(direct, marks), marks, frame)
        if not isinstance(outcome, Item):
            return _finished(draft, outcome)
        # Either all series are in the key or none is, and likewise all that annotates them.
        group = [item for item in direct if item.annotates == outcome.annotates]
        direct = [item for item in direct if item.annotates != outcome.annotates]
        if in_margin := _with_margin(scene, group, direct, keyed):
            return in_margin
        keyed += group


def _are_mingled(items: list[Item]) -> bool:
    """Whether there are several series of bars or dots, among which a label would seem to name just one."""
    series = [item for item in items if not item.annotates and not isinstance(item.shapes[0], Trace | Fill)]
    return any(count > 1 for count in Counter(type(item.mark) for item in series).values())


def _with_margin(scene: Scene, lines: list[Item], others: list[Item], keyed: list[Item]) -> Composition | None:
    margin = margin_width(scene, lines)
    if not margin:
        return None
    draft = _draft(scene, keyed, margin)
    frame, marks = draft.panels[0]
    at_ends = margin_labels(_visible(lines, marks), frame)
    if not at_ends:
        return None
    inside = direct_labels(_visible(others, marks), marks, frame, right=frame.plot.right)
    return None if isinstance(inside, Item) else _finished(draft, at_ends + inside)


def _draft(scene: Scene, keyed: list[Item], right_margin: float = MARGIN) -> _Draft:
    legend = key(keyed)
    shades = next((shape.shades for shape in scene.shapes if isinstance(shape, Tiles) and shape.shades), None)
    if shades:
        from sitegen.rendering.figures.shades import strip  # it imports matplotlib

        below = strip(shades, legend.height)
        legend = Key(below.height, legend.strokes + below.strokes, legend.texts + below.texts)
    frames, height = framework(scene, (limits(scene, "x"), limits(scene, "y")), legend.height, right_margin)
    panels = []
    for frame, items in zip(frames, scene.panels.values(), strict=True):
        marks = [drawn(item, frame) for item in items]
        thin_crowd(marks, max(_MOST_DOTS // len(frames), _FEWEST_DOTS))
        panels.append((frame, marks))
    return _Draft(legend, panels, height)


def _visible(items: list[Item], marks: list[Drawn]) -> list[Drawn]:
    return [one for one in marks if one.item in items and len(one.anchors)]


def _finished(draft: _Draft, labels: list[DirectLabel]) -> Composition:
    """Text lies under the marks, so that its halo hides grid lines but no data and no tint."""
    parts: list[Paintable] = []
    for frame, marks in draft.panels:
        parts += [*frame.strokes, *frame.texts, *_shaded(marks, frame)]
    parts += [part for label in labels for part in label if part]
    for frame, marks in draft.panels:
        dashes = show_hidden(marks, frame)
        placed = [pair for one in marks for pair in zip(one.item.shapes, one.placed, strict=True)]
        layers = [(_depth(shape), stroke) for shape, own in placed for stroke in own.strokes]
        if any(depth == _BARS for depth, _ in layers):  # a rule shows on bars against a strip of paper
            layers += [
                (_BARS, stroke._replace(classes="casing")) for _, stroke in layers if stroke.classes.startswith("rule")
            ]
        parts += [stroke for _, stroke in sorted(layers, key=lambda pair: pair[0])]
        parts += dashes
    parts += [*draft.legend.strokes, *draft.legend.texts]
    parts += readings([one for _, marks in draft.panels for one in marks])
    return Composition(parts, draft.height)


def _shaded(marks: list[Drawn], frame: Frame) -> list[Paintable]:
    parts: list[Paintable] = []
    for one in marks:
        for shape, placed in zip(one.item.shapes, one.placed, strict=True):
            if isinstance(shape, Tiles) and shape.shades:
                from sitegen.rendering.figures.shades import shaded

                parts += shaded(shape, placed.targets, frame)
    return parts


def _depth(shape: Shape) -> int:
    """Regions lie behind lines and dots, whatever the order of the marks."""
    if isinstance(shape, Tiles):
        return _TINTS if shape.looks == "tint" else _BARS
    return _AREAS if isinstance(shape, Fill) else _LINES
