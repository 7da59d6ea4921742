"""What a table's headings say about its numbers: which are years or codes, can be added, or end an interval."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from sitegen.model.tables import Entry
from sitegen.patterns import lazy_pattern
from sitegen.values.formats import Code

_YEARS = {"year", "yr", "fy"}
_CODES = {"id", "code", "zip", "zipcode", "postcode", "sku", "isbn", "ean", "phone", "nr"}
_CODES_AFTER_A_NOUN = {"no", "number", "key"}  # "order number" is a code, and "number" a count
_POSITIONS = {"rank", "day", "week", "month", "quarter", "hour", "age"}
_NO_AMOUNTS = {"%", "percent", "percentage", "pct", "share", "rate", "ratio", "per"}
_NO_AMOUNTS |= {"chance", "probability", "proportion", "ctr"}
_NO_AMOUNTS |= {"mean", "average", "avg", "median", "sd", "min", "max", "lower", "upper", "cumulative"}
_UPPER_OF = {"lower": "upper", "low": "high", "lo": "hi", "min": "max", "from": "to", "start": "end", "left": "right"}
_WORD = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+|%")


def are_codes(heading: str, values: Sequence[Entry], *, names_the_rows: bool) -> bool:
    """Whether a column's numbers name things, as years and account numbers do."""
    words = _words(heading) or [""]
    is_named_so = words[-1] in _CODES or (words[-1] in _CODES_AFTER_A_NOUN and len(words) > 1)
    is_about_years = not _YEARS.isdisjoint(words)
    if not (is_named_so or is_about_years or names_the_rows or Code in map(type, values)):
        return False
    numbers = []
    for value in values:
        if isinstance(value, int | Fraction) and not isinstance(value, bool) and value.denominator == 1:
            numbers.append(value)
        elif value is not None and not isinstance(value, str):
            return False
    if not numbers:
        return False
    if is_named_so or all(isinstance(number, Code) for number in numbers):
        return True
    if is_about_years:
        return min(numbers) >= 1500 and max(numbers) <= 2200
    return names_the_rows and min(numbers) >= 1900 and max(numbers) <= 2100 and len(numbers) > 1


def names_an_amount(heading: str) -> bool:
    """False for a share, an average or a position, whose sum would mean nothing."""
    words = _words(heading)
    return _NO_AMOUNTS.isdisjoint(words) and " ".join(words) not in _POSITIONS | _YEARS


def interval_ends(headings: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of headings such as "95% lower" and "95% upper"."""
    positions = {tuple(_words(heading)): position for position, heading in enumerate(headings)}
    for words, lower in positions.items():
        for i, word in enumerate(words):
            if word in _UPPER_OF:
                upper = positions.get((*words[:i], _UPPER_OF[word], *words[i + 1 :]))
                if upper is not None:
                    yield lower, upper


def _words(heading: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(heading)]
