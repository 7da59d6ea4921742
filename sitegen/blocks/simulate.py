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

import keyword
from collections.abc import Mapping
from typing import Annotated, TypeAlias

from sitegen.blocks import Formula, Mistake, Parameters, Role, Seed, Sheet, Within
from sitegen.blocks._rows import Data
from sitegen.blocks._simulation import STEPS, Process, Simulation
from sitegen.problems import hint

MOST_RUNS = 10_000_000

Lines: TypeAlias = dict[str, Annotated[Formula, Role.VALUE]]


class Given(Parameters):
    runs: Annotated[int, Within(1, MOST_RUNS), "How many times it is done."] = 10_000
    seed: Annotated[Seed, "Picks the random numbers. More runs with one seed continue the same ones."] = 1
    values: Annotated[Lines | None, "Name: an expression, which may use the lines above it."] = None
    start: Annotated[Lines | None, "For a process, each name's first value. It may use the lines of `values`."] = None
    step: Annotated[Lines | None, "Each name's next value. A name that is left out stays as it is."] = None
    until: Annotated[Formula | None, "The test that ends a run. It is also tried before the first step."] = None
    column: Annotated[str | None, "What the figures show; by default the last line, or a process's `steps`."] = None


class Simulated(Data):
    def __init__(self, given: Given, simulation: Simulation) -> None:
        columns = simulation.columns(given.runs)
        super().__init__(Sheet.of("the simulation", columns), list(columns))
        self.given = given
        self.columns = columns
        self.paths = simulation.paths


def compute(given: Given) -> Simulated:
    values = given.values or {}
    process = _process(given)
    if not values and not process:
        raise Mistake("`simulate` needs `values`, or a process: `start`, `step` and `until`")
    _check_names({**values, **(given.start or {})})
    simulated = Simulated(given, Simulation(values, process, given.seed))
    if not simulated.columns:
        raise Mistake("every line here is a whole list; add one that is one value, such as `average: mean(…)`")
    return simulated


def _process(given: Given) -> Process | None:
    if not (given.start or given.step or given.until):
        return None
    if not (given.start and given.step and given.until):
        missing = "start" if not given.start else "step" if not given.step else "until"
        raise Mistake(f"a process needs `start`, `step` and `until`, and `{missing}` is missing")
    for name, formula in given.step.items():
        if name not in given.start:
            raise Mistake(f"`{name}` has no first value in `start`{hint(name, given.start)}", formula.place)
    for name, formula in [*(given.values or {}).items(), *given.start.items()]:
        if name == STEPS:
            raise Mistake(f"a process counts its `{STEPS}` by itself; choose another name", formula.place)
    for name in given.start.keys() & (given.values or {}).keys():
        raise Mistake(f"`{name}` is a line of `values` too; choose another name", given.start[name].place)
    return Process(given.start, given.step, given.until)


def _check_names(lines: Mapping[str, Formula]) -> None:
    for name, formula in lines.items():
        if not name.isidentifier() or keyword.iskeyword(name):
            raise Mistake(f"`{name}` cannot be a name; use one word of letters, digits and `_`", formula.place)
        if formula.format:
            raise Mistake("a format belongs where a number is shown", formula.place)
