"""The priors that an author can write."""

from collections.abc import Sequence
from fractions import Fraction

from sitegen.stats.beta import shape
from sitegen.stats.inputs import count, number, probability, written
from sitegen.stats.mixture import Prior
from sitegen.stats.numbers import Number, Refusal
from sitegen.stats.parts import Beta, Point

__all__ = ["Prior", "beta", "die", "fixed", "grid", "jeffreys", "mix", "points", "uniform"]

MOST_POINTS = 10_001
MOST_BETAS = 100
_LONGEST_NAME = 60

uniform = Prior.of([(Beta(1, 1), 1)], "uniform")
jeffreys = Prior.of([(Beta(Fraction(1, 2), Fraction(1, 2)), 1)], "jeffreys")


def beta(a: Number, b: Number) -> Prior:
    """The density proportional to p^(a − 1) (1 − p)^(b − 1)."""
    return Prior((), ((Beta(shape(a), shape(b)), 1),))


def fixed(p: Number) -> Prior:
    """Certainty that the chance is p."""
    return Prior(((probability(p), 1),), ())


def grid(size: int) -> Prior:
    """Equal weights on evenly spaced points from 0 to 1."""
    size = _size(size, "a `grid` has", "points")
    return Prior.of(((Point(number(Fraction(k, size - 1))), 1) for k in range(size)), f"grid({size})")


def die(sides: int) -> Prior:
    """Equal weights on 1/sides … (sides − 1)/sides."""
    sides = _size(sides, "a `die` has", "sides")
    return Prior.of(((Point(Fraction(k, sides)), 1) for k in range(1, sides)), f"die({sides})")


def points(values: Sequence[Number], weights: Sequence[Number] | None = None) -> Prior:
    """Weights on the given points."""
    return _weighted("points", [fixed(p) for p in values], [written(number(p)) for p in values], weights)


def mix(priors: Sequence[Prior], weights: Sequence[Number] | None = None) -> Prior:
    """One of several priors holds, with these chances before the data."""
    return _weighted("mix", priors, [str(prior) for prior in priors], weights)


def _size(given: int, subject: str, unit: str) -> int:
    size = count(given)
    if not 2 <= size <= MOST_POINTS:
        raise Refusal(f"{subject} from 2 to {MOST_POINTS:,} {unit}, not {written(size)}")
    return size


def _weighted(word: str, priors: Sequence[Prior], names: list[str], weights: Sequence[Number] | None) -> Prior:
    shares = [1] * len(priors) if weights is None else [number(weight) for weight in weights]
    if not priors:
        raise Refusal(f"`{word}` needs at least one entry")
    if len(shares) != len(priors):
        raise Refusal(f"`{word}` needs one weight for each entry: it has {len(shares)} for {len(priors)}")
    if min(shares) < 0 or max(shares) == 0:
        raise Refusal("`weights` cannot be negative, or all 0")
    if sum(len(prior.points) for prior in priors) > MOST_POINTS or sum(len(p.betas) for p in priors) > MOST_BETAS:
        raise Refusal(f"a prior holds at most {MOST_POINTS:,} points and {MOST_BETAS} beta densities")
    weighting = "" if weights is None else f", weights=[{', '.join(map(written, shares))}]"
    name = f"{word}([{', '.join(names)}]{weighting})"
    parts = ((part, share * w) for prior, share in zip(priors, shares, strict=True) for part, w in prior.parts)
    return Prior.of(parts, name if len(name) <= _LONGEST_NAME else "")
