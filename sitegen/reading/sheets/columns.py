"""A column's text as numbers, dates and words. One cell's spelling often settles how another is meant."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import TypeAlias

from sitegen.problems import Place
from sitegen.reading.sheets.dates import read_dates
from sitegen.reading.sheets.grid import POINT, tidy
from sitegen.reading.sheets.numerals import LARGEST_EXPONENT, MOST_DIGITS, Numeral, decimal_marks, numeral, scaled
from sitegen.values.cells import Datum, TrueLetter, doubtful

_CODE = re.compile("0[0-9]+")
_BARE = re.compile(rf"(-?(?:0|[1-9][0-9]{{0,39}}))(?:[.{POINT}]([0-9]{{1,40}}))?")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0_]+[!?])|Err:[0-9]+|#{3,}")

MarksInFile: TypeAlias = Callable[[], set[str]]


class _Doubt(str):
    """Why a cell that looks like a number or a date cannot be read as one."""


def read_column(cells: list[str], name: str, header: Place, separator: str, marks_in_file: MarksInFile) -> list[Datum]:
    meanings = _bare_numbers(cells, separator, marks_in_file)
    if meanings is None:
        texts = {cell: tidy(cell) for cell in cells}
        read = dict(_readings(dict.fromkeys(texts.values()), separator, marks_in_file))
        meanings = {}
        for cell, text in texts.items():
            meaning = read[text] if text in read else text.replace(POINT, ".")
            meanings[cell] = doubtful(text, meaning) if isinstance(meaning, _Doubt) else meaning
        if {"t", "f"} <= (letters := {text.lower() for text in texts.values()}) and "h" not in letters:
            meanings |= {cell: TrueLetter(text) for cell, text in texts.items() if text.lower() == "t"}
    return list(map(meanings.__getitem__, cells))


def _bare_numbers(cells: list[str], separator: str, marks_in_file: MarksInFile) -> dict[str, Datum] | None:
    """The quick way through a column that a program wrote."""
    meanings: dict[str, Datum] = dict.fromkeys(cells, "")
    for cell in filter(None, meanings):
        if not (bare := _BARE.fullmatch(cell)):
            return None
        whole, decimals = bare.groups()
        meanings[cell] = scaled(int(whole + decimals), -len(decimals)) if decimals else int(whole)
    with_point = list(islice((cell for cell in meanings if "." in cell), 20))
    if with_point and separator == ";":  # where points more often separate thousands
        return None
    if with_point and _decimal_mark(".", decimal_marks(with_point), separator, marks_in_file) != ".":
        return None
    return meanings


def _readings(texts: Collection[str], separator: str, marks_in_file: MarksInFile) -> Iterator[tuple[str, Datum]]:
    has_codes = any(map(_CODE.fullmatch, texts))
    numerals = {text: found for text in texts if not (has_codes and text.isdigit()) and (found := numeral(text))}
    marks = {mark for found in numerals.values() if len(found.by_mark) == 1 for mark in found.by_mark}
    units = {found.unit for found in numerals.values()} - {""}
    # Beside a bare 700, a 1.200 is not made a decimal on the word of another column, which may hold versions or weeks.
    might_be_counts = separator == ";" and not marks and any(text.isdigit() for text in numerals)
    for text, found in numerals.items():
        mark: str | None = next(iter(found.by_mark))
        if found.is_ambiguous and might_be_counts and "." in text and marks_in_file() != {","}:
            mark = None
        elif found.is_ambiguous:
            mark = _decimal_mark("," if "," in text or "，" in text else ".", marks, separator, marks_in_file)
        yield text, _number(found, mark, units)
    for text, days in read_dates(text for text in texts if text not in numerals).items():
        if len(days) == 1:
            yield text, days.pop()
        elif days:
            yield text, _Doubt(f"it could be {' or '.join(map(str, sorted(days)))}; write it in that form")
        else:
            yield text, _Doubt("there is no such day or time")
    for text in filter(_SPREADSHEET_ERROR.fullmatch, texts):
        yield text, _Doubt("that is a spreadsheet's error; mend its formula")


def _decimal_mark(written: str, marks_in_column: set[str], separator: str, marks_in_file: MarksInFile) -> str | None:
    """The decimal mark by which to read 1.234 or 1,234, if the column, the file or its separator tells."""
    marks = marks_in_column or marks_in_file()
    if separator == ",":
        # Here 1.234 is almost always a decimal, so a stray 2,5 raises a doubt but does not overturn that.
        if "," not in marks:
            return "."
        return "," if written == "," and marks_in_column == {","} else None
    return next(iter(marks)) if len(marks) == 1 else None


def _number(found: Numeral, mark: str | None, units: set[str]) -> Datum:
    if not found.is_within_limits:
        return _Doubt(f"a number has at most {MOST_DIGITS} digits and an exponent up to {LARGEST_EXPONENT}")
    if mark is None:
        whole, decimals = min(found.by_mark.values(), key=lambda digits: len(digits[0]))
        return _Doubt(
            f"its mark could separate thousands or decimals; write `{whole}{decimals}` or `{whole}.{decimals}0`"
        )
    if found.unit and len(units) > 1:
        return _Doubt(f"the column mixes {' and '.join(f'`{unit}`' for unit in sorted(units))}; use one unit")
    value = found.value(mark)
    if "%" in units and not found.unit and not -1 < value < 1:
        return _Doubt("other cells of the column have a percent sign; add one here")
    return value
