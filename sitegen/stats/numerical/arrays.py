"""Arrays of fractions, or of decimals at the current precision: one formula serves both, and nothing underflows."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import prod
from operator import mul
from typing import Any, TypeAlias

import numpy as np

from sitegen.stats.distribution.point import Point
from sitegen.stats.families.beta import Beta
from sitegen.stats.numbers import Approx, Number

AnyArray: TypeAlias = Any  # numpy's annotations do not follow the entries of an array of objects


def decimal(x: Number) -> Decimal:
    return +x.value if isinstance(x, Approx) else Decimal(x.numerator) / x.denominator


def fraction(x: Number) -> Fraction:
    return Fraction(x.value if isinstance(x, Approx) else x)


def chances(part: Point | Beta, trials: int, convert: Callable[[Number], Any]) -> Iterator[Any]:
    """The chances of 0, 1, … n successes, in the arithmetic of `convert`."""
    if isinstance(part, Beta):
        a, b = convert(part.a), convert(part.b)
        first = prod(((b + i) / (a + b + i) for i in range(trials)), start=convert(1))
        ratios = ((a + h) * (trials - h) / ((b + (trials - h - 1)) * (h + 1)) for h in range(trials))
    elif part.p == 1:
        return (convert(h // trials if trials else 1) for h in range(trials + 1))
    else:
        first, odds = convert(1 - part.p) ** trials, convert(part.p) / convert(1 - part.p)
        ratios = (odds * (trials - h) / (h + 1) for h in range(trials))
    return accumulate(ratios, mul, initial=first)


def solve(matrix: AnyArray, right: AnyArray) -> AnyArray:
    """The columns x with `matrix @ x == right`. The matrix is positive definite, so it needs no pivoting."""
    size = len(matrix)
    rows = np.hstack([matrix, right])
    for i in range(size):
        rows[i, i:] /= rows[i, i]
        rows[i + 1 :, i + 1 :] -= np.outer(rows[i + 1 :, i], rows[i, i + 1 :])
    for i in range(size - 1, 0, -1):
        rows[:i, size:] -= np.outer(rows[:i, i], rows[i, size:])
    return rows[:, size:]
