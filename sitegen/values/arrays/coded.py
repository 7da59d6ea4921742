"""Arrays of any values: text, dates, or numbers among which some cells are no numbers."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sitegen.stats.numbers import Approx, Exact, Number
from sitegen.values.arrays.base import Array, Move
from sitegen.values.arrays.integers import Grid
from sitegen.values.arrays.plain import Plain, Ratios, Reals, Truths, in_floats

IN_REST = -1


class Sorted(NamedTuple):
    """An array's numbers or tests, and where it holds something else."""

    plain: Plain
    is_other: Grid | None = None


class Coded(Array):
    """Each code is a position in `values`, or else `IN_REST`: then the item is at the same place of `rest`."""

    def __init__(self, codes: Grid, values: Sequence[Any], rest: Plain | None = None) -> None:
        self.codes = codes
        self.shape = codes.shape
        self.values = values
        self.rest = rest

    def moved(self, move: Move) -> Array:
        codes = move(self.codes)
        if self.rest is not None:
            rest = self.rest.moved(move)
            return Coded(codes, self.values, rest) if (codes != IN_REST).any() else rest
        if len(self.values) <= 2 * codes.size + 50:
            return Coded(codes, self.values)
        # A small part of a large column must not cost as much as the whole.
        used, codes = np.unique(codes, return_inverse=True)
        return Coded(codes, [self.values[code] for code in used.tolist()])

    def stored(self) -> list[Any]:
        codes = self.codes.tolist()
        if self.rest is None:
            return [self.values[code] for code in codes]
        return [x if code == IN_REST else self.values[code] for code, x in zip(codes, self.rest.stored(), strict=True)]

    def items(self) -> list[Any]:
        if not self.origin:
            return self.stored()
        return [self.origin.placed(value, row) for row, value in enumerate(self.stored())]

    def item(self, row: int) -> object:
        code = self.codes[row]
        if self.rest is not None and code == IN_REST:
            return self.rest.item(row)
        return self.origin.placed(self.values[code], row) if self.origin else self.values[code]

    def likeness(self) -> list[Grid]:
        if self.rest is None:
            return [self.codes]
        return [self.codes, *(np.where(self.codes == IN_REST, keys, 0) for keys in self.rest.likeness())]

    @cached_property
    def sorted_out(self) -> Sorted | None:
        if self.rest is not None:
            return Sorted(self.rest, self.codes != IN_REST)
        is_number = [isinstance(value, Number) for value in self.values]
        if not any(is_number):
            return None
        stand_in = self.values[is_number.index(True)]
        numbers = [value if usable else stand_in for value, usable in zip(self.values, is_number, strict=True)]
        is_other = ~np.array(is_number)[self.codes]
        return Sorted(_plain(numbers).moved(lambda grid: grid[self.codes]), is_other if is_other.any() else None)


def _plain(numbers: list[Any]) -> Plain:
    types = set(map(type, numbers))
    if types <= {bool}:
        return Truths(np.array(numbers, bool))
    if any(issubclass(kind, Approx) for kind in types):
        return Reals(*np.array([in_floats(x) for x in numbers]).T)
    return Ratios.of(numbers)


def sorted_out(value: object) -> Sorted | None:
    """For an array, or for a single value as an array of no dimensions. None if it holds no number or test."""
    if isinstance(value, Coded):
        return value.sorted_out
    if isinstance(value, Plain):
        return Sorted(value)
    if isinstance(value, bool):
        return Sorted(Truths(np.array(value)))
    if isinstance(value, Exact):
        return Sorted(Ratios(value.numerator, value.denominator))
    return Sorted(Reals(*in_floats(value))) if isinstance(value, Approx) else None


def only_plain(value: object) -> Plain | None:
    found = sorted_out(value)
    return found.plain if found and found.is_other is None else None


def array_of(values: Sequence[Any], codes: Grid | None = None) -> Array:
    """The simplest array that loses nothing: neither digits, nor how a year or a dose reads."""
    types = set(map(type, values))
    if types <= {int, Fraction} or types == {bool}:
        plain = _plain(list(values)) if values else Ratios.of([])
        return plain if codes is None else plain.moved(lambda grid: grid[codes])
    if codes is None and types == {str}:
        positions: dict[str, int] = {}
        codes = np.array([positions.setdefault(text, len(positions)) for text in values])
        return Coded(codes, list(positions))
    return Coded(np.arange(len(values)) if codes is None else codes, values)
