"""Chance"""

from collections.abc import Sequence
from typing import Any

from sitegen.problems import Mistake
from sitegen.stats import families
from sitegen.values import lists
from sitegen.values.annotations import Count
from sitegen.values.calls import call
from sitegen.values.many import Many
from sitegen.values.members import Values
from sitegen.values.operators import as_test
from sitegen.values.random.families import FamilyFunction
from sitegen.values.random.nodes import Picks, Random
from sitegen.values.registry import built_in, constant

for _name in families.names():
    constant(_name, FamilyFunction(_name), "", families.__name__)


@built_in
def chance(event: Any, given: Any = True) -> Any:
    """The chance of an event, or its chance once the event `given` is known."""
    from sitegen.values.random.solving import chance_of

    for test in (event, given):
        if isinstance(test, Many) and not isinstance(test, Random):
            raise test.is_not("an event")
    return chance_of(as_test(event), as_test(given))


@built_in
def shuffle(values: Any) -> Any:
    """A column of the items in a random order."""
    return sample(values, lists.length(values))


@built_in
def resample(values: Any) -> Any:
    """As many items again, drawn with replacement. Of a table it draws whole rows, as `shuffle` and `sample` do."""
    size = lists.length(values)
    return _picked(values, call(_positions, [size, size, True]))


@built_in
def sample(values: Any, k: Any) -> Any:
    """A column of k of the items, drawn without replacement."""
    return _picked(values, call(_positions, [lists.length(values), k, False]))


def _positions(size: Count, k: Count, may_repeat: bool) -> Random:
    if k > size:
        raise Mistake(f"{k:,} items cannot be drawn from {size:,} without replacement")
    return Picks(size, k, may_repeat)


def _picked(values: Any, positions: Random) -> Any:
    if isinstance(values, Values):
        positions.rows_of = values
        return positions
    return lists.item(lists.as_column(values), positions, "this")


@built_in
def fit_beta(successes: Sequence[Count], trials: Sequence[Count]) -> Any:
    """The beta density that best explains two columns, by maximum marginal likelihood."""
    from sitegen.stats import fitting

    return fitting.fit_beta(successes, trials)
