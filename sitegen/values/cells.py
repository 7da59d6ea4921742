"""What a cell of a data file can hold."""

from datetime import date
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from sitegen.problems import Mistake, Place


class CellText(str):
    """A cell that is not a number or a date, blank ones included. Using it as one is reported at its own line."""

    __slots__ = ("column", "doubt", "place")
    place: Place
    column: str
    doubt: str  # why it could not be read, where it looks like a number or a date: the cause and the mend

    def __new__(cls, text: str, place: Place, column: str, doubt: str = "") -> "CellText":
        cell = super().__new__(cls, text)
        cell.place, cell.column, cell.doubt = place, column, doubt
        return cell

    def __reduce__(self) -> tuple[Any, ...]:
        return CellText, (str(self), self.place, self.column, self.doubt)

    def _refuse(self, *others: object) -> NoReturn:
        raise self.is_not("a number")

    # For a kind that computes with a column as it finds it.
    __int__ = __float__ = __sub__ = __rsub__ = __truediv__ = __rtruediv__ = _refuse

    def __radd__(self, other: object) -> str:
        return other + str(self) if isinstance(other, str) else self._refuse()

    @property
    def is_unclear(self) -> bool:
        """Blank, or an unreadable number or date: not to be taken for a name."""
        return not self or bool(self.doubt)

    def is_not(self, wanted: str) -> Mistake:
        found = f"holds `{self}`" if self else "is blank"
        reason = f": {self.doubt}" if self.doubt else ""
        return Mistake(f"the cell in column `{self.column}` {found} where {wanted} is needed{reason}", self.place)


class TrueLetter(str):
    """A T in a column that also holds an F. It means true, not tails, even in rows that keep no F."""

    __slots__ = ()


Datum: TypeAlias = int | Fraction | date | str
