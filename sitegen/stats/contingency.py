"""Whether the rows and the columns of a table of counts are independent."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from sitegen.stats.families.chi_square import chi_square
from sitegen.stats.families.hypergeometric import hypergeometric
from sitegen.stats.intervals import AS_LIKELY
from sitegen.stats.numbers import Number, Refusal, Undefined, certain_sign, divide
from sitegen.stats.sums import total, weighted_total

FEW_EXPECTED = 5


class Contingency:
    """Rows and columns are named by their position. One that holds nothing takes no part in the tests."""

    def __init__(self, counts: Sequence[Sequence[int]]) -> None:
        self.counts = counts
        self.row_totals = [sum(row) for row in counts]
        self.column_totals = [sum(column) for column in zip(*counts, strict=True)]
        self.total = sum(self.row_totals)
        self._rows = [at for at, size in enumerate(self.row_totals) if size]
        self._columns = [at for at, size in enumerate(self.column_totals) if size]

    def expected(self, row: int, column: int) -> Number:
        return divide(self.row_totals[row] * self.column_totals[column], self.total)

    @property
    def df(self) -> int:
        return max(0, len(self._rows) - 1) * max(0, len(self._columns) - 1)

    @property
    def is_two_by_two(self) -> bool:
        return self.df == 1

    @property
    def is_sparse(self) -> bool:
        """Whether a cell expects so few that the chi-square distribution is only a rough guide."""
        return min(filter(None, self.row_totals)) * min(filter(None, self.column_totals)) < FEW_EXPECTED * self.total

    @cached_property
    def chi_square(self) -> Number:
        """Σ (O − E)² / E, which is N (Σ O² / (row's total × column's total) − 1)."""
        if not self.df:
            raise Undefined("a test of independence needs two rows and two columns that hold something")
        shares = {column: Fraction(1, self.column_totals[column]) for column in self._columns}

        def along(row: int) -> Number:
            squares = weighted_total((self.counts[row][column] ** 2, share) for column, share in shares.items())
            return divide(squares, self.row_totals[row])

        return self.total * (total(map(along, self._rows)) - 1)

    @property
    def p_value(self) -> Number:
        statistic = self.chi_square
        return chi_square(self.df).above(statistic)

    @property
    def fisher(self) -> Number:
        """The chance, given the margins, of a table that is no more likely than this one."""
        if not self.is_two_by_two:
            raise Undefined(f"`fisher` is for two by two, and this table is {len(self._rows)} by {len(self._columns)}")
        row = self._rows[0]
        # One cell fixes the table. Take one that is no larger than expected.
        column = min(self._columns, key=lambda at: self.counts[row][at] - self.expected(row, at))
        seen = self.counts[row][column]
        cell = hypergeometric(self.total, self.row_totals[row], self.column_totals[column])
        limit = cell.at(seen) * AS_LIKELY

        def is_as_rare(count: int) -> bool:
            return certain_sign(cell.at(count), limit) <= 0

        peak = (self.row_totals[row] + 1) * (self.column_totals[column] + 1) // (self.total + 2)
        if is_as_rare(peak):
            return 1
        far = bisect_left(range(cell.support[1] + 1), True, peak, key=is_as_rare)
        try:
            return cell.at_most(seen) + cell.at_least(far)
        except Refusal:
            raise Refusal("there are too many cases for `fisher`; with so many, `p_value` is as good") from None
