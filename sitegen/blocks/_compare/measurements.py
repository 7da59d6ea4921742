"""Groups of measurements in `compare`: each group's mean, and its distance from the baseline's."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks import Number, Undefined, Values, value
from sitegen.blocks._compare.rates import no_baseline
from sitegen.blocks._reports import cells
from sitegen.blocks._reports.estimates import Measure
from sitegen.stats.contest import check_size
from sitegen.stats.numbers import certain_sign, sqrt
from sitegen.stats.significance import Estimated, Measured, welch
from sitegen.values.columns import Column
from sitegen.values.functions import summaries


class MeasuredGroup(Values):
    """A group of measurements."""

    def __init__(self, among: "Measurements", name: str, rows: NDArray[np.intp]) -> None:
        self.among = among
        self.size = len(rows)
        self._name = name
        self._rows = rows

    def __str__(self) -> str:
        return self.name

    @cached_property
    def measurements(self) -> Column:
        return self.among.column.take(self._rows)

    @cached_property
    def _summary(self) -> Measured:
        if self.size < 2:
            raise Undefined(f"the group `{self.name}` has only one value, so its scatter is unknown")
        return Measured(self.size, self.mean, summaries.variance(self.measurements))

    @cached_property
    def _interval(self) -> tuple[Number, Number]:
        return self._summary.estimated_mean().interval(self.among.level)

    @value
    def name(self) -> str:
        """The group's name."""
        return self._name

    @value
    def count(self) -> int:
        """The number of its rows."""
        return self.size

    @value
    def mean(self) -> Number:
        """The mean of its values."""
        mean: Number = summaries.mean(self.measurements)
        return mean

    @value
    def sd(self) -> Number:
        """Their standard deviation, with n − 1 below."""
        return sqrt(self._summary.variance)

    @value
    def lower(self) -> Number:
        """The lower end of the mean's confidence interval, by Student's t."""
        return self._interval[0]

    @value
    def upper(self) -> Number:
        """Its upper end."""
        return self._interval[1]

    @value
    def difference(self) -> Measure:
        """Its mean minus the baseline's, by Welch's method."""
        baseline = self.among.baseline
        if baseline is None:
            raise no_baseline("difference")
        if baseline is self:
            return Measure(0, lambda: Estimated(0, 0), self.among.level)
        return Measure(self.mean - baseline.mean, lambda: welch(baseline._summary, self._summary), self.among.level)


class Measurements:
    def __init__(self, groups: cells.Categories, column: Column, level: Number, baseline: str | None) -> None:
        check_size(len(groups.names), 0)
        cells.numbers(column)
        self.column = column
        self.level = level
        self.groups = [MeasuredGroup(self, *pair) for pair in zip(groups.names, groups.rows(), strict=True)]
        self.baseline = next((group for group in self.groups if group.name == baseline), None)

    def leaders(self) -> list[MeasuredGroup]:
        highest = max(self.groups, key=lambda group: group.mean)
        return [group for group in self.groups if group is highest or certain_sign(group.mean, highest.mean) == 0]
