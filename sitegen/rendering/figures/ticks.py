"""Round values for an axis, with their labels. They are worked out in decimal, so no label shows float noise."""

import math
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import TypeAlias

from sitegen.model.charts import Axis
from sitegen.values.formats import MINUS, SUPERSCRIPT

Ticks: TypeAlias = list[tuple[float, str]]
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def choices(axis: Axis, low: float, high: float, most: int) -> Iterator[Ticks]:
    """Sets of ticks that would do, from the finest to the coarsest."""
    if axis.ticks == "none":
        return
    if axis.ticks == "dates":
        sets = _dates(max(math.ceil(low), 1), min(math.floor(high), date.max.toordinal()), most)
    else:
        sets = _numbers(axis, Decimal(repr(low)), Decimal(repr(high)), most)
    yield from (ticks for ticks in sets if 0 < len(ticks) <= most)


def _numbers(axis: Axis, low: Decimal, high: Decimal, most: int) -> Iterator[Ticks]:
    whole, decades = axis.ticks == "counts", axis.scale == "log" and high >= 10 * low
    shift, unit = (2, "%") if axis.ticks == "percent" else (0, "")
    for values in _decades(low, high) if decades else _multiples(low, high, most, whole):
        values = [value for value in values if not whole or value == int(value)]
        if 0 < len(values) <= most:
            shown = [value.scaleb(shift).normalize() for value in values]
            labels = _uneven_labels(shown) if decades else _even_labels(shown)
            yield [(float(at), label.replace("-", MINUS) + unit) for at, label in zip(values, labels, strict=True)]


def _multiples(low: Decimal, high: Decimal, most: int, whole: bool) -> Iterator[list[Decimal]]:
    finest = ((high - low) / (most + 1)).adjusted()
    for power in range(max(finest, 0) if whole else finest, max(finest, 0 if whole else finest) + 3):
        for step in (Decimal(digit).scaleb(power) for digit in (1, 2, 5)):
            first, last = math.ceil(low / step), math.floor(high / step)
            if last - first < most:
                yield [count * step for count in range(first, last + 1)]


def _decades(low: Decimal, high: Decimal) -> Iterator[list[Decimal]]:
    powers = range(low.adjusted(), high.adjusted() + 1)
    for digits, stride in [((1, 2, 5), 1), *(((1,), stride) for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200))]:
        values = (Decimal(digit).scaleb(power) for power in powers if power % stride == 0 for digit in digits)
        yield [value for value in values if low <= value <= high]


def _even_labels(values: list[Decimal]) -> list[str]:
    """Labels that share a unit and a number of decimals."""
    size = max(map(abs, values)).adjusted()
    last_digit = min((int(value.as_tuple().exponent) for value in values if value), default=0)
    if size < -4 or size >= 12:
        power, unit = size, "×" + _power(size)
    elif size >= 4 and last_digit >= size // 3 * 3 - 1:
        power, unit = size // 3 * 3, " kMB"[size // 3]
    else:
        power, unit = 0, ""
    # Four digits go without a comma, as they may be a year.
    style = f"{',' if size > 3 else ''}.{max(power - last_digit, 0)}f"
    return [f"{value.scaleb(-power):{style}}{unit}" if value else "0" for value in values]


def _uneven_labels(values: list[Decimal]) -> list[str]:
    if values[0].adjusted() >= -3 and values[-1].adjusted() < 12:
        return [_even_labels([value])[0] for value in values]
    return [f"{value.as_tuple().digits[0]}×".removeprefix("1×") + _power(value.adjusted()) for value in values]


def _power(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPT) if exponent else "1"


def _dates(first: int, last: int, most: int) -> Iterator[Ticks]:
    """Days, Mondays, months, then years. The year is written at the first tick and where it changes."""
    for step in (1, 2, 7, 14):
        if 0 <= last - first <= step * most:
            days = range(first + (1 - first) % 7 * (step >= 7), last + 1, step)
            yield _dated([date.fromordinal(day) for day in days], True)
    start, end = date.fromordinal(first), date.fromordinal(last)
    months = range(start.year * 12 + start.month - (start.day == 1), end.year * 12 + end.month)
    for step in (1, 2, 3, 6):
        if len(months) <= step * most:
            yield _dated([date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0], False)
    for step in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000):
        years = range(math.ceil(months.start / 12 / step) * step, end.year + 1, step)
        yield [(date(year, 1, 1).toordinal(), str(year)) for year in years]


def _dated(days: list[date], with_day: bool) -> Ticks:
    ticks: Ticks = []
    for before, day in zip([None, *days], days, strict=False):
        label = f"{day.day} " * with_day + _MONTHS[day.month - 1]
        ticks.append((day.toordinal(), label if before and before.year == day.year else f"{label} {day.year}"))
    return ticks
