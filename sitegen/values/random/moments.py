"""Means and variances. They are often known where the whole distribution is not."""

from contextlib import suppress
from typing import Literal

from sitegen.problems import Mistake
from sitegen.stats.numbers import Number, Refusal, Undefined, bounded
from sitegen.stats.sums import total
from sitegen.values import lists, operators
from sitegen.values.many import Operation
from sitegen.values.random.linear import linear_form
from sitegen.values.random.nodes import (
    Copies,
    Derived,
    Draw,
    FamilyDraw,
    Random,
    are_independent,
    is_plainly_discrete,
    under,
)
from sitegen.values.random.solving import distribution_of, require_plain_randomness

_DEEPEST_PRODUCT = 5


def mean_of(node: Random) -> Number:
    require_plain_randomness([node])
    form = linear_form((node, 1))
    if form and node not in form.terms:
        return bounded(form.constant + total(weight * mean_of(term) for term, weight in form.terms.items()))
    if copies := _summed_copies(node):
        return (copies.length or 0) * mean_of(copies.template)
    if factors := _independent_factors(node):
        return bounded(mean_of(factors[0]) * mean_of(factors[1]))
    if _is_product(node) and (shared := _shared_variance(*node.inputs)) is not None:
        return bounded(mean_of(node.inputs[0]) * mean_of(node.inputs[1]) + shared)
    if _is_square(node):
        base = node.inputs[0]
        return bounded(variance_of(base) + mean_of(base) ** 2) if _has_known_variance(base) else _mean_of_whole(node)
    return _mean_of_whole(node)


def variance_of(node: Random) -> Number:
    require_plain_randomness([node])
    form = linear_form((node, 1))
    if form and node not in form.terms and are_independent(list(form.terms)):
        return total(weight * weight * variance_of(term) for term, weight in form.terms.items())
    if copies := _summed_copies(node):
        return (copies.length or 0) * variance_of(copies.template)
    if factors := _independent_factors(node):
        (mean, spread), (other_mean, other_spread) = ((mean_of(x), variance_of(x)) for x in factors)
        return bounded(spread * other_spread + spread * other_mean**2 + other_spread * mean**2)
    try:
        return distribution_of(node).variance
    except Undefined:
        raise
    except Refusal as refusal:
        if isinstance(node, FamilyDraw):
            with suppress(Refusal, Mistake):
                return mean_of(_given_arguments(node, "variance")) + variance_of(_given_arguments(node, "mean"))
        return _integrated(operators.power(operators.subtract(node, mean_of(node)), 2), refusal)


def covariance_of(first: Random, second: Random) -> Number:
    require_plain_randomness([first, second])
    shared = _shared_variance(first, second)
    if shared is not None:
        return shared
    for one, other in ((first, second), (second, first)):
        if isinstance(one, FamilyDraw) and one not in under([other]) and not is_plainly_discrete(one):
            with suppress(Refusal, Mistake):
                return covariance_of(_mean_given_arguments(one), other)
    return bounded(mean_of(operators.multiply(first, second)) - mean_of(first) * mean_of(second))


def _shared_variance(first: Random, second: Random) -> Number | None:
    """The covariance of two weighted sums of independent terms."""
    one, other = linear_form((first, 1)), linear_form((second, 1))
    if not (one and other and are_independent(list(one.terms | other.terms))):
        return None
    shared = [term for term in one.terms if term in other.terms]
    return total(one.terms[term] * other.terms[term] * variance_of(term) for term in shared)


def _mean_of_whole(node: Random) -> Number:
    try:
        return distribution_of(node).mean
    except Undefined:
        raise
    except Refusal as refusal:
        if isinstance(node, FamilyDraw):
            with suppress(Refusal, Mistake):
                return mean_of(_mean_given_arguments(node))
        return _integrated(node, refusal)


def _mean_given_arguments(node: FamilyDraw) -> Random:
    mean_of(_given_arguments(node, "sd"))  # which refuses `normal(0, 1 / U)`, whose spread leaves it no mean
    return _given_arguments(node, "mean")


def _given_arguments(node: FamilyDraw, moment: Literal["mean", "variance", "sd"]) -> Random:
    """That of the family, which is as random as its arguments."""
    of_family = Operation("", lambda *arguments: getattr(node.operation(*arguments).distribution, moment))
    return Derived(of_family, node.operands)


def _summed_copies(node: Random) -> Copies | None:
    is_total = isinstance(node, Derived) and node.operation is lists.total
    return copies if is_total and isinstance(copies := node.operands[0], Copies) else None


def _independent_factors(node: Random) -> list[Random]:
    """Two that make up a product or a quotient, if its factors can be parted so."""
    if _is_product(node) and are_independent(node.inputs):
        return node.inputs
    if is_plainly_discrete(node):  # its outcomes can be listed
        return []
    factors = _factors(node, _DEEPEST_PRODUCT)
    tied, apart = factors[:1], factors[1:]
    while joining := [x for x in apart if not are_independent([lists.product(tied), x])]:
        tied, apart = tied + joining, [x for x in apart if x not in joining]
    return [lists.product(tied), lists.product(apart)] if apart else []


def _factors(node: Random, depth: int) -> list[Random]:
    match node:
        case Derived(operation=operators.multiply, operands=(Random() as left, Random() as right)) if depth:
            return _factors(left, depth - 1) + _factors(right, depth - 1)
        case Derived(operation=operators.divide, operands=(Random() as top, Random() as bottom)) if depth:
            return [*_factors(top, depth - 1), operators.divide(1, bottom)]
    return [node]


def _is_product(node: Random) -> bool:
    return isinstance(node, Derived) and node.operation is operators.multiply and len(node.inputs) == 2


def _is_square(node: Random) -> bool:
    match node:
        case Derived(operation=operators.power, operands=(Random(), 2)):
            return True
    return False


def _has_known_variance(node: Random) -> bool:
    form = linear_form((node, 1))
    return bool(form and all(isinstance(term, Draw) for term in form.terms))


def _integrated(node: Random, refusal: Refusal) -> Number:
    from sitegen.values.random.integration import integrated_mean

    mean = integrated_mean(node)
    if mean is None:
        raise refusal
    return mean
