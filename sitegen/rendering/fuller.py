"""A rounded number carries more of its digits, which the reader sees by pointing at it."""

from fractions import Fraction
from html import escape

from sitegen.patterns import lazy_pattern
from sitegen.stats.numbers import Number
from sitegen.values.languages import local

_LARGEST_TERM = 10**6  # a fraction with longer terms tells a reader nothing
_NO_DIGIT = lazy_pattern(r"\D")


def with_fuller(html: str, value: Number, digits: str) -> str:
    """`digits` are the value `in_full`."""
    return f'<span class="number" title="{escape(local(_fuller(value, digits)))}">{html}</span>'


def hides_digits(text: str, digits: str) -> bool:
    significant = _NO_DIGIT.sub("", digits.partition("e")[0]).strip("0")
    return significant not in _NO_DIGIT.sub("", text)


def _fuller(value: Number, digits: str) -> str:
    if not isinstance(value, Fraction | int):
        return f"≈ {digits}"
    is_all = Fraction(digits) == value
    if value.denominator > 1 and max(abs(value.numerator), value.denominator) < _LARGEST_TERM:
        return f"{value} {'=' if is_all else '≈'} {digits}"
    return digits if is_all else f"≈ {digits}"
