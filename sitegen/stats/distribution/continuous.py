"""The base of the families that have a density."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from sitegen.stats.distribution import Distribution, searches
from sitegen.stats.distribution.floats import FloatSides, floats
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.numbers import Approx, Number, Undefined
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import Sides


class Continuous(Distribution):
    """The formulas of a family are asked only about places in its support."""

    is_discrete = False
    is_continuous = True

    @abstractmethod
    def _tails(self, x: Number) -> Sides:
        """The chances below and above x."""

    @abstractmethod
    def _log_heights(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _cumulative(self, x: Floats) -> FloatSides: ...

    def sides(self, x: Number, inclusive: bool) -> Sides:
        low, high = self.support
        if low is not None and x <= low:
            return 0, 1
        return (1, 0) if high is not None and x >= high else self._tails(x)

    def split(self, stretch: Stretch) -> Sides:
        return (0, 1) if stretch.is_point else super().split(stretch)

    def _quantile(self, q: Number) -> Number:
        if isinstance(q, Approx):
            return self._searched_quantile(q)
        known, key = self._known_quantiles, q.as_integer_ratio()  # a fraction is slow to hash
        if key not in known:
            known[key] = self._searched_quantile(q)
        return known[key]

    def _searched_quantile(self, q: Number) -> Number:
        return searches.root(self, q, *self.support)

    @cached_property
    def _known_quantiles(self) -> dict[tuple[int, int], Number]:
        """A chart, its caption and a summary ask for the same ones."""
        return {}

    @np.errstate(all="ignore")
    def log_heights(self, x: Floats) -> Floats:
        inside = self._clipped(x)
        return np.where((x == inside) & np.isfinite(x), self._log_heights(inside), -np.inf)

    @np.errstate(all="ignore")
    def cumulative(self, x: Floats) -> FloatSides:
        return self._cumulative(self._clipped(x))

    def _clipped(self, x: Floats) -> Floats:
        low, high = self.support
        x = floats(x if low is None else np.maximum(x, floats(low)))
        return x if high is None else floats(np.minimum(x, floats(high)))

    def _density_at_start(self, shape: Number, height: Number) -> Number:
        """For a density that starts like x^(shape − 1), and has this height there if the shape is 1."""
        if shape < 1:
            raise Undefined(f"the density of `{self}` is infinite there")
        return height if shape == 1 else 0
