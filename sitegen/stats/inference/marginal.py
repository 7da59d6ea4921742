"""The posterior of one continuous unknown, from panels of its density."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from sitegen.stats.distribution import Unsettled
from sitegen.stats.distribution.continuous import Continuous
from sitegen.stats.distribution.floats import FloatSides, floats
from sitegen.stats.distribution.regions import Support
from sitegen.stats.inference.likelihood import IRREGULAR
from sitegen.stats.inference.panels import TO_SERIES, WEIGHTS, PanelHeights, Panels
from sitegen.stats.inference.terrain import Terrain
from sitegen.stats.numbers import Approx, Number, Refusal, divide
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.numerical.quadrature import from_log
from sitegen.stats.sums import Sides

WORST_ERROR = 1e-3  # relative
_SURE = 1e-5  # a tail with a greater relative error is integrated on its own
_WIDEST = 1e8  # standard deviations, beyond which moments ask for no further care


def certain(found: PanelHeights) -> Number:
    """An integral as a number."""
    log, error = float(found.logs), float(found.errors)
    if log == -np.inf:
        return 0 if error == -np.inf else from_log(error, 0) * Approx.of(0.0, absolute=1.0)
    if error > log + 200:
        return from_log(error, 0) * Approx.of(0.0, absolute=2.0)
    return from_log(log, 0) * Approx.of(1.0, float(np.exp(error - log)))


class Marginal(Continuous):
    def __init__(self, terrain: Terrain, axis: int) -> None:
        self._terrain = terrain
        self._axis = axis
        self._gauge = terrain.gauges[axis]

    def __str__(self) -> str:
        return f"the posterior from {self._gauge.prior}"

    @property
    def support(self) -> Support:
        return self._gauge.prior.support

    @cached_property
    @np.errstate(all="ignore")
    def _table(self) -> tuple[Panels, Floats, Floats, float]:
        """The panels, the chance and the error of each, and the logarithm of their total."""
        terrain, gauge, humps = self._terrain, self._gauge, self._terrain.humps
        assert humps is not None
        best = humps.log_mass.argmax()
        peak = humps.peak[best, self._axis]
        sd = np.linalg.norm(humps.shape[best, self._axis]) * np.exp(gauge.log_slope(peak))

        def emphasis(t: Floats) -> Floats:
            return floats(2 * np.log(np.clip(abs(gauge.value(t) - gauge.value(peak)) / (4 * sd), 1, _WIDEST)))

        course = terrain.course(self._axis, terrain.size == 1)._replace(emphasis=emphasis)
        panels = terrain.along(self._axis, course, float(terrain.total.logs + np.log(terrain.tolerance)))
        total = float(panels.totals(course).logs[0])
        errors = np.exp(panels.errors(course) - total) + np.exp(terrain.left_out - total) / len(panels.low)
        # The evidence was integrated in another order, or on other panels. Whatever one missed shows here.
        gap = abs(total - float(terrain.total.logs))
        allowed = errors.sum() + np.exp(terrain.total.errors - terrain.total.logs)
        if not (errors.sum() < WORST_ERROR and gap <= 2 * allowed):
            raise Refusal(IRREGULAR)
        return panels, np.exp(panels.mass - total), errors, total

    @property
    def float_error(self) -> float:
        return 30 * float(self._table[2].sum())

    @np.errstate(all="ignore")
    def _average(self, f: Callable[[Floats], Floats], what: str) -> tuple[float, float]:
        """The mean of a smooth function, and its error."""
        panels, _, errors, total = self._table
        x = self._gauge.value(panels.places)
        results, heights = f(x), np.exp(panels.log_size - total)[:, None] * panels.values
        terms = np.where(heights > 0, heights * results, 0)
        mean = float((terms @ WEIGHTS).sum())
        beyond = 10 * (abs(terms[0, 0]) + abs(terms[-1, -1]))
        error = errors @ np.where(errors > 0, abs(results - mean).max(axis=1), 0)
        error += abs(terms @ TO_SERIES[:, -2:]).sum() / 4 + beyond
        if not error < WORST_ERROR * (abs(terms) @ WEIGHTS).sum():
            raise Unsettled(f"the tails of this posterior are so heavy that its {what} may not exist; use `quantile`")
        return mean, float(error)

    @cached_property
    def mean(self) -> Number:
        centre = float(self.median)
        shift, error = self._average(lambda x: x - centre, "mean")
        return Approx.of(centre + shift, 1e-15, error)

    @cached_property
    def variance(self) -> Number:
        mean = self.mean
        assert isinstance(mean, Approx)
        square, error = self._average(lambda x: (x - float(mean)) ** 2, "variance")
        return Approx.of(square, 1e-15, error + float(mean.error) ** 2)

    def _rows(self, t: Floats) -> np.ndarray:
        panels = self._table[0]
        return np.clip(np.searchsorted(panels.low, t, side="right") - 1, 0, None)

    def _around(self, amounts: Floats) -> FloatSides:
        """For each panel, the sums over those before it and after it."""
        return np.cumsum([0, *amounts[:-1]]), np.cumsum([0, *amounts[:0:-1]])[::-1]

    def _cumulative(self, x: Floats) -> FloatSides:
        return self._cumulative_at(self._gauge.place(x))

    def _cumulative_at(self, t: Floats) -> FloatSides:
        panels, chances, _, _ = self._table
        rows = self._rows(t)
        share = panels.share_below(rows, t)
        before, after = self._around(chances)
        return before[rows] + share * chances[rows], after[rows] + (1 - share) * chances[rows]

    def _rough_tails(self, t: Floats) -> tuple[int, Approx]:
        """Which tail is the smaller, and what the panels say of it."""
        _, chances, errors, _ = self._table
        tails, row = self._cumulative_at(t), self._rows(t)
        side = int(tails[1] < tails[0])
        error = self._around(errors)[side][row] + errors[row] + 1e-14 * chances[row]
        return side, Approx.of(float(tails[side]), float(errors.sum()), float(error))

    def _tails(self, x: Number) -> Sides:
        t = self._gauge.place(floats(x))
        side, rough = self._rough_tails(t)
        tail: Number = rough
        if not float(rough.error) < max(_SURE, 3 * self.float_error) * float(rough):
            course = self._terrain.course(self._axis, self._terrain.size == 1)
            limits = (float(t), course.limits[1]) if side else (course.limits[0], float(t))
            if limits[0] < limits[1]:
                course = course._replace(limits=limits, is_cut=(side == 1, side == 0))
                tail = self._share(self._terrain.integral(None, self._axis, course))
        if isinstance(x, Approx):
            tail = tail + Approx.of(0.0, absolute=2 * float(x.error) * float(self.heights(floats(x))))
        return (1 - tail, tail) if side else (tail, 1 - tail)

    def _share(self, found: PanelHeights) -> Number:
        return divide(certain(found), certain(self._terrain.total))

    @np.errstate(all="ignore")
    def _density(self, x: Number) -> Number:
        if x in self.support:
            raise Refusal("this posterior's density is known only inside its range; ask for a place next to its end")
        t = self._gauge.place(floats([float(x)]))
        self._terrain.start()
        found = self._terrain.across(self._axis, t, floats([-np.inf]))
        return self._share(PanelHeights(*(logs[0] - self._gauge.log_slope(t)[0] for logs in found)))

    def _quantile(self, q: Number) -> Number:
        below, above = float(q), float(1 - q)
        error = float(self._rough_tails(self._place_of(floats(below), floats(above)))[1].error)
        if error > WORST_ERROR * min(below, above):
            raise Refusal("this quantile lies too far out in the tail of a posterior that was integrated")
        shifts = floats([-error, error])
        t = self._place_of(below + shifts, above - shifts)
        low, high = self._gauge.value(t + np.sign(shifts) * 2 * self._gauge.rounding(t))
        return Approx.of(float(low + high) / 2, 1e-15, float(high - low) / 2)

    def _place_of(self, below: Floats, above: Floats) -> Floats:
        panels, chances, _, _ = self._table
        before, after = self._around(chances)
        is_left = below <= above
        rows = np.where(is_left, np.searchsorted(before[1:], below), np.searchsorted(-after[:-1], -above))
        with np.errstate(all="ignore"):
            share = np.where(is_left, below - before[rows], after[rows] + chances[rows] - above) / chances[rows]
        low, step = panels.low[rows], panels.width[rows]
        for _ in range(50):
            step = step / 2
            low = np.where(panels.share_below(rows, low + step) < share, low + step, low)
        return floats(low)

    def places(self, below: Floats, above: Floats) -> Floats:
        return self._gauge.value(self._place_of(below, above))

    def _log_heights(self, x: Floats) -> Floats:
        """Interpolates the logarithm where that is smooth, which keeps its digits in the tails."""
        panels, _, _, total = self._table
        wanted = self._gauge.place(x)
        t = np.clip(wanted, panels.low[0], panels.high[-1])
        rows = self._rows(t)
        within = 2 * (t - panels.low[rows]) / panels.width[rows] - 1
        of_logs = (panels.logs - panels.top[:, None]) @ TO_SERIES
        of_values = panels.values @ TO_SERIES
        value = chebyshev.chebval(within, of_values.T[:, rows], tensor=False)
        doubts = abs(of_logs[:, -3:]).sum(axis=1)[rows] * abs(value), abs(of_values[:, -3:]).sum(axis=1)[rows]
        logs = chebyshev.chebval(within, of_logs.T[:, rows], tensor=False)
        logs = np.where(doubts[0] < doubts[1], logs, np.log(np.maximum(value, 0))) + panels.top[rows] - total
        # Past the panels, the density stays as it is only where they stopped just short of an end of the support.
        is_past = (t != wanted) & ~(abs(x - self._gauge.value(t)) < 1e-4 * self._spread)
        return np.where(is_past, -np.inf, logs - self._gauge.log_slope(t))

    @cached_property
    def _spread(self) -> float:
        return float(np.ptp(self.places(floats([0.25, 0.75]), floats([0.75, 0.25]))))
