"""A rule turns h successes in n trials into an estimate of p. It is judged at the p that a prior allows."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sitegen.stats.balls import ball, from_ball, wide_precision
from sitegen.stats.estimators.expectation import apart, as_balls, expectation, is_cheap, predicted, ways
from sitegen.stats.families.beta import Beta
from sitegen.stats.inputs import Real, number, probability
from sitegen.stats.numbers import (
    EXACT_BITS,
    Approx,
    Number,
    Refusal,
    Undefined,
    approx,
    bounded,
    certain_sign,
    surely_equal,
)
from sitegen.stats.numerical.arrays import AnyArray, chances
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.priors import Prior
from sitegen.stats.sums import HALF, total, weighted_total

if TYPE_CHECKING:
    from sitegen.stats.estimators.pruning import Pruning

_MANY_TRIALS = 2000  # past any for which a mean under a density is exact


class Estimate(NamedTuple):
    """Anchor + offset. After many trials an estimate lies nearer to a possible p than any fixed precision can tell."""

    anchor: Number
    offset: Number = 0
    missing: str = ""  # why there is no estimate

    @staticmethod
    def of(x: Number) -> "Estimate":
        return Estimate(0, x) if isinstance(x, Approx) else Estimate(x)

    @staticmethod
    def impossible(h: int, trials: int) -> "Estimate":
        return Estimate(0, missing=f"h = {h:,} of n = {trials:,} is impossible under the prior, so it has no estimate")


def is_certified(estimate: object) -> bool:
    return not isinstance(estimate, Approx) or estimate.error < 1e-7


def is_mirrored(points: Sequence[Number]) -> bool:
    return all(p + q == 1 for p, q in zip(points, reversed(points), strict=True))


def possible_range(prior: Prior) -> tuple[Number, Number]:
    return (0, 1) if prior.betas else (prior.points[0][0], prior.points[-1][0])


class EstimationRule:
    """One estimate for each h from 0 to n. What is known of it by structure is said, and comes out exact."""

    def __init__(
        self,
        prior: Prior,
        trials: int,
        entry: Callable[[int], Estimate],
        *,
        mirrored: bool = False,
        unbiased: bool = False,
        in_range: bool = False,
        max_loss: Number | None = None,
    ) -> None:
        self.prior = prior
        self.trials = trials
        self._entry = entry
        self._mirrored = mirrored
        self._unbiased = unbiased
        self._in_range = in_range
        self._max_loss = max_loss
        self._losses: dict[object, Number] = {}

    def estimate(self, h: int) -> Number:
        anchor, offset, missing = self._entry(h)
        if missing:
            raise Undefined(missing)
        return bounded(anchor + offset)

    def bias(self, p: Real) -> Number:
        """The mean of the estimate, less p."""
        p = self.checked(p)
        if (self._mirrored and surely_equal(p, HALF)) or (self._unbiased and p in self._possible):
            return 0
        if exact := self.exact_misses(p):
            return self._exact_mean(p, *exact)
        bias = expectation(self.trials, p, lambda window: self.misses(p, window), self.largest_miss)
        if isinstance(bias, Approx) and bias.digits < 12:
            # Measured from the frequency, which has no bias, a rule that seldom departs from it keeps its digits.
            other = expectation(self.trials, p, self._departures.__getitem__, self.largest_miss)
            return min(bias, other, key=lambda x: approx(x).error)
        return bias

    def loss(self, p: Real) -> Number:
        """The mean squared distance from p."""
        p = number(p)
        key = p if isinstance(p, Approx) else p.as_integer_ratio()  # a fraction is slow to hash
        if key not in self._losses:
            self._losses[key] = self._loss(self.checked(p))
            if self._mirrored and isinstance(key, tuple):
                self._losses[key[1] - key[0], key[1]] = self._losses[key]
        return self._losses[key]

    def _loss(self, p: Number) -> Number:
        def squares(window: slice) -> AnyArray:
            misses = self.misses(p, window)
            return misses * misses

        if exact := self.exact_misses(p):
            tops, bottom = exact
            return self._exact_mean(p, list(map(mul, tops, tops)), bottom**2)
        pruned = self._pruned_loss(p)
        return expectation(self.trials, p, squares, self.largest_miss**2) if pruned is None else pruned

    @cached_property
    def _losses_at_points(self) -> list[Number]:
        return [self.loss(p) for p, _ in self.prior.points]

    def _pruned_loss(self, p: Number) -> Number | None:
        if self.trials <= _MANY_TRIALS or isinstance(p, Approx) or self.prior.betas:
            return None
        return self._pruning.loss(p) if self._pruning.has_few_anchors else None

    @cached_property
    def _pruning(self) -> "Pruning":
        from sitegen.stats.estimators.pruning import Pruning

        return Pruning([entry.anchor for entry in self._entries], [entry.offset for entry in self._entries])

    def curve(self, ps: Floats, power: int) -> Floats:
        """The bias (power 1) or the loss (power 2), in floats for drawing."""
        self.checked(HALF)
        heights = self._curve(ps, power)
        for p in (0, HALF, 1):  # where a zero must not come out as rounding noise
            if (ps == float(p)).any():
                heights[ps == float(p)] = float(self.bias(p) if power == 1 else self.loss(p))
        return heights

    def _curve(self, ps: Floats, power: int) -> Floats:
        inside = np.clip(ps, 1e-30, 1 - 1e-16)
        return self._over_logits(np.log(inside / (1 - inside)), power)

    def _over_logits(self, logits: Floats, power: int) -> Floats:
        from sitegen.stats.estimators.peaks import smoothed

        mean, square = smoothed(np.array([self.floats, self.floats**2]), logits)
        bias = mean - 1 / (1 + np.exp(-logits))
        return np.asarray(bias if power == 1 else square - mean**2 + bias**2)

    @cached_property
    def max_loss(self) -> Number:
        if self._max_loss is not None:
            return self._max_loss
        if not self.prior.betas:
            return max(self._losses_at_points)
        from sitegen.stats.estimators.peaks import peaks

        # Of losses that cannot be told apart `max` keeps the first, so an end or the middle stays exact.
        plain = [self.loss(p) for p in (0, HALF, 1)]
        humps = peaks(lambda logits: self._over_logits(logits, 2), self.trials)
        error = Approx.of(1, 5e-13 + 2e-15 * self.trials)
        return max(plain + [self.loss(approx(p)) * error for p in humps])

    @cached_property
    def mean_loss(self) -> Number:
        losses = self._losses_at_points + [self._mean_loss(part) for part, _ in self.prior.betas]
        return weighted_total(zip(losses, (weight for _, weight in self.prior.parts), strict=True))

    def _mean_loss(self, part: Beta) -> Number:
        """After each outcome: the posterior's variance, plus the square of the distance from its mean."""
        if self.trials > _MANY_TRIALS:
            return self._mean_loss_in_balls(part)
        terms = []
        for h, chance in enumerate(predicted(part, self.trials)):
            after = Beta(part.a + h, part.b + self.trials - h)
            miss = self.estimate(h) - after.mean
            terms.append(chance * (miss * miss + after.variance))
        return total(terms)

    def _mean_loss_in_balls(self, part: Beta) -> Number:
        self.checked(HALF)
        with wide_precision():
            weights = np.fromiter(chances(part, self.trials, ball), object)
            size = ball(part.a + part.b + self.trials)
            means = (np.arange(self.trials + 1, dtype=object) + ball(part.a)) / size
            misses = self.anchors + self.offsets - means
            return from_ball(weights @ (misses * misses + means * (1 - means) / (size + 1)))

    @cached_property
    def in_range(self) -> bool:
        if self._in_range:
            return True
        low, high = possible_range(self.prior)
        entries = [entry for entry in self._entries if not entry.missing]
        if not entries:
            raise Undefined(self._entries[0].missing)
        if not all(low - anchor <= offset <= high - anchor for anchor, offset, _ in entries):
            return False
        for anchor, offset, _ in entries:
            for end in (low, high):
                if offset == end - anchor and not surely_equal(anchor + offset, end):
                    raise Refusal("`in_range` cannot be decided: an estimate cannot be told from an end of the range")
        return True

    @cached_property
    def unbiased(self) -> bool:
        low, high = possible_range(self.prior)
        if self.prior.betas:
            n = self.trials
            return n > 0 and all(certain_sign(self.estimate(h) * n, h) == 0 for h in range(n + 1))
        # Never to pass an end of the range, and yet to average it, a rule would have to be constant.
        if not self._unbiased and low < high and (low > 0 or high < 1) and self.in_range:
            return False
        if any(self.bias(p) != 0 for p, _ in self.prior.points):
            return False
        return all(certain_sign(p + self.bias(p), p) == 0 for p, _ in self.prior.points)

    def checked(self, p: Real) -> Number:
        """p, provided that every outcome that it allows has an estimate."""
        p = probability(p)
        if self._gaps:
            self.estimate(0 if p == 0 else self.trials if p == 1 else self._gaps[0])
        return p

    def misses(self, p: Number, window: slice) -> AnyArray:
        """Estimate − p for a range of h, as balls."""
        return apart(self.anchors[window], as_balls([p])) + self.offsets[window]

    def exact_misses(self, p: Number) -> tuple[list[int], int] | None:
        """The same in whole numbers over one denominator, where that is cheap."""
        if isinstance(p, Approx) or not is_cheap(self.trials, p) or not self._in_whole_numbers:
            return None
        tops, bottom = self._in_whole_numbers
        wins, out_of = p.as_integer_ratio()
        truth = bottom * wins
        return [top * out_of - truth for top in tops], bottom * out_of

    def _exact_mean(self, p: Number, tops: list[int], bottom: int) -> Number:
        assert not isinstance(p, Approx)
        wins, out_of = p.as_integer_ratio()
        return bounded(Fraction(sum(map(mul, ways(self.trials, wins, out_of), tops)), bottom * out_of**self.trials))

    @cached_property
    def _in_whole_numbers(self) -> tuple[list[int], int] | None:
        estimates = []
        bottom = 1
        for anchor, offset, _ in self._entries:
            estimate = anchor + offset if isinstance(offset, Approx) or offset else anchor
            if isinstance(estimate, Approx):
                return None
            bottom = math.lcm(bottom, estimate.denominator)
            if 2 * bottom.bit_length() > EXACT_BITS:
                return None
            estimates.append(estimate)
        return [x.numerator * (bottom // x.denominator) for x in estimates], bottom

    @cached_property
    def _entries(self) -> list[Estimate]:
        return [self._entry(h) for h in range(self.trials + 1)]

    @cached_property
    def anchors(self) -> AnyArray:
        return as_balls(entry.anchor for entry in self._entries)

    @cached_property
    def offsets(self) -> AnyArray:
        return as_balls(entry.offset for entry in self._entries)

    @cached_property
    def floats(self) -> Floats:
        return np.array([float(entry.anchor) + float(entry.offset) for entry in self._entries])

    @cached_property
    def largest_miss(self) -> Number:
        return 2 + from_ball(max(estimate.abs_upper() for estimate in self.anchors + self.offsets))

    @cached_property
    def _departures(self) -> AnyArray:
        frequencies = as_balls(Fraction(h, self.trials or 1) for h in range(self.trials + 1))
        with wide_precision():
            return apart(self.anchors, frequencies) + self.offsets

    @cached_property
    def _gaps(self) -> list[int]:
        return [h for h, entry in enumerate(self._entries) if entry.missing][:1]

    @cached_property
    def _possible(self) -> set[Number]:
        return {p for p, _ in self.prior.points}
