"""What kind of thing a cell holds, and so what a sample of rows says about each column."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum
from functools import cached_property, lru_cache

from sitegen.reading.sheets.phrases import COMMENT, TOTAL
from sitegen.reading.sheets.text.buffer import shape_of
from sitegen.reading.sheets.text.grid import TextGrid
from sitegen.values.cells import TRUTHS
from sitegen.values.numerals import is_number
from sitegen.values.orders import period, time_of_day
from sitegen.values.stamps import stamp

# Among numbers or dates, these can mean nothing but "not known". A dash may also mean zero.
MISSING = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "nat", "<na>", "\\n"}
_PLACEHOLDER = re.compile(r"[-–—.?:*]{1,3}|#[A-Z/0_]+[!?]|#{3,}|n\.?d\.?|\[[a-z]\]|-?inf", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_MOST_JUDGED = 300  # columns


class Content(Enum):
    NOTHING = "nothing"
    NUMBER = "number"
    DATE = "date"
    CLOCK = "clock"
    TRUTH = "truth"
    WORD = "word"

    @property
    def is_value(self) -> bool:
        return self not in (Content.NOTHING, Content.WORD)


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Content:
    lower = text.lower()
    if lower in MISSING or _PLACEHOLDER.fullmatch(text):
        return Content.NOTHING
    if not _DIGIT.search(text):
        return Content.TRUTH if lower in TRUTHS else Content.WORD
    if is_number(text):
        return Content.NUMBER
    if stamp(text):
        return Content.DATE
    return Content.CLOCK if time_of_day(text) is not None or period(text) else Content.WORD


class TextRow:
    """One of the few rows that are looked at singly."""

    def __init__(self, grid: TextGrid, index: int) -> None:
        self.index = index
        self.place = grid.place(index)
        self.separator = grid.separator
        self.cells = grid.row(index)
        self.filled = [cell for cell in self.cells if cell]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def kinds(self) -> dict[int, Content]:
        """Of the cells that hold something."""
        kinds = {at: kind_of(shape_of(cell)) for at, cell in enumerate(self.cells[:_MOST_JUDGED]) if cell}
        return {at: kind for at, kind in kinds.items() if kind is not Content.NOTHING}

    @property
    def label(self) -> str:
        return self.filled[0] if self.filled else ""

    @property
    def is_lone(self) -> bool:
        return len(self.filled) == 1

    @property
    def is_comment(self) -> bool:
        """Or a ruled line. But `#` may also name a column, and `---` stand for one cell."""
        if not any(map(str.isalnum, self.label)):
            return all(map(COMMENT.match, self.filled))
        return bool(COMMENT.match(self.label))


class RowProfile:
    """What some rows of data have in common."""

    def __init__(self, rows: Sequence[TextRow]) -> None:
        self.rows = rows
        wide = [row for row in rows if not row.is_lone and not TOTAL.fullmatch(row.label)] or rows
        counts: dict[int, Counter[Content]] = {}
        for row in wide:
            for column, kind in row.kinds.items():
                counts.setdefault(column, Counter())[kind] += 1
        commonest = {column: max(kinds, key=lambda k: (kinds[k], k.is_value)) for column, kinds in counts.items()}
        self.typed = {column: kind for column, kind in sorted(commonest.items()) if kind.is_value}
        self.worded = sorted(commonest.keys() - self.typed.keys())

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def columns_of(self, kind: Content) -> list[int]:
        return [column for column, each in self.typed.items() if each is kind]

    def fitting(self, row: TextRow) -> Collection[int]:
        """The columns of values in which a row has such a value."""
        return [column for column, kind in self.typed.items() if row.kinds.get(column) is kind]

    def misfitting(self, row: TextRow) -> Collection[int]:
        """The columns of values in which a row has something else."""
        return [column for column, kind in self.typed.items() if row.kinds.get(column, kind) is not kind]
