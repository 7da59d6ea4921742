"""The bins of a histogram. Values that come in steps, such as whole numbers, get equally many steps in each."""

import math
from typing import NamedTuple

import numpy as np

from sitegen.model.axes import Span
from sitegen.stats.numerical.floats import Floats

_MOST_USUAL = 50
_ROUND_WIDTHS = (1, 2, 2.5, 5, 10)
_MOST_SINGLE = 40  # steps that each get a bin, however few the values
_FINEST_STEP = 1 / 2000  # of the range; values in finer steps count as continuous


class Bins(NamedTuple):
    """A bin holds its left edge, and the last holds both."""

    edges: Floats
    step: float = 0  # if the edges lie halfway between values that come in steps, the size of these
    is_round: bool = False  # whether the edges need no tidying

    @property
    def widths(self) -> Floats:
        return self.edges[1:] - self.edges[:-1]

    def counts(self, rising: Floats) -> Floats:
        # A value that was computed may miss the edge that it stands for by a rounding error.
        slack = 1e-9 * self.widths.min()
        edges = self.edges - slack
        edges[-1] = math.nextafter(self.edges[-1] + slack, math.inf)
        before: Floats = np.array(rising.searchsorted(edges), float)
        return before[1:] - before[:-1]

    @property
    def ends(self) -> tuple[Floats, Floats]:
        """The first and the last value of each bin."""
        if self.is_round:
            return self.edges[:-1], self.edges[1:]
        return tidy(self.edges[:-1] + self.step / 2), tidy(self.edges[1:] - self.step / 2)


def bins_for(rising: Floats, count: int | None, limits: Span | None, series: int = 1) -> Bins:
    """With round edges, unless exactly `count` bins cannot have them."""
    inside = rising[(limits[0] <= rising) & (rising <= limits[1])] if limits else rising
    values = inside if inside.size else rising
    low, high = float(values[0]), float(values[-1])
    step = step_of(values)
    if high - low <= 1e-12 * abs(high):
        width = step or 10 ** math.floor(math.log10(abs(high)) - 1)
        return Bins(np.array([low - width / 2, low + width / 2]), width)
    places = round((high - low) / step) + 1 if step else math.inf
    if count is None and places <= _MOST_SINGLE and places <= 3 * len(values):
        return _in_steps(high, step, 1, low)
    bins = _round_bins(low, high, count or _usual_count(values, series))
    edges = bins.edges
    if count and (len(edges) != count + 1 or edges[-1] == high):  # or the last bin would hold a step more
        if step and places <= 10 * count and math.ceil(places / math.ceil(places / count)) == min(count, places):
            return _in_steps(high, step, math.ceil(places / count), low)
        return bins if len(edges) == count + 1 else Bins(tidy(np.linspace(low, high, count + 1)))
    steps = (edges[1] - edges[0]) / step if step else math.inf
    fits = steps == math.inf or abs(steps - round(steps)) < 1e-6
    if steps > 20 or (count and not (fits and edges[-1] > high)) or (fits and step < 1 and steps > 1):
        if count or edges[-1] > high or not step:
            return bins
        return Bins(tidy(np.append(edges, 2 * edges[-1] - edges[-2])))  # the greatest value starts a bin of its own
    each = max(round(steps), 1)
    return _in_steps(high, step, each, low - step * math.floor((low - edges[0]) / step + 1e-6) if each > 1 else low)


def log_bins_for(values: Floats, count: int | None) -> Bins:
    powers = np.sort(np.log10(values))
    low, high = (powers.min(), powers.max()) if np.ptp(powers) > 1e-9 else (powers[0] - 0.5, powers[0] + 0.5)
    edges = np.linspace(low, high, count + 1) if count else _round_bins(low, high, _usual_count(powers, 1)).edges
    return Bins(tidy(10**edges))


def step_of(rising: Floats) -> float:
    """The step in which the values come, or 0. Whole numbers come at least in ones."""
    low, high = float(rising[0]), float(rising[-1])
    gaps = rising[1:] - rising[:-1]
    if low.is_integer() and max(-low, high) < 2**53 and (np.floor(rising) == rising).all():
        gaps = gaps[gaps > 0]
        return float(np.gcd.reduce(gaps.astype(np.int64))) if len(gaps) > 3 else 1
    gaps = gaps[gaps > 1e-9 * (high - low)]
    if not gaps.size or gaps.min() < _FINEST_STEP * (high - low):
        return 0
    step = (high - low) / round((high - low) / gaps.min())
    steps = (rising - low) / step
    are_whole_steps = np.abs(steps - np.rint(steps)).max() < 1e-6
    return float(f"{step:.12g}") if are_whole_steps and len(gaps) > 3 else 0


def tidy(numbers: Floats) -> Floats:
    """Without the noise of floats: 0.3, and not 0.30000000000000004."""
    listed = numbers.tolist()
    noise = 0 if min(listed) > 0 else 1e-13 * max(map(abs, listed))
    return np.array([float(f"{x:.14g}") if abs(x) > noise else 0 for x in listed], float)


def quartiles(rising: Floats) -> list[float]:
    """As `np.quantile` gives them, which would import `numpy.ma`."""

    def at(place: float) -> float:
        below, above = float(rising[math.floor(place)]), float(rising[math.ceil(place)])
        return below + (above - below) * (place % 1)

    return [at(share * (len(rising) - 1)) for share in (0.25, 0.5, 0.75)]


def _usual_count(rising: Floats, series: int) -> int:
    """By the rule of Freedman and Diaconis, but no fewer than Sturges asks for."""
    size = max(len(rising) / series, 1)
    first, _, third = quartiles(rising)
    by_spread = (rising[-1] - rising[0]) * size ** (1 / 3) / (2 * (third - first)) if third > first else 0
    return math.ceil(1.3 * min(max(math.log2(size) + 1, min(by_spread, 2 * math.sqrt(size))), _MOST_USUAL) - 1e-9)


def _round_bins(low: float, high: float, most: int) -> Bins:
    """They have the least round width of which `most` would span the range."""
    least = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(least))
    width = next(size * unit for size in _ROUND_WIDTHS if size * unit >= least * (1 - 1e-9))
    edges = tidy(width * (math.floor(low / width) + np.arange(-1.0, most + 3)))
    first, last = edges.searchsorted(low, "right") - 1, edges.searchsorted(high)
    if first < 0 or last == len(edges):  # the values are too close together for floats to tell round edges apart
        return Bins(np.linspace(low, high, most + 1))
    return Bins(edges[first : last + 1], is_round=True)


def _in_steps(high: float, step: float, each: int, start: float) -> Bins:
    count = math.floor(round((high - start) / step) / each) + 1
    return Bins(start - step / 2 + step * each * np.arange(count + 1), step)
