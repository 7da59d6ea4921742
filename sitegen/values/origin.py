"""Where a column's items stand in their file, so that a bad one is reported at its own line."""

from copy import copy
from typing import Any, NamedTuple

from sitegen.problems import Mistake, Place, Problem
from sitegen.values import cells

LINES_IN_A_FILE = 2**32


class Origin(NamedTuple):
    file: str
    lines: Any  # whole numbers, as a sequence or an array
    column: str = ""  # empty for what was computed from columns
    further_files: tuple[str, ...] = ()  # joined to the first; their lines count on from multiples of LINES_IN_A_FILE
    ungroupable: Problem | None = None  # why equal items may not be one group
    unit: str = ""  # the percent or currency sign that the file writes with its numbers

    @property
    def files(self) -> tuple[str, ...]:
        return self.file, *self.further_files

    def place(self, row: int) -> Place:
        file, line = divmod(int(self.lines[row]), LINES_IN_A_FILE)
        return Place(self.further_files[file - 1] if file else self.file, line)

    def placed(self, value: object, row: int) -> object:
        if isinstance(value, str) and self.column:
            return cells.placed(value, self.place(row), self.column)
        if isinstance(value, cells.CellText) and value.place and value.place.file in self.files:
            return cells.placed(value, self.place(row), value.column)
        return value

    def blamed(self, error: Exception, row: int) -> Exception:
        """Rows with equal cells share one error, which must point at the row that counts."""
        if not (isinstance(error, Mistake) and error.place):
            return type(error)(f"{error}, for the row at {self.place(row)}")
        if error.place.file in self.files:
            error = copy(error)
            error.place = self.place(row)
        return error
