"""What a fit comes to: coefficients, and the spread of any combination of them."""

import flint
import numpy as np

from sitegen.stats.balls import from_ball, from_rational, wide_precision
from sitegen.stats.numbers import EXACT_BITS, Approx, Number, sqrt
from sitegen.stats.numerical.floats import Floats
from sitegen.structs import Unique

_MOST_CANCELLED = 1e4


def as_number(x: flint.fmpq) -> Number:
    if x.height_bits() > EXACT_BITS:
        with wide_precision():
            return from_ball(flint.arb(x))
    return int(x.p) if x.q == 1 else from_rational(x)


def root(x: flint.fmpq) -> float:
    """The square root, even of a number beyond the range of floats."""
    return float(flint.arb(x).sqrt())


def give_or_take(x: Number, error: float) -> Number:
    return x + Approx.of(0, absolute=error) if error else x


class Solution(Unique):
    """The matrices are exact for the numbers as they were held. The two bounds allow for those numbers' errors."""

    coefficients: flint.fmpq_mat  # one column
    inverse: flint.fmpq_mat  # of the information: the coefficients' covariance, over the square of `sigma`
    slack: float = 0.0  # the error of any combination of the coefficients, over its `spread`
    distortion: float = 0.0  # the relative error of any `spread`

    def estimate(self, term: int) -> Number:
        error = self.slack * root(self.inverse[term, term]) if self.slack else 0
        return give_or_take(as_number(self.coefficients[term, 0]), error)

    def spread(self, term: int) -> Number:
        """The standard error of a coefficient, over `sigma`."""
        spread = sqrt(as_number(self.inverse[term, term]))
        return give_or_take(spread, self.distortion * float(spread) if self.distortion else 0)

    def along(self, rows: Floats) -> tuple[Floats, Floats]:
        """For drawing: the combination that each row gives, and its spread."""
        return self._along_in_floats(rows) or self._along_in_balls(rows)

    @np.errstate(all="ignore")
    def _along_in_floats(self, rows: Floats) -> tuple[Floats, Floats] | None:
        """Nothing where the terms cancel, as those of a polynomial do, or leave the range of floats."""
        coefficients = np.array(flint.arb_mat(self.coefficients).entries(), float)
        inverse = np.array(flint.arb_mat(self.inverse).tolist(), float)
        centres = rows @ coefficients
        squares = (rows @ inverse * rows).sum(axis=1)
        sizes = abs(rows)
        square_sizes = (sizes @ abs(inverse) * sizes).sum(axis=1)
        keeps_centres = (sizes @ abs(coefficients)).max() < _MOST_CANCELLED * (centres.max() - centres.min())
        keeps_squares = (square_sizes < _MOST_CANCELLED * squares).all() and inverse.diagonal().min() > 1e-290
        return (centres, np.sqrt(squares)) if keeps_centres and keeps_squares else None

    def _along_in_balls(self, rows: Floats) -> tuple[Floats, Floats]:
        with wide_precision():
            points = flint.arb_mat(rows.tolist())
            centres = points * flint.arb_mat(self.coefficients)
            pulled = points * flint.arb_mat(self.inverse)
            squares = [
                sum((a * b for a, b in zip(left, right, strict=True)), flint.arb(0))
                for left, right in zip(pulled.tolist(), points.tolist(), strict=True)
            ]
            spreads = [float(abs(square.mid()).sqrt()) for square in squares]
        return np.array([float(x) for x in centres.entries()]), np.array(spreads)
