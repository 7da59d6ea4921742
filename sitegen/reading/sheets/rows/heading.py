"""Finding the column names: under any titles and particulars, and over the first row of data."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from sitegen.problems import Mistake
from sitegen.reading.sheets.kinds import Content, RowProfile, TextRow
from sitegen.reading.sheets.phrases import COLUMN_NAME, INSTEAD_OF_A_VALUE, PARTICULAR, UNIT
from sitegen.reading.sheets.text.buffer import shape_of
from sitegen.reading.sheets.text.grid import shown

MOST_TITLES = 200
SAMPLE = 40  # rows that show what those above them are
_MOST_TIERS = 4
_YEAR = re.compile("(1[89]|2[01])[0-9]{2}")


class Header(NamedTuple):
    rows: Sequence[TextRow]  # none, if the file has no names
    titles: list[str]  # blank for a column without one
    longer: list[str]  # the same with all that stands over and under them: `Weight (kg)`


def find_heading(rows: Sequence[TextRow], lines: Sequence[int] | None) -> Header:
    """`rows` are the first that hold anything, and `lines` those of the names, if the author gave them."""
    if lines is not None:
        return _as_told(rows, lines)
    at = _first_names(rows)
    if not are_names(rows[at], _below(rows, at)):
        line = rows[at].place.line
        raise Mistake(
            "this row looks like data, not column names; write `header: none` if the file has none,"
            f" or give their line, as in `header: {line}`",
            rows[at].place,
        )
    _refuse_title_over_one_column(rows[at : at + SAMPLE])
    heading = [rows[at]]
    while at + 2 < len(rows) and _continues(heading, rows[at + 1], _below(rows, at + 1)):
        if len(heading) == _MOST_TIERS:
            raise Mistake(
                "the column names cannot be told from the text around them; give their line as `header`", rows[at].place
            )
        at += 1
        heading.append(rows[at])
    if _has_row_names(heading[0], _below(rows, at)):
        return Header(heading, ["", *_named(heading).titles], [])
    above = at - len(heading)
    if above >= 0 and _spans(rows[above], heading[0]):
        heading.insert(0, rows[above])
    return _named(heading)


def _refuse_title_over_one_column(rows: Sequence[TextRow]) -> None:
    """In a single column of text, neither width nor type tells a title from the name under it."""
    if len(rows) < 4 or not all(row.is_lone for row in rows) or RowProfile(rows[1:]).typed:
        return
    first, second, *others = rows
    cells = [row.label for row in others]
    are_addresses = all("@" in cell for cell in cells) and "@" not in second.label
    is_a_name = COLUMN_NAME.fullmatch(second.label) and not any(map(COLUMN_NAME.fullmatch, [first.label, *cells]))
    if (is_a_name or are_addresses) and second.label not in cells:
        raise Mistake(
            f"this row could be the column's name under a title, or data; write `header: {second.place.line}`"
            f" or `header: {first.place.line}`",
            second.place,
        )


def _has_row_names(names: TextRow, below: RowProfile) -> bool:
    """R writes no separator for the names of the rows. Among commas, the extra cell could be the end of a number."""
    is_one_short = all(len(row.cells) == len(names.cells) + 1 and row.cells[-1] for row in below.rows)
    labels = below.cells(0)
    return names.separator != "," and is_one_short and len(set(labels)) == len(labels) > 1


def _as_told(rows: Sequence[TextRow], lines: Sequence[int]) -> Header:
    if not lines:
        blanks = [""] * max(len(row.cells) for row in rows)
        return Header([], blanks, blanks)
    by_line = {row.place.line: row for row in rows}
    for line in lines:
        if line not in by_line:
            raise Mistake(f"line {line} of {rows[0].place.file} holds no names", parameter="header")
    return _named([by_line[line] for line in sorted(lines)])


def _below(rows: Sequence[TextRow], at: int) -> RowProfile:
    return RowProfile(rows[at + 1 : at + 1 + SAMPLE])


def is_set_apart(row: TextRow, previous: TextRow) -> bool:
    return row.index - previous.index > 1


def _first_names(rows: Sequence[TextRow]) -> int:
    """The last row of names with only titles above it. Failing that, the first row that is no title."""
    fallback = 0
    for at in range(min(MOST_TITLES, len(rows) - 2), 0, -1):
        row = rows[at]
        is_apart = is_set_apart(row, rows[at - 1])
        if not all(_is_title(above, row, is_apart) for above in rows[:at]) and not _is_beyond_doubt(rows, at):
            continue
        below = _below(rows, at)
        if median_high(len(each.filled) for each in below.rows) == 1 and not (is_apart or _are_comments(rows[:at])):
            continue
        if not _outranks(rows[:at], row, below):
            is_under_titles = all(above.is_lone or above.is_comment for above in rows[:at])
            is_under_titles &= len(rows[at - 1].filled) != len(row.filled) or is_apart
            fallback = at if is_under_titles and not row.is_lone else fallback
            continue
        if _is_a_table(rows[:at]):
            first = next(above for above in rows if not above.is_lone and not above.is_comment)
            raise two_tables(first.place.line, row)
        return at
    return fallback


def _is_beyond_doubt(rows: Sequence[TextRow], at: int) -> bool:
    """Whether a row is the widest so far, and has a different word over each of several columns of values."""
    row = rows[at]
    if at < 2 or any(len(above.filled) >= len(row.filled) for above in rows[:at]):
        return False
    below = _below(rows, at)
    words = {row[column] for column in below.misfitting(row) if not INSTEAD_OF_A_VALUE.search(row[column])}
    return len(words) == len(below.typed) > 1 and not any(map(below.fitting, rows[:at]))


def _are_comments(rows: Sequence[TextRow]) -> bool:
    return all(row.is_comment or ":" in row.label for row in rows)


def _is_title(above: TextRow, names: TextRow, is_apart: bool) -> bool:
    """Whether a row could be one, if `names` were the names."""
    count = len(above.filled)
    width = len(names.filled)
    if above.is_comment or ((count <= 2 or is_apart) and PARTICULAR.fullmatch(above.label)):
        return True
    if count >= width:
        return is_apart and (count <= 2 or ":" in above.label)
    if count == width - 1 and not above[0] and above.cells[-1]:  # R and pandas give row names no title
        return False
    return is_apart or ":" in above.label or count <= (width + 1) // 2


def _outranks(above: Sequence[TextRow], row: TextRow, below: RowProfile) -> bool:
    """Whether a row is the names, though the file began earlier. Beside a row as wide, only the types can show it."""
    if not are_names(row, below):
        return False
    words = len(below.misfitting(row))
    if any(len(each.filled) >= len(row.filled) and not each.label.endswith(":") for each in above):
        if is_set_apart(row, above[-1]) and sum(bool(PARTICULAR.fullmatch(each.label)) for each in above) > 1:
            return True
        is_like_those_below = any(
            row[column] in below.cells(column)
            or (row.kinds[column] is Content.WORD and INSTEAD_OF_A_VALUE.search(row[column]))
            for column in below.misfitting(row)
        )
        return (words > 0 or _are_labels(row, below)) and not is_like_those_below and not _could_head(above, row, below)
    if not below.typed and not is_set_apart(row, above[-1]):  # words above may be rows with blanks
        wide = _wide(above)
        return not wide or (len(wide) == 1 and 2 * len(wide[0].filled) <= len(row.filled))
    return words >= len(below.fitting(row)) or _are_labels(row, below)


def _wide(rows: Sequence[TextRow]) -> list[TextRow]:
    return [row for row in rows if not row.is_lone and not row.is_comment and ":" not in row.label]


def _could_head(above: Sequence[TextRow], row: TextRow, below: RowProfile) -> bool:
    """Whether the only wide row above this one could as well be the names, and this one data or units."""
    wide = _wide(above)
    if len(wide) != 1 or (is_set_apart(row, wide[0]) and PARTICULAR.fullmatch(wide[0].label)):
        return False
    return are_names(wide[0], below) and len(below.misfitting(wide[0])) == len(below.typed)


def _is_a_table(rows: Sequence[TextRow]) -> bool:
    """Of what would be left out as particulars."""
    wide = [row for row in rows if not row.is_lone and not row.is_comment]
    if len(wide) < 3 or ":" in wide[0].label or any(PARTICULAR.fullmatch(row.label) for row in wide[1:]):
        return False
    profile = RowProfile(wide[1:])
    fitting = sum(bool(profile.fitting(row)) for row in wide[1:])
    return bool(profile.misfitting(wide[0])) and 3 * fitting > 2 * len(wide[1:])


def two_tables(first_line: int, names: TextRow) -> Mistake:
    return Mistake(
        f"a second table seems to begin here; choose one with `header: {first_line}` or `header: {names.place.line}`,"
        f' or write `keep: ["{shown(names.label)}"]` and the first of those if this row is data',
        names.place,
    )


def are_names(row: TextRow, below: RowProfile) -> bool:
    if any(row.kinds[column] is Content.WORD for column in below.misfitting(row)):
        return True
    if any(kind.is_value for kind in row.kinds.values()):
        return _are_labels(row, below)
    if below.typed and not any(column in row.kinds for column in below.typed):
        return row.is_lone and not any(row[column] for column in below.typed) and len(row.cells) == 1
    is_repeated = not row.is_lone and any(each.cells == row.cells for each in below.rows)
    is_like_the_rest = len(below.rows) > 1 and any(_is_one_of(row[column], below.cells(column)) for column in row.kinds)
    return is_repeated or not is_like_the_rest


def _is_one_of(cell: str, column: Sequence[str]) -> bool:
    """Whether a word recurs below, or is a code or an address like those there."""
    shape = shape_of(cell).replace("0", "1")
    alike = [other for other in column if shape_of(other).replace("0", "1") == shape or ("@" in other and "@" in cell)]
    return cell in column or 2 * len(alike) > len(column)


def _are_labels(row: TextRow, below: RowProfile) -> bool:
    """Whether the values in a row name their columns, as years, months and 1, 2, 3 can."""
    columns = [column for column, kind in row.kinds.items() if kind.is_value]
    if not columns:
        return False
    if all(row.kinds[column] is not Content.NUMBER and column not in below.fitting(row) for column in columns):
        return True
    if not row[0] and 0 in below.worded and all(below.cells(0)):  # the empty corner of a cross table
        return True
    cells = [row[column] for column in columns]
    if not row[0] and cells[1:] and cells == [str(number) for number in range(len(cells))]:  # as pandas numbers them
        return True
    under = [cell for column in columns for cell in below.cells(column) if cell]
    if all(map(_YEAR.fullmatch, cells)):
        is_like_a_year = _YEAR.fullmatch if cells[1:] else re.compile("[123][0-9]{3}").fullmatch
        return 3 * sum(map(bool, map(is_like_a_year, under))) <= (len(under) if cells[1:] else 0)
    if len(cells) > 2 and all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        is_counting = all(int(after) - int(before) == 1 for before, after in pairwise(cells))
        is_a_scale = len(cells) > (3 if int(cells[0]) < 2 else 5)
        stands_over_its_like = all(cell.isdecimal() and len(cell) < 3 for cell in under)
        return is_counting and (is_a_scale or not stands_over_its_like)
    return False


def _continues(heading: Sequence[TextRow], row: TextRow, below: RowProfile) -> bool:
    """Whether a row is a further one of names or units."""
    if row.is_comment:
        return False
    upper = _named(heading).titles
    unnamed = [at for at, cell in enumerate(row.cells) if cell and not any(each[at] for each in heading)]
    is_needed = bool(unnamed) or len(set(upper)) < len(upper)
    if row.is_lone and unnamed == [0] and len(heading) > 1:  # pandas names the rows on a line of their own
        return True
    has_no_label = not row[0] and all(below.cells(0))
    if below.fitting(row):
        is_of_years = all(_YEAR.fullmatch(row[column]) for column in below.fitting(row))
        return is_needed and is_of_years and len(below.fitting(row)) > 1 and _are_labels(row, below)
    words = [row[column] for column in below.misfitting(row)]
    if not words:
        return has_no_label and (bool(unnamed) or not row.kinds)
    if any(row[column] in below.cells(column) for column in below.misfitting(row)):
        return False
    is_merged = any(cell and cell == heading[-1][at] for at, cell in enumerate(row.cells))
    if is_merged or set(unnamed) & set(below.misfitting(row)) or (is_needed and words[1:]):
        return True
    are_units = all(map(UNIT.fullmatch, words))
    has_label = any(row[column] and not UNIT.fullmatch(row[column]) for column in below.worded)
    if (are_units and not has_label) or (has_no_label and words[1:]):
        return True
    could_be_names = len(set(words)) == len(below.typed) and not any(map(INSTEAD_OF_A_VALUE.search, words))
    if are_units or has_no_label or (could_be_names and len(below.typed) + len(below.worded) > 1):
        lines = [each.place.line for each in heading]
        raise Mistake(
            f"this row could be more of the column names, or data; write `header: {[*lines, row.place.line]}`"
            f" or `header: {lines if lines[1:] else lines[0]}`",
            row.place,
        )
    return False


def _spans(upper: TextRow, names: TextRow) -> bool:
    """Whether what looked like a title stands over groups of columns."""
    is_a_remark = ":" in upper.label or upper.is_comment or (PARTICULAR.fullmatch(upper.label) and upper[1])
    if upper.is_lone and upper[0]:
        return False
    return not is_set_apart(names, upper) and not is_a_remark and len(upper.cells) <= len(names.cells)


def _named(rows: Sequence[TextRow]) -> Header:
    """One row alone gives the names if it tells all columns apart. Otherwise they are joined: `Sales 2027`."""
    width = max(len(row.cells) for row in rows)
    tiers = [[" ".join(shown(row[column]).split()) for column in range(width)] for row in rows]
    spread = [_spread(tier, tiers[at + 1 :]) for at, tier in enumerate(tiers)]
    longer = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*spread, strict=True)]
    for tier in reversed(tiers):
        titles = [title for title, long in zip(tier, longer, strict=True) if long]
        are_units = tier is not tiers[0] and all(map(UNIT.fullmatch, titles))
        if all(titles) and len(set(titles)) == len(titles) and not are_units:
            return Header(rows, tier, longer)
    return Header(rows, longer, longer)


def _spread(tier: list[str], lower: Sequence[list[str]]) -> list[str]:
    """A name stands over the columns to its right that have a name only further down."""
    spread = list(tier)
    for column in range(1, len(tier)):
        if not tier[column] and any(row[column] and row[column - 1] for row in lower):
            spread[column] = spread[column - 1]
    return spread
