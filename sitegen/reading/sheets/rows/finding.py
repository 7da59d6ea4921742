"""Finding the table among a file's rows. Each row is data, or is left out for a reason, or is in doubt."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from sitegen.problems import Mistake, Place
from sitegen.reading.sheets.kinds import Content, RowProfile, TextRow
from sitegen.reading.sheets.phrases import COMMENT, PARTICULAR, PRINTOUT
from sitegen.reading.sheets.rows.footing import MOST_NOTES, Footing, Ruling
from sitegen.reading.sheets.rows.heading import MOST_TITLES, SAMPLE, find_heading, is_set_apart, two_tables
from sitegen.reading.sheets.rows.summaries import Summaries
from sitegen.reading.sheets.rows.suspects import name_of
from sitegen.reading.sheets.text.buffer import shape_of
from sitegen.reading.sheets.text.coding import Ints
from sitegen.reading.sheets.text.grid import TextGrid, shown
from sitegen.values.choices import FileChoices

_MOST_GAPS = 200


class Found:
    """The table in a grid."""

    def __init__(self, grid: TextGrid, choices: FileChoices) -> None:
        self.grid = grid
        self._choices = choices
        self._kept = _matcher(choices.keep)
        self.left_out: dict[int, str] = {}  # the reason for each row of the grid that is neither empty nor data
        self.doubts: dict[int, str] = {}
        self.rows = self._filled_rows()  # of the grid; in the end, those of data
        if not len(self.rows):
            raise Mistake("the file is empty", Place(grid.file))
        self._leave_out(self._skipped_at_the_top())
        self._find_heading()
        self._leave_out(self._skipped())
        self._leave_out(self._between_rows())
        self._leave_out(self._second_table())
        self._leave_out(self._notes())
        self._leave_out(self._ragged())
        self._leave_out(Summaries(grid, self.rows, self.profile, self.heading.titles).rulings())

    @property
    def place(self) -> Place:
        return self.heading.rows[-1].place if self.heading.rows else Place(self.grid.file)

    @cached_property
    def titles(self) -> dict[int, str]:
        """Of all columns but those with neither a name nor a value."""
        return {
            column: title or f"column {column + 1}"
            for column, title in enumerate(self.heading.titles)
            if title or (not self.grid.is_beyond_use(column) and any(self.grid.shapes(column, self.rows).texts))
        }

    def _some(self, rows: Ints) -> list[TextRow]:
        return [TextRow(self.grid, row) for row in rows.tolist()]

    def _leave_out(self, rulings: Iterator[Ruling]) -> None:
        gone = []
        for row, reason, is_sure in rulings:
            if self._choices.keep and any(self._kept(shown(cell)) for cell in self.grid.row(row)):
                continue
            if is_sure:
                self.left_out[row] = reason
                gone.append(row)
            else:
                self.doubts.setdefault(row, reason)
        if gone:
            self.rows = np.delete(self.rows, np.searchsorted(self.rows, gone))

    def _filled_rows(self) -> Ints:
        is_filled = self.grid.begin_plainly(np.arange(len(self.grid))) if len(self.grid) else np.zeros(0, bool)
        empty = np.flatnonzero(~is_filled)
        column = 0
        while len(empty) and not self.grid.is_beyond_use(column):
            is_filled[empty] = self.grid.shapes(column, empty).where(bool)
            column += 1
            empty = empty[~is_filled[empty] & (self.grid.widths[empty] > column)]
        return np.flatnonzero(is_filled)

    def _skipped_at_the_top(self) -> Iterator[Ruling]:
        """Until the column names are found, only a first cell counts: `Total` may name a column too."""
        is_named = _matcher(self._choices.skip)
        for row in self._some(self.rows[:MOST_TITLES]) if self._choices.skip else ():
            if is_named(shown(row.label)):
                yield Ruling(row.index, "named in `skip`")

    def _skipped(self) -> Iterator[Ruling]:
        if self._choices.skip:
            is_named = _matcher(self._choices.skip)
            columns = range(int(self.grid.widths.max()))
            hits = sum(self.grid.texts(at, self.rows).where(lambda text: is_named(shown(text))) for at in columns)
            yield from (Ruling(row, "named in `skip`") for row in self.rows[np.flatnonzero(hits)].tolist())

    def _find_heading(self) -> None:
        lines = self._choices.header
        start = np.searchsorted(self.grid.lines[self.rows], lines[0]) if lines else 0
        first = self._some(self.rows[start : start + MOST_TITLES + SAMPLE])
        if not first:
            raise Mistake(f"no column names are left in {self.grid.file}", parameter="header" if lines else "skip")
        self.heading = find_heading(first, lines)
        named = [row.index for row in self.heading.rows]
        end = np.searchsorted(self.rows, max(named, default=-1), "right")
        self.left_out |= {row: "above the column names" for row in self.rows[:end].tolist() if row not in named}
        self.rows = self.rows[end:]
        # The rows before the first gap show best what the table is like, since a second table may follow it.
        sample = self._some(self.rows[: 2 * SAMPLE])
        gap = next((at for at, pair in enumerate(pairwise(sample), 1) if self._is_a_break(*pair)), len(sample))
        self.profile = RowProfile(sample[:gap] if gap > 1 else sample)

    def _is_a_break(self, previous: TextRow, row: TextRow) -> bool:
        return is_set_apart(row, previous) and self._are_gaps_rare and not any(k.is_value for k in row.kinds.values())

    @cached_property
    def _are_gaps_rare(self) -> bool:
        gaps = np.diff(self.rows) > 1
        return not (len(gaps) > 1 and gaps[: 2 * SAMPLE].all())

    @cached_property
    def _width(self) -> int:
        return max(sum(map(bool, self.heading.titles)), len(self.profile.typed) + len(self.profile.worded))

    def _between_rows(self) -> Iterator[Ruling]:
        """What a program repeats on every page, and comments."""
        names = [row.cells for row in self.heading.rows]
        column = next((at for at, title in enumerate(self.heading.titles) if title), 0)
        headed = {shape_of(row[column]) for row in self.heading.rows}
        above = [self.grid.row(row) for row in list(self.left_out)[:5]] if self._width > 1 else []
        headed |= {shape_of(cells[column]) for cells in above if cells[column:]}

        def is_suspect(shape: str) -> object:
            return (shape and shape in headed) or COMMENT.match(shape) or PRINTOUT.match(shape)

        like = [row.index for row in self.heading.rows]
        suspects = self.rows[list(self.grid.search(column, self.rows, is_suspect, like))]
        if len(suspects) > _MOST_GAPS and 2 * len(suspects) > len(self.rows):
            return
        for row in self._some(suspects):
            if any(_without_blanks_at_end(cells) == _without_blanks_at_end(row.cells) for cells in names):
                if self._width > 1 or self.profile.typed:
                    yield Ruling(row.index, "the column names again")
            elif row.cells in above:
                yield Ruling(row.index, "a title again")
            elif self._is_comment(row):
                yield Ruling(row.index, "a comment or a ruled line")
            elif row.is_lone and self._width > 1 and PRINTOUT.match(row.label):
                yield Ruling(row.index, "a count of rows or pages")

    def _is_comment(self, row: TextRow) -> bool:
        """But `# 1` may be a rank, and any line of a single column of text may be data."""
        if all(map(COMMENT.match, row.filled)):
            return self._width > 1 or bool(self.profile.typed)
        return row.is_comment and not self.profile.fitting(row) and len(row.cells) != len(self.heading.titles)

    def _second_table(self) -> Iterator[Ruling]:
        """It begins after a gap, with names over the columns in which the first has values."""
        starts = np.flatnonzero(np.diff(self.rows) > 1)[:_MOST_GAPS] + 1
        for start in starts.tolist() if self._are_gaps_rare else ():
            block = self._some(self.rows[start : start + SAMPLE])
            at = next((at for at, row in enumerate(block[:3]) if not row.is_lone), len(block))
            if at + 1 >= len(block) or not self._heads_another(block[at], RowProfile(block[at + 1 :])):
                continue
            if self._choices.header is None:
                raise two_tables(self.place.line, block[at])
            yield from (Ruling(row, "in a second table") for row in self.rows[start:].tolist())
            return

    def _heads_another(self, row: TextRow, below: RowProfile) -> bool:
        if any(kind.is_value for kind in row.kinds.values()) or any(map(self._kept, row.filled)) or name_of(row.label):
            return False
        if all(PARTICULAR.fullmatch(each.label) or each.is_lone for each in [row, *below.rows]):
            return False
        words = [row[column] for column in below.misfitting(row)]
        is_a_known_word = any(row[column] in self.profile.cells(column) for column in below.misfitting(row))
        is_followed = bool(below.fitting(below.rows[0])) and not row.label.endswith(":")
        return is_followed and len(set(words)) == len(below.typed) and not is_a_known_word

    def _notes(self) -> Iterator[Ruling]:
        if len(self.rows) > 1:
            yield from Footing(self.profile, self._width, self._are_gaps_rare).notes(
                self._some(self.rows[-MOST_NOTES:])
            )

    def _ragged(self) -> Iterator[Ruling]:
        """A row may be short or long only where that cannot put a cell in the wrong column."""
        titles = self.heading.titles
        named = max((at for at, title in enumerate(titles, 1) if title), default=len(titles))
        widths = self.grid.widths[self.rows]
        for width in sorted(set(widths[widths != len(titles)].tolist())):
            rows = self.rows[widths == width]
            counts = f"has {width} cells, and line {self.place.line} names {named} columns"
            if width > len(titles):
                # A separator at the end of every row is harmless. In only some, it may be one too many in the middle.
                last = named if width == widths[0] else named - 1
                spilt = rows[self._holding(rows, range(last, width))]
                if len(spilt):
                    mend = "quote any cell that holds the separator, or leave the row out with `skip`"
                    raise Mistake(f"this row {counts}; {mend}", self.grid.place(spilt[0]))
            elif any(width <= column < named for column in self.profile.columns_of(Content.NUMBER)):
                has_numbers = self._holding(rows, self.profile.columns_of(Content.NUMBER))
                reason = f"{counts}, so its numbers could be in the wrong columns"
                yield from (Ruling(row, reason, is_sure=False) for row in rows[has_numbers].tolist())

    def _holding(self, rows: Ints, columns: Sequence[int]) -> Ints:
        holds = np.zeros(len(rows), bool)
        for column in columns:
            holds |= self.grid.shapes(column, rows).where(bool)
        return holds


def _without_blanks_at_end(cells: list[str]) -> str:
    return "\0".join(cells).rstrip("\0")


def _matcher(patterns: Sequence[str]) -> Callable[[str], object]:
    """Whether a cell is one of these texts, in which `*` stands for anything."""
    wholes = [re.escape(pattern.strip()).replace(r"\*", ".*") for pattern in patterns]
    return re.compile("|".join(wholes) or "(?!)", re.DOTALL).fullmatch
