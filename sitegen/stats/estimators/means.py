"""The posterior mean after each number of successes, under a prior of several parts."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from operator import mul
from typing import Any

from sitegen.stats.decimals import WIDE
from sitegen.stats.distribution.point import Point
from sitegen.stats.distribution.weights import alike
from sitegen.stats.estimators.rules import Estimate
from sitegen.stats.families.beta import Beta
from sitegen.stats.inputs import relative_error
from sitegen.stats.numbers import Approx, Number, bits
from sitegen.stats.numerical.arrays import chances, decimal, fraction
from sitegen.stats.priors import Prior
from sitegen.stats.sums import HALF

_EXACT_WORK = 5000  # trials × bits of the prior


def posterior_means(trials: int, prior: Prior) -> list[Estimate]:
    with localcontext(WIDE):
        return _completed(trials, prior.is_mirrored, _one_by_one(trials, prior))


def _one_by_one(trials: int, prior: Prior) -> Iterator[Estimate]:
    """Each is measured from the heaviest point, so that it keeps its digits however near to it it lies."""
    inputs = [x for part, weight in prior.parts for x in (weight, *_numbers(part))]
    length = sum(math.inf if isinstance(x, Approx) else bits(x) for x in inputs)
    exact = (trials + 1) * length <= _EXACT_WORK
    if exact and not prior.betas:
        yield from _means_of_points(trials, prior)
        return
    convert: Callable[[Number], Any] = fraction if exact else decimal
    error = 8 * (trials + 1) * relative_error(*inputs)
    weights = [convert(weight) for _, weight in prior.parts]
    places = [convert(p) for p, _ in prior.points]
    shapes = [(convert(part.a), convert(part.a + part.b + trials)) for part, _ in prior.betas]
    for h, likelihoods in enumerate(zip(*(chances(part, trials, convert) for part, _ in prior.parts), strict=True)):
        joint = [weight * likelihood for weight, likelihood in zip(weights, likelihoods, strict=True)]
        if not (whole := sum(joint)):
            yield Estimate.impossible(h, trials)
            continue
        heaviest = joint.index(max(joint))
        anchor, origin = (prior.points[heaviest][0], places[heaviest]) if heaviest < len(places) else (0, 0)
        means = places + [(a + h) / size for a, size in shapes]
        pulls = [weight * (mean - origin) for weight, mean in zip(joint, means, strict=True)]
        if exact or not any(pulls):
            yield Estimate(anchor, fraction(sum(pulls) / whole))
        else:
            yield Estimate(anchor, Approx(sum(pulls) / whole, error * sum(map(abs, pulls), Decimal(0)) / whole))


def _means_of_points(trials: int, prior: Prior) -> Iterator[Estimate]:
    """The same in whole numbers, for exact points with exact weights."""
    points: list[Any] = [p for p, _ in prior.points]
    weights: list[Any] = alike([weight for _, weight in prior.points])
    out_of = math.lcm(*(p.denominator for p in points))
    wins = [p.numerator * out_of // p.denominator for p in points]
    for h in range(trials + 1):
        joint = [weight * win**h * (out_of - win) ** (trials - h) for weight, win in zip(weights, wins, strict=True)]
        whole = sum(joint)
        yield (
            Estimate(Fraction(sum(map(mul, joint, wins)), whole * out_of)) if whole else Estimate.impossible(h, trials)
        )


def _completed(trials: int, mirrored: bool, entries: Iterator[Estimate]) -> list[Estimate]:
    """All the entries, of which a mirrored rule needs to compute only the first half."""
    if not mirrored:
        return list(entries)
    half = [next(entries) for _ in range(trials // 2 + 1)]
    if trials % 2 == 0 and not half[-1].missing:
        half[-1] = Estimate(HALF)
    rest = reversed(list(enumerate(half[: (trials + 1) // 2])))
    anchors = {id(x.anchor): x.anchor for x in half}  # there are few, and hashing a fraction is slow
    mirror = {key: 1 - anchor for key, anchor in anchors.items()}
    return half + [
        Estimate.impossible(trials - h, trials) if x.missing else Estimate(mirror[id(x.anchor)], -x.offset)
        for h, x in rest
    ]


def _numbers(part: Point | Beta) -> tuple[Number, Number]:
    """Those whose powers make up the chance of an outcome."""
    return (part.p, 1 - part.p) if isinstance(part, Point) else (part.a, part.b)
