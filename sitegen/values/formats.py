"""How a number reads. Rounding starts from the exact value and never claims more than is known."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar

from sitegen.problems import Mistake
from sitegen.stats.numbers import EXACT_DIGITS, WIDE, Approx, Number, approx

MINUS = "−"
T = TypeVar("T")
MOST_DIGITS = 50
FULL_DIGITS = 12
DEFAULT_DIGITS = {"percent": 1, "change": 1, "points": 1, "decimals": 2, "sig": 3}
FORMATS = ("fraction", *DEFAULT_DIGITS, "odds", "year", "date")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_HALF_UP = WIDE.copy()
_HALF_UP.rounding = ROUND_HALF_UP
_HALF_UP.prec = EXACT_DIGITS + 2 * MOST_DIGITS


class Format(NamedTuple):
    """A name from `FORMATS`, or "plain", and its number of digits if the author gave one."""

    name: str = "plain"
    digits: int | None = None


class Code(int):
    """A whole number that names something, such as a year, and so reads without separators."""


class Setting(Fraction):
    """A fraction that names something, such as a dose, and so is not rounded."""


PLAIN = Format()
PERCENT = Format("percent")


def reads(value: object, format: Format = PLAIN) -> str:
    """The text that a reader sees for a number, a word, a date, a truth value or a list of them."""
    match value:
        case bool():
            return "yes" if value else "no"
        case Code() | Setting() if format == PLAIN:
            return in_full(value).replace("-", MINUS, value < 0)
        case int() | Fraction() | Approx():
            return _number(value, format)
        case float():
            return _number(approx(value), format)
        case list() | tuple() | range():
            return ", ".join(
                f"[{reads(x, format)}]" if isinstance(x, list | tuple) else reads(x, format) for x in value
            )
        case date() if format.name == "date":
            return f"{value.day} {MONTHS[value.month - 1]} {value.year}"
        case date():
            return value.isoformat()
    return str(value)


def in_full(x: Number) -> str:
    """For machines: 12 significant digits, or as many as are certain, in plain or e-notation."""
    if not isinstance(x, Approx) and x.denominator == 1 and abs(x.numerator) < 10**21:
        return str(x.numerator)
    near = approx(x)
    if not near.digits:
        return "0"
    rounded = _significant(near.value, min(FULL_DIGITS, near.digits))
    if not isinstance(x, Approx):
        rounded = _HALF_UP.normalize(rounded)
    return f"{rounded:f}" if -7 < rounded.adjusted() < min(FULL_DIGITS, near.digits) else f"{rounded:e}"


def verbatim(value: T) -> T | Code | Setting:
    """A value that is to read as it was typed."""
    if isinstance(value, Fraction) and value.denominator > 1 and Fraction(in_full(value)) == value:
        return Setting(value)
    return Code(value) if isinstance(value, int) else value


def shorten(text: str, longest: int = 80) -> str:
    return str(text) if len(text) <= longest else f"{text[: longest - 1]}…"


def _number(x: Number, format: Format) -> str:
    digits = format.digits if format.digits is not None else DEFAULT_DIGITS.get(format.name) or 3
    match format.name:
        case "fraction":
            return _exact(x, "fraction").replace("-", MINUS)
        case "date":
            raise Mistake(f"`date` is a format for dates, and {reads(x)} is a number")
        case "year":
            return _fixed(x, 0, whole=1).replace(",", "")
        case "odds":
            return _odds(x)
        case "decimals":
            return _fixed(x, digits, whole=1)
        case "percent":
            return _fixed(x * 100, digits, whole=100) + "%"
        case "change":
            return _fixed(x * 100, digits, whole=100, plus="+") + "%"
        case "points":
            return _fixed(x * 100, digits, whole=100, plus="+") + " points"
        case "sig":
            _require_certain(approx(x).digits, digits, "significant digits")
            return _rounded(x, digits, trim=False)
    if format != PLAIN:
        raise Mistake(f'there is no format `{format.name}`; in Python, write `Format("decimals", 3)`')
    if not isinstance(x, Approx) and x.denominator == 1:
        return f"{x.numerator:,}".replace("-", MINUS)
    certain = approx(x).digits
    if certain:
        return _rounded(x, min(digits, certain), trim=True)
    if approx(x).error < 1e-6:  # all that is left when two equal numbers cancel
        return "≈0"
    raise Mistake("no digit of this number is certain")


def _exact(x: Number, name: str) -> str:
    if isinstance(x, Approx):
        raise Mistake(f"{reads(x)} is not known exactly, so it has no `{name}`; use `decimals(4)` or `sig(4)`")
    return str(x)


def _odds(x: Number) -> str:
    if not 0 <= x <= 1:
        raise Mistake(f"`odds` needs a probability, and {reads(x)} is not between 0 and 1")
    if isinstance(x, Approx):
        return f"{reads(x / (1 - x))}:1" if x >= Fraction(1, 2) else f"1:{reads((1 - x) / x)}"
    return f"{x.numerator}:{x.denominator - x.numerator}"


def _require_certain(certain: int, wanted: int, what: str) -> None:
    if certain < wanted:
        raise Mistake(f"only {max(certain, 0)} {what} of this number are certain, and {wanted} were asked for")


def _fixed(x: Number, places: int, whole: int, plus: str = "") -> str:
    """`x` to a number of decimal places, where `whole` stands for certainty."""
    step = Decimal((0, (1,), -places))
    if isinstance(x, Approx):
        if x.error:
            _require_certain(-x.error.adjusted() - 1, places, "decimals")
        rounded = _HALF_UP.quantize(x.value, step)
    else:
        steps = (2 * abs(x.numerator) * 10**places + x.denominator) // (2 * x.denominator)
        rounded = _HALF_UP.scaleb(steps if x >= 0 else -steps, -places)
    if rounded in (0, whole) and 0 < approx(x).value < whole:
        return f"<{plus}{step:f}" if rounded == 0 else f">{plus}{_HALF_UP.subtract(whole, step):f}"
    return f"{MINUS if rounded < 0 else plus if rounded else ''}{rounded.copy_abs():,f}"


def _significant(value: Decimal, digits: int) -> Decimal:
    rounded = _HALF_UP.quantize(value, Decimal((0, (1,), value.adjusted() - digits + 1)))
    return _significant(rounded, digits) if rounded.adjusted() > value.adjusted() else rounded


def _rounded(x: Number, digits: int, trim: bool) -> str:
    value = approx(x).value
    if not value:
        return "0"
    rounded = _significant(value, digits)
    if rounded == 1 and value < 1:
        return ">0." + "9" * digits
    # Trailing zeros say "rounded here", so only a number that really ends may lose them.
    if trim and rounded == value and not isinstance(x, Approx):
        rounded = _HALF_UP.normalize(rounded)
    if -6 <= rounded.adjusted() < 15:
        return f"{rounded:,f}".replace("-", MINUS)
    mantissa, exponent = f"{rounded:e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{exponent.lstrip('+').translate(SUPERSCRIPT)}"
