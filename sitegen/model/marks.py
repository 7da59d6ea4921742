"""What every mark is: data, and the shapes that show it. The marks themselves are in blocks/marks/."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from types import NoneType
from typing import Any, ClassVar, NamedTuple

from sitegen.model.axes import Axis, Direction
from sitegen.model.shapes import Coordinates, Shape
from sitegen.problems import Mistake
from sitegen.stats.numbers import Number
from sitegen.structs import Struct

_NO_COORDINATES = {NoneType, str, bool}


class Channel(NamedTuple):
    """One column of a mark's data: floats, with NaN for a gap, or else names, dates and times, with `None`."""

    role: str  # what a snapshot calls it
    values: Any
    along: Direction | None = None  # the axis that measures it
    heading: str = ""  # by default, the label of the axis for `x` and `y`, and otherwise the role
    axis: Axis | None = None  # how it reads, if not as `along` does

    @property
    def holds_numbers(self) -> bool:
        return hasattr(self.values, "dtype") or isinstance(next(iter(self.values), 0.0), (float, int))


class Mark(Struct, kw_only=True):
    """Something drawn. A label is written on the figure, next to its mark.

    A subclass gives `channels` and `shapes`. Its extent, label, key, pointing, download and snapshot follow from them.
    """

    label: str = ""
    colour: int | None = 0  # a position in the page's palette, or None for grey
    name: str = ""  # what the download calls it, if not its label
    key: str = ""  # what the snapshot calls it, if not the same
    panel: str = ""  # the small multiple that it is in; by default, all
    stands_for: Mapping[str, Any] | None = None  # its data by heading, where the coordinates only arrange a picture
    is_sampled: bool = False  # its points are places on a curve, and no observations
    # What stood in its place when snapshots had format 1, whose entries depend on where a curve was sampled.
    former: Callable[[], Sequence["Mark"]] | None = field(default=None, compare=False, repr=False)

    is_guide: ClassVar[bool] = False  # it helps to read the others

    def __post_init__(self) -> None:
        """Coordinates may be given as any numbers, and are drawn as floats."""
        fields = vars(self)
        for name, given in fields.items():
            if type(given) in _NO_COORDINATES:
                continue
            if isinstance(given, (list, tuple, range)):
                fields[name] = [math.nan if x is None else float(x) for x in given]
            elif hasattr(given, "floats"):
                fields[name] = given.floats()
            elif name in ("x", "y") and not hasattr(given, "dtype") and isinstance(given, Number):
                fields[name] = float(given)

    @property
    def title(self) -> str:
        return self.name or self.label or type(self).__name__.lower()

    def channels(self) -> Sequence[Channel]:
        """Its data, in columns of one length."""
        raise self._incomplete()

    def shapes(self, among: Sequence["Mark"]) -> Sequence[Shape]:
        """How it looks `among` the marks of its panel.

        The first shape has an item for each row of the data. It is what a reader points at, and bears the label.
        """
        raise self._incomplete()

    def _incomplete(self) -> Mistake:
        return Mistake(f"a `{type(self).__name__}` cannot be drawn; use a mark such as `Line` or `Dots`")


class Series(Mark):
    """A point whose y is not finite is left out."""

    x: Coordinates
    y: Coordinates

    def channels(self) -> Sequence[Channel]:
        return [Channel("x", self.x, "x"), Channel("y", self.y, "y")]
