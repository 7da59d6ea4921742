"""A pivot table in compact form, where each group's total stands above its rows, under the group's bare name."""

import re
from collections.abc import Sequence

import numpy as np

from sitegen.reading.sheets.text.coding import Ints

MOST_ROWS = 5_000
_LARGEST_GROUP = 500
_TITLE = re.compile("(?i)row labels|zeilenbeschriftungen|étiquettes de lignes|etiquetas de fila")
_TELLING = 100  # times its last digit; a smaller number is the sum of its neighbours too often


def group_totals(numbers: Sequence[tuple[Ints, Ints]], titles: Sequence[str]) -> list[int]:
    """The rows that head groups, if the whole table falls into such. `numbers` are each column's values and steps."""
    values = np.nan_to_num(np.array([values for values, _ in numbers]).T)
    steps = np.array([steps for _, steps in numbers]).T
    sums = np.cumsum(values, axis=0)
    heads, sizes = [], []
    at = 0
    while at < len(values):
        under = sums[at + 1 : at + 1 + _LARGEST_GROUP] - sums[at]
        adds_up = (np.abs(under - values[at]) < steps[at] / 2).all(axis=1)
        if not adds_up.any():
            return []
        heads.append(at)
        sizes.append(int(adds_up.argmax()) + 1)
        at += 1 + sizes[-1]
    true_groups = [head for head, size in zip(heads, sizes, strict=True) if size > 1]
    if any(map(_TITLE.fullmatch, titles)):
        return heads if true_groups else []
    telling = [head for head in true_groups if (np.abs(values[head]) >= _TELLING * steps[head]).any()]
    return heads if len(telling) > 1 else []
