"""The rows of a data file for which `where` holds. It may leave none, but not through a slip of the pen."""

from datetime import date
from difflib import get_close_matches
from fractions import Fraction

from sitegen.blocks import Formula, Mistake, Sheet
from sitegen.blocks._tabular.rows import for_each_row
from sitegen.patterns import lazy_pattern
from sitegen.values.comparing import equal, folded
from sitegen.values.demands import LISTS
from sitegen.values.numerals import numeral

_MOST_CHECKED = 50  # texts in one list
_SERIAL = lazy_pattern(r"\d+|\b\w\b")  # what tells `Week 4` from `Week 5`, and `Plan A` from `Plan B`


def kept(sheet: Sheet, where: Formula | None) -> Sheet:
    wanted = set()
    if where:
        for column, value, is_wanted in _sought(where, sheet):
            _refuse_near_miss(sheet, column, value, is_wanted)
            wanted |= {value} if is_wanted and isinstance(value, str) else set()
        sheet = _passing(_candidates(sheet, where), where)
    for place, doubt in sheet.doubts():
        if doubt.label not in wanted:  # to ask for `Total` is to settle that it is data
            raise Mistake(doubt.message, place)
    return sheet


def _sought(where: Formula, sheet: Sheet) -> list[tuple[str, object, bool]]:
    return [
        (column, value, is_wanted)
        for column, values, is_wanted in where.sought("row")
        if sheet.names.find(column)
        for value in (values[:_MOST_CHECKED] if isinstance(values, LISTS) else [values])
    ]


def _passing(sheet: Sheet, where: Formula) -> Sheet:
    try:
        verdicts = for_each_row(where, sheet).holds()
    except Mistake as mistake:
        raise Mistake(str(mistake), mistake.place, parameter="where") from None
    return sheet.only(verdicts.nonzero()[0])


def _candidates(sheet: Sheet, where: Formula) -> Sheet:
    """Looks `row.x == y` up in an index, so that a thousand reports do not each read every row."""
    column, wanted = where.requires("row") or ("", None)
    # In a mixed column every row is tested, so that a cell that cannot be compared is reported.
    if (
        not sheet.names.find(column)
        or not isinstance(wanted, str | int | Fraction | date)
        or not sheet.is_plain(column)
    ):
        return sheet
    groups = sheet.groups(column)
    is_coarser = isinstance(wanted, date) and type(wanted) is not type(next(iter(groups)))
    return sheet if is_coarser or wanted not in groups else sheet.only(groups[wanted])


def _refuse_near_miss(sheet: Sheet, column: str, value: object, is_wanted: bool) -> None:
    origin = sheet.column(column).array.origin
    is_decimal = isinstance(value, Fraction) or (isinstance(value, str) and "." in value and numeral(value))
    if origin and origin.ungroupable:
        if is_decimal:
            raise Mistake(origin.ungroupable.message, origin.ungroupable.place)
        return
    if not isinstance(value, str) or not value or value in sheet.groups(column):
        return
    texts = [cell for cell in sheet.groups(column) if isinstance(cell, str)]
    if any(equal(text, value) for text in texts):
        return
    if value in sheet.odd_rows.left_out():
        if is_wanted and not any(map(str.isdigit, value)):
            raise Mistake(
                f'the row `{value}` is left out of {sheet.file}; write `keep: ["{value}"]`', parameter="where"
            )
    elif likely := _nearest(value, texts):
        raise Mistake(f"no row has `{value}` in column `{column}`; did you mean `{likely}`?", parameter="where")


def _nearest(sought: str, texts: list[str]) -> str | None:
    by_name = {folded(text): text for text in texts if text}
    name = folded(sought)
    if name in by_name:
        return by_name[name] if name else None
    serials = _SERIAL.findall(name)
    alike = [other for other in by_name if abs(len(other) - len(name)) <= 1 and _SERIAL.findall(other) == serials]
    close = get_close_matches(name, alike, n=1, cutoff=0.8) if len(name) > 3 else []
    return by_name[close[0]] if close else None
