"""Simulated streaks."""

import numpy as np

from sitegen.stats.inputs import Real, count
from sitegen.stats.numbers import Refusal
from sitegen.stats.priors import Prior
from sitegen.stats.random import uniforms

MOST_SIMULATIONS = 10**7
_BATCH = 10**5


def simulate_streaks(prior: Prior, length: Real, simulations: Real, seed: int) -> int:
    """How often `length` trials all succeed, when each simulation draws a new p from the prior.

    The trials all succeed when the largest of `length` uniform numbers is below p, and that largest one is drawn
    in one step. So is p, by inversion: the p drawn by v exceeds x just when v exceeds F(x).
    """
    from scipy.special import betainc

    length, simulations = count(length), count(simulations)
    if simulations > MOST_SIMULATIONS:
        raise Refusal(f"a simulation is limited to {MOST_SIMULATIONS:,} runs")
    if length == 0:
        return simulations
    points = [float(p) for p, _ in prior.points]
    masses = np.cumsum([0.0, *(float(weight) for _, weight in prior.points)])
    hits = 0
    for start in range(0, simulations, _BATCH):
        v, u = uniforms(seed, 2 * min(_BATCH, simulations - start), length, start).reshape(-1, 2).T
        largest = np.minimum(u ** (1 / length), np.nextafter(1, 0))
        below = masses[np.searchsorted(points, largest, "right")]
        below += sum(float(weight) * betainc(float(part.a), float(part.b), largest) for part, weight in prior.betas)
        hits += int((v > below).sum())
    return hits
