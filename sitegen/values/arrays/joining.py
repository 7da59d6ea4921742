"""Several arrays of one dimension as one."""

from collections.abc import Sequence

import numpy as np

from sitegen.values.arrays import integers
from sitegen.values.arrays.base import Array
from sitegen.values.arrays.coded import array_of
from sitegen.values.arrays.integers import Grid, numbered_together
from sitegen.values.arrays.plain import Ratios, Reals, Truths, as_reals


def joined(parts: Sequence[Array]) -> Array:
    """End to end."""
    if len(parts) == 1:
        return parts[0]
    if len(truths := [part for part in parts if isinstance(part, Truths)]) == len(parts):
        return Truths(np.concatenate([part.holds for part in truths]))
    if len(ratios := [part for part in parts if isinstance(part, Ratios)]) == len(parts):
        return _joined_ratios(ratios)
    if len(reals := [as_reals(part) for part in parts if isinstance(part, Ratios | Reals)]) == len(parts):
        return Reals(np.concatenate([part.value for part in reals]), np.concatenate([part.error for part in reals]))
    values: list[object] = []
    codes = []
    for part in parts:
        own, firsts = numbered_together(part.likeness())
        codes.append(own + len(values))
        values += part.take(firsts).stored()
    return array_of(values, np.concatenate(codes))


def _joined_ratios(parts: list[Ratios]) -> Ratios:
    tops = np.concatenate([part.top for part in parts])
    if all(part.shares_bottom and part.bottom == parts[0].bottom for part in parts):
        return Ratios(tops, parts[0].bottom)
    bottoms = [np.broadcast_to(integers.alike(part.bottom, 0)[0], part.shape) for part in parts]
    separate = Ratios(tops, np.concatenate(bottoms))
    return separate.over_one_bottom(most_bits=64) or separate


def gathered(parts: Sequence[Array], rows: Sequence[Grid]) -> Array:
    """Each part at its rows, which between them are all."""
    return joined(parts).take(np.argsort(np.concatenate(rows), kind="stable"))
