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

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from sitegen.blocks import (
    DataFile,
    Formula,
    Mistake,
    Parameters,
    Role,
    Sheet,
    Table,
    view,
)
from sitegen.blocks._rows import Data, for_each_row
from sitegen.blocks._sweep import MOST_ROWS, as_label
from sitegen.model.tables import Entry
from sitegen.values.cells import Datum
from sitegen.values.formats import Setting

SHOWN_BY_DEFAULT = False


class Source(Parameters):
    file: Annotated[DataFile, "The file, relative to the article."]
    sheet: Annotated[str | None, "The sheet of an xlsx workbook."] = None
    where: Annotated[Formula | None, Role.FILTER, "A test on `row`, which says whether to keep it."] = None
    order: Annotated[Formula | None, "An expression in `row` to sort by, least first: `-row.hits`."] = None
    columns: Annotated[list[str] | None, "The columns that `table` shows; by default all."] = None


def compute(given: Source) -> Data:
    sheet = given.file.sheet(given.sheet)
    if given.where:
        sheet = _kept(sheet, given.where)
        if not len(sheet):
            raise Mistake(f"no row of {sheet.file} is left by `where`", parameter="where")
    if given.order:
        sheet = sheet.only(for_each_row(given.order, sheet).order().tolist())
    return Data(sheet, given.columns or sheet.names)


def _kept(sheet: Sheet, where: Formula) -> Sheet:
    sheet = _candidates(sheet, where)
    try:
        verdicts = for_each_row(where, sheet).holds()
    except Mistake as mistake:
        raise Mistake(str(mistake), mistake.place, parameter="where") from None
    return sheet.only(verdicts.nonzero()[0].tolist())


def _candidates(sheet: Sheet, where: Formula) -> Sheet:
    """Looks `row.x == y` up in an index, so that a thousand reports do not each read every row."""
    column, wanted = where.requires("row") or ("", None)
    # In a mixed column every row is tested, so that a cell that cannot be compared is reported.
    if column in sheet.names and isinstance(wanted, Datum) and sheet.is_of_one_type(column):
        rows = sheet.groups(column).get(wanted)
        return sheet if rows is None else sheet.only(rows)
    return sheet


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
