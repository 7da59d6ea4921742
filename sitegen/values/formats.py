"""How a value reads: the formats that an author can name, and the default."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from fractions import Fraction
from typing import NamedTuple, TypeVar

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, hint, shorten
from sitegen.stats.numbers import Approx, Exact, Number, approx
from sitegen.values.digits import (
    LONGEST_WHOLE,
    MINUS,
    MOST_DIGITS,
    by_default,
    compact,
    decided_digits,
    fixed,
    ordinary_size,
    places_of,
    quotient,
    require_certain,
    significant,
    to_digits,
    to_places,
    without_zeros,
)
from sitegen.values.languages import is_marking, marked

T = TypeVar("T")
FULL_DIGITS = 12
DEFAULT_DIGITS = {"percent": 1, "change": 1, "points": 1, "decimals": 2, "sig": 3, "money": 2, "compact": 3}
FORMATS = ("fraction", *DEFAULT_DIGITS, "plain", "odds", "year", "date", "month")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_USUAL_DIGITS = 3
_RESIDUE_FROM = 10**5  # the denominator of a decimal
_WRITTEN = lazy_pattern(
    r"""(?P<name>\w+) \s* (?: \( \s*
        (?: ["'“‘] (?P<symbol>[^"'“”‘’\n]{0,12}) ["'”’] \s* (?: , \s* | (?=\)) ) )?
        (?P<digits>\d{1,9})? \s* \) )?""",
    re.VERBOSE,
)


class Format(NamedTuple):
    """A name from `FORMATS`, with its number of digits if the author gave one. `Format()` is the default."""

    name: str = "default"
    digits: int | None = None
    symbol: str = ""  # of a currency


class Code(int):
    """A whole number that names something, such as a year, and so reads without separators."""


class Setting(Fraction):
    """A decimal as somebody typed it, such as a cell of a file, which is therefore not rounded."""


class DecimalCode(Setting):
    """One that names a row or a report, and so reads without separators too."""


DEFAULT = Format()
PERCENT = Format("percent")


def parse_format(text: str) -> Format:
    """A format as an author writes it: `percent`, `decimals(3)`, `money("€", 0)`."""
    name = text.partition("(")[0].strip()
    match = _WRITTEN.fullmatch(text.strip())
    if name == "money" and (not match or match["symbol"] is None):
        raise Mistake('`money` needs its symbol in quotes, and may take decimals: `money("$")`, `money("€", 0)`')
    if not match or name not in FORMATS:
        raise Mistake(f"there is no format `{shorten(text.strip())}`{hint(name, FORMATS)}")
    if name != "money" and match["symbol"] is not None:
        raise Mistake(f"`{name}` takes no symbol")
    digits = int(match["digits"]) if match["digits"] else None
    if digits is not None:
        if name not in DEFAULT_DIGITS:
            raise Mistake(f"`{name}` takes no number of digits")
        least = 1 if name in ("sig", "compact") else 0
        if not least <= digits <= MOST_DIGITS:
            raise Mistake(f"`{name}` takes from {least} to {MOST_DIGITS} digits")
    return Format(name, digits, match["symbol"] or "")


def reads(value: object, format: Format = DEFAULT) -> str:
    """The text that a reader sees for a number, a word, a date, a truth value or a list of them.

    It is in English; see `languages` for how it comes to be respelt.
    """
    text = _in_english(value, format)
    return marked(text) if is_marking() and _has_a_spelling(value) else text


def each_reads(numbers: Sequence[Exact], format: Format) -> list[str]:
    """The same for a long column of plain exact numbers."""
    texts = (
        [by_default(x, _USUAL_DIGITS) for x in numbers] if format == DEFAULT else [_number(x, format) for x in numbers]
    )
    return list(map(marked, texts)) if is_marking() else texts


def _has_a_spelling(value: object) -> bool:
    if isinstance(value, list | tuple | range):
        return all(_has_a_spelling(item) and not isinstance(item, bool | date) for item in value)
    return isinstance(value, int | Fraction | Approx | float | date)


def _in_english(value: object, format: Format) -> str:
    if type(value) is Fraction or type(value) is int or type(value) is Approx:  # nearly all values
        return by_default(value, _USUAL_DIGITS) if format is DEFAULT else _number(value, format)
    if type(value) is Setting and format is DEFAULT:
        return as_given(_without_residue(value))
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return _number(approx(value), format)
        case Code() if format == DEFAULT:
            return str(value).replace("-", MINUS)
        case DecimalCode() if format == DEFAULT:
            return as_given(value).replace(",", "")
        case Setting() if format == DEFAULT:
            return as_given(_without_residue(value))
        case int() | Fraction() | Approx():
            return _number(value, format)
        case list() | tuple() | range():
            return ", ".join(
                f"[{reads(x, format)}]" if isinstance(x, list | tuple) else reads(x, format) for x in value
            )
        case date():
            return _date(value, format)
    return str(value)


def _without_residue(x: Fraction) -> Fraction:
    """Nobody typed 510213.974999999997: it is what a spreadsheet's floats made of 510213.975."""
    if x.denominator < _RESIDUE_FROM:
        return x
    short = Fraction(quotient(x.numerator, x.denominator, FULL_DIGITS))
    return short if short != 1 and abs(x - short) < abs(x) / 10**14 else x


def as_given(x: Number | float) -> str:
    """A number that the author chose, such as a bound in a caption, with nothing rounded away: 0.4995, 1/3."""
    return marked(_unrounded(x))


def _unrounded(x: Number | float) -> str:
    if isinstance(x, float):
        x = Fraction(str(x))
    places = places_of(x)
    if places is not None and places <= 2:
        return by_default(x, _USUAL_DIGITS)
    if places is not None and (places <= FULL_DIGITS or approx(x).value.adjusted() >= -6):
        return fixed(x, places)
    if isinstance(x, Fraction) and x.denominator < 1000:
        return reads(x, Format("fraction"))
    return by_default(x, FULL_DIGITS if places is not None else 6)


def percent_in_full(shares: Iterable[Number], most_places: int) -> Format:
    """With the fewest decimals at which none of them is rounded."""
    needed = (places_of(100 * share) for share in shares)
    return Format("percent", min(most_places, max((most_places if x is None else x for x in needed), default=0)))


def finer(format: Format) -> Format | None:
    """The same format with one more digit, if it has digits."""
    if format.name not in DEFAULT_DIGITS and format.name not in ("default", "plain"):
        return None
    return format._replace(digits=_digits(format) + 1)


def telling_apart(values: Sequence[Number | float], format: Format = DEFAULT) -> Format:
    """`format`, with the digits that it takes for unequal values to read differently, as far as they are certain."""
    with suppress(Mistake):
        if len({reads(x, format) for x in values}) == len(values):  # as is usual, and spares comparing them
            return format
    unequal = [x for i, x in enumerate(values) if all(x != other for other in values[:i])]
    candidate: Format | None = format
    while candidate and _digits(candidate) <= FULL_DIGITS:
        try:
            if len({reads(x, candidate) for x in unequal}) == len(unequal):
                return candidate
        except Mistake:
            break
        candidate = finer(candidate)
    return format


def in_full(x: Number, digits: int = FULL_DIGITS) -> str:
    """For machines, in plain or e-notation. A decimal that ends is whole; others get `digits`, if they are certain."""
    places = places_of(x)
    if not isinstance(x, Approx):
        top, bottom = x.as_integer_ratio()
        size = ordinary_size(top, bottom)
        if size and bottom == 1:
            return str(top)
        if size and places is None:
            return f"{without_zeros(quotient(top, bottom, max(digits, size + 2))):f}"
    near = approx(x)
    size = near.value.adjusted() + 1
    if places is not None and size + places <= max(LONGEST_WHOLE, digits) and size > -6:
        return f"{to_places(x, places):f}"
    certain = decided_digits(near)
    if not certain and not near.digits:
        return "0"
    if size <= LONGEST_WHOLE:
        digits = max(digits, size + 2)
    digits = min(digits, certain or 1)
    rounded = to_digits(near.value, digits)
    if not isinstance(x, Approx):
        rounded = without_zeros(rounded)
    return f"{rounded:f}" if -7 < rounded.adjusted() < digits else f"{rounded:e}"


def verbatim(value: T) -> T | Code | Setting:
    """A value that is to read as it was typed."""
    if isinstance(value, Fraction) and value.denominator > 1 and Fraction(in_full(value)) == value:
        return DecimalCode(value)
    return Code(value) if isinstance(value, int) else value


def _digits(format: Format) -> int:
    return DEFAULT_DIGITS.get(format.name, _USUAL_DIGITS) if format.digits is None else format.digits


def _date(day: date, format: Format) -> str:
    is_month = day.isoformat().count("-") == 1
    if format.name == "year":
        return str(day.year)
    if format.name == "month" or (format.name == "date" and is_month):
        return f"{MONTHS[day.month - 1]} {day.year}"
    if format.name == "date":
        return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
    return day.isoformat() if isinstance(day, datetime) else str(day)  # a month reads as its file wrote it


def _number(x: Number, format: Format) -> str:
    digits = _digits(format)
    match format.name:
        case "default":
            return by_default(x, digits)
        case "plain":
            return by_default(x, digits).replace(",", "")
        case "decimals":
            return fixed(x, digits, whole=1)
        case "percent":
            return fixed(x * 100, digits, whole=100) + "%"
        case "change":
            return fixed(x * 100, digits, whole=100, plus="+") + "%"
        case "points":
            return fixed(x * 100, digits, whole=100, plus="+") + " points"
        case "money":
            return fixed(x, digits, symbol=format.symbol)
        case "compact":
            return compact(x, digits)
        case "sig":
            require_certain(approx(x).digits, digits, "significant digits")
            return significant(x, digits, trim=False)
        case "year":
            return fixed(x, 0, whole=1).replace(",", "")
        case "fraction":
            return _fraction(x)
        case "odds":
            return _odds(x)
        case "date" | "month":
            raise Mistake(f"`{format.name}` is a format for dates, and {reads(x)} is a number")
    raise Mistake(f'there is no format `{format.name}`; in Python, write `Format("decimals", 3)`')


def _fraction(x: Number) -> str:
    if isinstance(x, Approx):
        raise Mistake(f"{reads(x)} is not known exactly, so it has no `fraction`; use `decimals(4)` or `sig(4)`")
    return str(x).replace("-", MINUS)


def _odds(x: Number) -> str:
    if not 0 <= x <= 1:
        raise Mistake(f"`odds` needs a probability, and {reads(x)} is not between 0 and 1")
    if isinstance(x, Approx):
        return f"{reads(x / (1 - x))}:1" if x >= Fraction(1, 2) else f"1:{reads((1 - x) / x)}"
    return f"{x.numerator}:{x.denominator - x.numerator}"
