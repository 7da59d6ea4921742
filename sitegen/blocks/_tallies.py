"""Each group's successes and failures, added up from the rows of a data file."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Annotated

from sitegen.blocks import Mistake, Parameters, Sheet, reads
from sitegen.blocks._observations import outcomes
from sitegen.problems import Failure, Problem
from sitegen.values.cells import CellText, Datum

_MOST_REPORTED = 20


class Columns(Parameters):
    group: Annotated[str, "The column that names each row's group."]
    successes: Annotated[str, "The column that counts its successes, or holds a yes or a no."]
    trials: Annotated[str | None, "The column that counts its trials. Without it, each row is one trial."] = None


def tallies(sheet: Sheet, columns: Columns) -> dict[str, tuple[int, int]]:
    """The groups come in order of first appearance."""
    if problems := list(islice(_bad_cells(sheet, columns), _MOST_REPORTED)):
        raise Failure(Problem(mistake.place or sheet.place(0), str(mistake)) for mistake in problems)
    hits: Sequence[Datum] = sheet.column(columns.successes)
    trials = sheet.column(columns.trials) if columns.trials else None
    if trials is None:
        hits = outcomes(tuple(hits))
    counts: dict[str, tuple[int, int]] = {}
    for group, rows in sheet.groups(columns.group).items():
        successes = _total(hits, rows)
        failures = (len(rows) if trials is None else _total(trials, rows)) - successes
        earlier = counts.get(_name(group), (0, 0))
        counts[_name(group)] = earlier[0] + successes, earlier[1] + failures
    return counts


def _total(column: Sequence[Datum], rows: list[int]) -> int:
    return int(sum(cell for row in rows if isinstance(cell := column[row], int | Fraction)))


def _name(group: Datum) -> str:
    return f"{Decimal(group.numerator) / group.denominator:f}" if isinstance(group, Fraction) else str(group)


def _is_count(cell: Datum) -> bool:
    return isinstance(cell, int | Fraction) and cell.denominator == 1 and cell >= 0


def _bad_cells(sheet: Sheet, columns: Columns) -> Iterator[Mistake]:
    def is_not(wanted: str, column: str, row: int) -> Mistake:
        cell = sheet.column(column)[row]
        located = cell if isinstance(cell, CellText) else CellText(_name(cell), sheet.place(row), column)
        return located.is_not(wanted)

    for row in sheet.groups(columns.group).get("", ()):
        yield is_not("a group's name", columns.group, row)
    successes = sheet.column(columns.successes)
    if not columns.trials:
        for row, cell in enumerate(successes):
            if not isinstance(cell, str) and cell not in (0, 1):
                yield is_not("a yes or a no (or a `trials` column)", columns.successes, row)
        return
    for row, (hits, trials) in enumerate(zip(successes, sheet.column(columns.trials), strict=True)):
        if isinstance(hits, int) and isinstance(trials, int) and 0 <= hits <= trials:
            continue
        bad = [name for name, cell in ((columns.successes, hits), (columns.trials, trials)) if not _is_count(cell)]
        yield from (is_not("a count (a whole number, 0 or more)", name, row) for name in bad)
        if not bad and _total(successes, [row]) > _total(sheet.column(columns.trials), [row]):
            yield Mistake(f"{reads(hits)} successes cannot come from {reads(trials)} trials", sheet.place(row))
