"""An axis in the making. It learns from the columns that are placed on it whether it holds numbers, dates or names."""

import math
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any, Literal

import numpy as np

from sitegen.blocks.charting.groups import groups_of
from sitegen.model.axes import Axis, Direction, Span, Ticking, day_number
from sitegen.model.headings import are_years
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.stats.numbers import Undefined
from sitegen.stats.numerical.floats import Floats, ends_of
from sitegen.values import orders
from sitegen.values.arrays.plain import Reals
from sitegen.values.cells import CellText, is_missing, known_of
from sitegen.values.columns import Column
from sitegen.values.dates import Month, as_date
from sitegen.values.formats import Code, Format, as_given

Holding = Literal["numbers", "dates", "times", "names"]
_WRITTEN_DATE = lazy_pattern(r"\d{4}-\d\d(-\d\d([T ][\d:]+)?)?")
_DAY = 24 * 3600


class Ruler:
    def __init__(
        self,
        direction: Direction,
        label: str | None = None,
        format: Format | None = None,
        range: Sequence[Any] | None = None,
        is_log: bool = False,
    ) -> None:
        self.direction = direction
        self.label = label
        self.format = format
        self.range = range
        self.is_log = is_log
        self.holds: Holding | None = None
        self.names: dict[str, int] = {}
        self.titles: list[str] = []
        self.extent: Span | None = None
        self.is_whole = True
        self._formats: list[Format | None] = []

    @property
    def title(self) -> str:
        """What all that is on it is called, if it has one name."""
        return self.titles[0] if len(self.titles) == 1 else ""

    def call(self, title: str, format: Format | None = None) -> None:
        """Says what a layer shows on this axis."""
        if title and title not in self.titles:
            self.titles.append(title)
        self._formats.append(format)

    def place(self, column: Column, may_name: bool = False) -> Floats:
        """Where the items stand, with NaN for a missing one. If it `may_name`, a word among numbers makes all names."""
        first = _first(column)
        if self.holds == "names" or (may_name and isinstance(first, bool)):
            return self.name(column)
        try:
            numbers = column.floats()
        except Mistake:
            if not any(isinstance(item, str | date | time) for item in column.levels[0]):
                raise
            return self._place_others(column, may_name)
        if isinstance(first, Code):
            self._formats.append(Format("year"))
        return self.measure(numbers)

    def measure(self, numbers: Floats, holding: Holding = "numbers", is_whole: bool = True) -> Floats:
        """Takes note of numbers that are drawn."""
        known = numbers[np.isfinite(numbers)]
        if not known.size:
            return numbers
        self._hold(holding)
        low, high = map(float, ends_of(known))
        self.widen((low, high))
        self.is_whole = self.is_whole and is_whole and low.is_integer() and bool((np.floor(known) == known).all())
        return numbers

    def widen(self, span: Span) -> None:
        low, high = self.extent or span
        self.extent = min(low, span[0]), max(high, span[1])

    def name(self, column: Column) -> Floats:
        """Places the items as categories, whatever they are."""
        self._hold("names")
        names, of_rows = groups_of(column, self.format)
        return np.array([self.names.setdefault(name, len(self.names)) for name in names], float)[of_rows]

    def limits(self) -> Span | None:
        """Those that the author gave."""
        if self.range is None:
            return None
        key = f"{self.direction}_range"
        own = Ruler(self.direction)
        ends = own.place(Column.of(self.range)).tolist()
        if len(ends) != 2 or not ends[0] < ends[1] or own.holds == "names":
            raise Mistake(f"`{key}` takes two numbers or dates, the lower first", parameter=key)
        if self.holds not in (None, own.holds):
            raise Mistake(f"`{key}` gives {own.holds}, and this axis holds {self.holds}", parameter=key)
        return ends[0], ends[1]

    def axis(self) -> Axis:
        shared = self.title
        label = shared if self.label is None else self.label
        format = self._format(shared)
        if self.is_log and self.holds not in (None, "numbers"):
            raise Mistake(f"a log scale needs numbers, and `{self.direction}` holds {self.holds}", parameter="log")
        if self.is_log and self.extent and self.extent[0] <= 0 and not self.range:
            least = as_given(float(f"{self.extent[0]:.6g}"))
            what = f"`{shared or self.direction}` is not above 0 everywhere (it goes down to {least})"
            raise Mistake(f"{what}, so a log scale cannot show it", parameter="log")
        ticks: Ticking = "counts" if self.is_whole and not (format and format.name == "percent") else "numbers"
        if self.holds == "dates" or self.holds == "times":
            ticks = self.holds
        scale: Literal["log", "linear"] = "log" if self.is_log else "linear"
        limits = self.limits()
        return Axis(
            label,
            limits=limits,
            scale=scale,
            ticks=ticks,
            names=list(self.names),
            format=format,
            is_pinned=bool(limits),
        )

    def _format(self, title: str) -> Format | None:
        if self.format:
            is_for_dates = self.format.name in ("date", "month")
            if self.holds != "names" and self.format.name != "year" and is_for_dates != (self.holds == "dates"):
                key = f"{self.direction}_format"
                raise Mistake(
                    f"`{self.format.name}` is no format for {self.holds}, which this axis holds", parameter=key
                )
            return self.format
        formats = {format for format in self._formats if format}
        if len(formats) == 1:
            return formats.pop()
        shows_years = self.is_whole and self.extent and are_years(title, *self.extent)
        return Format("year") if shows_years else None

    def _hold(self, holding: Holding) -> None:
        if self.holds not in (None, holding):
            raise Mistake(f"one axis cannot hold both {self.holds} and {holding}, as `{self.direction}` would here")
        self.holds = holding

    def _place_others(self, column: Column, may_name: bool) -> Floats:
        items, codes = column.levels
        moments = [None if is_missing(item) else _moment(item, may_name) for item in items]
        others = [item for item, moment in zip(items, moments, strict=True) if moment is None and not is_missing(item)]
        if others:
            is_mixed = len(others) < sum(not is_missing(item) for item in items) or not all(map(_is_word, others))
            for cell in (item for item in others if isinstance(item, CellText)):
                if cell.doubt or (not may_name and (is_mixed or cell.known.mend)):
                    raise cell.is_not("a date" if any(moments) else "a number")
            if is_mixed and not may_name:
                raise Mistake(f"`{self.direction}` must hold only numbers, only dates or only names")
            return self.name(column)
        known = [moment for moment in moments if moment is not None]
        if len({isinstance(moment, time) for moment in known}) > 1:
            raise Mistake(f"`{self.direction}` cannot hold both dates and times of day")
        if all(isinstance(moment, Month) for moment in known):
            self._formats.append(Format("month"))
        elif all(type(moment) is date for moment in known) and len(known) > 1:
            self._formats.append(Format("date"))
        days = np.array(_day_numbers(moments))[codes]
        return self.measure(days, "times" if isinstance(known[0], time) else "dates")


def _first(column: Column) -> object:
    """To tell tests and codes from plain numbers, which is all that `Reals` hold."""
    try:
        return column[0] if len(column) and not isinstance(column.array, Reals) else None
    except Undefined:
        return None


def _is_word(item: object) -> bool:
    return isinstance(item, str)


def _moment(item: object, may_name: bool) -> date | time | None:
    if isinstance(item, date | time):
        return item
    if type(item) is str and _WRITTEN_DATE.fullmatch(item):
        return as_date(item)
    if isinstance(item, str) and known_of(item).order is orders.time_of_day and not may_name:
        seconds = orders.time_of_day(item)
        if seconds is not None and 0 <= seconds < _DAY:
            return time(int(seconds // 3600), int(seconds // 60 % 60), int(seconds % 60), int(seconds % 1 * 10**6))
    return None


def _day_numbers(moments: list[date | time | None]) -> list[float]:
    """Moments in several zones are all read on the clock of the first."""
    zone = next((moment.tzinfo for moment in moments if isinstance(moment, datetime) and moment.tzinfo), None)
    local = (each.astimezone(zone) if isinstance(each, datetime) and each.tzinfo else each for each in moments)
    return [math.nan if moment is None else day_number(moment) for moment in local]
