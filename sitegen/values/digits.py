"""Rounding for print. It starts from the exact value, and never claims more than is known."""

from decimal import ROUND_HALF_UP, Decimal

from sitegen.problems import Mistake
from sitegen.stats.numbers import EXACT_DIGITS, WIDE, Approx, Number, approx

MINUS = "−"
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_DIGITS = 50
_HALF_UP = WIDE.copy()
_HALF_UP.rounding = ROUND_HALF_UP
_HALF_UP.prec = EXACT_DIGITS + 2 * MOST_DIGITS


def places_of(x: Number) -> int | None:
    """How many decimals an exact number has. None if they go on past `MOST_DIGITS`, or it is not exact."""
    if isinstance(x, Approx) or 10**MOST_DIGITS % x.denominator:
        return None
    places = 0
    while 10**places % x.denominator:
        places += 1
    return places


def certain_places(x: Approx) -> int:
    return -x.error.adjusted() - 1 if x.error else MOST_DIGITS


def require_certain(certain: int, wanted: int, what: str) -> None:
    if certain < wanted:
        raise Mistake(f"only {max(certain, 0)} {what} of this number are certain, and {wanted} were asked for")


def to_places(x: Number, places: int) -> Decimal:
    """Halves round away from zero."""
    if isinstance(x, Approx):
        require_certain(certain_places(x), places, "decimals")
        return _HALF_UP.quantize(x.value, _unit(-places))
    steps = (2 * abs(x.numerator) * 10**places + x.denominator) // (2 * x.denominator)
    return _HALF_UP.scaleb(steps if x.numerator >= 0 else -steps, -places)


def to_digits(value: Decimal, digits: int) -> Decimal:
    rounded = _HALF_UP.quantize(value, _unit(value.adjusted() - digits + 1))
    return to_digits(rounded, digits) if rounded.adjusted() > value.adjusted() else rounded


def without_zeros(value: Decimal) -> Decimal:
    return _HALF_UP.normalize(value)


def fixed(x: Number, places: int, *, whole: int | None = None, plus: str = "", symbol: str = "") -> str:
    """`x` to a number of decimals. Only zero reads as zero, and nothing below `whole`, a certainty, reads as that."""
    rounded = to_places(x, places)
    if not rounded:
        step = f"{symbol}{_unit(-places):f}"
        if approx(x).value > 0:
            return f"<{plus}{step}"
        if x < 0:
            return f">{MINUS}{step}"
    elif rounded == whole and approx(x).value < rounded:
        return f">{plus}{symbol}{_HALF_UP.subtract(rounded, _unit(-places)):f}"
    sign = MINUS if rounded < 0 else plus if rounded else ""
    return f"{sign}{symbol}{rounded.copy_abs():,f}"


def significant(x: Number, digits: int, *, trim: bool, powers_from: int = 15) -> str:
    """`x` to a number of significant digits, with a power of ten if it is tiny or reaches 10 ** `powers_from`."""
    value = approx(x).value
    if not value:
        return "0"
    rounded = to_digits(value, digits)
    if rounded == 1 and value < 1:
        return ">0." + "9" * digits
    # Trailing zeros say "rounded here", so only a number that really ends may lose them.
    if trim and rounded == value and not isinstance(x, Approx):
        rounded = without_zeros(rounded)
    if -6 <= rounded.adjusted() < powers_from:
        return f"{rounded:,f}".replace("-", MINUS)
    mantissa, exponent = f"{rounded:e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{exponent.lstrip('+').translate(SUPERSCRIPT)}"


def _unit(place: int) -> Decimal:
    return Decimal((0, (1,), place))
