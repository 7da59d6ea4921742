"""The checks of a family's arguments.

Each also passes a float array, with an entry for each run of a simulation or each place of a grid. A family that
is made of arrays answers only `mean`, `variance` and the questions on float arrays, but for `places`.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from sitegen.stats.distribution.floats import floats
from sitegen.stats.inputs import count, number, written
from sitegen.stats.numbers import Number, Refusal, divide

LARGEST_COUNT = 10**12
_OVERFLOW = 1e250
MOST_POINTS = 10_001  # of a belief about a chance


class OutOfRange(Refusal):
    """`where` marks the wrong entries of arrays. An edge is a mere 0, or an overflow: no slip, just no value."""

    def __init__(self, message: str, where: Any = None, is_edge: bool = False) -> None:
        super().__init__(message)
        self.where = where
        self.is_edge = is_edge


def checked(x: Number, what: str, rule: str, holds: Callable[[Any], Any]) -> Number:
    """`x`, if it keeps a rule. `what` names the argument for the message."""
    given: Any = x
    if not isinstance(given, np.ndarray):
        x = number(x)
        if not holds(x):
            raise OutOfRange(f"{what} must be {rule}, and {written(x)} is not", is_edge=x == 0)
        return x
    where = ~(np.isfinite(given) & holds(given))
    if where.any():
        slips = given[where & (given != 0) & ~(abs(given) > _OVERFLOW)]
        example = f"{(slips if slips.size else given[where])[0]:.3g}".replace("nan", "undefined")
        raise OutOfRange(f"{what} must be {rule}, and here it can be {example}", where, is_edge=not slips.size)
    return x


def require(holds: Any, message: str) -> None:
    """For a rule between arguments. Values that break it are ones that no data could have come from."""
    if not np.all(holds):
        raise OutOfRange(message, ~holds if isinstance(holds, np.ndarray) else None, is_edge=True)


def real(x: Number, what: str) -> Number:
    return checked(x, what, "a finite number", lambda _: True)


def positive(x: Number, what: str) -> Number:
    return checked(x, what, "above 0", lambda x: x > 0)


def beta_shape(x: Number, what: str) -> Number:
    """An argument that becomes a shape of a beta distribution, to give the tails."""
    if isinstance(x, np.ndarray):
        return positive(x, what)
    return checked(positive(x, what), what, "from 1e-8 to 1e13", lambda x: 1 <= x * 10**8 <= 10**21)


def share(x: Number, what: str) -> Number:
    return checked(x, what, "from 0 to 1", lambda x: (x >= 0) & (x <= 1))


def positive_share(x: Number, what: str) -> Number:
    return checked(x, what, "above 0 and at most 1", lambda x: (x > 0) & (x <= 1))


def whole(x: Number, what: str, least: int = 0) -> int:
    def is_whole(x: Any) -> Any:
        return x == np.floor(x) if isinstance(x, np.ndarray) else isinstance(x, int)

    found: Any = checked(x, what, f"a whole number, {least} or more", lambda x: is_whole(x) & (x >= least))
    checked(found, what, "at most 1e12", lambda x: x <= LARGEST_COUNT)
    return found  # type: ignore[no-any-return]


def quotient(top: Any, bottom: Any) -> Number:
    """`divide`, also for arrays."""
    if isinstance(top, np.ndarray | float) or isinstance(bottom, np.ndarray | float):
        return np.asarray(floats(top) / floats(bottom))  # type: ignore[return-value]
    return number(divide(top, bottom))


def reciprocal(x: Number) -> Number:
    return quotient(1, x)


def halved(x: Number) -> Number:
    return quotient(x, 2)


def prior_size(given: Number, subject: str, unit: str) -> int:
    if isinstance(given, np.ndarray):
        raise Refusal(f"{subject} a plain number of {unit}, not a random one")
    size = count(given)
    if not 2 <= size <= MOST_POINTS:
        raise Refusal(f"{subject} from 2 to {MOST_POINTS:,} {unit}, not {written(size)}")
    return size


def one_of(family: str, unnamed: Number | None, lead: str, **named: Number | None) -> tuple[str, Number]:
    """The name and value of an argument that textbooks give in two ways. `lead` is what is written before it."""
    given = [(name, value) for name, value in named.items() if value is not None]
    if len(given) == 1 and unnamed is None:
        name, value = given[0]
        return name, positive(value, f"the `{name}` of `{family}`")
    shown = "…" if unnamed is None or isinstance(unnamed, np.ndarray) else written(number(unnamed))
    ways = " or ".join(f"`{family}({lead}{name}={shown})`" for name in named)
    reason = "give only one of the two" if given else "textbooks differ here, so say which you mean"
    raise Refusal(f"{reason}: {ways}")


def weights_for(family: str, entries: int, weights: Sequence[Number] | None) -> list[Number]:
    """One weight for each entry of a list. They are equal by default."""
    if not entries:
        raise Refusal(f"`{family}` needs at least one entry")
    if weights is None:
        return [1] * entries
    if len(weights) != entries:
        raise Refusal(f"`{family}` needs one weight for each entry: it has {len(weights)} for {entries}")
    shares: list[Any] = [real(weight, "a weight") for weight in weights]
    is_any_negative = reduce(or_, (weight < 0 for weight in shares))
    is_any_positive = reduce(or_, (weight > 0 for weight in shares))
    message = "`weights` cannot be negative, or all 0"
    if np.any(is_any_negative):
        raise OutOfRange(message, is_any_negative if isinstance(is_any_negative, np.ndarray) else None)
    require(is_any_positive, message)
    return shares
