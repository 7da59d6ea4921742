"""What the type of a parameter or an argument can say."""

from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeAlias, Union, get_args, get_origin

from sitegen.stats.numbers import Approx, Number


class Within(NamedTuple):
    """The range of a number, or of the length of a list: `Annotated[int, Within(1, 100)]`."""

    least: int
    most: int | None = None
    ends: bool = True


class Role(Enum):
    """What a parameter is for, where its type alone does not say: `Annotated[int, Role.SEED]`."""

    LABEL = auto()  # words for the reader, in which `#` begins no comment
    SEED = auto()  # a control that feeds only seeds is offered as "Run it again"
    FILTER = auto()  # a formula that may name the very rows that it hides, so its literals stay private
    VALUE = auto()  # a formula in which any value will do, so quotes make text
    COLUMN = auto()  # the same, but quotes round a whole expression only keep it together


Label: TypeAlias = Annotated[str, Role.LABEL]
Seed: TypeAlias = Annotated[int, Role.SEED]
Count: TypeAlias = Annotated[int, Within(0)]
Probability: TypeAlias = Annotated[Number, Within(0, 1)]
Level: TypeAlias = Annotated[Number, Within(0, 1, ends=False)]

USUAL_LEVEL = Fraction(95, 100)


class One:
    """As an annotation: any one value. A function that is given many spreads over them."""


class Demand:
    """An annotation taken apart. `base` is a class, or `Literal`; any number is `Approx`, and any list `list`."""

    def __init__(
        self,
        base: Any,
        arguments: tuple[Any, ...] = (),
        notes: tuple[Any, ...] = (),
        alternatives: tuple["Demand", ...] = (),
    ) -> None:
        self.base = base
        self.arguments = arguments
        self.notes = notes
        self.alternatives = alternatives
        self.ranges = [note for note in notes if isinstance(note, Within)]

    @cached_property
    def parts(self) -> list["Demand"]:
        """What the `arguments` of a list, a tuple or a mapping demand. Annotations are slow even to look up."""
        return list(map(demand_of, self.arguments))


@cache
def demand_of(annotation: Any) -> Demand:
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        demand = demand_of(arguments[0])
        return Demand(demand.base, demand.arguments, demand.notes + arguments[1:], demand.alternatives)
    if origin in (Union, UnionType):
        options = [option for option in arguments if option is not NoneType]
        if len(options) == 1:
            return demand_of(options[0])
        is_number = set(options) <= {int, float, Fraction, Approx}
        return Demand(Approx) if is_number else Demand(object, alternatives=tuple(map(demand_of, options)))
    if origin is Sequence or (origin is tuple and arguments[-1] is ...):
        return Demand(list, arguments[:1])
    return Demand(object if annotation is Any else origin or annotation, arguments)


def is_subclass(annotation: object, base: type) -> bool:
    return isinstance(annotation, type) and base in annotation.__mro__
