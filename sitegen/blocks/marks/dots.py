"""A dot for each row."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sitegen.model.marks import Mark, Series
from sitegen.model.shapes import Shape, Spots


@dataclass(frozen=True)
class Dots(Series):
    _: KW_ONLY
    hollow: bool = False
    large: bool = False

    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        return [Spots(self.x, self.y, "dots" + " large" * self.large + " hollow" * self.hollow)]
