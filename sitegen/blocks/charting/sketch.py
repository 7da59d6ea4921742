"""A chart in the making: what its layers share, and what each mark can ask of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks._words.phrases import counted
from sitegen.blocks._words.titles import joined, listed, sentence
from sitegen.blocks.charting.captions import Caption
from sitegen.blocks.charting.layers import LAYER_KEYS, Layer, LayerData, Subset
from sitegen.blocks.charting.rulers import Ruler
from sitegen.blocks.charting.series import label_and_colour
from sitegen.blocks.charting.stacks import Stack
from sitegen.model.charts import MOST_PANELS, Chart
from sitegen.model.marks import Mark
from sitegen.problems import Mistake
from sitegen.stats.numerical.floats import Floats, sorted_union
from sitegen.values.formats import Format

MOST_SERIES = 12  # six colours, twice over
MOST_NAMES = 100
_FEW = 15
_LETTERS_ACROSS = 43  # on a phone
_LONGEST_SLANTED = 9
_MOST_UPRIGHT = 24


class Sketch:
    def __init__(self, layers: Sequence[Layer], x: Ruler, y: Ruler) -> None:
        self.x = x
        self.y = y
        self.layers: list[LayerData] = []
        for layer in layers:
            with _in_layer(layer):
                self.layers.append(LayerData(layer))
        self.has_density = False  # a curve that a histogram should be scaled to
        self.stack = Stack()  # of bars
        self.caption = Caption(self.layers)

    def chart(self, caption: str = "", description: str = "") -> Chart:
        label_and_colour(self.layers)
        made: dict[int, list[Mark]] = {}
        for position, rows in sorted(enumerate(self.layers), key=lambda pair: pair[1].kind.turn):
            with _in_layer(rows.layer):
                made[position] = list(rows.kind.make(rows, self))
        marks = [mark for position in sorted(made) for mark in made[position]]
        if not (self.x.holds or self.x.range) or not (self.y.holds or self.y.range):
            raise Mistake("there is nothing to draw: no row has all the values that its mark needs")
        panels = {mark.panel for mark in marks} - {""}
        if len(panels) > MOST_PANELS:
            raise Mistake(f"there can be at most {MOST_PANELS} panels, not {len(panels):,}", parameter="panels")
        x, y = self.x.axis(), self.y.axis()
        if not (caption and description):
            own_caption = self.caption.text(x.label or self.x.title, y.label)
            nouns = listed(list(dict.fromkeys(rows.kind.noun for rows in self.layers)))
            caption = caption or own_caption
            description = description or joined(sentence("A chart with ", nouns), " ", own_caption)
        return Chart(x, y, marks, caption, description, horizontal=self._is_horizontal())

    # For the marks

    @property
    def is_asked_horizontal(self) -> bool:
        return any(rows.layer.horizontal for rows in self.layers)

    def others(self, rows: LayerData) -> list[LayerData]:
        """The other layers, but for rules."""
        return [other for other in self.layers if other is not rows and other.layer.mark != "rule"]

    def across(self, rows: LayerData, key: str = "x") -> Floats:
        self.x.call(rows.title(key), rows.format(key))
        self.caption.is_by_x = True
        return self.x.place(rows[key])

    def up(self, rows: LayerData, key: str = "y") -> Floats:
        self.y.call(rows.title(key), rows.format(key))
        self.caption.tell_of(rows, rows.label or rows.title(key))
        return self.y.place(rows[key])

    def amounts(self, rows: LayerData, key: str = "y") -> Floats:
        """A column that must hold numbers."""
        try:
            return rows[key].floats()
        except Mistake as mistake:
            if "horizontal" in rows.kind.takes and all(isinstance(item, str) for item in rows[key].levels[0]):
                advice = "names go in `x`, and `horizontal: true` sets them down the side"
                raise Mistake(f"`{key}` takes the numbers; {advice}", parameter=key) from None
            raise mistake if mistake.place else Mistake(f"`{key}`: {mistake}", parameter=key) from None

    def slots(self, rows: LayerData, ruler: Ruler, key: str, prefers_names: bool = False) -> tuple[Floats, float]:
        """Places for things that have a width, and the distance between neighbours.

        A few numbers or dates at very uneven distances, such as 10, 100 and 1,000, stand side by side as names.
        """
        ruler.call(rows.title(key), rows.format(key))
        trial = Ruler(ruler.direction)
        taken = sorted_union(trial.place(rows[key], may_name=True))
        taken = taken[np.isfinite(taken)]
        pitch = float(np.diff(taken).min()) if len(taken) > 1 else 1
        is_free = ruler.holds is None and not ruler.range and not ruler.is_log
        is_uneven = 1 < len(taken) <= _FEW and np.ptp(taken) > 2 * len(taken) * pitch
        is_listed = len(taken) <= (MOST_NAMES if self.is_asked_horizontal else _FEW if prefers_names else 1)
        if is_free and (is_listed or is_uneven) and (prefers_names or not self.others(rows)):
            return ruler.name(rows[key]), 1
        places = ruler.place(rows[key], may_name=True)
        return places, 1 if ruler.names else pitch

    def bounds(self, rows: LayerData) -> tuple[Floats, Floats, Floats | None]:
        """The low and high ends, and the middles if there are any."""
        low, high = self.y.place(rows["low"]), self.y.place(rows["high"])
        if self.y.names:
            raise Mistake("`low` and `high` take numbers or dates", parameter="low")
        if (low > high).any():
            row = int((low > high).argmax())
            raise rows["low"].mistake(row, f"`low` is above `high` in row {row + 1:,}")
        self.caption.is_by_x = True
        if "y" in rows:
            return low, high, self.up(rows)
        if not self.others(rows):
            ends = [rows.title("low"), rows.title("high")]
            self.y.call(joined(ends[0], " to ", ends[1]) if all(ends) else "", rows.format("low"))
        self.caption.tell_of(rows, rows.label)
        return low, high, None

    def limit_names(self, what: str) -> None:
        if len(self.x.names) > MOST_NAMES:
            advice = "keep the largest with a query, or show a table"
            raise Mistake(
                f"{what} can show at most {MOST_NAMES} names, not {len(self.x.names):,}; {advice}", parameter="x"
            )

    def known(self, *columns: Floats) -> NDArray[np.bool_]:
        """The rows that have all these values. The caption counts the others."""
        is_known: NDArray[np.bool_] = reduce(np.logical_and, map(np.isfinite, columns))
        missing = len(is_known) - int(np.count_nonzero(is_known))
        if missing:
            verb = "is" if missing == 1 else "are"
            self.caption.note(f"{counted(missing, 'row')} with a missing value {verb} left out.")
        return is_known

    def parts(
        self, rows: LayerData, is_known: NDArray[np.bool_] | None = None, most: int = MOST_SERIES
    ) -> Iterator[Subset]:
        count = len(rows.groups.names)
        if count > most:
            advice = "use `panels`, or keep the largest groups with a query"
            raise Mistake(
                f"`by` gives {count:,} series, and at most {most:,} can be told apart; {advice}", parameter="by"
            )
        if is_known is None or is_known.all():
            return rows.parts()
        return (part._replace(rows=part.rows[is_known[part.rows]]) for part in rows.parts())

    def stand_on_zero(self, what: str, title: str, format: Format | None = None) -> None:
        """For marks whose length is their value."""
        self.y.call(title, format)
        limits = self.y.limits()
        if limits and not limits[0] <= 0 <= limits[1] and not self.y.is_log:
            raise Mistake(f"{what} start at zero, so `y_range` must hold 0; or use `dots`", parameter="y_range")

    # The whole

    def _is_horizontal(self) -> bool:
        """As asked, or else if the names are too long to stand under their marks."""
        asked = [rows.layer.horizontal for rows in self.layers if rows.layer.horizontal is not None]
        if not any(asked) and not self.x.names:
            return False
        can_turn = all("horizontal" in rows.kind.takes for rows in self.layers)
        if any(asked) and not can_turn:
            mark = next(rows.layer.mark for rows in self.layers if "horizontal" not in rows.kind.takes)
            raise Mistake(f"the mark `{mark}` cannot be in a horizontal chart")
        has_a_line = any(rows.layer.mark == "line" for rows in self.layers)  # which reads from left to right
        if asked or not can_turn or has_a_line or self.y.names:
            return any(asked)
        columns = 2 if any("panels" in rows for rows in self.layers) else 1
        room = _LETTERS_ACROSS / columns / len(self.x.names) - 0.5
        fits = all(max(map(len, name.split()), default=0) <= room and len(name) <= 2.5 * room for name in self.x.names)
        is_long = max(map(len, self.x.names)) > _LONGEST_SLANTED or len(self.x.names) * columns > _MOST_UPRIGHT
        return is_long and not fits


@contextmanager
def _in_layer(layer: Layer) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        if layer.places and (mistake.parameter or "x") in LAYER_KEYS:
            mistake.place = mistake.place or layer.places.get(mistake.parameter or "", min(layer.places.values()))
        raise
