"""Modes of distributions that have no formula for them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np

from sitegen.stats.distribution.floats import floats
from sitegen.stats.distribution.on_floats import USUAL_PROBES
from sitegen.stats.inputs import written
from sitegen.stats.numbers import Approx, Number, Refusal, Undefined, certain_sign
from sitegen.stats.numerical.floats import Floats, hull, sorted_union

if TYPE_CHECKING:
    from sitegen.stats.distribution import Distribution

T = TypeVar("T")
FLAT = "a flat density has no mode"
_HEIGHT_NOISE = 1e-13
_MOST_COMPARED = 1_000_000


def likeliest_whole(distribution: Distribution) -> int:
    """Floats tell which few values to compare. Of a long level stretch, the first ones will do."""
    rare = floats([1e-9, 1 - 1e-9])
    low, high = distribution.places(rare, rare[::-1])
    if high - low > _MOST_COMPARED:
        raise Refusal(f"`{distribution}` has too many values to find its mode among")
    values = np.arange(low, high + 1)
    heights = distribution.heights(values)
    best = values[heights >= heights.max() * (1 - 1e-11 - 10 * distribution.float_error)]
    return likeliest((int(k), distribution.at(int(k))) for k in best[:50])


def likeliest(weighted: Iterable[tuple[T, Number]]) -> T:
    """The value with the greatest weight."""
    pairs = list(weighted)
    most = max(weight for _, weight in pairs)
    first, *others = (value for value, weight in pairs if weight is most or certain_sign(weight, most) == 0)
    return tied(first, others[0]) if others else first


def tied(one: Any, other: Any) -> NoReturn:
    names = [written(x) if isinstance(x, Number) else f'"{x}"' for x in (one, other)]
    raise Undefined(f"there is no single mode: {names[0]} and {names[1]} are tied")


@np.errstate(all="ignore")
def highest_place(distribution: Distribution) -> Number:
    """Looks at the landmarks and at many quantiles, and closes in on each peak among them."""
    marks = {float(x): x for x in distribution.landmarks(1)}
    x = sorted_union(distribution.probes(USUAL_PROBES), list(marks))
    heights = _log_heights(distribution, x)
    noise = _HEIGHT_NOISE + distribution.float_error
    if np.ptp(heights[heights > -np.inf]) < noise:
        raise Undefined(FLAT)
    padded = np.pad(heights, 1, constant_values=-np.inf)
    peaks = np.flatnonzero((heights >= padded[:-2]) & (heights >= padded[2:]) & (heights >= heights.max() - 1))
    found = [_summit(distribution, x[max(i - 1, 0)], x[i], x[min(i + 1, len(x) - 1)]) for i in peaks.tolist()]
    top = max(height for height, _, _ in found)
    spans = [(low, high) for height, low, high in found if height >= top - 100 * _HEIGHT_NOISE - noise]
    low, high = hull(spans)
    is_plateau = np.ptp(distribution.cumulative(floats([low, high]))[0]) > 0.01 + 3 * noise**0.5 and top < np.inf
    if is_plateau or any(start > min(stop for _, stop in spans) for start, _ in spans):
        raise Undefined("there is no single mode: the density is equally high in several places")
    exact = [mark for rough, mark in marks.items() if low <= rough <= high]
    return exact[0] if exact else Approx.of((low + high) / 2, absolute=high - low)


def _summit(distribution: Distribution, low: float, best: float, high: float) -> tuple[float, float, float]:
    """A peak's logarithmic height, and the places between which rounding hides it."""
    for _ in range(12):
        x = sorted_union(np.linspace(low, high, 65), [best])
        heights = _log_heights(distribution, x)
        top, best = heights.max(), x[heights.argmax()]
        level = np.flatnonzero(heights >= top - _HEIGHT_NOISE * (1 + min(abs(top), 700)) - distribution.float_error)
        low, high = x[max(level[0] - 1, 0)], x[min(level[-1] + 1, len(x) - 1)]
    return float(top), float(low), float(high)


def _log_heights(distribution: Distribution, x: Floats) -> Floats:
    """At an end, a density may be 0 times infinity. Its neighbours then speak for it."""
    return np.fmax(distribution.log_heights(x), -np.inf)
