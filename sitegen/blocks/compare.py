r"""Which group has the higher rate?

Each group starts from the same prior and learns from its own data. With posterior densities $f$ and distribution
functions $F$, the chance that group $i$ has the highest rate is

$$ \int_0^1 f_i(p) \prod_{j \ne i} F_j(p) \, dp $$

This and the other comparisons are integrated, not simulated.

````markdown
```{compare} ab
baseline: A
groups:
  A: {successes: 30, trials: 400}
  B: {successes: 45, trials: 410}
show: [summary, densities]
```

In these made-up data, B beats A with probability {{ ab.B.beats(ab.A) | percent }}, and its
lift is about {{ ab.B.lift.median | change }}.
````
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from sitegen.blocks import (
    Axis,
    Cell,
    Chart,
    Level,
    Mark,
    Mistake,
    Parameters,
    Ranges,
    Rule,
    Sheet,
    Table,
    reads,
    view,
)
from sitegen.blocks._belief import USUAL_LEVEL
from sitegen.blocks._beliefs_drawn import Shown, cut_off, drawn
from sitegen.blocks._groups import Comparison, Contrast, Group
from sitegen.blocks._observations import Observations
from sitegen.blocks._tallies import Columns, tallies
from sitegen.blocks._wording import entry, named, percent
from sitegen.problems import hint
from sitegen.stats.priors import Prior, uniform
from sitegen.values.formats import PERCENT

_MOST_ROWS = 40
_MOST_CURVES = 6


class Given(Parameters):
    prior: Annotated[Prior, "The belief about each group's rate before its data."] = uniform
    level: Annotated[Level, "The chance that a credible interval holds."] = USUAL_LEVEL
    baseline: Annotated[str | None, "The group that `difference` and `lift` are measured from."] = None
    groups: Annotated[dict[str, Observations] | None, "Each group's data, under its name."] = None
    data: Annotated[Sheet | None, "A `data` block, instead of `groups`. The rows of one group add up."] = None
    columns: Annotated[Columns | None, "Which of its columns hold the `group`, `successes` and `trials`."] = None


def compute(given: Given) -> Comparison:
    counts = _counts(given)
    if given.baseline is not None and given.baseline not in counts:
        raise Mistake(f"there is no group `{given.baseline}`{hint(given.baseline, counts)}", parameter="baseline")
    return Comparison(counts, given.prior, given.level, given.baseline)


def _counts(given: Given) -> dict[str, tuple[int, int]]:
    if given.groups and given.data is None and given.columns is None:
        return {name: _own_counts(name, data) for name, data in given.groups.items()}
    if given.groups or given.data is None:
        raise Mistake("give either `groups`, or `data` with `columns`")
    if given.columns is None:
        raise Mistake("`data` needs `columns: {group: …, successes: …, trials: …}` beside it", parameter="data")
    return tallies(given.data, given.columns)


def _own_counts(name: str, data: Observations) -> tuple[int, int]:
    try:
        return data.counts()
    except Mistake as mistake:
        raise Mistake(f"in group `{name}`, {mistake}", parameter="groups") from None


@view
def summary(comparison: Comparison) -> Table:
    """Each group's data, rate and interval, its chance of being best and its expected loss."""
    groups, note = _chosen(comparison, _MOST_ROWS)
    level, leaders = percent(comparison.level), comparison.contenders
    # The verdict comes first, where a phone shows it without scrolling.
    header = [
        "Group",
        "Chance best",
        "Successes",
        "Trials",
        "Mean",
        f"{level} lower",
        f"{level} upper",
        "Expected loss",
    ]
    rows = [
        (
            group.name,
            Cell(entry(group.chance_best), PERCENT, best=leaders == [group]),
            group.successes,
            group.trials,
            *map(entry, (group.mean, group.lower, group.upper, group.expected_loss)),
        )
        for group in groups
    ]
    return Table(header, rows, f"Each group's rate, from the {named(comparison.prior)}.{note}")


@view
def densities(comparison: Comparison) -> Chart:
    """Each group's posterior."""
    groups, note = _chosen(comparison, _MOST_CURVES)
    shown = [Shown(group.posterior, group.name, colour) for colour, group in enumerate(groups)]
    caption = f"The belief about each group's rate, from the {named(comparison.prior)}.{note}"
    x, y, marks = drawn(shown, "Rate")
    return Chart(x, y, marks, caption + cut_off(y), f"The distribution of each group's rate. {_highest(groups)}")


@view
def intervals(comparison: Comparison) -> Chart:
    """Each group's median and credible interval."""
    groups, note = _chosen(comparison, _MOST_ROWS)
    return Chart(
        Axis("Rate"),
        Axis(names=[group.name for group in groups]),
        _ranges(comparison, groups, groups),
        f"The median of each group's rate, with its {percent(comparison.level)} credible interval.{note}",
        f"An interval for each group's rate. {_highest(groups)}",
        aspect=0.2,
    )


@view
def difference(comparison: Comparison) -> Chart:
    """Each group's rate minus the baseline's, with its credible interval."""
    baseline = comparison.baseline
    chosen, note = _chosen(comparison, _MOST_ROWS)
    groups = [group for group in chosen if group is not baseline]
    if baseline is None or not groups:
        raise Mistake("the `difference` view needs a `baseline` and at least one other group")
    marks: list[Mark] = [Rule(x=0, label="No difference"), *_ranges(comparison, groups, [g.difference for g in groups])]
    first = groups[0].difference
    return Chart(
        Axis(f"Rate minus that of {baseline.name}"),
        Axis(names=[group.name for group in groups]),
        marks,
        f"The median difference from {baseline.name}, with its {percent(comparison.level)} credible interval.{note}",
        f"An interval for each difference. That of {groups[0].name} is {reads(first.lower)} to {reads(first.upper)}.",
        aspect=0.2,
    )


def _chosen(comparison: Comparison, most: int) -> tuple[list[Group], str]:
    """The groups that a view has room for, and a sentence that says so."""
    groups = comparison.groups
    if len(groups) <= most:
        return groups, ""
    ranked = sorted(groups, key=lambda group: (group is not comparison.baseline, -float(group.mean)))
    which = f"the baseline and the {most - 1} others" if comparison.baseline else f"the {most}"
    return ranked[:most], f" Of {len(groups):,} groups, {which} with the highest means are shown."


def _ranges(comparison: Comparison, groups: list[Group], rows: Sequence[Group | Contrast]) -> list[Mark]:
    """Where `densities` has a colour for every group, each keeps it."""
    low, middle, high = np.array([(row.lower, row.median, row.upper) for row in rows], dtype=float).T
    if len(comparison.groups) > _MOST_CURVES:
        return [Ranges(range(len(rows)), low, high, middle, name="Interval")]
    return [
        Ranges([i], [low[i]], [high[i]], [middle[i]], name=group.name, colour=comparison.groups.index(group))
        for i, group in enumerate(groups)
    ]


def _highest(groups: list[Group]) -> str:
    top = max(groups, key=lambda group: group.mean)
    return f"The highest mean is that of {top.name}, {reads(top.mean)}."
