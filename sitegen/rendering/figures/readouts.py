"""Values as a reader is told them, on pointing at a mark or in the cell of a heat map."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from sitegen.model.axes import Axis
from sitegen.problems import Mistake
from sitegen.rendering.figures.text import one_line
from sitegen.rendering.figures.ticks import format_of
from sitegen.values.digits import MINUS, to_digits, written
from sitegen.values.formats import DEFAULT, PERCENT, Format, reads
from sitegen.values.languages import local, spoken

USUAL_DIGITS = 3
_TYPED_DIGITS = 5  # a number with no more digits than this is shown whole
_FIXED = [f"%.{places}f" for places in range(16)]


def texts_of(places: Sequence[float], axis: Axis | None, digits: int = USUAL_DIGITS) -> Sequence[str]:
    """Numbers, or places on an axis of names or dates."""
    if axis and not axis.holds_numbers:
        return [words_of(meaning, axis.format) for meaning in axis.meanings(places)]
    texts = _in_english(tuple(places), format_of(axis) if axis else DEFAULT, digits)
    return texts if spoken().is_english else list(map(local, texts))


def words_of(value: object, format: Format | None = None) -> str:
    if isinstance(value, datetime):
        return f"{words_of(value.date())}, {words_of(value.time())}"
    if isinstance(value, date):
        return local(reads(value, format or Format("date")))
    if value is None or isinstance(value, str):
        return one_line(value or "")
    text = reads(value)
    return text.removesuffix(":00") if text.count(":") == 2 else text


@lru_cache(maxsize=64)  # the states of a figure share many columns
def _in_english(numbers: tuple[float, ...], format: Format, digits: int) -> Sequence[str]:
    digits += _digits_in_common(numbers)
    if format == DEFAULT:
        return [_plain(x, digits) for x in numbers]
    return [_formatted(x, format, digits) for x in numbers]


def _digits_in_common(numbers: Sequence[float]) -> int:
    """Numbers close together need so many more digits to differ."""
    finite = sorted(filter(math.isfinite, numbers)) or [0.0]  # they tend to be in order, which makes this quick
    least, most = finite[0], finite[-1]
    size = max(-least, most)
    return int(math.log10(size / (most - least))) if 1e-11 * size < most - least < size else 0


def _without_noise(x: float) -> str:
    return f"{x:.12g}" if -1e9 < x < 1e9 else f"{x:.15g}"


@lru_cache(maxsize=8192)
def _formatted(x: float, format: Format, digits: int) -> str:
    if format == PERCENT and digits > USUAL_DIGITS:
        format = format._replace(digits=digits - 2)
    if math.isfinite(x):
        number = Fraction(Decimal(_without_noise(x)))
        with suppress(Mistake):
            return reads(number.limit_denominator(10**6) if format.name in ("fraction", "odds") else number, format)
    return _plain(x, digits)


def _plain(x: float, digits: int) -> str:
    """`reads` works in exact arithmetic, and would take longer than drawing the figure. It gets only the extremes."""
    if not 1e-4 <= x < 1e15:
        return MINUS + _plain(-x, digits) if x < 0.0 else _extreme(x, digits)
    exact = _without_noise(x)
    if x < 1000.0 and len(exact) <= _TYPED_DIGITS + 1:
        return exact
    whole, _, decimals = exact.partition(".")
    places = len(decimals)
    if places > 2:
        length = len(decimals.lstrip("0")) if whole == "0" else len(whole) + places
        if length > _TYPED_DIGITS and length > digits:
            places = places + digits - length if places + digits > length else 0
    return _FIXED[places] % x if x < 999.0 else f"{x:,.{places}f}"


def _extreme(x: float, digits: int) -> str:
    if not x:
        return "0"
    if not math.isfinite(x):
        return "∞" if x > 0 else ""
    return written(to_digits(Decimal(_without_noise(x)), digits))
