"""Masses on single points: a thin line from zero with a dot on top."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.model.marks import Mark, Series
from sitegen.model.shapes import Shape, Spans, Spots

_MOST_HEADS = 400


@dataclass(frozen=True)
class Stems(Series):
    def shapes(self, among: Sequence[Mark]) -> Sequence[Shape]:
        stems = Spans(self.x, [0.0] * len(self.x), self.y, "stems", upright=True)
        return [stems, Spots(self.x, self.y)] if len(self.x) <= _MOST_HEADS else [stems]
