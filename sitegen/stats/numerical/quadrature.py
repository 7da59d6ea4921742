"""Integrals of positive functions that may be far too small for floats, or far narrower than their range."""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from sitegen.stats.numbers import Approx, Number, exp
from sitegen.stats.numerical.logodds import Floats

TOLERANCE = 1e-11
_MOST_SPLITS = 3000


def _clenshaw_curtis(order: int) -> Floats:
    """Weights on [0, 1]. The nodes include both ends, so no peak can hide at the seam of two panels."""
    k, j = np.arange(order + 1), np.arange(1, order // 2 + 1)[:, None]
    waves = np.where(2 * j == order, 1, 2) * np.cos(math.tau * j * k / order) / (4 * j * j - 1)
    weights: Floats = np.where(k % order, 2, 1) * (1 - waves.sum(axis=0)) / (2 * order)
    return weights


_NODES = (1 - np.cos(np.linspace(0, math.pi, 33))) / 2
_FINE, _COARSE = _clenshaw_curtis(32), _clenshaw_curtis(16)
_QUARTERS = np.linspace(0, 1, 5)


class Mass(NamedTuple):
    """A number that is not negative, by its logarithm and the error of that."""

    log: float
    error: float

    @staticmethod
    def noisy(log: float, noise: float) -> "Mass":
        """Rounding grows with the distance into a tail, and with the size of the logarithm itself."""
        return Mass(log, noise * (1 + math.sqrt(abs(log))) + 4e-15 * abs(log) if log > -math.inf else 0)

    @staticmethod
    def sum(masses: Iterable["Mass"]) -> "Mass":
        terms = [mass for mass in masses if mass.log > -math.inf]
        log = float(np.logaddexp.reduce([mass.log for mass in terms]))
        return Mass(log, sum(mass.error * math.exp(mass.log - log) for mass in terms))

    def number(self) -> Number:
        return exp(Approx(Decimal(self.log), Decimal(self.error))) if self.log > -math.inf else 0


def integrate(log_f: Callable[[Floats], Floats], edges: Floats, noise: float) -> Mass:
    """The integral over the panels between `edges`. `log_f` takes a row of nodes for each panel.

    A panel is quartered until its rules of 33 and of 17 nodes agree. One high node is enough to start that, so
    a function with a single peak is found however narrow it is.
    """
    panels, logs = np.empty((0, 2)), np.empty((0, len(_NODES)))
    fresh, splits = edges[None, :], 0
    while True:
        low, high = fresh[:, :-1].reshape(-1, 1), fresh[:, 1:].reshape(-1, 1)
        panels = np.concatenate([panels, np.hstack([low, high])])
        logs = np.concatenate([logs, log_f(low + (high - low) * _NODES)])
        top = float(logs.max())
        if top == -math.inf:
            return Mass(top, 0)
        heights = np.exp(logs - top) * np.diff(panels)
        fine = (heights * _FINE).sum(axis=1)
        errors = abs(fine - (heights[:, ::2] * _COARSE).sum(axis=1)) / fine.sum()
        mass = Mass.noisy(top + math.log(fine.sum()), noise)
        divisible = np.diff(panels)[:, 0] > 1e-13 * (1 + abs(panels[:, 0]))
        rough = divisible & (errors > min(TOLERANCE + mass.error, 0.01))
        splits += int(rough.sum())
        if not rough.any() or splits > _MOST_SPLITS:
            return Mass(mass.log, mass.error + float(errors.sum()))
        fresh = panels[rough, :1] + np.diff(panels[rough]) * _QUARTERS
        panels, logs = panels[~rough], logs[~rough]
