"""Where a distribution has its chance, and so how far an axis must reach to show it."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sitegen.model.axes import Span
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.mixture import Weighted

UNSEEN = Fraction(1, 2000)  # the chance in a tail that is left out
_SEEN = (UNSEEN, 1 - UNSEEN)
_QUARTILES = (Fraction(1, 4), Fraction(3, 4))
_NINE_TENTHS = (Fraction(1, 20), Fraction(19, 20))
_FENCE = 7  # boxes beyond the quartiles, where a heavy tail is cut
_MOST_WHOLE = 41  # values, of which even the rarest are drawn
_MOST_PARTS = 100


class Bulk(NamedTuple):
    low: float
    high: float
    is_cut: bool = False  # whether a heavy tail lies outside


def bulk_of(of: Distribution) -> Bulk:
    least, most = support_of(of)
    if has_few_values(of):
        return Bulk(least, most)
    tails = _tails(of, _SEEN)
    low, high = _fenced(of, tails)
    is_cut = (low, high) != tails
    width = high - low
    if not of.is_discrete and width:
        unit = 10 ** math.floor(math.log10(width) - 1)
        low = float(f"{math.floor(low / unit) * unit:.14g}")
        high = float(f"{math.ceil(high / unit) * unit:.14g}")
    low = least if low - least < width / 4 else low
    high = most if most - high < width / 4 else high
    if (low, high) == (least, most) != (0, 1) and _is_flat(of, low, high):  # its sides are all there is to see
        return Bulk(low - width / 8, high + width / 8)
    return Bulk(low, high, is_cut)


def has_few_values(of: Distribution) -> bool:
    least, most = support_of(of)
    if of.is_whole and not isinstance(of, Finite):
        return most - least < _MOST_WHOLE
    return of.is_discrete and math.isfinite(most - least) and len(of.outcomes().values) <= _MOST_WHOLE


def support_of(of: Distribution) -> Span:
    least, most = of.support
    return -math.inf if least is None else float(least), math.inf if most is None else float(most)


def narrow_places(of: Distribution, span: Span) -> Iterator[float]:
    """Points on whatever is much narrower than the axis: the whole, or a part of a mixture."""
    if isinstance(of, Weighted):
        for part, _ in of.components[:_MOST_PARTS]:
            yield from narrow_places(part, span)
    elif not of.is_discrete:
        low, high = _tails(of, _SEEN)
        if high - low < (span[1] - span[0]) / 10:
            yield from np.linspace(low, high, 41).tolist()


def _tails(of: Distribution, chances: tuple[Fraction, Fraction]) -> Span:
    return of.rough_quantile(chances[0]), of.rough_quantile(chances[1])


def _fenced(of: Distribution, tails: Span) -> Span:
    """Without the far part of a heavy tail, but with nine tenths of the chance."""
    first, third = _tails(of, _QUARTILES)
    box = third - first
    if not box or (tails[0] >= first - _FENCE * box and tails[1] <= third + _FENCE * box):
        return tails
    near_low, near_high = _tails(of, _NINE_TENTHS)
    low = min(first - _FENCE * box, near_low - box)
    high = max(third + _FENCE * box, near_high + box)
    return max(low, tails[0]), min(high, tails[1])


def _is_flat(of: Distribution, low: float, high: float) -> bool:
    return of.is_continuous and not np.ptp(of.heights(np.linspace(low, high, 7)[1:-1]))
