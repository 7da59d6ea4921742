"""Round values for an axis, with their labels. They are worked out in decimal, so no label shows float noise."""

import math
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from sitegen.model.axes import Axis
from sitegen.problems import Mistake
from sitegen.rendering.figures.date_ticks import date_ticks
from sitegen.rendering.figures.surface import Ticks
from sitegen.values.digits import MINUS, SUPERSCRIPT
from sitegen.values.formats import DEFAULT, PERCENT, Format, reads
from sitegen.values.languages import local

_HUNDREDTHS = {"percent": "%", "change": "%", "points": " pts"}


def choices(axis: Axis, low: float, high: float, most: int) -> Iterator[Ticks]:
    """Sets of ticks that would do, from the finest to the coarsest."""
    if axis.ticks == "none":
        return
    if axis.holds_numbers:
        sets = iter(_numbers(format_of(axis), axis.ticks == "counts", axis.scale == "log", low, high, most))
    else:
        sets = date_ticks(axis, low, high, most)
    for ticks in sets:
        if 0 < len(ticks) <= most:
            yield [(at, local(label, brief=True)) for at, label in ticks]


def format_of(axis: Axis) -> Format:
    return axis.format or (PERCENT if axis.ticks == "percent" else DEFAULT)


@lru_cache(maxsize=256)
def _numbers(format: Format, are_counts: bool, log: bool, start: float, end: float, most: int) -> list[Ticks]:
    low, high = Decimal(repr(start)), Decimal(repr(end))
    whole = (are_counts or format.name == "year") and math.ceil(low) <= high
    decades = log and high >= 10 * low
    sets = []
    for values in _decades(low, high) if decades else _multiples(low, high, most, whole):
        values = [value.normalize() for value in values if not whole or value == int(value)]
        if 0 < len(values) <= most:
            labels = _as_asked(values, format) or _labels(values, format, decades)
            sets.append(list(zip(map(float, values), labels, strict=True)))
            if len(values) == 1:
                break
    return sets


def _as_asked(values: list[Decimal], format: Format) -> list[str] | None:
    """The labels in a format that leaves no choice, unless it would round them."""
    shift = 2 if format.name in _HUNDREDTHS else 0
    if format.name in ("decimals", "money", *_HUNDREDTHS):
        places = 2 if format == Format("decimals") else format.digits
        is_exact = places is not None and _last_digit(values) + shift >= -places
    elif format.name in ("sig", "compact"):
        is_exact = all(len(value.as_tuple().digits) <= (format.digits or 3) for value in values)
    else:
        is_exact = format.name in ("fraction", "odds")
    with suppress(Mistake):
        return [reads(Fraction(value), format) for value in values] if is_exact else None
    return None


def _labels(values: list[Decimal], format: Format, decades: bool) -> list[str]:
    """With the signs of the format, and no more digits than the ticks have."""
    unit = _HUNDREDTHS.get(format.name, "")
    sizes = [abs(value).scaleb(2 if unit else 0).normalize() for value in values]
    if format.name in ("plain", "year"):
        digits = [f"{size:f}" for size in sizes]
    elif format.name == "money" and max(sizes) < 10_000 and _last_digit(sizes) >= -2:
        digits = [f"{size:,.{2 if _last_digit(sizes) < 0 else 0}f}" for size in sizes]
    else:
        digits = _uneven_labels(sizes) if decades else _even_labels(sizes)
    plus = "+" if format.name in ("change", "points") else ""
    signs = [MINUS if value < 0 else plus if value else "" for value in values]
    return [f"{sign}{format.symbol}{text}{unit}" for sign, text in zip(signs, digits, strict=True)]


def _last_digit(values: list[Decimal]) -> int:
    return min((int(value.as_tuple().exponent) for value in values if value), default=0)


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
    last_digit = _last_digit(values)
    if size < -4 or size >= 12:
        power, unit = size, "×" + _power(size)
    elif size >= 4 and last_digit >= size // 3 * 3 - 1:
        power, unit = size // 3 * 3, " KMB"[size // 3]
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
