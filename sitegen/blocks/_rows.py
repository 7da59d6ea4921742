"""A table as expressions see it: by columns, by rows and in parts. `data`, `query` and `simulate` all give one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from typing import Any

from sitegen.blocks import Formula, Sheet, Values, function, value
from sitegen.blocks._sweep import as_label
from sitegen.model.tables import Entry
from sitegen.values.batches import Batch
from sitegen.values.cells import CellText, Datum
from sitegen.values.columns import Column
from sitegen.values.many import Listing


class _ByColumn(Mapping[str, object]):
    """Something of each column, under its name. Only the columns that are asked for are read."""

    def __init__(self, sheet: Sheet, of_column: Callable[[Column], object]) -> None:
        self._sheet = sheet
        self._of_column = of_column

    def __getitem__(self, name: str) -> object:
        return self._of_column(self._sheet.column(name))

    def __contains__(self, name: object) -> bool:
        return name in self._sheet.names

    def __iter__(self) -> Iterator[str]:
        return iter(self._sheet.names)

    def __len__(self) -> int:
        return len(self._sheet.names)


class Row(Values):
    def __init__(self, sheet: Sheet, cell_of: Callable[[Column], object]) -> None:
        self._cells = _ByColumn(sheet, cell_of)

    def members(self) -> Mapping[str, object]:
        return self._cells


class _Rows(Listing):
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def __len__(self) -> int:
        return len(self._sheet)

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return Row(self._sheet, lambda column: column[rows])


def for_each_row(formula: Formula, sheet: Sheet) -> Column:
    """A formula in `row`, evaluated for all rows together."""
    return formula.over("row", Row(sheet, lambda column: Batch(column.array)), _Rows(sheet))


class Data(Values):
    def __init__(self, sheet: Sheet, shown: Sequence[str]) -> None:
        self.sheet = sheet
        self.shown = shown

    def members(self) -> Mapping[str, object]:
        return _ByColumn(self.sheet, lambda column: column)

    @value
    def rows(self) -> Sequence[Row]:
        """The rows, each with its cells by column name. `len(NAME)` and `for row in NAME` use them too."""
        return _Rows(self.sheet)

    @function
    def by(self, column: str) -> Sequence["Part"]:
        """The rows in parts, one for each value of a column: `[sum(week.orders) for week in NAME.by("week")]`.

        Numbers and dates come in order, and text as it first appears.
        """
        groups = self.sheet.groups(column)
        for cell in groups:
            if isinstance(cell, CellText) and cell.is_unclear:
                raise cell.is_not("a value to go by")
        keys: list[Any] = list(groups)
        in_order = all(isinstance(key, int | Fraction) for key in keys) or set(map(type, keys)) == {date}
        return [Part(self, column, key, groups[key]) for key in (sorted(keys) if in_order else keys)]


class Part(Data):
    def __init__(self, whole: Data, column: str, shared: Datum, rows: Sequence[int]) -> None:
        super().__init__(whole.sheet.only(rows), whole.shown)
        self._name = as_label(shared, column)

    @value
    def name(self) -> Entry:
        """The value that these rows share."""
        return self._name
