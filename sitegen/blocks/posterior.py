r"""What do the data say about p?

After $s$ successes and $f$ failures, the belief about $p$ is the prior times the likelihood, scaled to 1:

$$ P(p \mid s, f) \propto P(p) \, p^s (1 - p)^f $$

So `beta(a, b)` becomes `beta(a + s, b + f)`. The points and the parts of a mix are weighted by how well each
predicted the data.

````markdown
```{posterior} coin
successes: 12
trials: 20
between: [0.45, 0.55]
against:
  Sceptic: beta(50, 50)
show: [density, summary, sensitivity]
```

The next flip is heads with probability {{ coin.mean | fraction }}.
````
"""

import math
from functools import partial
from itertools import accumulate
from typing import Annotated, Any

import numpy as np

from sitegen.blocks import (
    Axis,
    Chart,
    Count,
    Level,
    Mistake,
    Number,
    Probability,
    Prose,
    Table,
    or_undefined,
    reads,
    view,
)
from sitegen.blocks._beliefs.drawn import Pictured, cut_off, drawn
from sitegen.blocks._beliefs.observations import Observations
from sitegen.blocks._beliefs.values import Belief
from sitegen.blocks._words.phrases import counted, entry, named, percent, spread_out, titled
from sitegen.stats.priors import Prior, fixed, jeffreys, uniform
from sitegen.values.annotations import USUAL_LEVEL
from sitegen.values.formats import PERCENT, as_given

_MOST_STEPS = 41
_MOST_CURVES = 5


class PosteriorParameters(Observations):
    prior: Annotated[Prior, "The belief about p before the data."] = uniform
    between: Annotated[tuple[Probability, Probability] | None, "An interval `[a, b]` whose chance is wanted."] = None
    level: Annotated[Level, "The chance that a credible interval holds."] = USUAL_LEVEL
    against: Annotated[dict[str, Prior] | None, "Other priors to compare with, each under its label."] = None


class Posterior(Belief):
    def __init__(self, given: PosteriorParameters) -> None:
        super().__init__(given.prior, given.counts(), given.level, given.between)
        self.given = given
        self.others = {label: self.under(prior) for label, prior in (given.against or {}).items()}

    def under(self, prior: Prior) -> Belief:
        return Belief(prior, self.counts, self.level, self.interval)

    def data_in_words(self) -> str:
        if not self.trials:
            return "before any trial"
        return f"after {counted(self.successes, 'success', 'successes')} in {counted(self.trials, 'trial')}"

    def in_words(self) -> str:
        return f"{self.data_in_words()}, from the {named(self.prior)}"


def compute(given: PosteriorParameters) -> Posterior:
    if given.between and given.between[0] > given.between[1]:
        raise Mistake("`between` takes its lower end first", parameter="between")
    return Posterior(given)


def update(prior: Prior, successes: Count, trials: Count) -> Posterior:
    """The values of a `posterior` block, without writing one."""
    return compute(PosteriorParameters(prior=prior, successes=successes, trials=trials))


@view
def density(coin: Posterior) -> Chart:
    """The posterior beside the prior and the posteriors of `against`. `between`, or else the interval, is shaded."""
    shaded: Any = coin.interval or (coin.posterior.rough_interval(coin.level) if coin.posterior.betas else None)
    others = list(coin.others.items())[:_MOST_CURVES]
    shown = [
        *([Pictured(coin.prior, "Prior", None)] if coin.trials else []),
        *(Pictured(other.posterior, label, colour) for colour, (label, other) in enumerate(others, 1)),
        Pictured(coin.posterior, "Posterior" if coin.trials else "Prior", 0, shaded),  # last, so that none hides it
    ]
    caption = f"The belief about $p$ {coin.in_words()}."
    if coin.interval:
        where = f"{as_given(coin.interval[0])} to {as_given(coin.interval[1])}"
        caption += f" The range from {where}, shaded, holds {reads(coin.chance, PERCENT)}."
    elif shaded:
        caption += f" The central {percent(coin.level)} is shaded."
    if others:
        caption += f" The same data are also shown under {counted(len(others), 'other prior')}."
    description = f"The distribution of p {coin.data_in_words()}, with mean {reads(coin.mean)}."
    x, y, marks = drawn(shown)
    return Chart(x, y, marks, Prose(caption + cut_off(y)), description)


@view
def summary(coin: Posterior) -> Table:
    """The centre, the spread and the interval, before and after the data."""
    beliefs = {"Prior": Belief(coin.prior, (0, 0), coin.level, coin.interval)}
    if coin.trials:
        beliefs["Posterior"] = coin
    columns = [
        {
            "Mean": belief.mean,
            "Median": belief.median,
            "Mode": or_undefined(partial(getattr, belief, "mode")),
            "Standard deviation": belief.sd,
            **_interval_and_chance(belief),
        }
        for belief in beliefs.values()
    ]
    rows = [[name, *(entry(column[name]) for column in columns)] for name in columns[0]]
    return Table(["Summary", *beliefs], rows, Prose(f"The belief about $p$ {coin.in_words()}."))


@view
def updating(coin: Posterior) -> Chart:
    """The mean and the interval after each trial of a `sequence`, beside the frequency."""
    from sitegen.blocks import Line, Ranges

    if coin.given.sequence is None:
        raise Mistake("the `updating` view needs the trials in order; give them as a `sequence`")
    so_far = [0, *accumulate(map(int, coin.given.sequence))]
    steps = spread_out(range(len(so_far)), _MOST_STEPS)
    beliefs = [Belief(coin.prior, (so_far[n], n - so_far[n]), coin.level) for n in steps]
    low, mean, high = np.array([(belief.lower, belief.mean, belief.upper) for belief in beliefs], dtype=float).T
    marks = [
        Ranges(steps, low, high, upright=True, colour=None, name="Interval"),
        Line(steps, mean, label="Mean", dots=True),
        Line(steps, [so_far[n] / n if n else math.nan for n in steps], label="Frequency", colour=1, dashed=True),
    ]
    when = "each trial" if len(steps) == len(so_far) else f"{len(steps) - 1} evenly spaced trials"
    caption = f"The mean of $p$ and its {percent(coin.level)} interval after {when}, from the {named(coin.prior)}."
    description = f"The mean moves from {reads(coin.prior.mean)} to {reads(coin.mean)} {coin.data_in_words()}."
    return Chart(Axis("Trials", ticks="counts"), Axis("p", limits=(0, 1)), marks, Prose(caption), description)


@view
def predictive(coin: Posterior) -> Chart:
    """The chance of each number of successes in as many trials again (from 10 to 50), beside a known p's."""
    from sitegen.blocks import Bars, Dots
    from sitegen.stats.numerical.arrays import chances, decimal

    n = min(max(coin.trials, 10), 50)
    counts = range(n + 1)
    unsure, sure = (
        np.sum([float(weight) * np.fromiter(chances(part, n, decimal), float) for part, weight in belief.parts], axis=0)
        for belief in (coin.posterior, fixed(coin.mean))
    )
    marks = [Bars(counts, unsure, label="Predicted"), Dots(counts, sure, label="If p were its mean", colour=1)]
    caption = f"The chance of each number of successes in the next {n} trials, {coin.in_words()}."
    description = f"Bars for 0 to {n} successes, with mean {reads(n * coin.mean)}."
    return Chart(Axis(f"Successes in {n} trials", ticks="counts"), Axis("Probability"), marks, caption, description)


@view
def sensitivity(coin: Posterior) -> Table:
    """A row for the block's prior and for each of `against`, which is by default `uniform` and `jeffreys`."""
    others = coin.others or {titled(prior): coin.under(prior) for prior in (uniform, jeffreys) if prior != coin.prior}
    beliefs = {titled(coin.prior, others): coin, **others}
    rows = [[label, *map(entry, (row.mean, *_interval_and_chance(row).values()))] for label, row in beliefs.items()]
    caption = f"The belief about $p$ {coin.data_in_words()}, under each prior."
    return Table(["Prior", "Mean", *_interval_and_chance(coin)], rows, Prose(caption))


def _interval_and_chance(belief: Belief) -> dict[str, Number]:
    level = percent(belief.level)
    entries = {f"{level} lower": belief.lower, f"{level} upper": belief.upper}
    if belief.interval:
        entries[f"Chance of {as_given(belief.interval[0])} to {as_given(belief.interval[1])}"] = belief.chance
    return entries
