"""How a kind declares its parameters, values and views."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, NamedTuple, Protocol, TypeAlias, TypeVar, dataclass_transform

from sitegen.model.results import View
from sitegen.stats.numbers import Number, Undefined
from sitegen.values.formats import Format
from sitegen.values.sheet import Sheet

T = TypeVar("T")
Drawing = TypeVar("Drawing", bound=Callable[[Any], View])


class Within(NamedTuple):
    """The range of a number, or of the length of a list: `Annotated[int, Within(1, 100)]`."""

    least: int
    most: int | None = None
    ends: bool = True


class Role(Enum):
    """What a parameter is for, where its type alone does not say: `Annotated[int, Role.SEED]`."""

    LABEL = auto()  # words for the reader, in which `#` begins no comment
    SEED = auto()  # a control that feeds only seeds is offered as "Run it again"


Label: TypeAlias = Annotated[str, Role.LABEL]
Seed: TypeAlias = Annotated[int, Role.SEED]
Count: TypeAlias = Annotated[int, Within(0)]
Probability: TypeAlias = Annotated[Number, Within(0, 1)]
Level: TypeAlias = Annotated[Number, Within(0, 1, ends=False)]


class Outcomes(tuple[bool, ...]):
    """Trials in order, written as letters (`HHTH`, `0110`), a list or a column."""

    __slots__ = ()


class DataFile(Protocol):
    """A file that the author named. The build reads it, and so knows when the numbers must be computed again."""

    def sheet(self, name: str | None = None) -> Sheet: ...


class Formula(Protocol):
    """An expression that the kind evaluates itself, giving it variables: `formula(h=3, n=7)`."""

    @property
    def format(self) -> Format | None: ...

    @property
    def written(self) -> str: ...

    def __call__(self, **variables: object) -> object: ...

    def requires(self, variable: str) -> tuple[str, object] | None:
        """(`x`, y) if the formula can hold only where `variable.x == y`. It lets a search skip rows."""


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True)
class Parameters:
    """What an author may write in a block. Each field is `name: Annotated[type, "What it means."] = default`.

    The type decides how the author's words are read: `str` and `Literal` are text; `list`, `tuple`, `dict`
    and nested `Parameters` are structure; anything else is an expression. Write `from_` for a key `from`.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


def view(draw: Drawing) -> Drawing:
    """Marks a function from the kind's values to a `Table` or a `Chart`. The view takes the function's name."""
    vars(draw)["is_view"] = True
    return draw


def or_undefined(compute: Callable[[], T]) -> T | None:
    """For a table's cell: the value, or `None` where it does not exist."""
    try:
        return compute()
    except Undefined:
        return None
