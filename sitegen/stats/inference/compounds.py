"""The distribution of a family whose argument is itself random, where that has a closed form."""

from collections.abc import Mapping

from sitegen.stats import families
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.mixture import Weighted, mixture
from sitegen.stats.families._beta_waits import BetaWaits
from sitegen.stats.families.bernoulli import bernoulli
from sitegen.stats.families.beta_binomial import beta_binomial
from sitegen.stats.families.binomial import Binomial, binomial
from sitegen.stats.families.fisher_f import FisherF
from sitegen.stats.families.gamma import Gamma
from sitegen.stats.families.negative_binomial import NegativeBinomial
from sitegen.stats.families.normal import Normal, normal
from sitegen.stats.families.poisson import Poisson, poisson
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Number, divide


def predictive(family: str, arguments: Mapping[str, Number | Distribution]) -> Distribution | None:
    """Exactly one argument must be a distribution."""
    random = {name: given for name, given in arguments.items() if isinstance(given, Distribution)}
    if len(random) != 1:
        return None
    ((name, belief),) = random.items()
    known = {other: number(given) for other, given in arguments.items() if not isinstance(given, Distribution)}
    return _compound(family, name, belief, known)


def _compound(family: str, name: str, belief: Distribution, known: dict[str, Number]) -> Distribution | None:
    if family == "bernoulli":
        low, high = belief.support
        return bernoulli(belief.mean) if low is not None and high is not None and low >= 0 and high <= 1 else None
    if isinstance(belief, Weighted):
        parts = [part for own, _ in belief.components if (part := _compound(family, name, own, known))]
        return mixture(parts, [w for _, w in belief.components]) if len(parts) == len(belief.components) else None
    shapes = belief.beta_shapes
    match family, name, belief:
        case "binomial", "p", _ if shapes:
            return beta_binomial(known["n"], *shapes)
        case "geometric", "p", _ if shapes:
            return BetaWaits(1, *shapes).affine(1, 1)
        case "negative_binomial", "p", _ if shapes and isinstance(known["r"], int) and known["r"] > 0:
            return BetaWaits(known["r"], *shapes)
        case "binomial", "n", Poisson():
            return poisson(belief.rate * bernoulli(known["p"]).p)
        case "binomial", "n", Binomial():
            return binomial(belief.n, belief.p * bernoulli(known["p"]).p)
        case "poisson", "mean", Gamma():
            return NegativeBinomial(belief.shape, divide(belief.rate, belief.rate + 1))
        case "exponential", "rate", Gamma() if not known:
            return FisherF(1, belief.shape).affine(divide(belief.rate, belief.shape), 0)
        case "normal", "mean", Normal():
            return belief.plus(normal(0, **known))
    if not belief.is_discrete or None in belief.support:
        return None
    listed = belief.outcomes()
    if listed.lost:
        return None
    return mixture([families.named(family).make(**known, **{name: x}) for x in listed.values], listed.weights)
