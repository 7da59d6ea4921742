"""The columns of a regression, as whole numbers on a scale, and the exact sums of their products."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import flint
import numpy as np

from sitegen.stats.balls import rational
from sitegen.stats.numbers import Refusal
from sitegen.stats.numerical.floats import Floats
from sitegen.structs import Unique

INTERCEPT = "intercept"
MOST_TERMS = 200
MOST_ENTRIES = 100_000_000  # rows times terms
ROUNDING = 2.3e-16
# Floats add 2¹³ products of two 20-bit numbers exactly, and 64 bits hold 2¹⁰ such sums.
ROWS_AT_ONCE = 2**13
_PIECE_BITS = 20
_SUMS_AT_ONCE = 2**10
_WORD_BITS = 3 * _PIECE_BITS
_WIDEST_IN_PIECES = 640  # bits
_FEWEST_IN_PIECES = 500  # entries


class Term(Unique):
    """A column whose items are `whole` times `unit`."""

    name: str
    whole: Any  # an array of booleans, of 64-bit integers or of Python's own
    unit: Fraction = Fraction(1)
    error: float = 0.0  # a bound on the root of the sum of its items' squared errors

    @staticmethod
    def constant(rows: int) -> "Term":
        return Term(INTERCEPT, np.ones(rows, bool))

    @staticmethod
    def from_floats(name: str, values: Floats, errors: Floats) -> "Term":
        _, exponent = math.frexp(abs(values).max(initial=0))
        shift = _WORD_BITS - 1 - exponent
        whole = np.rint(np.ldexp(values, shift)).astype(np.int64)
        off = np.ldexp(errors, shift) + 0.5
        return Term(name, whole, Fraction(2) ** -shift, math.ldexp(float(np.linalg.norm(off)), -shift))

    @cached_property
    def bits(self) -> int:
        return max(int(self.whole.max(initial=0)), -int(self.whole.min(initial=0))).bit_length()

    def floats(self, rows: Any = slice(None)) -> Floats:
        return in_floats(self.whole[rows], self.unit)


def in_floats(whole: Any, unit: Fraction) -> Floats:
    if whole.dtype == object:  # either factor alone may be beyond the range of floats
        return np.asarray(whole * unit.numerator / unit.denominator, float)
    return np.asarray(whole * float(unit))


def check_size(rows: int, terms: int) -> None:
    if terms > MOST_TERMS:
        raise Refusal(f"a `fit` may have {MOST_TERMS} coefficients, and this one would have {terms:,}")
    if rows * terms > MOST_ENTRIES:
        raise Refusal(f"in a `fit`, rows times coefficients may be {MOST_ENTRIES:,}, and would be {rows * terms:,}")
    if rows < terms:
        raise Refusal(f"{terms} coefficients need at least as many rows, and the data have {rows}")


def products(terms: Sequence[Term]) -> flint.fmpq_mat:
    """For each pair of columns, the sum over the rows of their product."""
    if len(terms) * len(terms[0].whole) < _FEWEST_IN_PIECES or max(term.bits for term in terms) > _WIDEST_IN_PIECES:
        rows = flint.fmpz_mat([list(map(int, term.whole.tolist())) for term in terms])
        sums = (rows * rows.transpose()).tolist()
    else:
        sums = _products_in_pieces(terms)
    units = [rational(term.unit) for term in terms]
    return flint.fmpq_mat([[units[i] * units[j] * total for j, total in enumerate(row)] for i, row in enumerate(sums)])


def _products_in_pieces(terms: Sequence[Term]) -> Any:
    """Each number is cut into pieces so short that floats, and so BLAS, multiply and add them without rounding."""
    counts = [term.bits // _PIECE_BITS + 1 for term in terms]
    size = sum(counts)
    total = np.zeros((size, size), object)
    starts = range(0, len(terms[0].whole), ROWS_AT_ONCE)
    for first in range(0, len(starts), _SUMS_AT_ONCE // 2):
        subtotal = np.zeros((size, size), np.int64)
        for start in starts[first : first + _SUMS_AT_ONCE // 2]:
            batch = [term.whole[start : start + ROWS_AT_ONCE] for term in terms]
            pieces = np.array([piece for pair in zip(batch, counts, strict=True) for piece in _pieces(*pair)], float)
            subtotal += (pieces @ pieces.T).astype(np.int64)
        total += subtotal.astype(object)
    weights = np.array([1 << (_PIECE_BITS * place) for count in counts for place in range(count)], object)
    firsts = np.cumsum([0, *counts[:-1]])
    by_column = np.add.reduceat(total * weights, firsts, axis=1)
    return np.add.reduceat(by_column * weights[:, None], firsts, axis=0).tolist()


def _pieces(whole: Any, count: int) -> Iterator[Any]:
    """From the lowest. Only the last has a sign."""
    while whole.dtype == object and count > _WORD_BITS // _PIECE_BITS:
        yield from _pieces((whole & (2**_WORD_BITS - 1)).astype(np.int64), _WORD_BITS // _PIECE_BITS)
        whole = whole >> _WORD_BITS
        count -= _WORD_BITS // _PIECE_BITS
    whole = whole.astype(np.int64, copy=False)
    for _ in range(count - 1):
        yield whole & (2**_PIECE_BITS - 1)
        whole = whole >> _PIECE_BITS
    yield whole


def terms_in_words(names: Sequence[str]) -> str:
    """For a message: `a`, `b` and the intercept."""
    words = [f"`{name}`" for name in names if name != INTERCEPT]
    words = words if len(words) <= 6 else [*words[:5], f"{len(words) - 5} more"]
    words += ["the intercept"] * (INTERCEPT in names)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
