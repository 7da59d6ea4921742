"""One column of a simulation, as its views describe it."""

from fractions import Fraction
from functools import cached_property

from sitegen.blocks import Cell, Mistake, Number, or_undefined, reads
from sitegen.blocks._words.phrases import counted, entry
from sitegen.blocks._words.titles import spoken
from sitegen.model.tables import Entry
from sitegen.stats.numbers import divide, sqrt
from sitegen.values.columns import Column
from sitegen.values.formats import DEFAULT, PERCENT, Format, telling_apart
from sitegen.values.functions.summaries import mean, quantile, sd

SUMMARIES = ("Mean", "Simulation error", "Standard deviation", "2.5%", "Median", "97.5%")
_QUANTILES = (Fraction(1, 40), Fraction(1, 2), Fraction(39, 40))
_ERROR = Format("sig", 2)


class Results:
    def __init__(self, column: Column) -> None:
        self.column = column
        self.title = spoken(column.name)
        self.runs = counted(len(column), "run")
        first = column[0]
        self.is_a_test = isinstance(first, bool)
        self.is_numeric = isinstance(first, Number)
        self.format = PERCENT if self.is_a_test else DEFAULT

    @cached_property
    def mean(self) -> Number:
        if not self.is_numeric:
            raise Mistake(f"`{self.column.name}` holds no numbers; choose another", parameter="column")
        found: Number = mean(self.column)
        return found

    @cached_property
    def sd(self) -> Number | None:
        return or_undefined(lambda: sd(self.column))

    @cached_property
    def error(self) -> Number | None:
        """The standard error of the mean. Runs that all agree do not show that a rare event never happens."""
        return divide(self.sd, sqrt(len(self.column))) if self.sd else None

    @property
    def _format_of_mean(self) -> Format:
        """Rounding must not cost more than the error that is stated beside it."""
        margin = 2 * (self.error or 0)
        return telling_apart([self.mean - margin, self.mean, self.mean + margin], self.format)

    def in_words(self) -> str:
        if not self.is_numeric:
            return ""
        if self.is_a_test and not self.error:
            return f"It holds in {'every' if self.mean else 'no'} run."
        start = "It holds in" if self.is_a_test else "The mean is"
        error = f", with a simulation error of {self._error_in_words(self.error)}" if self.error else ""
        return f"{start} {reads(self.mean, self._format_of_mean)}{error}."

    def summaries(self) -> list[Cell | Entry]:
        if self.is_a_test:
            return [Cell(self.mean, PERCENT), Cell(self.error, PERCENT) if self.error else "", "", "", "", ""]
        quantiles = [quantile(self.column, q) for q in _QUANTILES]
        format = telling_apart(quantiles)
        cells = [Cell(entry(x), format) for x in quantiles]
        error: Cell | str = Cell(self.error, _ERROR) if self.error else ""
        return [Cell(entry(self.mean), self._format_of_mean), error, entry(self.sd), *cells]

    def _error_in_words(self, error: Number) -> str:
        return f"{reads(100 * error, _ERROR)} points" if self.is_a_test else reads(error, _ERROR)
