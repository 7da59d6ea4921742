"""The rows of a data file, each of which remembers its line."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from sitegen.problems import Mistake, Place, hint
from sitegen.values.cells import CellText, Datum, TrueLetter, placed


class Column(list[Datum]):
    def __init__(self, data: Sequence[Datum], file: str, lines: Sequence[int], name: str) -> None:
        super().__init__(data)
        self._file, self._lines, self._name = file, lines, name

    def mistake(self, row: int, message: object) -> Mistake:
        return Mistake(f"column `{self._name}`: {message}", Place(self._file, self._lines[row]))


class _ColumnWithText(Column):
    """Gives text its place only as it is taken out, since a million places would cost hundreds of megabytes."""

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        return self._placed(super().__getitem__(row), self._lines[row])

    def __iter__(self) -> Iterator[Datum]:
        return map(self._placed, super().__iter__(), self._lines)

    def _placed(self, datum: Datum, line: int) -> Datum:
        if not isinstance(datum, str) or isinstance(datum, TrueLetter):
            return datum
        return placed(datum, Place(self._file, line), self._name)


class Sheet:
    """Columns are read when first asked for, so a wide file costs only what is used."""

    def __init__(
        self, file: str, names: Sequence[str], lines: Sequence[int], read: Callable[[str], Sequence[Datum]]
    ) -> None:
        self.file = file
        self.names = names
        self.lines = lines
        self.cells = cache(read)  # a column whose text does not know its place, which is quicker
        self._columns: dict[str, Sequence[Datum]] = {}
        self._type_counts: dict[str, int] = {}
        self._groups: dict[str, dict[Datum, list[int]]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> Place:
        return Place(self.file, self.lines[row])

    def column(self, name: str) -> Sequence[Datum]:
        if name not in self._columns:
            if name not in self.names:
                raise Mistake(f"{self.file} has no column `{name}`{hint(name, self.names)}")
            data = self.cells(name)
            has_text = not {str, CellText}.isdisjoint(map(type, data))
            self._columns[name] = (_ColumnWithText if has_text else Column)(data, self.file, self.lines, name)
        return self._columns[name]

    def groups(self, name: str) -> dict[Datum, list[int]]:
        """The rows that hold each value of a column, in order of first appearance."""
        if name not in self._groups:
            column = self.column(name)
            groups: dict[Datum, list[int]] = {}
            for row, value in enumerate(self.cells(name)):
                groups.setdefault(value, []).append(row)
            self._groups[name] = {column[rows[0]]: rows for rows in groups.values()}
        return self._groups[name]

    def is_of_one_type(self, name: str) -> bool:
        if name not in self._type_counts:
            self._type_counts[name] = len(set(map(type, self.groups(name))))
        return self._type_counts[name] == 1

    def only(self, rows: Sequence[int]) -> "Sheet":
        def read(name: str) -> list[Datum]:
            column = self.cells(name)
            return [column[row] for row in rows]

        return Sheet(self.file, self.names, [self.lines[row] for row in rows], read)
