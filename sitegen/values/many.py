"""Values that stand for many at once, and how an operation written for single values spreads over them.

A `Column` has many items, a `Batch` many cases (the rows of a filter, the runs of a simulation), and a `Quantity`
many outcomes. Nothing here needs numpy.
"""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, ClassVar, Literal

from sitegen.problems import Mistake
from sitegen.stats.numbers import Refusal
from sitegen.structs import Unique


class NotSingle(Mistake):
    """Many values stood where only one will do. Whoever can try again with one at a time catches this."""


class Failed(Unique):
    """A value that could not be computed. It is an error only if it is used, which an `if` may prevent."""

    error: Mistake | Refusal


def attempted(compute: Callable[..., object], *operands: object) -> object:
    try:
        return compute(*operands)
    except NotSingle:
        raise
    except (Mistake, Refusal) as error:
        return Failed(error)


def succeeded(value: Any) -> Any:
    if isinstance(value, Failed):
        raise value.error
    return value


class Many:
    noun: ClassVar[str]
    rank: ClassVar[int]  # among the operands of one operation, the highest takes charge
    varies: ClassVar[bool] = True  # false for a column, which is also one known value

    @abstractmethod
    def spread(self, operation: "Operation", operands: Sequence[object]) -> Any:
        """The result of an operation that has this among its operands."""

    @abstractmethod
    def is_not(self, wanted: str) -> NotSingle:
        """The error for standing where a single value is needed."""

    def as_column(self) -> "Many":
        """The same, to work on item by item."""
        return self

    def items_of_each(self) -> Sequence[object]:
        """What a loop over it goes through."""
        raise self.is_not("a list")

    def presence(self) -> Iterable[object]:
        """For each of those items, the test of whether it is there: some cases may have fewer."""
        return repeat(True)

    def may_filter(self) -> bool:
        """Whether it can be the test of a loop."""
        return False

    def filtered(self, items: Sequence[object], tests: Sequence[object]) -> "Many":
        """The list that a loop makes, if this is among its tests."""
        raise self.is_not("a test such as `x > 0`")

    def as_single(self) -> object:
        """What it means where only a single value will do. By default that is still itself."""
        return self


class _OnlyByDescent(ABCMeta):
    """Nothing is registered as such a class, so `isinstance` need not ask about that, which is several times slower."""

    __instancecheck__ = type.__instancecheck__


class Listing(Sequence[Any], metaclass=_OnlyByDescent):
    """A list whose items are made as they are asked for."""


def varies(value: object) -> bool:
    return isinstance(value, Many) and value.varies


class Operation(Unique):
    """A function of single values. Arrays and random quantities know the common ones by `name`."""

    name: str
    single: Callable[..., Any]
    whole: frozenset[int] = frozenset()  # the operands that it takes as whole lists, and not item by item
    gives: Literal["item", "as many", "anything"] = "item"  # for a whole list: what that becomes
    on_floats: str = ""  # the numpy function that does the same, if there is one
    may_take_batches: bool = False  # whether `single` is an author's expression, which may spread by itself

    def __call__(self, *operands: Any) -> Any:
        in_charge = None
        for operand in operands:
            if isinstance(operand, Many) and (in_charge is None or operand.rank > in_charge.rank):
                in_charge = operand
        return self.single(*operands) if in_charge is None else in_charge.spread(self, operands)


def operation(
    *, whole: Sequence[int] = (), gives: Literal["item", "as many", "anything"] = "item"
) -> Callable[[Callable[..., Any]], Operation]:
    return lambda single: Operation(single.__name__.strip("_"), single, frozenset(whole), gives)
