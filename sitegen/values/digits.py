"""Rounding for print. It starts from the exact value, and never claims more than is known."""

from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from sitegen.problems import Mistake
from sitegen.stats.decimals import WIDE
from sitegen.stats.numbers import DIGITS_TO_BE_EQUAL, EXACT_DIGITS, Approx, Number, approx

MINUS = "−"
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_DIGITS = 50
LONGEST_WHOLE = 21  # digits; a longer number that has to be rounded gets a power of ten
_THOUSANDS = ("", "K", "M", "B", "T")
_FINEST = 10**MOST_DIGITS
_HALF_UP = WIDE.copy()
_HALF_UP.rounding = ROUND_HALF_UP
_HALF_UP.prec = EXACT_DIGITS + 2 * MOST_DIGITS


def places_of(x: Number) -> int | None:
    """How many decimals an exact number has. None if they go on past `MOST_DIGITS`, or it is not exact."""
    return None if isinstance(x, Approx) or _FINEST % x.denominator else _places_to_clear(x.denominator)


@lru_cache(maxsize=256)
def _places_to_clear(denominator: int) -> int:
    return next(places for places in range(MOST_DIGITS + 1) if 10**places % denominator == 0)


def certain_places(x: Approx) -> int:
    return -x.error.adjusted() - 1 if x.error else MOST_DIGITS


def require_certain(certain: int, wanted: int, what: str) -> None:
    if certain < wanted:
        raise Mistake(f"only {max(certain, 0)} {what} of this number are certain, and {wanted} were asked for")


def to_places(x: Number, places: int) -> Decimal:
    """Halves round away from zero."""
    if isinstance(x, Approx):
        require_certain(certain_places(x), places, "decimals")
        return _HALF_UP.quantize(_past_a_half(x, -places), _unit(-places))
    top, bottom = x.as_integer_ratio()
    steps = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return _HALF_UP.scaleb(steps if top >= 0 else -steps, -places)


def to_digits(value: Decimal, digits: int) -> Decimal:
    rounded = _HALF_UP.quantize(value, _unit(value.adjusted() - digits + 1))
    return to_digits(rounded, digits) if rounded.adjusted() > value.adjusted() else rounded


def quotient(top: int, bottom: int, digits: int) -> Decimal:
    """The quick way to round a fraction. It has trailing zeros only if it was rounded."""
    return _keeping(digits).divide(top, bottom)


@lru_cache(maxsize=64)
def _keeping(digits: int) -> Context:
    return Context(digits, ROUND_HALF_UP)


def without_zeros(value: Decimal) -> Decimal:
    return _HALF_UP.normalize(value)


def fixed(x: Number, places: int, *, whole: int | None = None, plus: str = "", symbol: str = "") -> str:
    """`x` to a number of decimals. Only zero reads as zero, and nothing below `whole`, a certainty, reads as that."""
    if isinstance(x, Approx):
        require_certain(certain_places(x), places, "decimals")
        places = -_decided_place(x, -places)
    rounded = to_places(x, places)
    if not rounded:
        step = f"{symbol}{_unit(-places):f}"
        if approx(x).value > 0:
            return f"<{plus}{step}"
        if x < 0:
            return f">{MINUS}{step}"
    elif rounded == whole and approx(x).value < rounded:
        return f">{plus}{symbol}{_HALF_UP.subtract(rounded, _unit(-places)):f}"
    elif plus and -rounded == whole and approx(x).value > rounded:  # a fall that leaves something
        return f"<{MINUS}{_HALF_UP.subtract(-rounded, _unit(-places)):f}"
    sign = MINUS if rounded < 0 else plus if rounded else ""
    return f"{sign}{symbol}{rounded.copy_abs():,f}"


def significant(x: Number, digits: int, *, trim: bool, powers_from: int = 15) -> str:
    """`x` to a number of significant digits, with a power of ten if it is tiny or reaches 10 ** `powers_from`."""
    value = approx(x).value
    if not value:
        return "0"
    steady = value
    if isinstance(x, Approx):
        before_point = value.adjusted() + 1
        place = _decided_place(x, before_point - digits)
        digits = before_point - place
        steady = _past_a_half(x, place)
    rounded = to_digits(steady, digits)
    if rounded == 1 and value < 1:
        return ">0." + "9" * digits
    # Trailing zeros say "rounded here", so only a number that really ends may lose them.
    if trim and rounded == value and not isinstance(x, Approx):
        rounded = without_zeros(rounded)
    return written(rounded, powers_from)


def written(rounded: Decimal, powers_from: int = 15) -> str:
    if -6 <= rounded.adjusted() < powers_from:
        return f"{rounded:,f}".replace("-", MINUS)
    mantissa, exponent = f"{rounded:e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{exponent.lstrip('+').translate(SUPERSCRIPT)}"


def by_default(x: Number, digits: int) -> str:
    """Significant digits, but all those before the point, and all of an exact number with up to two decimals."""
    if not isinstance(x, Approx):
        top, bottom = x.as_integer_ratio()
        if bottom == 1:
            return f"{top:,}".replace("-", MINUS)
        if 100 % bottom == 0:
            whole, cents = divmod(abs(top) * (100 // bottom), 100)
            return f"{MINUS if top < 0 else ''}{whole:,}.{cents:02}".rstrip("0")
        if size := ordinary_size(top, bottom):
            rounded = quotient(top, bottom, max(digits, size))
            if rounded != 1:
                return f"{rounded:,f}".replace("-", MINUS)
    near = approx(x)
    certain = decided_digits(near)
    if not certain:
        if not near.digits and near.error < 1e-6:  # all that is left when two equal numbers cancel
            return "≈0"
        raise Mistake("no digit of this number is certain")
    before_point = near.value.adjusted() + 1
    if before_point > min(certain, LONGEST_WHOLE):  # zeros in place of the unknown digits would pass for known
        return significant(x, min(digits, certain), trim=True, powers_from=0)
    return significant(x, min(max(digits, before_point), certain), trim=True, powers_from=LONGEST_WHOLE + 1)


def ordinary_size(top: int, bottom: int) -> int:
    """The digits before a fraction's point, or 0 if it is so large or small that it may need a power of ten."""
    if not -16 < top.bit_length() - bottom.bit_length() < 45:
        return 0
    return len(str(abs(top) // bottom))


def compact(x: Number, digits: int) -> str:
    near = approx(x)
    certain = decided_digits(near)
    if not certain or not near.value:
        return by_default(x, digits)
    digits = near.value.adjusted() - _decided_place(near, near.value.adjusted() - min(digits, certain) + 1) + 1
    rounded = to_digits(near.value, digits)
    step = rounded.adjusted() // 3
    if not 0 < step < len(_THOUSANDS):
        return significant(x, digits, trim=True)
    scaled = rounded.scaleb(-3 * step)
    if rounded == near.value and not isinstance(x, Approx):
        scaled = without_zeros(scaled)
    return f"{scaled:f}{_THOUSANDS[step]}".replace("-", MINUS)


def decided_digits(x: Approx) -> int:
    """The most significant digits that are certain, and whose rounding is too."""
    digits = x.digits
    while 0 < digits < DIGITS_TO_BE_EQUAL and _may_round_either_way(x, x.value.adjusted() - digits + 1):
        digits -= 1
    return digits


def _decided_place(x: Approx, place: int) -> int:
    """The power of ten to round to. Where x may lie on either side of a half, that half is shown.

    With enough digits, a number that cannot be told from a half counts as that half, as in any comparison.
    """
    if x.digits >= DIGITS_TO_BE_EQUAL or not _may_round_either_way(x, place):
        return place
    if _may_round_either_way(x, place - 1):
        raise Mistake(f"too little is known of {x!r} to tell which way it rounds; ask for fewer digits")
    return place - 1


def _may_round_either_way(x: Approx, place: int) -> bool:
    low, high = WIDE.subtract(x.value, x.error), WIDE.add(x.value, x.error)
    return _HALF_UP.quantize(low, _unit(place)) != _HALF_UP.quantize(high, _unit(place))


def _past_a_half(x: Approx, place: int) -> Decimal:
    """A number that cannot be told from a half rounds as a half does, whichever side the machine's noise put it on."""
    if x.error and x.error.adjusted() < place - 3:
        return WIDE.add(x.value, x.error.copy_sign(x.value))
    return x.value


@lru_cache(maxsize=256)
def _unit(place: int) -> Decimal:
    return Decimal((0, (1,), place))
