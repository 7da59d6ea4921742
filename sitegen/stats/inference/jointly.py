"""The chances of two unknowns lying in the cells of a grid, for a picture."""

import numpy as np

from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.floats import floats
from sitegen.stats.inference.enumerated import Enumerated
from sitegen.stats.inference.integrated import Integrated
from sitegen.stats.inference.model import Inference
from sitegen.stats.inference.terrain import Terrain
from sitegen.stats.numbers import divide
from sitegen.stats.numerical.floats import Floats

_LOOKS = np.polynomial.legendre.leggauss(3)  # across a cell


@np.errstate(all="ignore")
def chances_in_cells(inference: Inference, edges: dict[int, Floats]) -> Floats:
    """`edges` has the edges of the cells for each of two unknowns. Text lies at its position in its prior."""
    inquiry = inference.inquiry
    if isinstance(inference, Enumerated):
        joint = inference.joint
        places = [[_place(inquiry.priors[k].outcomes(), case[k]) for case in joint.values] for k in edges]
        return floats(np.histogramdd(floats(places).T, list(edges.values()), weights=joint.chances)[0])
    if not isinstance(inference, Integrated):
        inference = Integrated(inquiry)
    shares = [float(divide(weight, inference.evidence)) for weight in inference.weights]
    pairs = zip(inference.terrains, shares, strict=True)
    return floats(sum(share * _in_terrain(inference, terrain, edges) for terrain, share in pairs if share > 1e-9))


def _place(prior: Finite, value: object) -> float:
    return float(value) if prior.is_numeric else prior.values.index(value)  # type: ignore[arg-type]


def _in_terrain(inference: Inference, terrain: Terrain, edges: dict[int, Floats]) -> Floats:
    first, second = sorted(edges, key=lambda unknown: unknown in terrain.smooth)
    case = terrain.likely[terrain.masses.logs[terrain.likely] > terrain.total.logs - 16]
    log_weights, outer = np.zeros(len(case)) - terrain.total.logs, np.empty((len(case), 0))

    def listed(unknown: int) -> Floats:
        prior = inference.inquiry.priors[unknown]
        own = terrain.lists[unknown]
        places = own.values if own.is_numeric else [_place(prior.outcomes(), own.values[0])]
        return floats(places)[terrain.picks[unknown][case]]

    if second not in terrain.smooth:
        chances = np.exp(terrain.masses.logs[case] + log_weights)
        return floats(np.histogramdd([listed(k) for k in edges], list(edges.values()), weights=chances)[0])
    axes = [terrain.smooth.index(unknown) for unknown in (first, second) if unknown in terrain.smooth]
    if first in terrain.smooth:
        gauge, widths = terrain.gauges[axes[0]], np.diff(edges[first])[:, None]
        x = (edges[first][:-1, None] + widths * (1 + _LOOKS[0]) / 2).ravel()
        t = gauge.place(x)
        logs = gauge.log_prior(t) - gauge.log_slope(t) + np.log(widths * _LOOKS[1] / 2).ravel()
        is_inside = gauge.prior.heights(x) > 0
        x, t, logs = (np.tile(column[is_inside], len(case)) for column in (x, t, logs))
        case, outer, log_weights = np.repeat(case, is_inside.sum()), t[:, None], logs - terrain.total.logs
    else:
        x = listed(first)
    cells = np.zeros((len(edges[first]) + 1, len(edges[second]) - 1))
    if len(case):
        terrain.start()
        panels = terrain.panels(terrain.order_from(*axes), case, outer, np.log(1e-8) - log_weights)
        below = panels.share_below(np.arange(len(panels.low))[:, None], terrain.gauges[axes[-1]].place(edges[second]))
        chances = np.diff(below, axis=1) * np.exp(panels.mass + log_weights[panels.owner])[:, None]
        np.add.at(cells, np.searchsorted(edges[first], x)[panels.owner], chances)
    return cells[1:-1] if first == next(iter(edges)) else cells[1:-1].T
