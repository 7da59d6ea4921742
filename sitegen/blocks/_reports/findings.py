"""Results as the tables and captions of a report show them, also where one does not exist or cannot be certified."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from sitegen.blocks import Approx, Cell, Format, Mistake, Number, Undefined, reads
from sitegen.blocks._words.phrases import entry
from sitegen.stats.numbers import DIGITS_TO_BE_EQUAL, Refusal, approx
from sitegen.values.formats import DEFAULT, telling_apart

ReportRow: TypeAlias = list[Cell | str | int]
NOT_CERTAIN = "not certain"
_MOST_DECIMALS = 12


def finding(compute: Callable[[], Number], format: Format = DEFAULT) -> Cell:
    """One result that cannot be had must not cost the reader all the others."""
    try:
        found = compute()
    except Undefined:
        return Cell(None)
    except Refusal:
        return Cell(NOT_CERTAIN)
    if isinstance(found, Approx) and (format != DEFAULT or found.digits < DIGITS_TO_BE_EQUAL):  # it may not read
        try:
            reads(found, format)
        except Mistake:
            return Cell(NOT_CERTAIN)
    return Cell(entry(found), format)


def findings(owner: object, names: Sequence[str], format: Format = DEFAULT) -> list[Cell]:
    """The same for some values of a block."""
    return [finding(partial(getattr, owner, name), format) for name in names]


def in_words(template: str, *cells: Cell) -> str:
    """A sentence with these results in it, or nothing if one of them cannot be had."""
    if not all(isinstance(cell.value, Number) for cell in cells):
        return ""
    return template.format(*(reads(cell.value, cell.format) for cell in cells))


def span_in_words(lower: Cell, upper: Cell) -> str:
    """Such as "0.233 to 0.767", with the digits that tell the ends apart."""
    if not (isinstance(lower.value, Number) and isinstance(upper.value, Number)):
        return ""
    format = telling_apart([lower.value, upper.value], lower.format)
    return f"{reads(lower.value, format)} to {reads(upper.value, format)}"


def decimals_for(shares: Sequence[Number]) -> int:
    """The decimals of a percentage that give two digits to the share that is nearest to 0 or 1."""
    nearest = min((min(share, 1 - share) for share in shares if 0 < share < 1), default=Fraction(1, 2))
    return min(max(1, -approx(nearest).value.adjusted() - 1), _MOST_DECIMALS)
