"""Two rules side by side, for the same trials and the same prior."""

from collections.abc import Sequence
from decimal import localcontext
from fractions import Fraction
from itertools import compress

import numpy as np

from sitegen.stats.balls import ball, wide_precision
from sitegen.stats.decimals import WIDE
from sitegen.stats.estimators.expectation import apart, as_balls, expectation, predicted, ways
from sitegen.stats.estimators.linear import Linear, extremes
from sitegen.stats.estimators.peaks import peaks, smoothed
from sitegen.stats.estimators.rules import EstimationRule
from sitegen.stats.families.beta import Beta
from sitegen.stats.inference.trials import updated
from sitegen.stats.inputs import relative_error
from sitegen.stats.numbers import (
    DIGITS_TO_BE_EQUAL,
    Approx,
    Number,
    Refusal,
    approx,
    certain_sign,
    divide,
    surely_equal,
)
from sitegen.stats.numerical.arrays import AnyArray, chances, decimal, fraction
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.sums import HALF, Sides, chance, total, weighted_total


def dominates(rule: EstimationRule, other: EstimationRule) -> bool:
    """Whether a rule's loss is no greater at any possible p, and less at one."""
    _require_same_game(rule, other)
    better = False
    level = []
    for p in _telling(rule, other):
        extra = _extra_loss(rule, other, p)
        if extra > 0:
            return False
        if extra < 0:
            better = True
        elif isinstance(extra, Approx):
            level.append(p)
    if not all(surely_equal(rule.loss(p), other.loss(p)) for p in level):
        raise Refusal("`dominates` cannot be decided: too little is known of the two losses to call them equal")
    return better


def closer_than(rule: EstimationRule, other: EstimationRule) -> Number:
    """The chance, under the prior, that a rule's estimate is strictly nearer to p."""
    _require_same_game(rule, other)
    sides = [(_closer_at(rule, other, p), weight) for p, weight in rule.prior.points]
    sides += [(_closer_under(rule, other, part), weight) for part, weight in rule.prior.betas]
    return chance(*(weighted_total((pair[side], weight) for pair, weight in sides) for side in (0, 1)))


def _require_same_game(rule: EstimationRule, other: EstimationRule) -> None:
    if (rule.trials, rule.prior) != (other.trials, other.prior):
        raise Refusal("two rules can be compared only for the same `trials` and the same `prior`")


def _telling(rule: EstimationRule, other: EstimationRule) -> Sequence[Number]:
    """The p at which the difference of the losses shows every sign that it takes."""
    if not rule.prior.betas:
        return [p for p, _ in rule.prior.points]
    if isinstance(rule, Linear) and isinstance(other, Linear):
        return extremes([a - b for a, b in zip(rule.polynomial, other.polynomial, strict=True)])
    with wide_precision():
        gaps = _gaps(rule, other, slice(None)).astype(float)
    sums = rule.floats + other.floats
    terms = np.array([gaps * sums, gaps, abs(gaps) * (abs(sums) + 2)])

    def balance(logits: Floats) -> Floats:
        """The difference over the size of its terms, which shows its sign even where the rules hardly differ."""
        first, second, size = smoothed(terms, logits)
        return np.asarray((first - 2 * second / (1 + np.exp(-logits))) / np.maximum(size, 1e-300))

    humps = peaks(balance, rule.trials) + peaks(lambda logits: -balance(logits), rule.trials)
    return [HALF, 0, 1, *map(approx, humps)]


def _gaps(rule: EstimationRule, other: EstimationRule, window: slice) -> AnyArray:
    """One rule's estimates less the other's, as balls."""
    return apart(rule.anchors[window], other.anchors[window]) + (rule.offsets[window] - other.offsets[window])


def _extra_squares(rule: EstimationRule, other: EstimationRule, p: Number, window: slice) -> AnyArray:
    """The difference of the squared misses, factored so that it is exactly 0 where the rules agree."""
    return _gaps(rule, other, window) * (rule.misses(p, window) + other.misses(p, window))


def _extra_loss(rule: EstimationRule, other: EstimationRule, p: Number) -> Number:
    extra = rule.loss(p) - other.loss(p)
    if extra != 0 or not isinstance(extra, Approx) or (isinstance(rule, Linear) and isinstance(other, Linear)):
        return extra
    largest = (rule.largest_miss + other.largest_miss) ** 2
    return expectation(rule.trials, p, lambda window: _extra_squares(rule, other, p, window), largest)


def _closer_at(rule: EstimationRule, other: EstimationRule, p: Number) -> Sides:
    """The chances of being nearer, and of not being nearer."""
    n = rule.trials
    mine, theirs = rule.exact_misses(rule.checked(p)), other.exact_misses(other.checked(p))
    if mine and theirs:
        weights = ways(n, *fraction(p).as_integer_ratio())
        are_nearer = (
            abs(own) * theirs[1] < abs(rival) * mine[1] for own, rival in zip(mine[0], theirs[0], strict=True)
        )
        nearer = Fraction(sum(compress(weights, are_nearer)), sum(weights))
        return nearer, 1 - nearer

    def nearer_after(window: slice) -> AnyArray:
        """1 or 0 for each outcome, or a ball that holds both where the estimates are too vague to call it a tie."""
        no, yes = as_balls([0, 1])
        vague = ball(Fraction(1, 10**DIGITS_TO_BE_EQUAL))
        verdicts = []
        for h, extra in enumerate(_extra_squares(rule, other, p, window), window.start):
            if extra < 0 or extra >= 0:
                verdicts.append(yes if extra < 0 else no)
            else:
                estimates = (each.anchors[h] + each.offsets[h] for each in (rule, other))
                is_a_tie = all(x.rad() <= vague * abs(x.mid()) for x in (*estimates, ball(p)))
                verdicts.append(no if is_a_tie else no.union(yes))
        return np.array(verdicts, dtype=object)

    return expectation(n, p, nearer_after, 1), expectation(n, p, lambda window: 1 - nearer_after(window), 1)


def _closer_under(rule: EstimationRule, other: EstimationRule, part: Beta) -> Sides:
    """The same for a density: after each outcome, the lower estimate is nearer to every p below the midpoint."""
    n = rule.trials
    pairs = [(rule.estimate(h), other.estimate(h)) for h in range(n + 1)]
    if n > 100 and (quick := _closer_in_floats(pairs, part)):
        return quick, 1 - quick
    nearer, not_nearer = [], []
    for h, (weight, (mine, theirs)) in enumerate(zip(predicted(part, n), pairs, strict=True)):
        below, above = updated(part, h, n - h).sides(divide(mine + theirs, 2), inclusive=True)
        sides = {0: (0, 1), -1: (below, above), 1: (above, below)}[certain_sign(mine, theirs)]
        nearer.append(weight * sides[0])
        not_nearer.append(weight * sides[1])
    return total(nearer), total(not_nearer)


def _closer_in_floats(pairs: list[tuple[Number, Number]], part: Beta) -> Number | None:
    """A hundred times faster, and good to ten digits away from the far tails and from huge counts."""
    from scipy.special import betainc

    n, h = len(pairs) - 1, np.arange(len(pairs))
    if not 1e-3 < min(part.a, part.b) <= max(part.a, part.b) < 1e6:
        return None
    if relative_error(part.a, part.b, *(x for pair in pairs for x in pair)) > 1e-14:
        return None
    middles = [min(max(divide(mine + theirs, 2), 0), 1) for mine, theirs in pairs]
    a, b = float(part.a) + h, float(part.b) + (n - h)
    signs = np.array([certain_sign(mine, theirs) for mine, theirs in pairs])
    below = betainc(a, b, [float(x) for x in middles]) * (signs < 0)
    above = betainc(b, a, [float(1 - x) for x in middles]) * (signs > 0)
    with localcontext(WIDE):
        nearer = np.array(list(chances(part, n, decimal)), dtype=float) @ (below + above)
    return Approx.of(nearer, 2e-11) if 1e-30 < nearer < 0.99 else None
