from typing import Any

import numpy as np

from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite, plain
from sitegen.stats.distribution.point import Point


def fixed(p: Any) -> Distribution:
    """Certainty of one value."""
    if isinstance(p, np.ndarray):
        return Point(p)  # type: ignore[arg-type]
    return p if isinstance(p, Distribution) else Finite.of([plain(p)])
