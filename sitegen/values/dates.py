"""Days, months and moments as values, and their arithmetic."""

from datetime import date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from sitegen.problems import Mistake
from sitegen.values.cells import CellText
from sitegen.values.stamps import stamp

_TICK = timedelta(microseconds=1)
_TICKS_IN_A_DAY = timedelta(days=1) // _TICK


class Month(date):
    """A whole month. It reads as it was written, and in arithmetic it stands for its first day."""

    __slots__ = ("written",)
    written: str

    @classmethod
    def of(cls, year: int, month: int, written: str = "") -> "Month":
        made = cls(year, month, 1)
        made.written = written
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return Month.of, (self.year, self.month, str(self))

    def isoformat(self) -> str:
        return f"{self.year:04}-{self.month:02}"

    def __str__(self) -> str:
        return getattr(self, "written", "") or self.isoformat()


def dates_in(text: str) -> list[date]:
    """What a text could be as a date, earliest first: nothing, one date, or more if day and month could be swapped."""
    found = stamp(text)
    if found is None:
        return []
    readings = {moment for order in found.orders if (moment := found.moment(order))}
    if found.is_month:
        return [Month.of(moment.year, moment.month, text) for moment in readings]
    return sorted(moment if found.has_time else moment.date() for moment in readings)


def as_date(value: object) -> date | None:
    """A date, or the one that an author wrote in quotes. None for anything else."""
    if isinstance(value, date):
        return value
    if not isinstance(value, str) or isinstance(value, CellText):
        return None
    readings = dates_in(value)
    if len(readings) != 1:
        cause = "could be more than one day" if readings else "is not a date"
        raise Mistake(f'`{value}` {cause}; write it like "2027-01-31"')
    return readings[0]


def on_one_scale(left: date, right: date) -> tuple[Any, Any]:
    """Two times as the coarser of them would have it: a month holds all its days, and a day all its hours."""
    if isinstance(left, Month) or isinstance(right, Month):
        return (left.year, left.month), (right.year, right.month)
    if isinstance(left, datetime) and isinstance(right, datetime):
        return _as_moments(left, right)
    return left.toordinal(), right.toordinal()


def added(left: object, right: object) -> date | None:
    """A time plus some days. None if neither side is a time."""
    if isinstance(left, date):
        return _later(left, _days(right))
    return _later(right, _days(left)) if isinstance(right, date) else None


def subtracted(left: object, right: object) -> date | int | Fraction | None:
    """The days between two times, or a time less some days. None if neither side is a time."""
    if not isinstance(left, date) and not isinstance(right, date):
        return None
    if isinstance(left, date) and not isinstance(right, date | str):
        return _later(left, -_days(right))
    end, start = _as_moments(_time(left), _time(right))
    days = Fraction((end - start) // _TICK, _TICKS_IN_A_DAY)
    return days.numerator if days.denominator == 1 else days


def _as_moments(left: date, right: date) -> tuple[datetime, datetime]:
    """A day begins at midnight. Zones count only if both have one; otherwise the clocks are taken as written."""
    one, other = (side if isinstance(side, datetime) else datetime.combine(side, time()) for side in (left, right))
    if one.tzinfo and other.tzinfo:
        return one, other
    return one.replace(tzinfo=None), other.replace(tzinfo=None)


def _time(value: object) -> date:
    if isinstance(value, CellText):
        raise value.is_not("a date")
    found = as_date(value)
    if found is None:
        raise Mistake("a date can be subtracted only from another date")
    return found


def _days(value: object) -> int | Fraction:
    if isinstance(value, CellText):
        raise value.is_not("a number of days")
    if not isinstance(value, int | Fraction):
        raise Mistake("only an exact number of days can be added to a date")
    return value


def _later(start: date, days: int | Fraction) -> date:
    try:
        if isinstance(start, datetime):
            return start + round(days * _TICKS_IN_A_DAY) * _TICK
        if days.denominator == 1:
            return date.fromordinal(start.toordinal() + int(days))
    except (OverflowError, ValueError):
        raise Mistake("that date would lie outside the years 1 to 9999") from None
    raise Mistake("a date without a time of day moves by whole days; `round(…)` makes them")
