"""An author's expression as a function that the sampler of curves can call."""

import math
from fractions import Fraction

import numpy as np

from sitegen.blocks import Formula, Mistake, Number, or_undefined
from sitegen.model.axes import Span
from sitegen.patterns import lazy_pattern
from sitegen.stats.numbers import Refusal
from sitegen.stats.numerical.curves import ON_ARRAYS, ONE_BY_ONE
from sitegen.stats.numerical.floats import Floats
from sitegen.values.arrays.itemwise import Care
from sitegen.values.arrays.plain import ROUNDING, Reals
from sitegen.values.batches import Batch
from sitegen.values.cells import CellText

_LITERAL = lazy_pattern(r"(?<![\w.])(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_VISIBLE = 1e-6  # an error, as a share of the curve's usual size
_FEW = 60  # places, which can all be computed exactly
_SPOT_CHECKS = 7
_TRIAL = 64
_MOST_NUMBERS = 12


class Graph:
    """It computes in floats where those will do, and exactly where they lose the digits that would be seen."""

    def __init__(self, formula: Formula, variable: str, label: str, ends: Span) -> None:
        self._formula = formula
        self._variable = variable
        self._label = label
        self._size = 0.0
        is_quick = self._in_floats(np.linspace(*ends, _TRIAL)) is not None
        self.effort = ON_ARRAYS if is_quick else ONE_BY_ONE

    def __call__(self, x: Floats) -> Floats:
        y = self._in_floats(x) if self.effort is ON_ARRAYS else None
        return self._exactly(x) if y is None else y

    @property
    def landmarks(self) -> list[float]:
        """The numbers that it mentions, and their quotients. A spike or a pole is mostly at one of them."""
        found = [float(text.replace("_", "")) for text in _LITERAL.findall(self._formula.written)]
        for value in self._formula.names.values():
            for each in value[:_MOST_NUMBERS] if isinstance(value, list) else [value]:
                if isinstance(each, Number):
                    found.append(height_of(each, self._label))
                found += _centre(each)
        numbers = [x for x in dict.fromkeys(found) if 0 < abs(x) < math.inf]
        numbers += [a / b for a in numbers[:4] for b in numbers[:4] if a != b]
        return [0.0, *numbers, *(-x for x in numbers)]

    def _exactly(self, x: Floats) -> Floats:
        def at(place: Fraction) -> float:
            given = {self._variable: place.numerator if place.denominator == 1 else place}
            return height_of(or_undefined(lambda: self._formula(**given)), self._label)

        return np.array([at(Fraction(repr(place))) for place in x.tolist()], float)

    def _in_floats(self, x: Floats) -> Floats | None:
        try:
            column = self._formula.over(self._variable, Batch(Reals.within(x, ROUNDING), Care.SKETCH), ())
            if not isinstance(column.array, Reals):
                return column.floats() if len(column) else None
        except (Mistake, Refusal):
            return None
        y = np.array(column.array.value, float)
        sizes = np.abs(y[np.isfinite(y)])
        self._size = self._size or (float(np.sort(sizes)[len(sizes) * 9 // 10]) if sizes.size else 0) or 1e-290
        allowed = _VISIBLE * np.fmax(np.abs(y), self._size)
        doubtful = np.flatnonzero(~(np.isfinite(y) & (column.array.error <= allowed)))
        if len(doubtful) > _SPOT_CHECKS:
            some = doubtful[np.linspace(0, len(doubtful) - 1, _SPOT_CHECKS).astype(int)]
            rough, exact = (np.where(np.isfinite(row), row, np.nan) for row in (y[some], self._exactly(x[some])))
            if np.allclose(rough, exact, _VISIBLE, _VISIBLE * self._size, equal_nan=True):
                return y
            if len(doubtful) > min(_FEW, len(x) // 2) and len(x) >= _TRIAL:
                return None
        y[doubtful] = self._exactly(x[doubtful])
        return y


def height_of(entry: object, label: str) -> float:
    if isinstance(entry, CellText):
        if entry:
            raise entry.is_not("a number")
        return math.nan
    if entry is not None and not isinstance(entry, Number):
        raise Mistake(f"`{label}` must give numbers to be drawn", parameter="values")
    try:
        return math.nan if entry is None else float(entry)
    except OverflowError:
        return math.inf


def _centre(value: object) -> list[float]:
    """Where a named distribution has its mass."""
    distribution = getattr(value, "distribution", None)
    try:
        return [float(distribution.median)] if distribution else []
    except (Refusal, ArithmeticError):
        return []
