"""What an author can say about a data file that could mean two things."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sitegen.problems import Mistake, hint
from sitegen.values.stamps import DAY_FIRST, MONTH_FIRST, YEAR_FIRST

TYPES = ("number", "text", "name", "date", "time", "duration", "version", "truth")
DATE_ORDERS = {"day first": DAY_FIRST, "month first": MONTH_FIRST, "year first": YEAR_FIRST}
_MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}


class FileChoices(NamedTuple):
    """Whatever is left empty is decided from the file."""

    types: tuple[tuple[str, str], ...] = ()  # a column's name, and one of `TYPES`
    dates: str = ""  # the order of year, month and day
    decimal: str = ""
    missing: frozenset[str] = frozenset()
    header: tuple[int, ...] | None = None  # the lines of the names
    encoding: str = ""
    keep: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()

    @classmethod
    def written(
        cls,
        *,
        types: Mapping[str, str] | None = None,
        dates: str | None = None,
        decimal: str | None = None,
        missing: Sequence[str] | None = None,
        header: Sequence[str] | None = None,
        encoding: str | None = None,
        keep: Sequence[str] | None = None,
        skip: Sequence[str] | None = None,
    ) -> "FileChoices":
        """From the author's words, whether in a block, in `each` or on the command line."""
        for name in (types or {}).values():
            _require_one_of(name, TYPES, "types")
        if dates is not None:
            _require_one_of(dates, list(DATE_ORDERS), "dates")
        if decimal is not None and decimal not in _MARKS:
            raise Mistake('`decimal` is `"."` or `","`', parameter="decimal")
        return cls(
            types=tuple((types or {}).items()),
            dates=DATE_ORDERS.get(dates or "", ""),
            decimal=_MARKS.get(decimal or "", ""),
            missing=frozenset(text.strip() for text in missing or ()),
            header=None if header is None else _lines(header),
            encoding=encoding or "",
            keep=tuple(keep or ()),
            skip=tuple(skip or ()),
        )


NO_CHOICES = FileChoices()


def _require_one_of(word: str, known: Sequence[str], parameter: str) -> None:
    if word not in known:
        raise Mistake(f"`{parameter}` does not know `{word}`{hint(word, known)}", parameter=parameter)


def _lines(words: Sequence[str]) -> tuple[int, ...]:
    if [word.lower() for word in words] in (["none"], ["false"], ["no"], ["0"]):
        return ()
    if not words or not all(re.fullmatch("[1-9][0-9]{0,8}", word) for word in words):
        raise Mistake("`header` is the line of the column names, a list of such lines, or `none`", parameter="header")
    return tuple(sorted(set(map(int, words))))
