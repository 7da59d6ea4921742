r"""How long a streak should a sequence of independent trials hold?

With $q = 1 - p$, the chance of some run of $k$ successes in $n$ trials is

$$ \sum_{j \ge 1} (-1)^{j + 1} \left[ \binom{n - jk}{j - 1} + q \binom{n - jk}{j} \right] p^{jk} q^{j - 1} $$

Take the trials of one sequence that come straight after $k$ successes. The share of successes among them is
on average below $p$, although no trial depends on another.

````markdown
```{runs} flips
trials: 100
show: [longest, after_streak]
```

A hundred flips hold six heads in a row {{ flips.at_least(6) | percent }} of the time. After three heads,
the expected share of heads is {{ flips.after_streak(3) | percent }}.
````
"""

from bisect import bisect_left
from fractions import Fraction
from functools import cache
from typing import Annotated

import numpy as np

from sitegen.blocks import (
    Axis,
    Bars,
    Chart,
    Count,
    Dots,
    Line,
    Mark,
    Mistake,
    Number,
    Outcomes,
    Parameters,
    Probability,
    Prose,
    Rule,
    Undefined,
    Values,
    Within,
    function,
    reads,
    value,
    view,
)
from sitegen.blocks._words.phrases import counted, spread_out
from sitegen.stats import runs
from sitegen.stats.sums import HALF
from sitegen.values.formats import as_given

_MOST_BARS = 60
_MOST_DOTS = 600


class RunsParameters(Parameters):
    trials: Annotated[Annotated[int, Within(0, runs.MOST_TRIALS)] | None, "How many trials there are."] = None
    sequence: Annotated[Outcomes | None, "Observed trials (`HHTH`, `0110`, a list or a column), instead."] = None
    p: Annotated[Probability, "The chance that one trial succeeds."] = HALF


class Runs(Values):
    def __init__(self, trials: int, p: Number, outcomes: Outcomes | None) -> None:
        self.trials, self.p, self.outcomes = trials, p, outcomes

    @function
    def at_least(self, k: Count) -> Number:
        """The chance of some run of k successes."""
        return runs.at_least(k, self.trials, self.p)

    @value
    def expected_longest(self) -> Number:
        """The mean length of the longest run of successes."""
        return runs.expected_longest(self.trials, self.p)

    @value
    def longest(self) -> int:
        """The length of the longest run of successes in the `sequence`."""
        if self.outcomes is None:
            raise Undefined("`longest` needs a `sequence`; with only `trials`, use `expected_longest`")
        return len(runs.longest_run(self.outcomes))

    @function
    def after_streak(self, k: Count) -> Number:
        """The expected share of successes right after k successes, where there is such a trial."""
        return runs.after_streak(k, self.trials, self.p)


def compute(given: RunsParameters) -> Runs:
    trials = given.trials if given.sequence is None else len(given.sequence)
    if trials is None:
        raise Mistake("`runs` needs `trials` or a `sequence`")
    if given.trials not in (None, trials):
        raise Mistake(f"the `sequence` has {counted(trials, 'trial')}, not {given.trials:,}", parameter="trials")
    if trials > runs.MOST_TRIALS:
        raise Mistake(f"`runs` takes at most {runs.MOST_TRIALS:,} trials", parameter="sequence")
    return Runs(trials, given.p, given.sequence)


def _setting(series: Runs) -> str:
    return f"{counted(series.trials, 'independent trial')} with $p$ = {as_given(series.p)}"


@view
def longest(series: Runs) -> Chart:
    """The distribution of the longest run, with the observed one marked."""
    at_least = cache(series.at_least)

    def reached(chance: Fraction) -> int:
        return bisect_left(range(series.trials + 2), True, key=lambda k: at_least(k) < chance) - 1

    first, last = reached(Fraction(9999, 10000)), reached(Fraction(1, 1000))
    lengths = spread_out(range(first, last + 1), 120)
    chances = [float(at_least(k) - at_least(k + 1)) for k in lengths]
    shape = Bars if len(lengths) <= _MOST_BARS else Line
    marks: list[Mark] = [shape(lengths, chances, name="Chance")]
    caption = f"The longest run of successes in {_setting(series)}."
    if series.outcomes is not None:
        marks.append(Rule(x=series.longest, label="Observed", colour=1))
        caption += f" The observed one has length {reads(series.longest)}."
    return Chart(
        Axis("Length of the longest run", ticks="counts"),
        Axis("Chance", ticks="percent"),
        marks,
        Prose(caption),
        f"The chance of each length from {reads(first)} to {reads(last)}; the highest is {reads(max(chances))}.",
    )


@view
def after_streak(series: Runs) -> Chart:
    """The expected share of successes after streaks of 1, 2 and 3, as the sequence grows."""
    series.after_streak(1)  # there may be no such trial
    marks: list[Mark] = [Rule(y=float(series.p), label="p")]
    for k in range(1, min(3, series.trials - 1) + 1):
        # The dip comes early, so that is where the points lie closest.
        x = sorted({round(n) for n in np.geomspace(k + 1, series.trials, 140)})
        y = runs.shares_after_streak(k, x, series.p)
        marks.append(Line(x, y, label=f"After {k}", colour=k - 1, dots=series.trials <= 20))
    return Chart(
        Axis("Trials in the sequence", ticks="counts", scale="log" if series.trials > 500 else "linear"),
        Axis("Expected share of successes", ticks="percent"),
        marks,
        Prose(f"The expected share of successes straight after a streak of successes, in up to {_setting(series)}."),
        "One curve for each length of streak. None lies above p, and longer sequences bring them back towards it.",
    )


@view
def sequence(series: Runs) -> Chart:
    """The observed trials as rows of dots, with the longest run marked."""
    outcomes = series.outcomes
    if not outcomes:
        raise Mistake("the `sequence` view needs a `sequence`")
    run = runs.longest_run(outcomes)
    width = min(len(outcomes), 25 if len(outcomes) <= 200 else 50)
    start = max(0, min(run.start - _MOST_DOTS // 2, len(outcomes) - _MOST_DOTS + width - 1)) // width * width
    shown = range(start, min(len(outcomes), start + _MOST_DOTS))
    groups = (
        ("Failure", None, [i for i in shown if not outcomes[i]]),
        ("Success", 0, [i for i in shown if outcomes[i] and i not in run]),
        ("Longest run", 1, [i for i in shown if i in run]),
    )
    marks = [
        Dots(
            [i % width + 1 for i in trials],
            [(i - start) // width for i in trials],
            name=name,
            colour=colour,
            hollow=colour is None,
            large=width <= 25,
            stands_for={
                "Trial": [i + 1.0 for i in trials],
                "Outcome": ["failure" if colour is None else "success"] * len(trials),
            },
        )
        for name, colour, trials in groups
        if trials
    ]
    which = counted(len(outcomes), "trial")
    if len(shown) < len(outcomes):
        which = f"Trials {reads(start + 1)} to {reads(shown.stop)} of {reads(len(outcomes))}"
    found = f"The longest run, in another colour, has length {reads(len(run))}." if run else ""
    return Chart(
        Axis(limits=(0, width + 1), ticks="none"),
        Axis(names=[f"{reads(i + 1)}–{reads(min(i + width, shown.stop))}" for i in shown[::width]]),
        marks,
        f"{which} in order, with successes filled. {found}".strip(),
    )
