"""A belief about a chance p. Data change its weights and its beta densities, and never its form."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import cached_property
from itertools import accumulate, groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from sitegen.stats import families
from sitegen.stats.distribution import Distribution, modes
from sitegen.stats.distribution.arguments import MOST_POINTS
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.mixture import Mixture, Weighted, both_ways, merged, normalised
from sitegen.stats.distribution.point import Point
from sitegen.stats.distribution.weights import alike
from sitegen.stats.families.beta import Beta
from sitegen.stats.inference import trials
from sitegen.stats.inference.trials import PriorPart, counted_trials
from sitegen.stats.inputs import Real, count, inner_probability, is_exact, probability
from sitegen.stats.numbers import Approx, Number, Refusal, Undefined, approx, bits, bounded, certain_sign, divide
from sitegen.stats.numerical.densities import Densities
from sitegen.stats.sums import HALF, chance, total, weighted_total
from sitegen.structs import Struct

if TYPE_CHECKING:
    from sitegen.stats.numerical.highest import Profile

__all__ = ["Prior", "beta", "die", "fixed", "grid", "jeffreys", "mix", "points", "uniform"]

MOST_BETAS = 100
_EXACT_WORK = 10**6  # bits in all the weights together, past which they are kept to 60 digits instead


class Prior(Weighted, Struct):
    """Point masses and beta densities, each with a positive weight. The weights add up to 1."""

    points: tuple[tuple[Number, Number], ...]  # (p, weight), from the left
    betas: tuple[tuple[Beta, Number], ...]  # (density, weight)
    name: str = field(default="", compare=False)

    @staticmethod
    def of_distribution(distribution: Distribution) -> "Prior":
        """The same distribution, ready for updating. It must be made of points and beta densities on 0 to 1."""
        if isinstance(distribution, Prior):
            return distribution
        if shapes := distribution.beta_shapes:
            return Prior((), ((Beta(*shapes), 1),), str(distribution))
        parts = list(_parts_of(distribution, distribution))
        name = distribution.name if isinstance(distribution, Finite | Mixture) else str(distribution)
        prior = Prior._of(parts if isinstance(distribution, Finite) else merged(parts), name)
        if len(prior.points) > MOST_POINTS or len(prior.betas) > MOST_BETAS:
            raise Refusal(f"a prior holds at most {MOST_POINTS:,} points and {MOST_BETAS} beta densities")
        return prior

    @staticmethod
    def _of(parts: list[tuple[PriorPart, Number]], name: str = "") -> "Prior":
        parts = normalised(parts)
        points = sorted(((part.p, w) for part, w in parts if isinstance(part, Point)), key=itemgetter(0))
        return Prior(tuple(points), tuple((part, w) for part, w in parts if isinstance(part, Beta)), name)

    def __str__(self) -> str:
        if self.name:
            return self.name
        if len(self.parts) == 1:
            return str(self.parts[0][0])
        return f"a mix of {len(self.parts)} parts" if self.betas else f"{len(self.points):,} weighted points"

    @cached_property
    def parts(self) -> tuple[tuple[PriorPart, Number], ...]:
        return (*((Point(p), weight) for p, weight in self.points), *self.betas)

    @cached_property
    def components(self) -> tuple[tuple[Distribution, Number], ...]:  # type: ignore[override]
        if not self.points:
            return self.betas
        weights = [weight for _, weight in self.points]
        listed = Finite(tuple(p for p, _ in self.points), tuple(alike(weights)))
        return (listed, weighted_total((1, weight) for weight in weights) if self.betas else 1), *self.betas

    @property
    def only_beta(self) -> Beta | None:
        """The beta density, if that is all there is."""
        return self.betas[0][0] if len(self.betas) == 1 and not self.points else None

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether it is known to hold the same belief about 1 − p as about p."""
        pairs = zip(self.points, reversed(self.points), strict=True)
        if not all(is_exact(p, q, weight) and weight == other and p + q == 1 for (p, weight), (q, other) in pairs):
            return False
        weights = dict(self.betas)
        return all(is_exact(part.a, part.b, w) and weights.get(part.mirror) == w for part, w in self.betas)

    def updated(self, successes: Real, failures: Real) -> "Prior":
        """The posterior."""
        s, f = count(successes), count(failures)
        if not counted_trials(s + f):
            return self
        if only := self.only_beta:
            return Prior((), ((trials.updated(only, s, f), 1),))
        possible = [
            (part if isinstance(part, Point) else trials.updated(part, s, f), weight)
            for (part, _), weight in zip(self.parts, self._joint(s, s + f), strict=True)
            if weight
        ]
        if not possible:
            raise Undefined(f"the data ({s:,} of {s + f:,}) are impossible under the prior `{self}`; choose another")
        return Prior._of(possible)

    def predict(self, k: Real, n: Real) -> Number:
        """The chance of k successes in n trials."""
        k, n = count(k), counted_trials(n)
        if k > n or n == 0:
            return int(k == n)
        if len(self.parts) == 1:
            return trials.predict(self.parts[0][0], k, n)
        of_it = total(self._joint(k, n))
        if isinstance(of_it, Approx) and of_it == 1:
            return 1 - weighted_total((1 - trials.predict(part, k, n), weight) for part, weight in self.parts)
        return of_it

    def _joint(self, k: int, n: int) -> list[Number]:
        """For each part, the chance that it is the true one and gives k successes in n trials."""
        is_rough = n * sum(bits(p) for p, _ in self.points if not isinstance(p, Approx)) > _EXACT_WORK
        parts: list[tuple[PriorPart, Number]] = [
            (Point(approx(p) if is_rough and p not in (0, 1) else p), weight) for p, weight in self.points
        ]
        parts += self.betas
        return [trials.predict(part, k, n) * weight for part, weight in parts]

    def streak(self, length: Real, after: Real = 0) -> Number:
        """The chance of `length` successes in a row, after `after` of them."""
        return (self.updated(after, 0) if after else self).predict(length, length)

    def race(self, successes: Real, failures: Real) -> Number:
        """The chance that so many successes come before so many failures."""
        s, f = counted_trials(successes), counted_trials(failures)
        if s == f == 0:
            raise Undefined("a race to 0 successes and 0 failures has no winner")
        if not (s and f):
            return int(s == 0)
        return chance(*both_ways([(trials.race(part, s, f), weight) for part, weight in self.parts]))

    @cached_property
    def mean(self) -> Number:
        """Near 1 it comes from the mean of 1 − p, and so stays below 1."""
        only = self.only_beta
        mean = only.mean if only else weighted_total((part.mean, weight) for part, weight in self.components)
        if is_exact(mean) or mean < HALF:
            return mean
        return chance(mean, weighted_total((1 - part.mean, weight) for part, weight in self.parts))

    @cached_property
    def sd(self) -> Number:
        return self.only_beta.sd if self.only_beta else super().sd

    @property
    def mode(self) -> Number:
        if self.points:
            return modes.likeliest(self.points)
        return self.only_beta.mode if self.only_beta else self._profile.mode()

    @cached_property
    def _profile(self) -> "Profile":
        from sitegen.stats.numerical.highest import Profile

        return Profile(self.betas)

    def _quantile(self, q: Number) -> Number:
        if only := self.only_beta:
            return only._quantile(q)
        is_middle = len(self.components) > 1 and is_exact(q) and q == HALF and self.is_mirrored
        return q if is_middle else super()._quantile(q)

    def _root(self, q: Number, low: Number | None, high: Number | None) -> Number:
        mass = q - weighted_total((1, weight) for p, weight in self.points if low is not None and p <= low)
        (density, weight), *others = self.betas
        return Densities(self.betas).quantile(mass) if others else density.quantile(divide(mass, weight))

    def hdi(self, level: Real) -> list[tuple[Number, Number]]:
        """The shortest region that holds `level`. Points have no length, so they come first, heaviest first."""
        level = inner_probability(level)
        only = self.only_beta
        if only and only.a != only.b and min(only.a, only.b) <= 1 <= max(only.a, only.b):
            # The density only falls or only rises.
            return [(0, self.quantile(level)) if only.a < only.b else (self.quantile(1 - level), 1)]
        heaviest = sorted((weight for _, weight in self.points), reverse=True)
        held = accumulate(heaviest, lambda a, b: bounded(a + b))
        enough = (weight for weight, mass in zip(heaviest, held, strict=True) if certain_sign(mass, level) >= 0)
        lightest = next(enough, 0)

        def is_taken(point: tuple[Number, Number]) -> bool:
            return certain_sign(point[1], lightest) >= 0

        if not self.betas:
            runs = (list(run) for taken, run in groupby(self.points, is_taken) if taken)
            return [(run[0][0], run[-1][0]) for run in runs]
        pieces = [] if lightest else self._profile.all_but(1 - level)
        apart = [p for p, _ in filter(is_taken, self.points) if not any(low <= p <= high for low, high in pieces)]
        return sorted([*pieces, *((p, p) for p in apart)])


def _parts_of(distribution: Distribution, whole: Distribution) -> Iterator[tuple[PriorPart, Number]]:
    """With weights that add up to 1."""
    if isinstance(distribution, Weighted):
        for component, share in distribution.components:
            yield from ((part, share * weight) for part, weight in _parts_of(component, whole))
    elif shapes := distribution.beta_shapes:
        yield Beta(*shapes), 1
    elif distribution.is_discrete and None not in distribution.support:
        listed = distribution.outcomes()
        for p, weight in zip(listed.numbers, listed.weights, strict=True):
            yield Point(probability(int(p) if isinstance(p, bool) else p)), divide(weight, listed.total)
    else:
        raise Refusal(
            f"a prior for a chance is made of points and `beta` densities on 0 to 1, and `{whole}` is not; "
            "a `bayes` block takes any prior"
        )


def _made(family: str, *arguments: object) -> Prior:
    return Prior.of_distribution(families.named(family).make(*arguments))


uniform = Prior((), ((Beta(1, 1), 1),), "uniform")
jeffreys = Prior((), ((Beta(HALF, HALF), 1),), "jeffreys")


def beta(a: Number, b: Number) -> Prior:
    """The density proportional to p^(a − 1) (1 − p)^(b − 1)."""
    return _made("beta", a, b)


def fixed(p: Number) -> Prior:
    """Certainty that the chance is p."""
    return _made("fixed", p)


def grid(size: int) -> Prior:
    """Equal weights on evenly spaced points from 0 to 1."""
    return _made("grid", size)


def die(sides: int) -> Prior:
    """Equal weights on 1/sides … (sides − 1)/sides."""
    return _made("die", sides)


def points(values: Sequence[Number], weights: Sequence[Number] | None = None) -> Prior:
    """Weights on the given points."""
    return _made("points", values, weights)


def mix(priors: Sequence[Prior], weights: Sequence[Number] | None = None) -> Prior:
    """One of several priors holds, with these chances before the data."""
    return _made("mix", priors, weights)
