"""The rows of a data file, each of which remembers its line."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sitegen.problems import Mistake, Place, hint
from sitegen.values.cells import Datum
from sitegen.values.demands import needed
from sitegen.values.origin import Origin

if TYPE_CHECKING:
    from sitegen.values.columns import Column


class Sheet:
    """Columns are read when first asked for, so a wide file costs only what is used."""

    def __init__(
        self,
        file: str,
        names: Sequence[str],
        lines: Sequence[int],
        read: Callable[[str], Sequence[Datum]],
        has_file: bool = True,
    ) -> None:
        self.file = file
        self.names = names
        self.lines = lines
        self.has_file = has_file
        self._read = read
        self._columns: dict[str, Column] = {}
        self._type_counts: dict[str, int] = {}
        self._groups: dict[str, dict[Datum, Any]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> Place:
        return Place(self.file, int(self.lines[row]))

    @staticmethod
    def of(name: str, columns: Mapping[str, "Column"]) -> "Sheet":
        """A table with no file behind it."""
        length = len(next(iter(columns.values()), ()))
        return Sheet(name, list(columns), range(length), columns.__getitem__, has_file=False)

    @staticmethod
    def demanded(value: object) -> "Sheet":
        if not isinstance(sheet := getattr(value, "sheet", None), Sheet):
            raise needed("the name of a `data`, `query` or `simulate` block", value)
        return sheet

    def column(self, name: str) -> "Column":
        from sitegen.values.columns import Column

        if name not in self._columns:
            if name not in self.names:
                raise Mistake(f"{self.file} has no column `{name}`{hint(name, self.names)}")
            origin = Origin(self.file, self.lines, name) if self.has_file else None
            self._columns[name] = Column.of(self._read(name)).named(name, origin)
        return self._columns[name]

    def groups(self, name: str) -> dict[Datum, Any]:
        """The rows that hold each value of a column, in order of first appearance."""
        if name not in self._groups:
            self._groups[name] = self.column(name).groups()
        return self._groups[name]

    def is_of_one_type(self, name: str) -> bool:
        if name not in self._type_counts:
            self._type_counts[name] = len(set(map(type, self.groups(name))))
        return self._type_counts[name] == 1

    def only(self, rows: Sequence[int]) -> "Sheet":
        import numpy as np

        lines: Any = np.asarray(self.lines)[np.asarray(rows, np.intp)]
        return Sheet(self.file, self.names, lines, lambda name: self.column(name).take(rows), self.has_file)
