r"""What happens when this is done many times?

The lines of `values` are evaluated in order, afresh in every run. A random quantity there stands for its value in that
run. The block is a table with a row for each run, and a column for each line that is one value. The mean of a column
over $n$ runs is off by about its standard error, $s / \sqrt{n}$.

For a process, `start` names the state, `step` gives each name's next value, all from the old state and with new draws,
and `until` is the test that ends a run. Both may use `steps`, the steps so far. The columns are then the last state
and `steps`.

````markdown
```{simulate} s
runs: 10000
values:
  waits: exponential(mean=2).draw(30)
  average: mean(waits)
```

{{ mean(s.average > 2.5) | percent }} of the averages pass 2.5.

```{simulate} game
start: {purse: 3}
step:
  purse: purse + points([-1, 1])
until: purse == 0 or purse == 10
show: [paths, summary]
```
````
"""

from fractions import Fraction
from functools import cached_property
from typing import Annotated

import numpy as np

from sitegen.blocks import Chart, Formula, Mistake, Parameters, Seed, Sheet, Table, Within, view
from sitegen.blocks._interface import NamedFormulas
from sitegen.blocks._processes import check_names, require_first_values
from sitegen.blocks._simulate.results import SUMMARIES, Results
from sitegen.blocks._simulate.simulation import STEPS, Process, Simulation
from sitegen.blocks._tabular.rows import Data, table_of
from sitegen.blocks._words.phrases import counted
from sitegen.blocks._words.titles import listed, sentence, spoken
from sitegen.blocks.charting import Layer, chart_of
from sitegen.problems import hint
from sitegen.values.columns import Column
from sitegen.values.formats import PERCENT
from sitegen.values.languages import marked

MOST_RUNS = 10_000_000
_MEANS_DRAWN = 400
_FEWEST_FOR_A_BAND = 30  # runs, before which their spread says little


class SimulateParameters(Parameters):
    runs: Annotated[int, Within(1, MOST_RUNS), "How many times it is done."] = 10_000
    seed: Annotated[Seed, "Picks the random numbers. More runs with one seed continue the same ones."] = 1
    values: Annotated[NamedFormulas | None, "Name: an expression, which may use the lines above it."] = None
    start: Annotated[NamedFormulas | None, "For a process, each name's first value, which may use `values`."] = None
    step: Annotated[NamedFormulas | None, "Each name's next value. A name that is left out stays as it is."] = None
    until: Annotated[Formula | None, "The test that ends a run. It is also tried before the first step."] = None
    column: Annotated[str | None, "What the figures show; by default the last line, or a process's `steps`."] = None


class Simulated(Data):
    def __init__(self, given: SimulateParameters, simulation: Simulation) -> None:
        columns = simulation.columns(given.runs)
        super().__init__(Sheet.of("the simulation", columns), list(columns))
        self.given = given
        self.columns = columns
        self.paths = simulation.paths

    @cached_property
    def results(self) -> Results:
        """Of the column that the figures show."""
        name = self.given.column or next(reversed(self.columns))
        if not self.given.column and self.paths and len(self.columns[STEPS].levels[0]) == 1:
            name = next((name for name in self.paths if name in self.columns), STEPS)
        return Results(self.columns[name])


def compute(given: SimulateParameters) -> Simulated:
    values = given.values or {}
    process = _process(given)
    if not values and not process:
        raise Mistake("`simulate` needs `values`, or a process: `start`, `step` and `until`")
    check_names({**values, **(given.start or {})})
    simulated = Simulated(given, Simulation(values, process, given.seed))
    if not simulated.columns:
        raise Mistake("every line here is a whole list; add one that is one value, such as `average: mean(…)`")
    if given.column and given.column not in simulated.columns:
        raise Mistake(
            f"no column is called `{given.column}`{hint(given.column, simulated.columns)}", parameter="column"
        )
    return simulated


@view
def histogram(simulated: Simulated) -> Chart:
    """How often each value of `column` came up."""
    results = simulated.results
    subject = sentence(results.title, f" in {results.runs}")
    caption = f"{subject} {results.in_words()}".strip()
    if results.is_numeric and not results.is_a_test:
        return chart_of([Layer("histogram", x=results.column)], caption, y_label="Runs")
    values, codes = results.column.levels
    shares = [Fraction(count, len(codes)) for count in np.bincount(codes).tolist()]
    bars = Layer("bars", x=Column.of(values).named(results.column.name), y=shares)
    return chart_of([bars], caption, y_label="Share of runs", y_format=PERCENT)


@view
def running_mean(simulated: Simulated) -> Chart:
    """The mean of `column` as the runs add up, with two standard errors to either side."""
    results = simulated.results
    values = results.column.floats() - float(results.mean)  # centred, so that the sums of squares keep their digits
    runs = np.unique(np.geomspace(1, len(values), _MEANS_DRAWN).round().astype(int))
    means = np.cumsum(values)[runs - 1] / runs
    variances = np.maximum(np.cumsum(values**2)[runs - 1] / runs - means**2, 0)
    means += float(results.mean)
    layers = [Layer("line", x=runs, y=means, colour=0)]
    caption = f"The {'share' if results.is_a_test else 'mean'} of “{results.title}” so far, over {results.runs}."
    if (banded := (runs >= _FEWEST_FOR_A_BAND) & (variances > 0)).sum() > 1:
        reach = 2 * np.sqrt(variances[banded] / (runs[banded] - 1))
        layers.insert(0, Layer("band", x=runs[banded], low=means[banded] - reach, high=means[banded] + reach, colour=0))
        caption += " The band is two standard errors to either side."
    y_label = "Share so far" if results.is_a_test else "Mean so far"
    y_format = PERCENT if results.is_a_test else None
    return chart_of(layers, caption, x_label="Runs", y_label=y_label, y_format=y_format, log_x=len(values) >= 1000)


@view
def summary(simulated: Simulated) -> Table:
    """Each column's mean with its standard error, its spread and its quantiles."""
    every = [results for results in map(Results, simulated.columns.values()) if results.is_numeric]
    if not every:
        raise Mistake("`summary` needs a column of numbers or tests", parameter="show")
    width = 2 if all(results.is_a_test for results in every) else len(SUMMARIES)
    rows = [[results.title, *results.summaries()[:width]] for results in every]
    caption = f"The results of {every[0].runs}. The simulation error is the standard error of the mean."
    return Table(["Value", *map(marked, SUMMARIES[:width])], rows, caption)


@view
def paths(simulated: Simulated) -> Chart:
    """The first five runs of a process, step by step: `column`, or else each part of the state that is a number."""
    chosen = simulated.given.column
    names = [chosen] if chosen in simulated.paths else [name for name in simulated.paths if name in simulated.columns]
    names = [name for name in names if Results(simulated.columns[name]).is_numeric]
    if not names:
        raise Mistake("`paths` needs a process with a number in its state", parameter="show")
    points = [
        (step, value, f"Run {run + 1}", spoken(name))
        for name in names
        for run, path in simulated.paths[name].items()
        for step, value in enumerate(path)
    ]
    steps, values, runs, parts = map(list, zip(*points, strict=True))
    layer = Layer("line", x=steps, y=Column.of(values).floats(), by=runs, panels=parts if len(names) > 1 else None)
    caption = sentence(listed(list(map(spoken, names))), f" at each step of the first {counted(len(set(runs)), 'run')}")
    return chart_of([layer], caption, x_label="Step", y_label=spoken(names[0]) if len(names) == 1 else "")


@view
def table(simulated: Simulated) -> Table:
    """A row for each run."""
    return table_of(simulated, f"The results of {counted(simulated.given.runs, 'run')}.", "lower `runs`")


def _process(given: SimulateParameters) -> Process | None:
    if not (given.start or given.step or given.until):
        return None
    if not (given.start and given.step and given.until):
        missing = "start" if not given.start else "step" if not given.step else "until"
        raise Mistake(f"a process needs `start`, `step` and `until`, and `{missing}` is missing")
    require_first_values(given.start, given.step)
    for name, formula in [*(given.values or {}).items(), *given.start.items()]:
        if name == STEPS:
            raise Mistake(f"a process counts its `{STEPS}` by itself; choose another name", formula.place)
    for name in given.start.keys() & (given.values or {}).keys():
        raise Mistake(f"`{name}` is a line of `values` too; choose another name", given.start[name].place)
    return Process(given.start, given.step, given.until)
