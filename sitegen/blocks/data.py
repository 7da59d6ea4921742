"""What is in this spreadsheet?

Reads a CSV, TSV or xlsx file, and keeps the rows for which `where` holds. A column is `NAME.column` or
`NAME["Column name"]`. The file stays private: the block shows nothing unless `show: table` asks it to.

````markdown
```{data} visits
file: visits.csv
where: row.country == "NO"
```

There were {{ sum(visits.orders) }} orders in {{ len(visits) }} rows.
````

With this made-up `visits.csv` beside the article:

```csv content/visits.csv
country,visitors,orders
NO,600,60
NO,400,45
SE,900,41
```
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from typing import Annotated, Any

from sitegen.blocks import (
    DataFile,
    Formula,
    Mistake,
    Parameters,
    Sheet,
    Table,
    Values,
    function,
    value,
    view,
)
from sitegen.blocks._sweep import MOST_ROWS, as_label
from sitegen.model.tables import Entry
from sitegen.values.cells import CellText, Datum
from sitegen.values.formats import Setting

SHOWN_BY_DEFAULT = False
_MOST_VERDICTS = 100_000


class Source(Parameters):
    file: Annotated[DataFile, "The file, relative to the article."]
    sheet: Annotated[str | None, "The sheet of an xlsx workbook."] = None
    where: Annotated[Formula | None, "A test on `row`, which says whether to keep it."] = None
    order: Annotated[Formula | None, "An expression in `row` to sort by, least first: `-row.hits`."] = None
    columns: Annotated[list[str] | None, "The columns that `table` shows; by default all."] = None


class _Columns(Mapping[str, object]):
    """Whole columns, or their cells in one row. Only those that are asked for are read."""

    def __init__(self, sheet: Sheet, row: int | None = None) -> None:
        self._sheet, self._row = sheet, row
        self.asked_for: list[str] = []

    def __getitem__(self, name: str) -> object:
        if name not in self.asked_for:
            self.asked_for.append(name)
        return self._sheet.column(name) if self._row is None else self._sheet.column(name)[self._row]

    def __contains__(self, name: object) -> bool:
        return name in self._sheet.names

    def __iter__(self) -> Iterator[str]:
        return iter(self._sheet.names)

    def __len__(self) -> int:
        return len(self._sheet.names)


class Row(Values):
    def __init__(self, sheet: Sheet, row: int) -> None:
        self.cells = _Columns(sheet, row)

    def members(self) -> Mapping[str, object]:
        return self.cells


class Data(Values):
    def __init__(self, sheet: Sheet, shown: Sequence[str]) -> None:
        self.sheet = sheet
        self.shown = shown

    def members(self) -> Mapping[str, object]:
        return _Columns(self.sheet)

    @value
    def rows(self) -> Sequence[Row]:
        """The rows, each with its cells by column name. `len(NAME)` and `for row in NAME` use them too."""
        return [Row(self.sheet, row) for row in range(len(self.sheet))]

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


def compute(given: Source) -> Data:
    sheet = given.file.sheet(given.sheet)
    if given.where:
        sheet = sheet.only(_kept(sheet, given.where))
        if not len(sheet):
            raise Mistake(f"no row of {sheet.file} is left by `where`", parameter="where")
    if given.order:
        keys: list[Any] = [given.order(row=Row(sheet, row)) for row in range(len(sheet))]
        if not all(isinstance(key, str) for key in keys):
            for cell in (key for key in keys if isinstance(key, CellText)):
                raise cell.is_not("a number or a date")
        sheet = sheet.only(sorted(range(len(sheet)), key=keys.__getitem__))
    return Data(sheet, given.columns or sheet.names)


def _kept(sheet: Sheet, where: Formula) -> list[int]:
    """Rows that agree in all the columns that the test has read share its verdict."""
    read: dict[str, Sequence[Datum]] = {}
    verdicts: dict[tuple[Datum, ...], object] = {}
    kept = []
    for row in _candidates(sheet, where):
        verdict = verdicts.get(tuple([cells[row] for cells in read.values()]))
        if verdict is None:
            if not isinstance(verdict := where(row=(asked := Row(sheet, row))), bool):
                raise Mistake('`where` is a test, such as `row.country == "NO"`', parameter="where")
            if len(verdicts) > _MOST_VERDICTS:
                verdicts.clear()
            read |= {name: sheet.cells(name) for name in asked.cells.asked_for if name not in read}
            verdicts[tuple([cells[row] for cells in read.values()])] = verdict
        if verdict:
            kept.append(row)
    return kept


def _candidates(sheet: Sheet, where: Formula) -> Sequence[int]:
    """Looks `row.x == y` up in an index, so that a thousand reports do not each read every row."""
    column, wanted = where.requires("row") or ("", None)
    # In a mixed column every row is tested, so that a cell that cannot be compared is reported.
    if column in sheet.names and isinstance(wanted, Datum) and sheet.is_of_one_type(column):
        return sheet.groups(column).get(wanted) or range(len(sheet))
    return range(len(sheet))


@view
def table(data: Data) -> Table:
    """The rows that were kept."""
    if len(data.sheet) > MOST_ROWS:
        raise Mistake(f"a table can show {MOST_ROWS:,} rows, not {len(data.sheet):,}; choose some with `where`")
    columns = [_as_typed(data.sheet.column(name), name) for name in data.shown]
    return Table(data.shown, list(zip(*columns, strict=True)), f"Rows of {data.sheet.file.rpartition('/')[2]}.")


def _as_typed(column: Sequence[Datum], name: str) -> list[Entry]:
    """Beside a decimal, a whole number is no count, and takes the block's `format` too."""
    has_decimals = Fraction in map(type, column)
    return [Setting(x) if has_decimals and isinstance(x, int | Fraction) else as_label(x, name) for x in column]
