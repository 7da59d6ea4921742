"""A belief about a chance p. Data change its weights and its beta densities, and never its form."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby
from operator import itemgetter

from sitegen.stats import beta
from sitegen.stats.inputs import Real, count, inner_probability, is_exact, number, probability, written
from sitegen.stats.numbers import Approx, Number, Refusal, Undefined, approx, bits, bounded, divide, sqrt
from sitegen.stats.numerical.densities import Densities
from sitegen.stats.numerical.highest import Profile
from sitegen.stats.parts import Beta, Point
from sitegen.stats.sums import HALF, Sides, chance, total, weighted_total

MOST_TRIALS = 10**12
_EXACT_WORK = 10**6  # bits in all the weights together, past which they are kept to 60 digits instead


def _trials(n: Real) -> int:
    if count(n) > MOST_TRIALS:
        raise Refusal("the number of trials is limited to 1e12")
    return count(n)


@dataclass(frozen=True)
class Prior:
    """Point masses and beta densities, each with a positive weight. The weights add up to 1."""

    points: tuple[tuple[Number, Number], ...]  # (p, weight), from the left
    betas: tuple[tuple[Beta, Number], ...]  # (density, weight)
    name: str = field(default="", compare=False)

    @staticmethod
    def of(parts: Iterable[tuple[Point | Beta, Number]], name: str = "") -> "Prior":
        """Adds up equal parts, drops those without weight, and normalises."""
        merged: dict[Point | Beta, Number] = {}
        for part, weight in parts:
            if weight != 0:
                merged[part] = merged[part] + weight if part in merged else weight
        return Prior._normalised(list(merged.items()), name)

    @staticmethod
    def _normalised(parts: list[tuple[Point | Beta, Number]], name: str = "") -> "Prior":
        scale = divide(1, weighted_total((1, weight) for _, weight in parts))
        parts = [(part, bounded(weight * scale) if len(parts) > 1 else 1) for part, weight in parts]
        points = sorted(((part.p, w) for part, w in parts if isinstance(part, Point)), key=itemgetter(0))
        return Prior(tuple(points), tuple((part, w) for part, w in parts if isinstance(part, Beta)), name)

    def __str__(self) -> str:
        if self.name:
            return self.name
        if self.only_beta:
            return f"beta({written(self.only_beta.a)}, {written(self.only_beta.b)})"
        if self.betas:
            return f"a mix of {len(self.parts)} parts"
        return f"{len(self.points):,} weighted points" if self.points[1:] else f"fixed({written(self.points[0][0])})"

    @cached_property
    def parts(self) -> tuple[tuple[Point | Beta, Number], ...]:
        return (*((Point(p), weight) for p, weight in self.points), *self.betas)

    @property
    def only_beta(self) -> Beta | None:
        """The beta density, if that is all there is."""
        return self.betas[0][0] if len(self.betas) == 1 and not self.points else None

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether it is known to hold the same belief about 1 − p as about p."""
        weights = dict(self.parts)
        return all(is_exact(part.mean, w) and weights.get(part.mirror) == w for part, w in self.parts)

    def updated(self, successes: Real, failures: Real) -> "Prior":
        """The posterior."""
        s, f = count(successes), count(failures)
        if not _trials(s + f):
            return self
        if self.only_beta:
            return Prior((), ((self.only_beta.updated(s, f), 1),))
        joint = self._joint(s, s + f)
        possible = [(part.updated(s, f), w) for (part, _), w in zip(self.parts, joint, strict=True) if w]
        if not possible:
            raise Undefined(f"the data ({s:,} of {s + f:,}) are impossible under the prior `{self}`; choose another")
        return Prior._normalised(possible)

    def predict(self, k: Real, n: Real) -> Number:
        """The chance of k successes in n trials."""
        k, n = count(k), _trials(n)
        if k > n or n == 0:
            return int(k == n)
        of_it = total(self._joint(k, n))
        if isinstance(of_it, Approx) and of_it == 1:
            return self._chance(lambda part: (own := part.predict(k, n), 1 - own))
        return of_it

    def _joint(self, k: int, n: int) -> list[Number]:
        """For each part, the chance that it is the true one and gives k successes in n trials."""
        rough = n * sum(bits(p) for p, _ in self.points if not isinstance(p, Approx)) > _EXACT_WORK
        points = [Point(approx(p) if rough and p not in (0, 1) else p).predict(k, n) * w for p, w in self.points]
        return points + [part.predict(k, n) * weight for part, weight in self.betas]

    def streak(self, length: Real, after: Real = 0) -> Number:
        """The chance of `length` successes in a row, after `after` of them."""
        return self.updated(after, 0).predict(length, length)

    def race(self, successes: Real, failures: Real) -> Number:
        """The chance that so many successes come before so many failures."""
        s, f = _trials(successes), _trials(failures)
        if s == f == 0:
            raise Undefined("a race to 0 successes and 0 failures has no winner")
        return self._chance(lambda part: part.race(s, f)) if s and f else int(s == 0)

    def _chance(self, sides: Callable[[Point | Beta], Sides]) -> Number:
        """The chance of an event, from each part's chances for and against it."""
        both = [(sides(part), weight) for part, weight in self.parts]
        sums = (weighted_total((pair[side], weight) for pair, weight in both) for side in (0, 1))
        of_it = next(sums)
        return of_it if is_exact(of_it) or of_it < HALF else chance(of_it, next(sums))

    @cached_property
    def mean(self) -> Number:
        mean = weighted_total((part.mean, weight) for part, weight in self.parts)
        return mean if is_exact(mean) or mean < HALF else self._chance(lambda part: (part.mean, 1 - part.mean))

    @cached_property
    def variance(self) -> Number:
        # Measuring from the heaviest part keeps the digits when it holds nearly all the weight.
        centre = max(self.parts, key=lambda pair: pair[1])[0]
        gaps = [(0 if part is centre else part.mean - centre.mean, weight) for part, weight in self.parts]
        shift = weighted_total(gaps)
        spread = weighted_total((gap * gap, weight) for gap, weight in gaps) - shift * shift
        return bounded(spread + total(part.variance * weight for part, weight in self.betas))

    @property
    def sd(self) -> Number:
        return sqrt(self.variance)

    @property
    def mode(self) -> Number:
        """The heaviest point or, where no point has a mass, the highest place of the density."""
        if self.points:
            most = max(weight for _, weight in self.points)
            first, *tied = (p for p, weight in self.points if weight == most)
            if tied:
                raise Undefined(f"there is no single mode: {written(first)} and {written(tied[0])} are tied")
            return first
        return self.only_beta.mode if self.only_beta else Profile(self.betas).mode()

    def at(self, p: Real) -> Number:
        return self.between(p, p)

    def between(self, low: Real, high: Real) -> Number:
        """The chance that p lies in an interval, ends included."""
        a, b = number(low), number(high)
        if a > b:
            raise Refusal(f"the lower end comes first: write {written(b)}, {written(a)}")
        return self._chance(lambda part: part.split(a, b))

    def below(self, x: Real) -> Number:
        return self._beyond(number(x), 0)

    def above(self, x: Real) -> Number:
        return self._beyond(number(x), 1)

    def _beyond(self, x: Number, side: int) -> Number:
        def sides(part: Point | Beta) -> Sides:
            tails = part.tails(x)
            return tails[side], tails[1 - side] if isinstance(part, Beta) else 1 - tails[side]

        return self._chance(sides)

    def quantile(self, q: Real) -> Number:
        """The least x with F(x) ≥ q."""
        q = probability(q)
        if self.only_beta:
            return beta.quantile(self.only_beta.a, self.only_beta.b, q)
        if self.betas and is_exact(q) and q == HALF and self.is_mirrored:
            return q
        if q in (0, 1):
            return q if self.betas else self.points[0 if q == 0 else -1][0]
        masses = self._running_masses

        def smooth(index: int) -> Number:
            return total(part.tails(self.points[index][0])[0] * weight for part, weight in self.betas)

        first = bisect_left(range(len(self.points)), True, key=lambda index: masses[index + 1] + smooth(index) >= q)
        if first < len(self.points) and masses[first] + smooth(first) <= q:
            return self.points[first][0]
        if len(self.betas) == 1:
            ((part, weight),) = self.betas
            return beta.quantile(part.a, part.b, divide(q - masses[first], weight))
        return Densities(self.betas).quantile(q - masses[first])

    @cached_property
    def _running_masses(self) -> list[Number]:
        """The weight of the first 0, 1, 2… points."""
        return [0, *accumulate((weight for _, weight in self.points), lambda a, b: bounded(a + b))]

    def hdi(self, level: Real) -> list[tuple[Number, Number]]:
        """The shortest region that holds `level`. Points have no length, so they come first, heaviest first."""
        level = inner_probability(level)
        if (only := self.only_beta) and only.a != only.b and min(only.a, only.b) <= 1 <= max(only.a, only.b):
            # The density only falls or only rises.
            return [(0, self.quantile(level)) if only.a < only.b else (self.quantile(1 - level), 1)]
        heaviest = sorted((weight for _, weight in self.points), reverse=True)
        held = accumulate(heaviest, lambda a, b: bounded(a + b))
        lightest = next((weight for weight, mass in zip(heaviest, held, strict=True) if mass >= level), 0)
        if not self.betas:
            runs = (list(run) for taken, run in groupby(self.points, lambda point: point[1] >= lightest) if taken)
            return [(run[0][0], run[-1][0]) for run in runs]
        pieces = [] if lightest else Profile(self.betas).all_but(1 - level)
        apart = [p for p, w in self.points if w >= lightest and not any(low <= p <= high for low, high in pieces)]
        return sorted([*pieces, *((p, p) for p in apart)])
