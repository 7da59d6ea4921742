"""What do these expressions look like?

Draws each of `values` over the items of `in`, or as a smooth curve between `from` and `to`. Numbers and dates run
along the horizontal axis; text, groups and named rows get a line each. A value that does not exist leaves a gap.

````markdown
```{plot} variance
for: p
from: 0
to: 1
values:
  10 trials: p * (1 - p) / 10
  40 trials: p * (1 - p) / 40
y_label: Variance of the frequency
```
````
"""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal

from sitegen.blocks import Axis, Chart, Dots, Label, Line, Mark, Mistake, Number, Values, Within, reads, view
from sitegen.blocks._sweep import MOST_ROWS, Sweep, swept
from sitegen.values.cells import CellText
from sitegen.values.formats import Code

_STEPS = 120
_MOST_DOTTED = 30


class Curves(Sweep):
    in_: Annotated[list[object] | None, Within(1, MOST_ROWS), "The values that the variable takes."] = None
    from_: Annotated[Number | None, "Where a smooth curve starts, instead of `in`."] = None
    to: Annotated[Number | None, "Where it ends."] = None
    x_label: Annotated[Label | None, "The variable's axis label; by default its name."] = None
    y_label: Annotated[Label, "The values' axis label."] = ""
    log: Annotated[Literal["x", "y", "both", "true"] | None, "Which axis has a log scale; `true` means `y`."] = None
    style: Annotated[Literal["lines", "dots"], "Whether the points are joined."] = "lines"

    def scale(self, axis: str) -> Literal["linear", "log"]:
        return "log" if self.log in (axis, "both") or (self.log, axis) == ("true", "y") else "linear"


class Points(Values):
    def __init__(self, given: Curves, items: Sequence[object]) -> None:
        self.given = given
        self.names = given.names(items)
        self.heights = {label: [_height(y, label) for y in column] for label, column in swept(given, items).items()}


def compute(given: Curves) -> Points:
    if given.in_ and given.from_ is None and given.to is None:
        return Points(given, given.in_)
    if given.in_ or given.from_ is None or given.to is None:
        raise Mistake("give either `in`, or both `from` and `to`")
    start, end = given.from_, given.to
    if not start < end:
        raise Mistake(f"`to` must be above `from`, and {reads(end)} is not above {reads(start)}", parameter="to")
    if given.scale("x") == "linear":
        return Points(given, [start + (end - start) * Fraction(step, _STEPS) for step in range(_STEPS + 1)])
    if float(start) <= 0:
        raise Mistake("a log scale must start above 0", parameter="from")
    between = [start * Fraction(f"{(float(end) / float(start)) ** (step / _STEPS):.9g}") for step in range(_STEPS)]
    return Points(given, [*between, end])


def _height(entry: object, label: str) -> float:
    if isinstance(entry, CellText):
        raise entry.is_not("a number")
    if entry is not None and not isinstance(entry, Number):
        raise Mistake(f"`{label}` must give numbers to be drawn", parameter="values")
    return math.nan if entry is None else float(entry)


@view
def plot(points: Points) -> Chart:
    """One labelled curve, or set of dots, for each expression."""
    given, names = points.given, points.names
    if given.in_ and given.scale("y") == "log":
        for label in (label for label, column in points.heights.items() if any(y <= 0 for y in column)):
            raise Mistake(f"`{label}` is not above 0 everywhere, so a log scale cannot show it")
    formats = {formula.format and formula.format.name for formula in given.values.values()}
    heights = Axis(given.y_label, scale=given.scale("y"), ticks="percent" if formats == {"percent"} else "numbers")
    heading = given.heading if given.x_label is None else given.x_label

    def marks(make: Callable[..., Mark]) -> list[Mark]:
        series = enumerate(points.heights.items())
        return [make(y, label=label, colour=colour, key=given.values[label].written) for colour, (label, y) in series]

    if all(isinstance(name, str) for name in names):
        dots = marks(lambda y, **looks: Dots(y, range(len(y)), **looks))
        return Chart(heights, Axis(names=[str(name) for name in names]), dots, given.caption(heading))
    if all(isinstance(name, Code) for name in names):
        names = [date(int(str(year)), 1, 1) for year in names]
    x = [_position(name, isinstance(names[0], date)) for name in names]
    order = sorted(range(len(x)), key=x.__getitem__)
    x = [x[i] for i in order]
    shape = Dots if given.style == "dots" else partial(Line, dots=len(x) <= _MOST_DOTTED)
    curves = marks(lambda y, **looks: shape(x, [y[i] for i in order], **looks))
    are_counts = all(isinstance(name, int) for name in names)
    ticks: Literal["dates", "counts", "numbers"] = "counts" if are_counts else "numbers"
    if isinstance(names[0], date):
        ticks = "dates"
    return Chart(Axis(heading, scale=given.scale("x"), ticks=ticks), heights, curves, given.caption(heading))


def _position(name: object, among_dates: bool) -> float:
    if among_dates and isinstance(name, date):
        return name.toordinal() + ((name.hour * 60 + name.minute) / 1440 if isinstance(name, datetime) else 0)
    if not among_dates and isinstance(name, Number):
        return float(name)
    if isinstance(name, CellText):
        raise name.is_not("a date" if among_dates else "a number")
    raise Mistake("`in` must hold only numbers, only dates or only names", parameter="in")
