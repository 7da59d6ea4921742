"""The float arrays that all numerical methods take and give."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]


def sorted_union(*arrays: ArrayLike) -> NDArray[Any]:
    """Like `np.unique` and `np.union1d`, which are slow on short arrays and take 10 ms to import `numpy.ma`."""
    values = np.concatenate(arrays, axis=None)
    values.sort()
    is_new = starts_of_runs(values)
    is_new[1:] &= values[:-1] == values[:-1]  # one NaN stands for all
    return values[is_new]


def ends_of(values: Floats) -> tuple[float, float]:
    """The least and the greatest. On short arrays this is quicker than `min` and `max`."""
    return values.item(values.argmin()), values.item(values.argmax())


def hull(spans: Iterable[tuple[float, float]]) -> tuple[float, float]:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)


def starts_of_runs(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each differs from the one before."""
    starts = np.empty(len(values), bool)
    starts[:1] = True
    starts[1:] = values[1:] != values[:-1]
    return starts


def at_ranks(values: Floats, shares: ArrayLike) -> Floats:
    """The value that stands at each share of the way from the least to the greatest, or else the one before."""
    return np.asarray(np.sort(values, axis=None)[(np.asarray(shares) * (values.size - 1)).astype(np.intp)])


@np.errstate(divide="ignore")
def log_sum(logs: Floats, weights: Floats | None = None) -> Floats:
    """The logarithm of a sum along the last axis, from those of its terms."""
    top = logs.max(axis=-1, keepdims=True)
    top = np.where(np.isfinite(top), top, 0)
    terms = np.exp(logs - top)
    return np.asarray(top[..., 0] + np.log(terms.sum(axis=-1) if weights is None else terms @ weights))
