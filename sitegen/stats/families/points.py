from collections.abc import Sequence
from typing import Any

import numpy as np

from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.arguments import weights_for
from sitegen.stats.distribution.finite import Finite, check_size, plain
from sitegen.stats.distribution.notation import listing, literal
from sitegen.stats.families.fixed import fixed
from sitegen.stats.families.mix import mix
from sitegen.stats.numbers import Number


def points(values: Sequence[Any], weights: Sequence[Number] | None = None) -> Distribution:
    """Any numbers or texts, with chances in proportion to their weights. Repeats add up."""
    check_size(len(values), "points")
    if any(isinstance(x, np.ndarray) for x in (*values, *(() if weights is None else weights))):
        return mix([fixed(value) for value in values], weights)
    shares = weights_for("points", len(values), weights)
    values = [plain(value) for value in values]
    return Finite.of(values, shares, name=listing("points", map(literal, values), None if weights is None else shares))
