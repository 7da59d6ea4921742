r"""What is the chance of n successes in a row?

It is the mean of $p^n$ under the prior. Each success makes a high $p$ more believable, so after $m$ of them

$$ P(n \text{ more} \mid m) = \frac{E[p^{m + n}]}{E[p^m]} $$

Under the uniform prior a first streak has the chance $1/(n + 1)$, where a fair coin has $2^{-n}$.

````markdown
```{streaks} run
lengths: [2, 9]
simulations: 1000
seed: 1
show: [table, simulation]
```

Nine in a row has the chance {{ run.chance(9) | fraction }}, and came up {{ run.simulated(9).hits }} times.
````
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from sitegen.blocks import (
    Axis,
    Chart,
    Count,
    Line,
    Mistake,
    Number,
    Parameters,
    Prose,
    Seed,
    Table,
    Values,
    Within,
    function,
    or_undefined,
    reads,
    value,
    view,
)
from sitegen.blocks._words.phrases import counted, entry, named, spread_out, titled
from sitegen.stats.numbers import power
from sitegen.stats.priors import Prior, uniform
from sitegen.stats.streaks import MOST_SIMULATIONS, simulate_streaks
from sitegen.stats.sums import HALF
from sitegen.values.annotations import USUAL_LEVEL

_MOST_ROWS = 60
_FAIR_COIN = Prior(((HALF, 1),), ())


class StreaksParameters(Parameters):
    prior: Annotated[Prior, "The belief about p."] = uniform
    lengths: Annotated[Sequence[Count], Within(1), "The lengths of streak that the views show."] = tuple(range(1, 11))
    against: Annotated[dict[str, Prior] | None, "Other priors, each under its label; by default a fair coin."] = None
    simulations: Annotated[int, Within(1, MOST_SIMULATIONS), "How often a simulation draws p and its trials."] = 1000
    seed: Annotated[Seed, "Picks the simulation's random numbers."] = 1


class SimulatedStreaks(Values):
    def __init__(self, given: StreaksParameters, length: int) -> None:
        self.given, self.length = given, length

    @value
    def hits(self) -> int:
        """In how many simulations every trial succeeded."""
        return simulate_streaks(self.given.prior, self.length, self.given.simulations, self.given.seed)

    @value
    def rate(self) -> Number:
        """Their share of the simulations."""
        return Fraction(self.hits, self.given.simulations)

    @value
    def lower(self) -> Number:
        """The lower end of the rate's 95% Clopper–Pearson interval."""
        return self._interval[0]

    @value
    def upper(self) -> Number:
        """Its upper end."""
        return self._interval[1]

    @cached_property
    def _interval(self) -> list[Number]:
        from sitegen.stats.intervals import lower, upper

        return [end("clopper_pearson", self.hits, self.given.simulations, USUAL_LEVEL) for end in (lower, upper)]


class Streaks(Values):
    def __init__(self, given: StreaksParameters) -> None:
        self.given = given
        self._simulated: dict[int, SimulatedStreaks] = {}
        against = {"Fair coin": _FAIR_COIN} if given.against is None else given.against
        self.priors = {titled(given.prior, against): given.prior, **against}
        distinct = list(dict.fromkeys(given.lengths))
        self.lengths = spread_out(distinct, _MOST_ROWS)
        self.note = f" Of {reads(len(distinct))} lengths, {_MOST_ROWS} are shown." if len(distinct) > _MOST_ROWS else ""

    @cached_property
    def chances(self) -> dict[str, dict[int, Number]]:
        """Under each prior, for each length that is shown."""
        return {label: {n: prior.streak(n) for n in self.lengths} for label, prior in self.priors.items()}

    @function
    def chance(self, n: Count, after: Count = 0) -> Number:
        """The chance of n successes in a row, after `after` straight successes."""
        return self.given.prior.streak(n, after)

    @function
    def simulated(self, n: Count) -> SimulatedStreaks:
        """The outcome of drawing p and then n trials, `simulations` times."""
        if n not in self._simulated:
            self._simulated[n] = SimulatedStreaks(self.given, n)
        return self._simulated[n]


def compute(given: StreaksParameters) -> Streaks:
    return Streaks(given)


@view
def table(streaks: Streaks) -> Table:
    """The chance of each length, under the prior and under each of `against`."""
    rows = [[n, *(entry(chances[n]) for chances in streaks.chances.values())] for n in streaks.lengths]
    return Table(["Length", *streaks.priors], rows, f"The chance that every trial of a streak succeeds.{streaks.note}")


@view
def plot(streaks: Streaks) -> Chart:
    """The same chances, on a logarithmic scale."""
    lengths = sorted(streaks.lengths)
    marks = []
    for colour, (label, by_length) in enumerate(streaks.chances.items()):
        chances = [float(by_length[n]) for n in lengths]
        drawable = [chance if chance > 1e-300 else math.nan for chance in chances]
        marks.append(Line(lengths, drawable, label=label, colour=colour, dots=len(lengths) <= 25))
    are_gaps = [math.isnan(y) for mark in marks for y in mark.y]
    if all(are_gaps):
        raise Mistake("every chance is below 1e-300, too small for the `plot`; show the `table` instead")
    gaps = " Chances below 10⁻³⁰⁰ are left out." if any(are_gaps) else ""
    longest = f"{reads(lengths[-1])} in a row has the chance {reads(streaks.chance(lengths[-1]))}"
    return Chart(
        Axis("Length of the streak", ticks="counts"),
        Axis("Chance", scale="log"),
        marks,
        f"The chance that every trial of a streak succeeds, on a logarithmic scale.{gaps}{streaks.note}",
        f"The chance of a streak against its length. Under the {named(streaks.given.prior)}, {longest}.",
    )


@view
def second_streak(streaks: Streaks) -> Table:
    """The chance of n more after n: by updating, by plugging in the frequency, and by freezing the mean."""

    def row(n: int) -> list[Number | None]:
        after = or_undefined(lambda: streaks.given.prior.updated(n, 0))
        updating, frozen = (after.streak(n), power(after.mean, n)) if after else (None, None)
        return [n, *map(entry, (streaks.chance(n), updating, 1 if n else None, frozen))]

    return Table(
        ["Length", "First streak", "Second, by updating", "Plugged-in frequency", "Frozen mean"],
        [row(n) for n in streaks.lengths],
        Prose(
            f"The chance of a second streak as long as the first, from the {named(streaks.given.prior)}. Plugging in "
            f"the frequency takes $p$ to be 1, and freezing the mean stops learning after the first streak."
            f"{streaks.note}"
        ),
    )


@view
def simulation(streaks: Streaks) -> Table:
    """How often each streak came up, with a 95% interval, beside its exact chance."""
    runs = [streaks.simulated(n) for n in streaks.lengths]
    return Table(
        ["Length", "Hits", "Rate", "95% lower", "95% upper", "Exact chance"],
        [
            [run.length, run.hits, *map(entry, (run.rate, run.lower, run.upper, streaks.chance(run.length)))]
            for run in runs
        ],
        Prose(
            f"Streaks in {counted(streaks.given.simulations, 'simulation')} of each length. A simulation draws $p$ "
            f"from the {named(streaks.given.prior)}, and then its trials.{streaks.note}"
        ),
    )
