"""A rounded number carries more of its digits, which the reader sees by pointing at it."""

from decimal import Decimal
from html import escape

from sitegen.patterns import lazy_pattern
from sitegen.stats.numbers import Approx, Number
from sitegen.values.languages import local, spoken

_LARGEST_TERM = 10**6  # a fraction with longer terms tells a reader nothing
_NO_DIGIT = lazy_pattern(r"\D")


def with_fuller(html: str, value: Number, digits: str) -> str:
    """`digits` are the value `in_full`."""
    title = _fuller(value, digits)
    return f'<span class="number" title="{title if spoken().is_english else escape(local(title))}">{html}</span>'


def hides_digits(text: str, digits: str) -> bool:
    significant = digits.partition("e")[0].replace(".", "").strip("-0")
    return len(significant) > len(text) or significant not in _NO_DIGIT.sub("", text)


def _fuller(value: Number, digits: str) -> str:
    if isinstance(value, Approx):
        return f"≈ {digits}"
    top, bottom = value.as_integer_ratio()
    is_all = Decimal(digits).as_integer_ratio() == (top, bottom)
    if 1 < bottom < _LARGEST_TERM and abs(top) < _LARGEST_TERM:
        return f"{top}/{bottom} {'=' if is_all else '≈'} {digits}"
    return digits if is_all else f"≈ {digits}"
