"""Where a value falls on the page."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.model.shapes import Coordinates
from sitegen.stats.numerical.floats import Floats

_NUDGE = 1e-4  # so that noise in the last digit does not decide a tie, such as 0.125


class Scale(NamedTuple):
    """`low` and `high` fall at `start` and `end` on the page. Places are rounded to hundredths."""

    low: float
    high: float
    log: bool
    start: float
    end: float

    def __call__(self, values: Coordinates) -> Floats:
        """What a log scale has no place for falls at infinity."""
        return placed(self.evened(np.asarray(values, float)), *self.terms)

    def at(self, value: float) -> float:
        """The place of one value that the scale holds."""
        return self.places([value])[0]

    def places(self, values: Iterable[float]) -> list[float]:
        origin, stretch, offset = self.terms
        evened = map(math.log10, values) if self.log else values
        return [round((value - origin) * stretch + offset) / 100 for value in evened]

    def evened(self, values: Floats) -> Floats:
        """The values on a scale with even steps."""
        return np.log10(np.maximum(values, 0)) if self.log else values

    @property
    def terms(self) -> tuple[float, float, float]:
        """For `placed`."""
        low, high = (math.log10(self.low), math.log10(self.high)) if self.log else (self.low, self.high)
        return low, 100 * (self.end - self.start) / (high - low), 100 * self.start + _NUDGE

    @property
    def ground(self) -> float:
        """The place of zero, or the end that is nearest to it."""
        return self.at(min(max(self.low, 0), self.high))

    def clamp(self, places: Floats) -> Floats:
        least, most = sorted((self.start, self.end))
        return np.minimum(np.maximum(places, least), most)

    def holds(self, places: Floats) -> NDArray[np.bool_]:
        least, most = sorted((self.start, self.end))
        return (least <= places) & (places <= most)


def placed(evened: Floats, origin: float | Floats, stretch: float | Floats, offset: float | Floats) -> Floats:
    hundredths: Floats = np.rint((evened - origin) * stretch + offset)
    return hundredths / 100
