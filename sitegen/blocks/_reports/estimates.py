"""The values of an estimate with a standard error: a coefficient of `fit`, or a difference of means in `compare`."""

from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

from sitegen.blocks import Number, Undefined, Values, value
from sitegen.stats.numbers import divide
from sitegen.stats.significance import Estimated


class Measure(Values):
    """A coefficient, or another estimate with a standard error."""

    synonyms: ClassVar = {"t": "statistic", "z": "statistic"}

    def __init__(self, estimate: Number, with_error: Callable[[], Estimated], level: Number) -> None:
        self._estimate = estimate
        self._find_error = with_error  # which may not exist, though the estimate does
        self._level = level

    @cached_property
    def _estimated(self) -> Estimated:
        return self._find_error()

    @cached_property
    def _interval(self) -> tuple[Number, Number]:
        return self._estimated.interval(self._level)

    @value
    def estimate(self) -> Number:
        """The best estimate."""
        return self._estimate

    @value
    def se(self) -> Number:
        """Its standard error."""
        return self._estimated.se

    @value
    def lower(self) -> Number:
        """The lower end of its confidence interval."""
        return self._interval[0]

    @value
    def upper(self) -> Number:
        """Its upper end."""
        return self._interval[1]

    @value
    def statistic(self) -> Number:
        """The estimate over its standard error: t, or z for maximum likelihood."""
        return divide(self._estimate, self.se)

    @value
    def df(self) -> Number:
        """The degrees of freedom of that t."""
        if self._estimated.df is None:
            raise Undefined("this estimate is judged by the normal curve, which has no degrees of freedom")
        return self._estimated.df

    @value
    def p_value(self) -> Number:
        """The chance of an estimate at least this far from 0, on either side, if the truth were 0."""
        return self._estimated.p_value
