"""A chart as a view: marks between two axes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from sitegen.stats.numbers import Number

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "Sequence[float] | NDArray[Any]"


@dataclass(frozen=True)
class Axis:
    label: str = ""
    _: KW_ONLY
    limits: tuple[float, float] | None = None  # by default, whatever holds the marks; they are cut off outside
    scale: Literal["linear", "log"] = "linear"
    ticks: Literal["numbers", "counts", "percent", "dates", "none"] = "numbers"  # a date is its `toordinal()`
    names: Sequence[str] = ()  # categories at 0, 1, 2…, from the left or from the top


@dataclass(frozen=True, kw_only=True)
class Mark:
    """Something drawn. A label is written on the figure, next to its mark."""

    label: str = ""
    colour: int | None = 0  # a position in the page's palette, or None for grey
    name: str = ""  # what the download calls it, if not its label
    key: str = ""  # what the snapshot calls it, if not the same

    def __post_init__(self) -> None:
        """Coordinates may be given as any numbers, and are drawn as floats."""
        for name, given in vars(self).items():
            if isinstance(given, list | tuple | range):
                vars(self)[name] = [math.nan if x is None else float(x) for x in given]
            elif name in ("x", "y") and isinstance(given, Number):
                vars(self)[name] = float(given)

    @property
    def title(self) -> str:
        return self.name or self.label or type(self).__name__.lower()


@dataclass(frozen=True)
class Series(Mark):
    """A point whose y is not finite is left out."""

    x: Floats
    y: Floats


@dataclass(frozen=True)
class Line(Series):
    _: KW_ONLY
    dashed: bool = False
    dots: bool = False


@dataclass(frozen=True)
class Area(Series):
    """The shaded region between a curve and zero."""


@dataclass(frozen=True)
class Bars(Series):
    """Bars from zero, at whole x. Several in one chart stand side by side."""


@dataclass(frozen=True)
class Stems(Series):
    """Masses on single points: a thin line from zero with a dot on top."""


@dataclass(frozen=True)
class Dots(Series):
    _: KW_ONLY
    hollow: bool = False
    large: bool = False


@dataclass(frozen=True)
class Ranges(Mark):
    """Intervals: horizontal at heights `at`, or `upright` at those x. `middle` puts a dot on each."""

    at: Floats
    low: Floats
    high: Floats
    middle: "Floats | None" = None
    _: KW_ONLY
    upright: bool = False
    dashed: bool = False


@dataclass(frozen=True, kw_only=True)
class Rule(Mark):
    """A reference line right across the chart, at one x or one y."""

    x: float | None = None
    y: float | None = None
    colour: int | None = None


@dataclass(frozen=True, kw_only=True)
class Box(Mark):
    """A tinted rectangle behind the other marks."""

    x: tuple[float, float]
    y: tuple[float, float]
    colour: int | None = None


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    caption: str = ""
    description: str = ""  # the alternative text, if the caption does not say what the picture shows
    aspect: float = 0.58  # height over width; a chart with `y.names` grows to hold them


def curves_of(chart: Chart) -> Iterator[tuple[Mark, dict[str, "Floats"]]]:
    """Each mark that stands for computed numbers, with its coordinates."""
    for mark in chart.marks:
        if isinstance(mark, Series):
            yield mark, {"x": mark.x, "y": mark.y}
        elif isinstance(mark, Ranges):
            middle = {} if mark.middle is None else {"middle": mark.middle}
            yield mark, {"x" if mark.upright else "y": mark.at, "low": mark.low, **middle, "high": mark.high}
