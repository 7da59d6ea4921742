"""The density of a belief about p as a curve, and where its mass lies."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from sitegen.blocks import _former
from sitegen.model.axes import Span
from sitegen.stats.numerical.curves import WITH_LANDMARKS, Sampled, sampled
from sitegen.stats.numerical.densities import rough_heights
from sitegen.stats.numerical.floats import Floats, hull
from sitegen.stats.priors import Prior

_VISIBLE = 1e-3  # of the heaviest part
_FEW_POINTS = 21
_MOST_LANDMARKS = 1500


def heights(belief: Prior, x: Floats) -> Floats:
    """The density, which may be infinite at 0 and 1."""
    return rough_heights(belief.betas, x)


def density_curve(belief: Prior, limits: Span, through: Sequence[float] = (), window: Span | None = None) -> Sampled:
    """It goes on beyond the limits as far as it has mass, for a control may widen the axis."""
    humps = _humps(belief)
    ends = hull([limits, *humps])
    width = limits[1] - limits[0]
    if width < (ends[1] - ends[0]) / 4:  # too few of its usual points would be there to point at
        through = [*through, *np.linspace(*limits, 21).round(3 - _magnitude(width)).tolist()]
    return _sampled(belief, tuple(humps), ends, tuple(through), window)


@lru_cache(maxsize=16)  # the states of a figure mostly share their prior
def _sampled(
    belief: Prior, humps: tuple[Span, ...], ends: Span, through: tuple[float, ...], window: Span | None
) -> Sampled:
    narrow = [(low, high) for low, high in humps if high - low < (ends[1] - ends[0]) / 3]
    count = min(_MOST_LANDMARKS // (len(narrow) + 1) + 3, 41)
    landmarks = [place for low, high in narrow for place in np.linspace(low, high, count).tolist()]
    return sampled(partial(heights, belief), ends, WITH_LANDMARKS, landmarks=landmarks, through=through, window=window)


def former_places(belief: Prior, limits: Span) -> Floats:
    return _former.density_places(_humps(belief), limits)


def spans_of(belief: Prior) -> list[Span]:
    """Where the parts that can be seen have their mass."""
    spans = _humps(belief)
    if not belief.points:
        return spans
    least = _least_seen(belief)
    points = [float(p) for p, _ in belief.points]
    seen = [k for k, (_, weight) in enumerate(belief.points) if float(weight) >= least]
    if not belief.betas and len(points) <= _FEW_POINTS and points[-1] - points[0] > 0.2:
        spans.append((0, 1))
    elif seen:
        spans.append((points[max(seen[0] - 1, 0)], points[min(seen[-1] + 1, len(points) - 1)]))
    return spans


def _humps(belief: Prior) -> list[Span]:
    """The same for the densities alone, from the heaviest down."""
    betas = belief.betas
    if not belief.only_beta:
        least = _least_seen(belief)
        betas = tuple(sorted((pair for pair in betas if float(pair[1]) >= least), key=lambda pair: -float(pair[1])))
    return [_span(float(part.a), float(part.b)) for part, _ in betas]


def _least_seen(belief: Prior) -> float:
    return _VISIBLE * max(float(weight) for _, weight in belief.parts)


@lru_cache(maxsize=128)  # the axis asks, and then the curve
def _span(a: float, b: float) -> Span:
    mean = a / (a + b)
    sd = math.sqrt(a * b / (a + b + 1)) / (a + b)
    # The long tail reaches further than a normal one, and the short tail less far.
    lean = 2 * (b - a) / (a + b) / (a + b + 2)
    low = mean - 4.1 * sd + min(lean, 1.5 * sd)
    high = mean + 4.1 * sd + max(lean, -1.5 * sd)
    low, high = min(low, high - 1e-13), max(high, low + 1e-13)  # floats near 1 can show nothing narrower
    unit = 10 ** max(0, 1 - _magnitude(high - low))
    return max(0, math.floor(low * unit + 1e-6) / unit), min(1, math.ceil(high * unit - 1e-6) / unit)


def _magnitude(width: float) -> int:
    return math.floor(math.log10(width) + 1e-6)
