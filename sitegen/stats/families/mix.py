from collections.abc import Sequence
from typing import Any

import numpy as np

from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.arguments import weights_for
from sitegen.stats.distribution.floats import floats
from sitegen.stats.distribution.mixture import MixtureOfArrays, mixture
from sitegen.stats.distribution.notation import listing
from sitegen.stats.numbers import Number


def mix(parts: Sequence[Distribution], weights: Sequence[Number] | None = None) -> Distribution:
    """One of several distributions holds, with chances in proportion to the weights."""
    shares: list[Any] = weights_for("mix", len(parts), weights)
    if any(part.is_of_arrays for part in parts) or any(isinstance(share, np.ndarray) for share in shares):
        whole = sum(map(floats, shares))
        shares = [floats(share) / whole for share in shares]
        return MixtureOfArrays(tuple(zip(parts, shares, strict=True)))
    return mixture(parts, shares, listing("mix", map(str, parts), None if weights is None else shares))
