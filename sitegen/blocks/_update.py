"""Chance"""

from typing import Any

from sitegen.values.annotations import Count
from sitegen.values.conversion import convert
from sitegen.values.registry import built_in


@built_in
def update(prior: Any, successes: Count, trials: Count) -> Any:
    """The values of a [`posterior`](blocks.md#posterior) block, without writing one."""
    from sitegen.blocks import posterior
    from sitegen.stats.priors import Prior

    return posterior.update(convert(prior, Prior), successes, trials)
