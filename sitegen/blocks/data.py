"""What is in this spreadsheet?

Reads a CSV, TSV, xlsx or Parquet file, and keeps the rows for which `where` holds. A column is `NAME.column` or
`NAME["Column name"]`. The file stays private: the block shows nothing unless `show: table` asks it to. The parameters
from `types` on are needed only where an error asks for them, and `sitegen data FILE` prints how a file is read.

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

from typing import Annotated

from sitegen.blocks import DataFile, Formula, Parameters, Role, Table, view
from sitegen.blocks._tabular.filtering import kept
from sitegen.blocks._tabular.rows import Data, for_each_row, table_of
from sitegen.values.choices import FileChoices

SHOWN_BY_DEFAULT = False
_CellTexts = list[Annotated[str, Role.FILTER]] | None


class DataParameters(Parameters):
    file: Annotated[DataFile, "The file, relative to the article. With `*` in its name, all that match, end to end."]
    sheet: Annotated[str | None, "The sheet of an xlsx workbook."] = None
    where: Annotated[Formula | None, Role.FILTER, "A test on `row`, which says whether to keep it."] = None
    order: Annotated[Formula | None, "An expression in `row` to sort by, least first: `-row.hits`."] = None
    columns: Annotated[list[str] | None, "The columns that `table` shows; by default all."] = None
    types: Annotated[
        dict[str, str] | None,
        "Column: `number`, `text`, `name`, `date`, `time`, `duration`, `version` or `truth`.",
    ] = None
    dates: Annotated[str | None, "`day first`, `month first` or `year first`."] = None
    decimal: Annotated[str | None, 'The decimal mark: `"."` or `","`.'] = None
    missing: Annotated[list[str] | None, "Cells that mean that nothing is known."] = None
    header: Annotated[list[str] | None, "The line of the column names, a list of such lines, or `none`."] = None
    skip: Annotated[_CellTexts, "A row with such a cell is left out. `*` stands for anything."] = None
    keep: Annotated[_CellTexts, "A row with such a cell is data, though it looks like a total or a note."] = None
    encoding: Annotated[str | None, "That of a file that is neither Unicode nor Windows-1252."] = None


def compute(given: DataParameters) -> Data:
    choices = FileChoices.written(**{name: getattr(given, name) for name in FileChoices._fields})
    sheet = kept(given.file.sheet(given.sheet, choices), given.where)
    if given.order and len(sheet):
        sheet = sheet.only(for_each_row(given.order, sheet).order())
    return Data(sheet, given.columns or sheet.names)


@view
def table(data: Data) -> Table:
    """The rows that were kept."""
    return table_of(data, f"Rows of {data.sheet.file.rpartition('/')[2]}.", "choose some with `where`")
