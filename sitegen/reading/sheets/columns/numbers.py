"""A column of numbers. Some of its cells often settle how the others are meant."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sitegen.reading.sheets.columns.cells import Cells, Digits, Others, Typed
from sitegen.reading.sheets.kinds import Content, RowProfile
from sitegen.reading.sheets.text.coding import Ints
from sitegen.reading.sheets.text.grid import TextGrid
from sitegen.values.columns import Column
from sitegen.values.numerals import LARGEST_EXPONENT, MOST_DIGITS, POINT, Numeral, numeral

_OTHER_MARK = {".": ",", ",": "."}
_EXPONENT = re.compile(r"[eE]\D?(\d+)")
_TOO_LONG = f"a number has at most {MOST_DIGITS} digits and an exponent up to {LARGEST_EXPONENT}"
_TWO_MARKS = 'its mark could separate thousands or decimals; write `decimal: "."` or `decimal: ","`'
_DECIMALS = re.compile(rf"[01]+[.{POINT}]([01]+)")


class NumeralShape(NamedTuple):
    """The cells of one shape."""

    shape: str
    numeral: Numeral
    rows: Ints
    size: int  # how many cells those stand for


class Scaled(NamedTuple):
    """Each number is its digits over ten to the power of its places."""

    rows: Ints
    digits: Ints
    places: Ints


def groups_of(cells: Cells) -> list[NumeralShape]:
    return [
        NumeralShape(shape, found, rows, cells.count(rows))
        for shape, rows in cells.of_kind(Content.NUMBER)
        if (found := numeral(shape))
    ]


def read_numbers(cells: Cells, mark_in_file: Callable[[], str | None]) -> Typed:
    groups = groups_of(cells)
    others = Others(cells)
    units = sorted({group.numeral.unit for group in groups} - {""})
    parts = []
    for group in groups:
        mark = _mark(group, groups, cells, mark_in_file)
        if group.numeral.length > MOST_DIGITS or len(group.numeral.exponent.lstrip("+-0")) > 3:
            others.doubt(group.rows, _TOO_LONG)
        elif mark not in group.numeral.by_mark:
            others.doubt(group.rows, "it does not have the mark that `decimal` names" if mark else _TWO_MARKS)
        elif group.numeral.unit and units[1:] and dict(cells.choices.types).get(cells.name) != "number":
            mixed = " and ".join(f"`{unit}`" for unit in units)
            others.doubt(group.rows, f"the column mixes {mixed}; if they are one, write {types_as(cells, 'number')}")
        else:
            parts.append(_scaled(group, mark, cells.digits(group.shape, group.rows)))
            others.read(group.rows)
            if "%" in units and not group.numeral.unit:
                is_large = np.abs(parts[-1].digits) >= 10.0 ** np.clip(parts[-1].places, -300, 300)
                others.doubt(group.rows[is_large], "other cells of the column have a percent sign; add one here")
    scaled, places = _over_one_power(parts, len(cells))
    column = Column.decimals(scaled, places, others.rows())
    what = "percentages" if units == ["%"] else "numbers" if places else "whole numbers"
    words = f"{what}, in {units[0]}" if len(units) == 1 and units != ["%"] else what
    return Typed(column, words, _like_versions(cells, groups, scaled, places), units[0] if len(units) == 1 else "")


def types_as(cells: Cells, type: str) -> str:
    return f"`types: {{{cells.name}: {type}}}`"


def _scaled(group: NumeralShape, mark: str, read: Digits) -> Scaled:
    found = group.numeral
    exponent = _EXPONENT.search(group.shape) if found.exponent else None
    digits = read(0, exponent.start() if exponent else len(group.shape))
    places = np.array(found.places(mark))
    if exponent:
        places = places + read(*exponent.span(1)) * (1 if "-" in found.exponent else -1)
    return Scaled(group.rows, -digits if found.negative else digits, places)


def _over_one_power(parts: Sequence[Scaled], length: int) -> tuple[Ints, int]:
    places = max([0, *(int(part.places.max()) for part in parts)])
    sizes = (max(1, int(np.abs(part.digits).max())) * 10 ** (places - int(part.places.min())) for part in parts)
    whole = np.int64 if max(sizes, default=0) < 2**62 else object
    scaled: Ints = np.zeros(length, whole)
    for part in parts:
        scaled[part.rows] = part.digits.astype(whole, copy=False) * 10 ** np.asarray(places - part.places).astype(whole)
    return scaled, places


def _mark(
    group: NumeralShape, groups: Sequence[NumeralShape], cells: Cells, mark_in_file: Callable[[], str | None]
) -> str | None:
    """The decimal mark by which to read a shape. That of 1.234 or 1,234 must be shown by other cells."""
    if cells.are_plain_numbers:
        return "."
    if cells.choices.decimal:
        return cells.choices.decimal
    if not group.numeral.is_ambiguous:
        return next(iter(group.numeral.by_mark))
    written = "," if "," in group.shape or "，" in group.shape else "."
    shown = _marks_shown([(each.numeral, each.size) for each in groups])
    if written in shown:
        is_a_stray = cells.separator == "," and written == "," and 2 * shown[written] < group.size
        return None if len(shown) > 1 or is_a_stray else written
    if cells.separator == ",":
        # Here 1.234 is almost always a decimal, so a stray 2,5 raises a doubt but does not overturn that.
        if shown[","] and not any(each.shape.count(".") for each in groups if not each.numeral.is_ambiguous):
            return None
        return next(iter(shown), None) or ("." if written == "." or mark_in_file() != "," else None)
    if shown:
        is_grouped = any(written in each.shape for each in groups if not each.numeral.is_ambiguous)
        return _OTHER_MARK[written] if is_grouped or 2 * shown.total() >= group.size else None
    # Beside a bare 700, a 1.200 is not made a decimal on the word of another column.
    has_counts = any(each.shape.isdigit() for each in groups)
    return None if cells.separator == ";" and has_counts and mark_in_file() == written == "." else mark_in_file()


def _marks_shown(numerals: Sequence[tuple[Numeral, int]]) -> Counter[str]:
    """How many numbers can only have been written with each mark."""
    shown: Counter[str] = Counter()
    for found, count in numerals:
        if len(found.by_mark) == 1:
            shown[next(iter(found.by_mark))] += count
    return shown


def mark_of(profile: RowProfile, separator: str) -> str | None:
    """The mark of a file's other columns, as far as they are beyond doubt numbers: `1,2` may be a list of answers."""
    marks: set[str] = set()
    for column in profile.columns_of(Content.NUMBER):
        texts = [row[column] for row in profile.rows if column in row.kinds]
        numerals = [found for text in texts if (found := numeral(text))]
        telling = [found for found in numerals if len(found.by_mark) == 1]
        if len(numerals) < len(texts) or not telling:
            continue
        shown = _marks_shown([(found, 1) for found in telling])
        is_usual = separator == ";" or "," not in shown
        if any(map(_is_no_list, telling)) or (is_usual and len(telling) >= min(3, len(texts) / 2)):
            marks |= shown.keys()
    return marks.pop() if len(marks) == 1 else None


def _is_no_list(found: Numeral) -> bool:
    ((whole, decimals),) = found.by_mark.values()
    return bool(found.unit) or found.negative or whole == "0" or len(whole) > 2 or decimals.startswith("0")


def _like_versions(cells: Cells, groups: Sequence[NumeralShape], scaled: Ints, places: int) -> tuple[int, str] | None:
    """`3.1` and `3.10` are one number, but two versions."""
    by_places: dict[int, list[Ints]] = {}
    for group in groups:
        if found := _DECIMALS.fullmatch(group.shape):
            by_places.setdefault(len(found[1]), []).append(group.rows)
    if (
        places < 2
        or not {1, 2} <= by_places.keys()
        or cells.name in dict(cells.choices.types)
        or cells.are_plain_numbers
    ):
        return None
    short, long = (np.concatenate(by_places[count]) for count in (1, 2))
    long = long[scaled[long] % 10 ** (places - 1) == 0]
    for row in np.sort(long[np.isin(scaled[long], scaled[short])])[:100].tolist() if len(long) else ():
        text = cells.text(row)
        if not text.endswith(".00"):
            mends = f"{types_as(cells, 'version')} or {types_as(cells, 'number')}"
            return row, f"`{text}` and `{text[:-1]}` could be two groups or one; write {mends}"
    return None


def roughly(grid: TextGrid, column: int, rows: Ints) -> tuple[Ints, Ints]:
    """For checking totals: each cell as a float, or NaN, and what its last digit is worth."""
    values = np.full(len(rows), np.nan)
    steps = np.ones(len(rows))
    shapes = grid.shapes(column, rows)
    found = zip(shapes.texts, map(numeral, shapes.texts), shapes.positions(), strict=True)
    groups = [
        NumeralShape(shape, each, some, len(some)) for shape, each, some in found if each and len(each.exponent) < 4
    ]
    shown = _marks_shown([(group.numeral, group.size) for group in groups])
    has_counts = any(group.shape.isdigit() for group in groups)
    for group in groups:
        written = "," if "," in group.shape else "."
        is_grouped = has_counts and (written == "," or grid.separator != ",")
        likely = max(shown, key=shown.__getitem__) if shown else _OTHER_MARK[written] if is_grouped else written
        mark = likely if likely in group.numeral.by_mark else _OTHER_MARK[likely]
        if group.numeral.length <= MOST_DIGITS:
            part = _scaled(group, mark, grid.digits(column, rows[group.rows], group.shape))
            steps[group.rows] = 10.0 ** -np.clip(part.places, -100, 200)
            values[group.rows] = part.digits.astype(float) * steps[group.rows]
    return values, steps
