"""The choice of the most exact method that answers an inquiry."""

from dataclasses import replace
from fractions import Fraction

from sitegen.stats.distribution import NEGLIGIBLE, Distribution
from sitegen.stats.inference.conjugate import conjugate
from sitegen.stats.inference.model import Impossible, Inference, Inquiry, NotOnArrays
from sitegen.stats.numbers import Number, Refusal, divide

_CUTS = [NEGLIGIBLE**power for power in (1, 3, 9, 27, 81)]
_SETTLED = Fraction(1, 10**24)


def infer(inquiry: Inquiry) -> Inference:
    known = conjugate(inquiry)
    if known:
        return known
    if not any(prior.is_discrete and prior.outcomes().lost for prior in inquiry.priors):
        return _from_lists(inquiry, NEGLIGIBLE, 0)
    # Data can favour values that an endless prior hardly allows, so it is cut ever further out until nothing changes.
    before: Number | None = None
    for cut in _CUTS:
        try:
            found = _from_lists(inquiry, cut, _SETTLED)
        except Impossible:
            if cut is _CUTS[-1]:
                raise
            continue
        if before is not None and divide(found.evidence, before) <= 1 + _SETTLED:
            return found
        before = found.evidence
    raise Refusal("the observations lie too far out in the tail of a prior")


def _from_lists(inquiry: Inquiry, cut: Number, lost: Number) -> Inference:
    """`cut` is the chance that is cut off a prior, and `lost` what that comes to in the posterior."""
    from sitegen.stats.inference.enumerated import MOST_EXACT_TERMS, Enumerated, is_small, terms_of

    def listed(prior: Distribution) -> Distribution:
        return replace(prior.outcomes(cut), lost=0) if prior.is_discrete else prior

    inquiry = replace(inquiry, priors=[listed(prior) for prior in inquiry.priors])
    if is_small(inquiry):
        return Enumerated(inquiry, lost)
    from sitegen.stats.inference.integrated import Integrated

    try:
        return Integrated(inquiry, lost)
    except NotOnArrays:
        if not terms_of(inquiry) <= MOST_EXACT_TERMS:
            raise
    return Enumerated(inquiry, lost)
