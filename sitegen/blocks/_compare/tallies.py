"""Each group's successes and failures, added up from the rows of a table."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks import Mistake, Parameters, Sheet, reads
from sitegen.blocks._beliefs.observations import outcomes
from sitegen.blocks._reports.cells import categories, category_name
from sitegen.problems import Failure, Problem
from sitegen.values.cells import CellText, known_of
from sitegen.values.columns import Column

_MOST_REPORTED = 20


class ColumnRoles(Parameters):
    group: Annotated[str, "The column that names each row's group."]
    successes: Annotated[str, "The column that counts its successes, or holds a yes or a no."]
    trials: Annotated[str | None, "The column that counts its trials. Without it, each row is one trial."] = None


def tallies(sheet: Sheet, columns: ColumnRoles) -> dict[str, tuple[int, int]]:
    """The groups come in order of first appearance."""
    _report(_bad_cells(sheet, columns))
    hits = _per_row(sheet.column(columns.successes), list if columns.trials else outcomes)
    trials = _per_row(sheet.column(columns.trials), list) if columns.trials else None
    groups = categories(sheet.column(columns.group), "a group's name")
    counts = {}
    for name, rows in zip(groups.names, groups.rows(), strict=False):
        successes = hits[rows].sum()
        counts[name] = successes, (len(rows) if trials is None else trials[rows].sum()) - successes
    return counts


def _report(mistakes: Iterator[Mistake]) -> None:
    first = list(islice(mistakes, _MOST_REPORTED))
    if first and not first[0].place:  # the table has no file
        raise first[0]
    if first:
        raise Failure(Problem(mistake.place, str(mistake)) for mistake in first if mistake.place)


def _per_row(column: Column, read: Callable[[list[Any]], Iterable[Any]]) -> NDArray[Any]:
    """What `read` makes of the distinct cells, as Python's whole numbers, which cannot overflow."""
    cells, codes = column.levels
    return np.array(list(map(int, read(cells))), object)[codes]


def _is_count(cell: object) -> bool:
    return isinstance(cell, int | Fraction) and cell.denominator == 1 and cell >= 0


def _bad_cells(sheet: Sheet, columns: ColumnRoles) -> Iterator[Mistake]:
    def each_that_is_not(wanted: str, name: str, bad: list[Any]) -> Iterator[Mistake]:
        for cell in bad:
            for row in sheet.groups(name)[cell]:
                text = "" if cell is None else category_name(cell)
                yield CellText(text, sheet.place(row), name, known_of(cell)).is_not(wanted)

    def values(name: str) -> list[Any]:
        return sheet.column(name).levels[0]

    unclear = [cell for cell in values(columns.group) if cell in ("", None) or known_of(cell).doubt]
    yield from each_that_is_not("a group's name", columns.group, unclear)
    if not columns.trials:
        bad = [cell for cell in values(columns.successes) if not isinstance(cell, str) and cell not in (0, 1)]
        yield from each_that_is_not("a yes or a no (or a `trials` column)", columns.successes, bad)
        return
    for name in (columns.successes, columns.trials):
        bad = [cell for cell in values(name) if not _is_count(cell)]
        yield from each_that_is_not("a count (a whole number, 0 or more)", name, bad)
    hits, trials = (
        _per_row(sheet.column(name), lambda cells: (cell if _is_count(cell) else -1 for cell in cells))
        for name in (columns.successes, columns.trials)
    )
    for row in ((hits > trials) & (trials >= 0)).nonzero()[0].tolist():
        yield Mistake(f"{reads(hits[row])} successes cannot come from {reads(trials[row])} trials", sheet.place(row))
