"""Where a column's items stand in their file, so that a bad one is reported at its own line."""

from copy import copy
from typing import Any, NamedTuple

from sitegen.problems import Mistake, Place
from sitegen.values import cells


class Origin(NamedTuple):
    file: str
    lines: Any  # whole numbers, as a sequence or an array
    column: str = ""  # empty for what was computed from columns

    def place(self, row: int) -> Place:
        return Place(self.file, int(self.lines[row]))

    def placed(self, value: object, row: int) -> object:
        if isinstance(value, str) and self.column:
            return cells.placed(value, self.place(row), self.column)
        if isinstance(value, cells.CellText) and value.place and value.place.file == self.file:
            return cells.placed(value, self.place(row), value.column)
        return value

    def blamed(self, error: Exception, row: int) -> Exception:
        """Rows with equal cells share one error, which must point at the row that counts."""
        if not (isinstance(error, Mistake) and error.place):
            return type(error)(f"{error}, for the row at {self.place(row)}")
        if error.place.file == self.file:
            error = copy(error)
            error.place = self.place(row)
        return error
