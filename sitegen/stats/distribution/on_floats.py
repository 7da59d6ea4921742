"""The side of a distribution that works on float arrays, for figures, simulations and integrals."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.distribution.floats import FloatSides, floats, whole_numbers
from sitegen.stats.distribution.regions import Support
from sitegen.stats.numerical.floats import Floats

USUAL_PROBES = 561


class OnFloats(ABC):
    is_quick_to_invert = False  # whether `places` takes no longer than reading a table

    @property
    @abstractmethod
    def support(self) -> Support:
        """The least and the greatest value, with `None` for an endless side."""

    @property
    @abstractmethod
    def is_discrete(self) -> bool:
        """Whether all the chance is on separate values. A mixture may be neither discrete nor continuous."""

    @property
    @abstractmethod
    def is_continuous(self) -> bool:
        """Whether no value has a chance of its own."""

    @property
    def is_whole(self) -> bool:
        """Whether every value is known to be a whole number."""
        return False

    @cached_property
    def is_of_arrays(self) -> bool:
        """Whether it stands for many at once, as its arguments are arrays. See `arguments`."""
        return is_dataclass(self) and _holds_array([getattr(self, field.name) for field in fields(self)])

    @property
    def float_error(self) -> float:
        """How far the chances in floats can be off, beyond rounding."""
        return 0.0

    @abstractmethod
    def log_heights(self, x: Floats) -> Floats:
        """The logarithms of `heights`."""

    @abstractmethod
    def cumulative(self, x: Floats) -> FloatSides:
        """The chances of at most x and of more."""

    def cumulative_before(self, x: Floats) -> FloatSides:
        """The chances of less than x, and of at least x."""
        if self.is_continuous:
            return self.cumulative(x)
        # A shifted whole number forgives a rounding, and so would not notice a step to the next float.
        return self.cumulative(np.ceil(x) - 1 if self.is_whole else np.nextafter(x, -np.inf))

    @np.errstate(all="ignore")
    def heights(self, x: Floats) -> Floats:
        """The chances of a discrete one's values, or else the density."""
        return np.exp(self.log_heights(np.asarray(x, dtype=float)))

    def places(self, below: Floats, above: Floats) -> Floats:
        """Quantiles. The two chances add up to 1, and the smaller one is used."""
        from sitegen.stats.distribution import inversion

        if not self.is_whole:
            return inversion.bisected_places(self.cumulative, below, above)
        low = self.support[0]
        if low is None:
            return np.rint(inversion.bisected_places(self.cumulative, below, above))
        return inversion.whole_places(self.cumulative, floats(low), below, above)

    def probes(self, count: int) -> Floats:
        """Places that leave no hump of the density unvisited: so many quantiles, and as many of each part."""
        odds = np.exp(np.linspace(-14, 14, count))
        return self.places(odds / (1 + odds), 1 / (1 + odds))

    def draw(self, uniforms: Floats) -> NDArray[Any]:
        """One value for each of these numbers between 0 and 1."""
        values = self.places(uniforms, 1 - uniforms) if self.is_of_arrays else self._drawing(uniforms)
        return whole_numbers(values) if self.is_whole else values

    @cached_property
    def _drawing(self) -> Callable[[Floats], Floats]:
        from sitegen.stats.distribution import inversion

        if self.is_whole:
            return inversion.RunningChances(self.places, self.cumulative).draw
        if self.is_continuous and not self.is_quick_to_invert:
            return inversion.QuantileTable(self.places).draw
        return lambda uniforms: self.places(uniforms, 1 - uniforms)


def _holds_array(argument: object) -> bool:
    if isinstance(argument, list | tuple):
        return any(map(_holds_array, argument))
    return argument.is_of_arrays if isinstance(argument, OnFloats) else isinstance(argument, np.ndarray | float)
