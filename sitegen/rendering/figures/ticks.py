"""Round values for an axis, with their labels. They are worked out in decimal, so no label shows float noise."""

import math
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from sitegen.model.axes import Axis, Ticking
from sitegen.problems import Mistake
from sitegen.rendering.figures.surface import Ticks
from sitegen.values.digits import MINUS, SUPERSCRIPT
from sitegen.values.formats import DEFAULT, PERCENT, Format, reads
from sitegen.values.languages import Language, local, spoken

_HUNDREDTHS = {"percent": "%", "change": "%", "points": " pts"}


class Graduation(NamedTuple):
    """All that decides the ticks of an axis, but for its limits. What follows from it can be remembered."""

    ticks: Ticking
    format: Format
    log: bool
    language: Language

    @staticmethod
    def of(axis: Axis) -> "Graduation":
        return Graduation(axis.ticks, format_of(axis), axis.scale == "log", spoken())

    @property
    def holds_numbers(self) -> bool:
        return self.ticks not in ("dates", "times")

    def choices(self, low: float, high: float, most: int, upright: bool = False) -> Iterator[Ticks]:
        """Sets of ticks that would do, from the finest to the coarsest."""
        if self.ticks == "none":
            return
        if self.holds_numbers:
            sets = self._numbers(Decimal(repr(low)), Decimal(repr(high)), most)
        else:
            from sitegen.rendering.figures.date_ticks import date_ticks, time_ticks  # few pages need them

            is_time = self.ticks == "times"
            sets = time_ticks(low, high, most) if is_time else date_ticks(self.format.name, low, high, most, upright)
        for ticks in sets:
            if 0 < len(ticks) <= most:
                yield ticks if self.language.is_english else [(at, local(label, brief=True)) for at, label in ticks]

    def _numbers(self, low: Decimal, high: Decimal, most: int) -> Iterator[Ticks]:
        are_whole = (self.ticks == "counts" or self.format.name == "year") and math.ceil(low) <= high
        if self.log and high >= 10 * low:
            sets = _decades(low, high, most, are_whole, self.format)
        else:
            sets = _multiples(low, high, most, are_whole, self.format)
        for ticks in sets:
            yield ticks
            if len(ticks) == 1:
                return


def format_of(axis: Axis) -> Format:
    return axis.format or (PERCENT if axis.ticks == "percent" else DEFAULT)


def _multiples(low: Decimal, high: Decimal, most: int, are_whole: bool, format: Format) -> Iterator[Ticks]:
    finest = ((high - low) / (most + 1)).adjusted()
    for step in _steps(max(finest, 0) if are_whole else finest):
        first, last = math.ceil(low / step), math.floor(high / step)
        if 0 <= last - first < most:
            yield _evenly(step, first, last, format)


@cache
def _steps(finest_power: int) -> list[Decimal]:
    return [Decimal(digit).scaleb(finest_power + power) for power in range(3) for digit in (1, 2, 5)]


@lru_cache(maxsize=1024)
def _evenly(step: Decimal, first: int, last: int, format: Format) -> Ticks:
    return _labelled([count * step for count in range(first, last + 1)], format, decades=False)


def _decades(low: Decimal, high: Decimal, most: int, are_whole: bool, format: Format) -> Iterator[Ticks]:
    powers = range(max(low.adjusted(), 0) if are_whole else low.adjusted(), high.adjusted() + 1)
    for digits, stride in [((1, 2, 5), 1), *(((1,), stride) for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200))]:
        rounds = (Decimal(digit).scaleb(power) for power in powers if power % stride == 0 for digit in digits)
        values = [value for value in rounds if low <= value <= high]
        if 0 < len(values) <= most:
            yield _labelled(values, format, decades=True)


def _labelled(values: list[Decimal], format: Format, decades: bool) -> Ticks:
    values = [value.normalize() for value in values]
    labels = _as_asked(values, format) or _labels(values, format, decades)
    return list(zip(map(float, values), labels, strict=True))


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
    if is_exact:
        with suppress(Mistake):
            return [reads(Fraction(value), format) for value in values]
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
