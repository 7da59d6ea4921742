r"""Do two ways of sorting the same cases have anything to do with each other?

The block counts the rows of a table by two of its columns. If the two were independent, a cell would be expected to
hold $E$ = its row's total × its column's total / the whole. Pearson's statistic sets that against the observed
counts $O$:

$$ \chi^2 = \sum \frac{(O - E)^2}{E} $$

````markdown
```{data} patients
file: patients.csv
```

```{crosstab} t
data: patients
rows: treatment
columns: outcome
count: people
show: [counts, row_shares]
```

Of those on the drug, {{ t.cell("Drug", "Well") }} got well, where independence would give
{{ t.expected("Drug", "Well") }} (Fisher's p = {{ t.fisher }}).
````

With this made-up `patients.csv` beside the article:

```csv content/patients.csv
treatment,outcome,people
Drug,Well,31
Drug,Ill,9
Placebo,Well,22
Placebo,Ill,18
```
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from sitegen.blocks import (
    Cell,
    Chart,
    Format,
    Mistake,
    Number,
    Parameters,
    Sheet,
    Table,
    Values,
    function,
    value,
    view,
)
from sitegen.blocks._reports import cells
from sitegen.blocks._reports.findings import ReportRow, decimals_for, finding, in_words
from sitegen.blocks._words.phrases import counted
from sitegen.blocks.charting import Layer, chart_of
from sitegen.problems import hint
from sitegen.stats.contingency import FEW_EXPECTED, Contingency
from sitegen.stats.numbers import divide
from sitegen.values.arrays.integers import magnitude, wide_enough
from sitegen.values.columns import Column
from sitegen.values.formats import reads
from sitegen.values.languages import unmarked

MOST_CELLS = 250_000
MOST_CASES = 10**12
_MOST_ROWS_SHOWN = 40
_MOST_COLUMNS_SHOWN = 12


class CrosstabParameters(Parameters):
    data: Annotated[Sheet, "A `data`, `query` or `simulate` block."]
    rows: Annotated[str, "The column whose values name the rows."]
    columns: Annotated[str, "The column whose values name the columns."]
    count: Annotated[str | None, "The column that says how many cases a row stands for. Without it, one."] = None


class Side(NamedTuple):
    """The rows or the columns."""

    title: str
    names: list[str]

    def position(self, item: object) -> int:
        name = unmarked(cells.category_name(item))
        names = list(map(unmarked, self.names))
        if name not in names:
            raise Mistake(f"`{self.title}` has no value `{name}`{hint(name, names)}")
        return names.index(name)


class Crosstab(Values):
    def __init__(self, rows: Side, columns: Side, table: Contingency) -> None:
        self.down = rows
        self.across = columns
        self.table = table

    @function
    def cell(self, row: Any, column: Any) -> int:
        """The count in one cell, by the names of its row and its column."""
        return self.table.counts[self.down.position(row)][self.across.position(column)]

    @function
    def expected(self, row: Any, column: Any) -> Number:
        """What that cell would be expected to hold if rows and columns were independent."""
        return self.table.expected(self.down.position(row), self.across.position(column))

    @value
    def total(self) -> int:
        """The count in all cells."""
        return self.table.total

    @value
    def chi_square(self) -> Number:
        """Pearson's statistic, without a correction for continuity."""
        return self.table.chi_square

    @value
    def df(self) -> int:
        """Its degrees of freedom. A row or column that holds nothing does not count."""
        return self.table.df

    @value
    def p_value(self) -> Number:
        """The chance of a statistic this large under independence, by the chi-square distribution."""
        return self.table.p_value

    @value
    def fisher(self) -> Number:
        """For two by two: the p-value of Fisher's exact test, two-sided as in R."""
        return self.table.fisher


def compute(given: CrosstabParameters) -> Crosstab:
    if given.rows == given.columns:
        raise Mistake("`rows` and `columns` must be two different columns", parameter="columns")
    if not len(given.data):
        raise Mistake("there are no rows to count", parameter="data")
    rows, row_codes = _side(given, "rows")
    columns, column_codes = _side(given, "columns")
    shape = len(rows.names), len(columns.names)
    if shape[0] * shape[1] > MOST_CELLS:
        raise Mistake(f"a `crosstab` may have {MOST_CELLS:,} cells, and this one would be {shape[0]:,} by {shape[1]:,}")
    grid = np.zeros(shape[0] * shape[1], np.int64)
    np.add.at(grid, row_codes * shape[1] + column_codes, _cases(given))
    return Crosstab(rows, columns, Contingency(grid.reshape(shape).tolist()))


def _side(given: CrosstabParameters, parameter: str) -> tuple[Side, Any]:
    """Numbers and dates come in rising order, and text in order of first appearance."""
    title = getattr(given, parameter)
    names, items, codes = cells.categories(cells.column_of(given.data, title, parameter), "a category")
    has_order = not any(isinstance(item, str | bool) for item in items)
    order = Column.of(items).order() if has_order else np.arange(len(items))
    return Side(title, [names[at] for at in order]), np.argsort(order)[codes]


def _cases(given: CrosstabParameters) -> Any:
    if given.count is None:
        return 1
    cases = cells.counts(cells.column_of(given.data, given.count, "count"))
    if wide_enough(cases, magnitude(cases) * len(cases)).sum() > MOST_CASES:
        raise Mistake("the counts may add up to 10¹² at most", parameter="count")
    return cases.astype(np.int64)


@view
def counts(crosstab: Crosstab) -> Table:
    """The counts with their margins, and the test in the caption."""
    shown, note = _folded(crosstab)
    table = shown.table
    rows = _rows(shown.down.names, table.counts, table.row_totals)
    caption = f"{_cases_in_words(crosstab)}.{note}{_test_in_words(crosstab)}"
    return Table(_headings(shown, "Total"), rows, caption, total=["Total", *table.column_totals, table.total])


@view
def row_shares(crosstab: Crosstab) -> Table:
    """Each row in percent of its own total."""
    shown, note = _folded(crosstab)
    table = shown.table
    sizes = [*table.row_totals, table.total]
    shares = _shares([*table.counts, table.column_totals], lambda row, _: sizes[row])
    *rows, overall = _rows([*shown.down.names, "All"], shares, sizes)
    caption = f"The share of each {shown.across.title} within each {shown.down.title}. Each row adds up to 100%.{note}"
    return Table(_headings(shown, "Cases"), rows, caption, total=overall)


@view
def column_shares(crosstab: Crosstab) -> Table:
    """Each column in percent of its own total."""
    shown, note = _folded(crosstab)
    table = shown.table
    sizes = [*table.column_totals, table.total]
    with_margin = [[*row, size] for row, size in zip(table.counts, table.row_totals, strict=True)]
    shares = _shares(with_margin, lambda _, column: sizes[column])
    rows = _rows(shown.down.names, [row[:-1] for row in shares], [row[-1] for row in shares])
    caption = (
        f"The share of each {shown.down.title} within each {shown.across.title}. Each column adds up to 100%.{note}"
    )
    return Table(_headings(shown, "All"), rows, caption, total=["Cases", *sizes])


@view
def heatmap(crosstab: Crosstab) -> Chart:
    """The counts as shades."""
    shown, note = _folded(crosstab)
    down, across = shown.down, shown.across
    grid = np.array(shown.table.counts)
    layer = Layer(
        "heatmap",
        x=across.names * len(down.names),
        y=[name for name in down.names for _ in across.names],
        value=grid.ravel(),
        titles={"x": across.title, "y": down.title, "value": "Cases"},
    )
    row, column = np.unravel_index(grid.argmax(), grid.shape)
    fullest = f"{down.names[row]} and {across.names[column]}, with {reads(int(grid.max()))}"
    description = f"A heat map of {_cases_in_words(crosstab)}. The fullest cell is {fullest}."
    return chart_of([layer], f"{_cases_in_words(crosstab)}.{note}", description)


def _rows(names: Sequence[str], grid: Sequence[Sequence[Cell | int]], margin: Sequence[Cell | int]) -> list[ReportRow]:
    return [[name, *row, last] for name, row, last in zip(names, grid, margin, strict=True)]


def _shares(grid: Sequence[Sequence[int]], whole: Callable[[int, int], int]) -> list[list[Cell]]:
    """`whole` gives what the cell in a row and a column is a share of."""
    shares = [
        [divide(count, whole(row, column)) if whole(row, column) else None for column, count in enumerate(counts)]
        for row, counts in enumerate(grid)
    ]
    decimals = min(3, decimals_for([share for row in shares for share in row if share is not None]))
    return [[Cell(share, Format("percent", decimals)) for share in row] for row in shares]


def _headings(shown: Crosstab, last: str) -> list[str]:
    """A bare number or date, or a yes, would not say what it is a value of."""
    names = shown.across.names
    words = [name.lower() for name in names[:-1] or names if name[:1].isalpha()]
    if set(words) <= {"yes", "no", "true", "false"}:
        names = [f"{shown.across.title}: {name}" for name in names]
    return [shown.down.title, *names, last]


def _cases_in_words(crosstab: Crosstab) -> str:
    return f"{counted(crosstab.total, 'case')} by {crosstab.down.title} and {crosstab.across.title}"


def _test_in_words(crosstab: Crosstab) -> str:
    if not crosstab.df:
        return ""
    freedom = counted(crosstab.df, "degree of freedom", "degrees of freedom")
    results = finding(lambda: crosstab.chi_square), finding(lambda: crosstab.p_value)
    words = in_words(f" Pearson’s χ² is {{}} on {freedom}, with p = {{}}.", *results)
    if not crosstab.table.is_sparse:
        return words
    words += f" That is rough, as a cell expects fewer than {FEW_EXPECTED} cases."
    return words + in_words(" Fisher’s exact test gives p = {}.", finding(lambda: crosstab.fisher))


def _folded(crosstab: Crosstab) -> tuple[Crosstab, str]:
    """As much as a view has room for, and a sentence that says so. The smallest rows and columns are added together."""
    table = crosstab.table
    down, by_row = _fold(crosstab.down, table.row_totals, np.array(table.counts), _MOST_ROWS_SHOWN)
    across, by_column = _fold(crosstab.across, table.column_totals, by_row.T, _MOST_COLUMNS_SHOWN)
    is_whole = (down, across) == (crosstab.down, crosstab.across)
    note = "" if is_whole else " The rarest values are shown together."
    return Crosstab(down, across, Contingency(by_column.T.tolist())), note


def _fold(side: Side, totals: list[int], lines: Any, most: int) -> tuple[Side, Any]:
    if len(side.names) <= most:
        return side, lines
    kept = np.sort(np.argsort(-np.array(totals), kind="stable")[: most - 1])
    names = [*(side.names[at] for at in kept), f"{reads(len(side.names) - len(kept))} others"]
    return Side(side.title, names), np.vstack([lines[kept], lines.sum(axis=0) - lines[kept].sum(axis=0)])
