"""How a language writes numbers and dates, from Babel's tables. Only signs change: no digit is ever rounded here."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import cache

from babel import Locale, UnknownLocaleError, dates, numbers

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DATE = re.compile(
    rf"(?:(?P<day>\d\d?) )?(?P<month>{'|'.join(_MONTHS)})[a-z]*(?: (?P<year>\d{{1,4}}))?(?P<time>,? \d\d:[\d:.]+)?"
)
_NUMERAL = re.compile(r"(?P<whole>\d+(?:,\d{3})*)(?:\.(?P<decimals>\d+))?(?P<unit>%|[KMBT]\b| points| pts)?")
_MONEY = re.compile(r"(?P<sign>[<>]?[+−]?)(?P<symbol>[^\d<>≈+−\[][^\d]*)(?P<amount>\d[\d,.]*[KMBT]?)")
_POWERS = {"K": (3, "k"), "M": (6, "M"), "B": (9, "G"), "T": (12, "T")}
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")  # the page sets a number's direction itself
_LEAP_YEAR = 2000
_SPACE = "\xa0"


@cache
def spelling_of(code: str) -> "Spelling | None":
    """None for a language that Babel does not know."""
    for name in (code, code.partition("-")[0]):
        with suppress(UnknownLocaleError, ValueError):
            return Spelling(Locale.parse(name, sep="-"))
    return None


class Spelling:
    def __init__(self, locale: Locale) -> None:
        self.is_right_to_left = locale.text_direction == "rtl"
        self._locale = locale
        self._point = numbers.get_decimal_symbol(locale)
        self._separator = numbers.get_group_symbol(locale)
        self._grouping = locale.decimal_formats[None].grouping
        self._units = {"%": _pattern(numbers.format_percent(0.02, locale=locale))}
        self._units |= {letter: self._compact(*power) for letter, power in _POWERS.items()}
        money = locale.currency_formats["standard"].pattern.partition(";")[0]
        self._money = _DIRECTION_MARKS.sub("", re.sub("[#0][#0,.]*", "{}", money))

    def of(self, english: str, words: Mapping[str, str], brief: bool) -> str:
        if moment := _DATE.fullmatch(english):
            return self._date(moment, brief)
        items = english.split(", ")
        between = "; " if self._point == "," and "." in english else ", "
        return between.join(self._item(item, words) for item in items)

    def _item(self, english: str, words: Mapping[str, str]) -> str:
        if money := _MONEY.fullmatch(english):
            amount = self._money.format(self._item(money["amount"], words))
            return money["sign"] + amount.replace("¤", money["symbol"].strip())
        return _NUMERAL.sub(lambda numeral: self._numeral(numeral, words), english)

    def _numeral(self, numeral: re.Match[str], words: Mapping[str, str]) -> str:
        whole, decimals, unit = numeral.groups()
        digits = self._grouped(whole) if "," in whole else whole
        if decimals:
            digits += self._point + decimals
        if unit in self._units:
            return self._units[unit].format(digits)
        return f"{digits} {words.get(unit.strip(), unit.strip())}" if unit else digits

    def _grouped(self, whole: str) -> str:
        """In India, 1,234,567 is 12,34,567."""
        last, others = self._grouping
        digits = whole.replace(",", "")
        ends = range(len(digits) - last, 0, -others)
        groups = [digits[max(end - others, 0) : end] for end in reversed(ends)]
        return self._separator.join([*groups, digits[-last:]])

    def _compact(self, power: int, metric_prefix: str) -> str:
        """Not every language has a short name for each power of a thousand."""
        example = numbers.format_compact_decimal(2 * 10**power, locale=self._locale)
        return _pattern(example) if re.findall(r"\d", example) == ["2"] else f"{{}}{_SPACE}{metric_prefix}"

    def _date(self, moment: re.Match[str], brief: bool) -> str:
        day = date(int(moment["year"] or _LEAP_YEAR), _MONTHS.index(moment["month"]) + 1, int(moment["day"] or 1))
        if moment["day"] and moment["year"] and not brief:
            text = dates.format_date(day, "long", self._locale)
        else:
            skeleton = "y" * bool(moment["year"]) + ("MMM" if brief else "MMMM") + "d" * bool(moment["day"])
            text = dates.format_skeleton(skeleton, day, locale=self._locale)
        return text + (moment["time"] or "")


def _pattern(example: str) -> str:
    """What stands around the number 2."""
    return _DIRECTION_MARKS.sub("", example).replace("2", "{}")
