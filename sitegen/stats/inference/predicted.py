"""The next observation, averaged over a posterior that was integrated. Each certain answer is one more integral."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegen.stats.distribution import NEGLIGIBLE, TRY_SIMULATE, Distribution, Unsettled, modes, searches
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.floats import FloatSides, floats, whole_numbers
from sitegen.stats.distribution.regions import Stretch, Support
from sitegen.stats.distribution.whole import whole_ends
from sitegen.stats.inference.marginal import WORST_ERROR, certain
from sitegen.stats.inference.panels import WEIGHTS
from sitegen.stats.inference.terrain import Terrain
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Approx, Number, Refusal, approx, ceil, divide, floor
from sitegen.stats.numerical.floats import Floats, at_ranks, sorted_union
from sitegen.stats.sums import Sides

_CLOUD = 10_000  # weighted values of the unknowns, which stand for the posterior in pictures and draws
_MOST_LISTED = (500, 1000, 100, 15)  # by the number of axes: values, of which each takes an integral
_MOST_PLACES = 64


class Predicted(Distribution):
    float_error = 1e-3

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._model = terrain.likelihood.model

    def __str__(self) -> str:
        return "the next observation"

    @cached_property
    @np.errstate(all="ignore")
    def _cloud(self) -> tuple[list[Any], Floats]:
        """The nodes of the nested integrals, thinned out, with their weights."""
        terrain = self._terrain
        terrain.start()
        case, outer = terrain.likely, np.empty((len(terrain.likely), 0))
        weights = np.exp(terrain.masses.logs[case] - terrain.total.logs)
        for depth in range(terrain.size + 1):
            kept, weights = _thinned(weights, _CLOUD if depth == terrain.size else _CLOUD // 5)
            case, outer = case[kept], outer[kept]
            if depth < terrain.size:
                panels = terrain.panels(terrain.order_from(), case, outer, np.full(len(case), -np.inf))
                share = weights[panels.owner] * np.exp(panels.log_size - panels.by_owner(panels.mass)[panels.owner])
                weights = np.nan_to_num(share[:, None] * panels.values * WEIGHTS).ravel()
                rows = np.repeat(panels.owner, len(WEIGHTS))
                case, outer = case[rows], np.column_stack([outer[rows], panels.places.ravel()])
        return terrain.values(case, list(outer.T[np.argsort(terrain.order_from()).astype(int)])), weights

    def _over(self, rows: Any) -> Distribution:
        return self._model.over([x[rows] if isinstance(x, np.ndarray) else x for x in self._cloud[0]])

    @cached_property
    def _each(self) -> Distribution:
        """The model, with a row for each point of the cloud."""
        return self._over((..., None))

    @cached_property
    def support(self) -> Support:
        """An end that moves with the unknowns counts as endless."""
        ends = [None if end is None else sorted_union(floats(end)) for end in self._each.support]
        low, high = (None if end is None or end.size > 1 else number(float(end[0])) for end in ends)
        return low, high

    @property
    def is_discrete(self) -> bool:
        return self._each.is_discrete

    @property
    def is_continuous(self) -> bool:
        return not self.is_discrete

    @property
    def is_whole(self) -> bool:
        return self._each.is_whole

    def _average(self, log_of: Callable[[Distribution], Floats]) -> Number:
        """Of a positive function of the model."""
        found = self._terrain.integral(lambda values: self._terrain.likelihood.of_model(log_of, values))
        return divide(certain(found), certain(self._terrain.total)) * Approx.of(1.0, 1e-13)

    def _moment(self, of: Callable[[Distribution], Any], what: str) -> Number:
        """Of a function of either sign, as the difference of two that are smooth and positive."""
        rough = np.broadcast_to(floats(of(self._each)), (len(self._cloud[1]), 1))[:, 0]
        size = float(abs(rough) @ self._cloud[1]) or 1.0

        def lifted(sign: int) -> Number:
            return self._average(lambda model: np.arcsinh(sign * floats(of(model)) / size))

        more, less = lifted(1), lifted(-1)
        if not float(approx(more + less).error) < WORST_ERROR * float(more + less):
            raise Unsettled(f"the tails of the next observation are so heavy that its {what} may not exist")
        return (more - less) * Fraction(size / 2)

    @cached_property
    def mean(self) -> Number:
        centre = float(at_ranks(floats(self._each.mean), 0.5))
        return self._moment(lambda model: floats(model.mean) - centre, "mean") + Fraction(centre)

    @cached_property
    def variance(self) -> Number:
        centre = float(self.mean)
        offset = self.mean - Fraction(centre)
        square = self._moment(lambda model: floats(model.variance) + (floats(model.mean) - centre) ** 2, "variance")
        return square - offset * offset

    @property
    def mode(self) -> Any:
        if not self.is_whole:
            return super().mode
        return modes.likeliest_whole(self)

    def sides(self, x: Number, inclusive: bool) -> Sides:
        low, high = self.support
        if self.is_whole:
            x = floor(x) if inclusive else ceil(x) - 1
        if low is not None and (x < low if self.is_discrete else x <= low):
            return 0, 1
        return (1, 0) if high is not None and x >= high else _tails(self, float(x))

    def split(self, stretch: Stretch) -> Sides:
        first, last = whole_ends(stretch) if self.is_whole else (None, None)
        if first is not None and last is not None and first >= last:
            mass = self.height(first) if first == last else 0
            return mass, 1 - mass
        return (0, 1) if stretch.is_point else super().split(stretch)

    def height(self, x: Number) -> Number:
        """The chance or the density."""
        return self._average(lambda model: model.log_heights(floats(x)))

    def _density(self, x: Number) -> Number:
        return self.height(x)

    def _quantile(self, q: Number) -> Number:
        x = float(self.places(floats([float(q)]), floats([float(1 - q)]))[0])
        if self.is_whole:
            return searches.whole_quantile(self, q, round(x), 1)
        # Newton's method, with a slope from the cloud that is taken to be within a tenth of the truth.
        for _ in range(6):
            left, right = _tails(self, x)
            step = approx(q - left if 2 * q < 1 else right - (1 - q)) / float(self.heights(floats([x]))[0])
            assert isinstance(step, Approx)
            x += float(step)
            if abs(float(step)) < 100 * float(step.error) + 1e-13 * abs(x):
                return Approx.of(x, 1e-14, 1.2 * float(step.error) + abs(float(step)) / 10)
        raise Refusal(f"this quantile of the next observation cannot be found; {TRY_SIMULATE}")

    def outcomes(self, lost: Number = NEGLIGIBLE) -> Finite:
        if not self.is_whole:
            return super().outcomes(lost)
        rare = floats([lost, 1]) / floats([3, 1])
        ends = self.places(rare, rare[::-1]).tolist()
        if ends[1] - ends[0] > _MOST_LISTED[self._terrain.size]:
            return super().outcomes(lost)
        first, last = self.support
        low = floor(self.quantile(divide(lost, 3)) if first is None or ends[0] > first + 20 else first)
        high = floor(self.quantile(1 - divide(lost, 3)) if last is None or ends[1] < last - 20 else last)
        values = range(low, min(high, low + 2 * _MOST_LISTED[self._terrain.size]) + 1)
        if values[-1] < high:
            return super().outcomes(lost)
        return Finite.of(values, map(self.height, values), 0 if (low, high) == self.support else lost, str(self))

    def _weighted(self, of: Callable[[Floats], Any], x: Floats) -> Floats:
        """The cloud's average at each x."""
        parts = np.array_split(np.ravel(x), np.size(x) // 20 + 1)
        shape = len(self._cloud[1])
        found = [self._cloud[1] @ np.broadcast_to(of(part), (shape, len(part))) for part in parts]
        return np.concatenate(found).reshape(np.shape(x))

    @np.errstate(divide="ignore")
    def log_heights(self, x: Floats) -> Floats:
        return np.log(self._weighted(self._each.heights, x))

    def cumulative(self, x: Floats) -> FloatSides:
        left, right = (self._weighted(lambda x, side=side: self._each.cumulative(x)[side], x) for side in (0, 1))  # type: ignore[misc]
        return left, right

    def places(self, below: Floats, above: Floats) -> Floats:
        if np.size(below) > 20 * _MOST_PLACES:
            raise Refusal(f"this needs too many integrals over the next observation; {TRY_SIMULATE}")
        return super().places(below, above)

    def draw(self, uniforms: Floats) -> NDArray[Any]:
        """The uniform picks a point of the cloud, and its place within that point's share picks the value."""
        weights = self._cloud[1]
        starts = np.cumsum(weights) - weights
        rows = np.searchsorted(starts[1:], uniforms)
        values = self._over(rows).draw(np.clip((uniforms - starts[rows]) / weights[rows], 2.0**-53, 1 - 2.0**-53))
        return whole_numbers(values) if self.is_whole else values


@lru_cache(maxsize=256)
def _tails(predicted: Predicted, x: float) -> Sides:
    left, right = predicted.cumulative(floats([x]))
    side = int(right[0] < left[0])
    tail = predicted._average(lambda model: np.log(model.cumulative(floats(x))[side] + 1e-300))
    tail += Approx.of(0.0, absolute=1e-299)
    return (1 - tail, tail) if side else (tail, 1 - tail)


def _thinned(weights: Floats, most: int) -> tuple[NDArray[np.intp], Floats]:
    """Keeps the heavy points, and evenly spaced ones among the light, which take on the weight of those between."""
    weights = np.where(weights > 1e-13, weights, 0)
    unit = 1e-13
    while np.minimum(weights / unit, 1).sum() > most:
        unit *= 1.5
    is_light = weights < unit
    picks = np.diff(np.floor(np.cumsum(np.where(is_light, weights, 0)) / unit + 0.5), prepend=0)
    weights = np.where(is_light, picks * unit, weights)
    kept = np.flatnonzero(weights)
    return kept, weights[kept] / weights[kept].sum()
