"""Putting a figure together. Labels go beside their marks if they can, then in the margin, and last in a key.

What few figures need is imported by those that do.
"""

from typing import NamedTuple, TypeAlias

from sitegen.model.shapes import Fill, Spots, Tiles, Trace
from sitegen.rendering.figures.canvas import Path
from sitegen.rendering.figures.coincidence import dashes_of_hidden_lines, widen_hidden_dots
from sitegen.rendering.figures.drawing import Drawn
from sitegen.rendering.figures.drawing.projection import Projector
from sitegen.rendering.figures.frame import MARGIN, Frame, Reach, framework
from sitegen.rendering.figures.labels import DirectLabel, direct_labels
from sitegen.rendering.figures.pointing import readings
from sitegen.rendering.figures.scene import Item, Scene
from sitegen.rendering.figures.text import Text

_MOST_DIRECT_LABELS = 16
_MOST_DOTS = 2400  # in a figure
_FEWEST_DOTS = 200  # in a panel

Composition: TypeAlias = tuple[str, int]  # SVG, and its height


class _Draft(NamedTuple):
    """All but the direct labels."""

    legend: str
    panels: list[tuple[Frame, list[Drawn]]]
    height: int


def composed(scene: Scene, reach: Reach) -> Composition:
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
        draft = _draft(scene, reach, keyed)
        frame, marks = draft.panels[0]
        outcome = direct_labels(_visible(direct, marks), marks, frame)
        if not isinstance(outcome, Item):
            return _finished(scene, draft, outcome)
        # Either all series are in the key or none is, and likewise all that annotates them.
        group = [item for item in direct if item.annotates == outcome.annotates]
        direct = [item for item in direct if item.annotates != outcome.annotates]
        if in_margin := _with_margin(scene, reach, group, direct, keyed):
            return in_margin
        keyed += group


def _are_mingled(items: list[Item]) -> bool:
    """Whether there are several series of bars or dots, among which a label would seem to name just one."""
    kinds = [type(item.mark) for item in items if not item.annotates and not isinstance(item.shapes[0], (Trace, Fill))]
    return len(set(kinds)) < len(kinds)


def _with_margin(
    scene: Scene, reach: Reach, lines: list[Item], others: list[Item], keyed: list[Item]
) -> Composition | None:
    from sitegen.rendering.figures.margin import margin_labels, margin_width

    margin = margin_width(scene, lines)
    if not margin:
        return None
    draft = _draft(scene, reach, keyed, margin)
    frame, marks = draft.panels[0]
    at_ends = margin_labels(_visible(lines, marks), frame)
    if not at_ends:
        return None
    inside = direct_labels(_visible(others, marks), marks, frame, right=frame.plot.right)
    return None if isinstance(inside, Item) else _finished(scene, draft, at_ends + inside)


def _draft(scene: Scene, reach: Reach, keyed: list[Item], right_margin: float = MARGIN) -> _Draft:
    legend, ceiling = _legend(scene, keyed)
    frames, height = framework(scene, reach, ceiling, right_margin)
    panels = []
    for frame, items in zip(frames, scene.panels.values(), strict=True):
        shapes = [shape for item in items for shape in item.shapes]
        project = Projector(frame, shapes)
        marks = [Drawn(item, project) for item in items]
        if sum([len(shape.x) for shape in shapes if isinstance(shape, Spots)]) > _FEWEST_DOTS:
            from sitegen.rendering.figures.crowds import thin_crowd

            thin_crowd(marks, max(_MOST_DOTS // len(frames), _FEWEST_DOTS))
        panels.append((frame, marks))
    return _Draft(legend, panels, height)


def _legend(scene: Scene, keyed: list[Item]) -> tuple[str, float]:
    """SVG, and its height."""
    if not keyed and not scene.shades:
        return "", 0
    from sitegen.rendering.figures.key import key

    height, strokes, texts = key(keyed)
    if scene.shades:
        from sitegen.rendering.figures.shades import strip

        below = strip(scene.shades, height)
        height, strokes, texts = below.height, strokes + below.strokes, texts + below.texts
    return "".join([stroke.svg() for stroke in strokes] + [text.svg() for text in texts]), height


def _visible(items: list[Item], marks: list[Drawn]) -> list[Drawn]:
    return [one for one in marks if one.item in items and len(one.first.anchors)]


def _finished(scene: Scene, draft: _Draft, labels: list[DirectLabel]) -> Composition:
    """Text lies under the marks, so that its halo hides grid lines but no data and no tint."""
    parts = []
    for frame, marks in draft.panels:
        parts += [frame.grid, *map(Text.svg, frame.texts)]
        if scene.shades:
            parts += _shaded(marks, frame)
    parts += [part.svg() for label in labels for part in label if part]
    drawn = []
    for frame, marks in draft.panels:
        widen_hidden_dots(marks, frame)
        parts += [path.svg() for path in _from_the_back(marks) + dashes_of_hidden_lines(marks, frame)]
        drawn += marks
    return "".join([*parts, draft.legend, readings(drawn)]), draft.height


def _shaded(marks: list[Drawn], frame: Frame) -> list[str]:
    from sitegen.rendering.figures.shades import shaded

    parts = []
    for one in marks:
        for placed in one.placed:
            if isinstance(placed.shape, Tiles) and placed.shape.shades:
                parts += [part.svg() for part in shaded(placed.shape, placed.targets, frame)]
    return parts


def _from_the_back(marks: list[Drawn]) -> list[Path]:
    """Regions lie behind lines and dots, whatever the order of the marks."""
    tints: list[Path] = []
    bars: list[Path] = []
    areas: list[Path] = []
    lines: list[Path] = []
    for one in marks:
        for placed in one.placed:
            if isinstance(placed.shape, Tiles):
                layer = tints if placed.shape.looks == "tint" else bars
            else:
                layer = areas if isinstance(placed.shape, Fill) else lines
            layer += placed.strokes
    if bars:  # a rule shows on them against a strip of paper
        bars += [line._replace(classes="casing") for line in lines if line.classes.startswith("rule")]
    return [*tints, *bars, *areas, *lines]
