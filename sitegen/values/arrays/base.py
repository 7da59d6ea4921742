"""What every kind of array can do."""

import math
from abc import abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Any, Self, TypeAlias

import numpy as np

from sitegen.values.arrays.integers import Grid
from sitegen.values.origin import Origin

Move: TypeAlias = Callable[[Grid], Grid]


class Array:  # not an `ABC`, which would slow every `isinstance`
    shape: tuple[int, ...]
    origin: Origin | None = None  # only for one dimension

    @abstractmethod
    def moved(self, move: Move) -> "Array":
        """The same items, picked or arranged as `move` does it to any numpy array."""

    @abstractmethod
    def stored(self) -> list[Any]:
        """The items of one dimension, as expressions hold them."""

    @abstractmethod
    def likeness(self) -> list[Grid]:
        """Arrays that agree in two places only if the items there are the same."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def items(self) -> list[Any]:
        """The same as `stored`, with text that knows its place."""
        return self.stored()

    def item(self, row: int) -> object:
        return self.moved(lambda grid: grid[row : row + 1]).stored()[0]

    def take(self, rows: Grid) -> "Array":
        taken = self.moved(lambda grid: grid[rows])
        if self.origin and len(taken.shape) == 1:
            taken.origin = self.origin._replace(lines=np.asarray(self.origin.lines)[rows])
        return taken

    def flat(self, shape: tuple[int, ...]) -> "Array":
        """Stretched to a shape, and laid out in one dimension."""
        if self.shape == shape and len(shape) == 1:
            return self
        return self.moved(lambda grid: np.broadcast_to(grid, shape).ravel())

    def coming_from(self, origin: Origin | None) -> Self:
        twin = copy(self)
        twin.origin = origin
        return twin
