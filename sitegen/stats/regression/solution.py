"""What a fit comes to: coefficients, and the spread of any combination of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import flint
import numpy as np

from sitegen.stats.balls import from_ball, wide_precision
from sitegen.stats.numbers import EXACT_BITS, Approx, Number, sqrt
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.regression.design import rational


def as_number(x: flint.fmpq) -> Number:
    if x.height_bits() > EXACT_BITS:
        with wide_precision():
            return from_ball(flint.arb(x))
    return int(x.p) if x.q == 1 else Fraction(int(x.p), int(x.q))


def root(x: flint.fmpq) -> float:
    """The square root, even of a number beyond the range of floats."""
    return float(flint.arb(x).sqrt())


def give_or_take(x: Number, error: float) -> Number:
    return x + Approx.of(0, absolute=error) if error else x


@dataclass(frozen=True, eq=False)
class Solution:
    """The matrices are exact for the numbers as they were held. The two bounds allow for those numbers' errors."""

    coefficients: flint.fmpq_mat  # one column
    inverse: flint.fmpq_mat  # of the information: the coefficients' covariance, over the square of `sigma`
    slack: float = 0.0  # the error of any combination of the coefficients, over its `spread`
    distortion: float = 0.0  # the relative error of any `spread`

    def estimate(self, term: int) -> Number:
        return give_or_take(as_number(self.coefficients[term, 0]), self.slack * root(self.inverse[term, term]))

    def spread(self, term: int) -> Number:
        """The standard error of a coefficient, over `sigma`."""
        spread = sqrt(as_number(self.inverse[term, term]))
        return give_or_take(spread, self.distortion * float(spread) if self.distortion else 0)

    def along(self, rows: Sequence[Sequence[float]]) -> tuple[Floats, Floats]:
        """For drawing: the combination that each row gives, and its spread. In floats a polynomial's would cancel."""
        with wide_precision():
            points = flint.arb_mat([[rational(x) for x in row] for row in rows])
            centres = points * flint.arb_mat(self.coefficients)
            pulled = points * flint.arb_mat(self.inverse)
            squares = [
                sum((a * b for a, b in zip(left, right, strict=True)), flint.arb(0))
                for left, right in zip(pulled.tolist(), points.tolist(), strict=True)
            ]
            spreads = [float(abs(square.mid()).sqrt()) for square in squares]
        return np.array([float(x) for x in centres.entries()]), np.array(spreads)
