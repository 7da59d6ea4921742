"""Bayes's rule for a few named hypotheses."""

import re
from collections.abc import Mapping
from dataclasses import field
from fractions import Fraction
from typing import Any, NamedTuple

from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.notation import literal
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Number, Refusal, Undefined, bounded, certain_sign, divide
from sitegen.stats.sums import total

_NUMERAL = r"-?\d{1,15}(\.\d{1,15}|/[1-9]\d{0,15})?"


class Weighing(NamedTuple):
    prior: Number
    likelihood: Number
    product: Number
    posterior: Number


def weighed(priors: list[Number], likelihoods: list[Number]) -> tuple[list[Weighing], Number]:
    """A row for each hypothesis, and the evidence. The priors are scaled to add up to 1."""
    whole = total(priors)
    if certain_sign(whole, 0) == 0:
        raise Refusal("the priors cannot all be 0")
    shares = [divide(prior, whole) for prior in priors]
    products = [bounded(share * likelihood) for share, likelihood in zip(shares, likelihoods, strict=True)]
    evidence = total(products)
    if certain_sign(evidence, 0) == 0:
        raise Undefined("the data are impossible under every hypothesis that has a chance")
    rows = zip(shares, likelihoods, products, strict=True)
    return [Weighing(*row, bounded(divide(row[2], evidence))) for row in rows], evidence


class OverLabels(Finite):
    """It knows all its labels, also those that have no chance, and so can refuse one that is misspelt."""

    labels: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @staticmethod
    def weighted(weights: Mapping[str, Number]) -> "OverLabels":
        """Labels that are all different numbers, such as the sides of dice, stand for those numbers."""
        numbers = {label: number(Fraction(label)) for label in weights if re.fullmatch(_NUMERAL, label)}
        labels = numbers if len(set(numbers.values())) == len(weights) else {label: label for label in weights}
        listed = Finite.of(labels.values(), weights.values())
        return OverLabels(listed.values, listed.weights, labels=labels)

    def at(self, x: Any) -> Number:
        if isinstance(x, str) or not self.is_numeric:
            if literal(x) not in self.labels and x not in self.labels:
                raise Refusal(f"there is no hypothesis {literal(x)}; they are {', '.join(map(literal, self.labels))}")
            x = self.labels[x if x in self.labels else literal(x)]
            return super().at(x) if x in self.values else 0
        return super().at(x)
