"""The ways in which a date is written. Which of day and month comes first is a matter for its column.

A `Stamp` says where each part stands and not what it is, so one serves all cells that differ only in their digits.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from typing import Any, NamedTuple

from sitegen.values.calendar_words import MONTHS, WEEKDAYS, ZONES

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
_LONGEST = 80
_NAME = r"[^\W\d_]{3,10}"
_ORDINAL = r"(?:st|nd|rd|th|er)?"
_CLOCK = r"""(?P<hour>[0-9]{1,2})
    (?:[:.h](?P<minute>[0-9]{2}) (?:[:.](?P<second>[0-9]{2}) (?:[.,](?P<part>[0-9]{1,9}))?)? | (?=\s?[ap]\.?m))
    (?:\s?(?P<half>[ap])\.?\ ?m\.?)? (?:\ uhr)?"""
_ZONE = r"""(?:\ ?(?P<zone>z|[a-z]{2,4}))?
    (?:\ ?(?P<sign>[-+])(?P<zone_hours>[0-9]{1,2}?)(?::?(?P<zone_minutes>[0-9]{2}))?)? (?:\ ?[(\[].*[)\]])?"""
# These are compiled only when a text could be a date, since that takes longer than reading a small file.
_DAY = rf"""(?x)(?:(?P<weekday>{_NAME})\.?,?\ )??
    (?P<one>[0-9]{{1,4}}|{_NAME}){_ORDINAL} (?P<between>\.?[-/]|\.\ ?|\ (?:de\ |of\ )?|[年년]\ ?|(?=[a-z]))
    (?P<two>[0-9]{{1,2}}|{_NAME}){_ORDINAL} (?P<then>\.?[-/]|[.,]?\ (?:de\ )?'?|[.,]|[月월]\ ?|(?<=[a-z]))
    (?P<three>[0-9]{{1,4}}) [.日일]? (?:(?:[t_:]|,?\ +(?:at\ |-\ )?){_CLOCK}{_ZONE})?"""
_AS_UNIX_WRITES_IT = rf"""(?x)
    (?P<weekday>{_NAME})\ (?P<one>{_NAME})\ +(?P<two>[0-9]{{1,2}})\ {_CLOCK}{_ZONE}\ (?P<three>[0-9]{{4}})"""
_MONTH_PATTERNS = (
    r"(?P<year>[0-9]{4})(?:[-/]|[- ]?m|年)(?P<month>[0-9]{1,2})月?",
    r"(?P<month>[0-9]{1,2})[-/](?P<year>[0-9]{4})",
    rf"(?P<month>{_NAME})\.?(?:[-/]|,? (?:de )?)?(?P<year>[0-9]{{4}})",
    rf"(?P<month>{_NAME})\.?(?:[-/. ]| ?['’])(?P<year>[0-9]{{2}})",
    rf"(?P<year>[0-9]{{4}})[-/ ](?P<month>{_NAME})\.?",
)


class StampParts(NamedTuple):
    """Each is a whole number, or an array of them for many cells."""

    year: Any
    month: Any
    day: Any
    hour: Any
    minute: Any
    second: Any
    microsecond: Any
    minutes_ahead: Any  # of UTC


class Stamp(NamedTuple):
    found: re.Match[str]
    orders: tuple[str, ...]  # of year, month and day, as far as the spelling allows

    @property
    def is_month(self) -> bool:
        return "year" in self.found.re.groupindex

    @property
    def has_time(self) -> bool:
        return bool(self._text("hour"))

    @property
    def has_zone(self) -> bool:
        return bool(self._text("sign")) or self._text("zone") in ZONES

    @property
    def unknown_zone(self) -> str:
        return "" if self.has_zone else self._text("zone")

    @property
    def has_short_year(self) -> bool:
        return len(self._text("year")) == 2

    def parts(self, order: str, digits_at: Callable[[int, int], Any]) -> StampParts:
        """`digits_at` gives the number that stands between two places in the text."""

        def number(group: str) -> Any:
            text = self._text(group)
            return digits_at(*self.found.span(group)) if text.isdigit() else MONTHS.get(text, 0)

        groups = dict(zip(order, ("one", "two", "three"), strict=True))
        if self.is_month:
            groups = {"y": "year", "m": "month"}
        year = number(groups["y"])
        if len(self._text(groups["y"])) == 2:
            year = year + 1900 + 100 * (year < 69)
        hour = number("hour")
        if self._text("half"):
            hour = hour % 12 + 12 * (self._text("half") == "p")
        offset = 60 * number("zone_hours") + number("zone_minutes")
        return StampParts(
            year,
            number(groups["m"]),
            1 if self.is_month else number(groups["d"]),
            hour,
            number("minute"),
            number("second"),
            number("part") * 10**6 // 10 ** len(self._text("part")),
            60 * ZONES.get(self._text("zone"), 0) + (-offset if self._text("sign") == "-" else offset),
        )

    def moment(self, order: str) -> datetime | None:
        """What this very text says, if there is such a day and time."""
        parts = self.parts(order, lambda start, end: int(self.found.string[start:end]))
        try:
            zone = timezone(timedelta(minutes=parts.minutes_ahead)) if self.has_zone else None
            return datetime(*parts[:-1], tzinfo=zone)
        except ValueError:
            return None

    def _text(self, group: str) -> str:
        return (self.found[group] or "") if group in self.found.re.groupindex else ""


@lru_cache(maxsize=1000)
def stamp(text: str) -> Stamp | None:
    if len(text) > _LONGEST or not re.search("[0-9]{2}", text):
        return None
    text = text.lower().replace("\xa0", " ").replace("\u202f", " ")
    for pattern in _MONTH_PATTERNS:
        found = re.fullmatch(pattern, text)
        if found and (found["month"].isdigit() or found["month"] in MONTHS):
            return Stamp(found, (YEAR_FIRST,))
    found = re.fullmatch(_DAY, text) or re.fullmatch(_AS_UNIX_WRITES_IT, text)
    if not found or (found["weekday"] and found["weekday"] not in WEEKDAYS):
        return None
    orders = _orders(found)
    return Stamp(found, orders) if orders else None


def _orders(found: re.Match[str]) -> tuple[str, ...]:
    one, two, three = found["one"], found["two"], found["three"]
    may_end_in_year = len(three) in (2, 4)
    if one.isalpha():
        return (MONTH_FIRST,) if one in MONTHS and two.isdigit() and may_end_in_year else ()
    between = found["between"].strip()
    is_evenly_parted = between in ("年", "년") or (between and between == found["then"].strip())
    if two not in MONTHS and (two.isalpha() or not is_evenly_parted):
        return ()
    if len(one) > 2:
        return (YEAR_FIRST,) if len(one) == 4 and len(three) <= 2 else ()
    if not may_end_in_year:
        return ()
    if two in MONTHS:
        return (DAY_FIRST,)
    if between == ".":  # but 1.2.10 is a version
        return (DAY_FIRST,) if len(three) == 4 or len(one) == len(two) == 2 else ()
    return (DAY_FIRST, MONTH_FIRST, YEAR_FIRST) if len(one) == len(three) == 2 else (DAY_FIRST, MONTH_FIRST)
