"""Bars from zero. Several series stand side by side, or are stacked."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sitegen.model.marks import Mark, Series
from sitegen.model.shapes import Floats, Shape, Tiles

_MOST_SPACED = 150  # between more bars than this, a space would only flicker


@dataclass(frozen=True)
class Bars(Series):
    _: KW_ONLY
    pitch: float = 1  # the distance between neighbouring x
    base: "Floats | None" = None  # what it is stacked on
    slot: tuple[int, int] | None = None  # which of how many side by side; by default, as they come in the chart
    pale: bool = False

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        import numpy as np

        others = [mark for mark in among if isinstance(mark, Bars)]
        position, count = self.slot or ([mark is self for mark in others].index(True), len(others))
        places = np.concatenate([mark.x for mark in others])
        places = places[np.isfinite(places)]
        pitches = np.ptp(places) / self.pitch + 1 if places.size else 1
        # Two or three bars would be slabs if they filled their room.
        share = 1 if pitches > _MOST_SPACED else min(0.8, 0.16 * pitches * count)
        width = self.pitch * share / count
        x = np.asarray(self.x, float)
        left = x + (position - count / 2) * width
        base = np.zeros(len(left)) if self.base is None else np.asarray(self.base, float)
        unseen = np.full(len(left), np.nan)
        room = Tiles(x - self.pitch / 2, x + self.pitch / 2, unseen, unseen)  # it only widens the axis
        looks = "bars" + " stacked" * (self.base is not None) + " pale" * self.pale
        return [Tiles(left, left + width, base, base + self.y, looks), room]
