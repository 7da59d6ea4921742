"""Any priors, in floats. They are taken apart into lists and smooth densities, and each choice is one terrain."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np

from sitegen.stats.distribution import NEGLIGIBLE, Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.mixture import Weighted, mixture
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.distribution.weights import widened
from sitegen.stats.inference.likelihood import IRREGULAR, TOO_MUCH, Likelihood
from sitegen.stats.inference.marginal import WORST_ERROR, Marginal, certain
from sitegen.stats.inference.model import Impossible, Inference, Inquiry
from sitegen.stats.inference.panels import PanelHeights
from sitegen.stats.inference.predicted import Predicted
from sitegen.stats.inference.terrain import Terrain
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Number, Refusal, approx, divide
from sitegen.stats.sums import total

MOST_TERRAINS = 200


class Integrated(Inference):
    @np.errstate(all="ignore")
    def __init__(self, inquiry: Inquiry, lost: Number = 0) -> None:
        super().__init__(inquiry)
        self._lost = lost
        pieces = [list(_pieces(prior)) for prior in inquiry.priors]
        if math.prod(map(len, pieces)) > MOST_TERRAINS:
            raise Refusal(TOO_MUCH)
        likelihood = Likelihood(inquiry)
        self.terrains: list[Terrain] = []
        self.weights: list[Number] = []
        for choice in product(*pieces):
            terrain = Terrain(likelihood, [prior for prior, _ in choice])
            if terrain.total.logs > -np.inf:
                self.terrains.append(terrain)
                self.weights.append(certain(terrain.total) * math.prod(weight for _, weight in choice))
        if not self.terrains:
            raise Impossible()
        if approx(self.evidence).digits < -math.log10(WORST_ERROR):
            raise Refusal(IRREGULAR)

    @property
    def evidence(self) -> Number:
        found = total(self.weights)
        return widened(found, found * self._lost)

    def posterior(self, unknown: int) -> Distribution:
        return mixture([self._marginal(terrain, unknown) for terrain in self.terrains], self.weights)

    @np.errstate(all="ignore")
    def _marginal(self, terrain: Terrain, unknown: int) -> Distribution:
        if unknown in terrain.smooth:
            return Marginal(terrain, terrain.smooth.index(unknown))
        values = terrain.lists[unknown].values
        sums = np.full((2, len(values)), -np.inf)
        for row, logs in zip(sums, terrain.masses, strict=True):
            np.logaddexp.at(row, terrain.picks[unknown], logs)
        return Finite.of(values, [certain(PanelHeights(*pair)) for pair in sums.T], self._lost)

    def _next(self) -> Distribution:
        return mixture([self._predicted(terrain) for terrain in self.terrains], self.weights)

    def _predicted(self, terrain: Terrain) -> Distribution:
        predicted = Predicted(terrain)
        if not predicted.is_discrete or predicted.is_whole:
            return predicted
        case = terrain.masses.logs.argmax()
        typical: list[Any] = [
            prior.values[terrain.picks[unknown][case]] if isinstance(prior, Finite) else number(float(prior.median))
            for unknown, prior in enumerate(terrain.priors)
        ]
        values = self.inquiry.model.at(typical)[0].outcomes().values
        listed = Finite.of(values, [predicted.height(code) for code in self.inquiry.model.coded(values)])
        if listed.total != 1:
            raise Refusal("the next observation has no distribution here, as the model's values move with the unknowns")
        return listed


def _pieces(prior: Distribution) -> Iterator[tuple[Distribution, Number]]:
    """Lists of numbers, single texts, and densities without a gap or a jump, each with its chance."""
    if prior.is_discrete:
        listed = prior.outcomes()
        if listed.is_numeric:
            yield listed, 1
        else:
            yield from (
                (Finite.of([x]), divide(w, listed.total)) for x, w in zip(listed.values, listed.weights, strict=True)
            )
    elif isinstance(prior, Weighted):
        for part, share in prior.components:
            yield from ((piece, share * weight) for piece, weight in _pieces(part))
    else:
        marks = prior.landmarks(NEGLIGIBLE)
        if prior.is_continuous and set(marks) <= set(prior.support):
            yield prior, 1
            return
        yield from ((Finite.of([x]), prior.at(x)) for x in marks if prior.at(x) != 0)
        for low, high in pairwise([None, *marks, None]):
            stretch = Stretch(low, high, has_low=False, has_high=False)
            if prior.chance_within([stretch]) != 0:
                yield prior.within([stretch]), prior.chance_within([stretch])
