"""Ticks for dates and times of day, at the places that matplotlib's locators give."""

import math
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any

from matplotlib import dates

from sitegen.model.axes import Axis, day_number, moment_at
from sitegen.rendering.figures.surface import Ticks
from sitegen.values.formats import MONTHS

_HOUR = 1 / 24
_MINUTE = _HOUR / 60
_SECOND = _MINUTE / 60
_MONTH = 28
# A locator looks a few steps beyond its range, and the calendar ends.
_FIRST, _LAST = date(3, 1, 1).toordinal(), date(9997, 1, 1).toordinal()
_SOME_DAY = date(2000, 1, 1).toordinal()


def date_ticks(axis: Axis, low: float, high: float, most: int) -> Iterator[Ticks]:
    """From seconds to millennia. The year, or the day, is written at the first tick and where it changes."""
    if axis.ticks == "times":
        for step, moments in _moments(low + _SOME_DAY, high + _SOME_DAY, most, 0):
            yield [(day_number(moment) - _SOME_DAY, _clock(moment, step)) for moment in moments]
        return
    unit = axis.format.name if axis.format else ""
    finest = {"date": 1, "month": _MONTH, "year": math.inf}.get(unit, 0 if high - low < 2 else 1)
    for step, moments in _moments(max(low, _FIRST), min(high, _LAST), most, finest):
        befores = [None, *moments]
        yield [(day_number(now), _label(now, before, step)) for before, now in zip(befores, moments, strict=False)]
    first, last = (date.fromordinal(min(max(int(day), 1), date.max.toordinal())).year for day in (low, high))
    for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000):
        starts = (date(year, 1, 1) for year in range(math.ceil(first / years) * years, last + 1, years))
        yield [(start.toordinal(), str(start.year)) for start in starts if start.toordinal() >= low]


def _locators() -> Iterator[tuple[float, Any, dict[str, Any]]]:
    """Each with its step in days."""
    for seconds in (1, 5, 15, 30):
        yield seconds * _SECOND, dates.SecondLocator, {"bysecond": range(0, 60, seconds)}
    for minutes in (1, 5, 15, 30):
        yield minutes * _MINUTE, dates.MinuteLocator, {"byminute": range(0, 60, minutes)}
    for hours in (1, 2, 3, 6, 12):
        yield hours * _HOUR, dates.HourLocator, {"byhour": range(0, 24, hours)}
    for days in (1, 2):
        yield days, dates.DayLocator, {"interval": days}
    yield 7, dates.WeekdayLocator, {"byweekday": dates.MO}
    yield 14, dates.DayLocator, {"bymonthday": (1, 15)}
    for months in (1, 2, 3, 6):
        yield months * _MONTH, dates.MonthLocator, {"bymonth": range(1, 13, months)}


def _moments(low: float, high: float, most: int, finest: float) -> Iterator[tuple[float, list[datetime]]]:
    for step, locator, options in _locators():
        if step >= finest and 0 < high - low <= step * most * 1.15:
            start, end = (moment_at(day).replace(tzinfo=UTC) for day in (low, high))
            places = locator(tz=UTC, **options).tick_values(start, end)
            found = dates.num2date(places, UTC)  # type: ignore[no-untyped-call]
            moments = [moment_at(day_number(moment)) for moment in found]
            # Where it finds no tick, a locator gives the ends of the range.
            if all(moment.microsecond == 0 for moment in moments) and _are_round(moments, step):
                yield step, [moment for moment in moments if low - 1e-9 <= day_number(moment) <= high + 1e-9]


def _are_round(moments: list[datetime], step: float) -> bool:
    if step >= _MONTH and any(moment.day != 1 for moment in moments):
        return False
    steps = (day_number(moment.time()) / min(step, 1) for moment in moments)
    return all(abs(count - round(count)) < 1e-4 for count in steps)


def _clock(moment: datetime, step: float) -> str:
    return moment.time().isoformat("seconds" if step < _MINUTE else "minutes")


def _label(moment: datetime, before: datetime | None, step: float) -> str:
    month = MONTHS[moment.month - 1][:3]
    day = f"{moment.day} {month}"
    if step < 1:
        if before and before.date() == moment.date():
            return _clock(moment, step)
        return day if day_number(moment) % 1 == 0 else f"{day} {_clock(moment, step)}"
    label = day if step < _MONTH else month
    return label if before and before.year == moment.year else f"{label} {moment.year}"
