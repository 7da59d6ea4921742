"""What do these data, or these expressions, look like?

One `mark` draws columns or lists, and several go under `layers`. [Charts](charts.md) shows each mark.

With `for` and `values`, it draws expressions over the items of `in`, or as curves between `from` and `to`. Numbers and
dates run along the horizontal axis; text, groups and named rows get a line each. A value that does not exist leaves a
gap.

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

```{plot} rolls
mark: bars
x: [1, 2, 3, 4, 5, 6]
y: [9, 12, 8, 11, 7, 13]
x_label: Face
y_label: Made-up rolls
```
````
"""

from contextlib import suppress
from typing import Annotated, Any, Literal

from sitegen.blocks import Chart, Format, Label, Mistake, Role, Values, Within, view
from sitegen.blocks._plot.keys import Keys, with_shared
from sitegen.blocks._plot.layers import layers_of
from sitegen.blocks.charting import Layer, chart_of
from sitegen.blocks.charting.layers import as_column
from sitegen.stats.numbers import Refusal

_MOST_LAYERS = 50
Pair = Annotated[tuple[object, object], Role.VALUE]


class PlotParameters(Keys):
    layers: Annotated[
        Annotated[list[Keys], Within(1, _MOST_LAYERS)] | None,
        "Several marks, each with the keys above. A key that stands beside `layers` holds for all that take it.",
    ] = None
    x_label: Annotated[Label | None, "The title of the `x` axis; by default the name of its column or variable."] = None
    y_label: Annotated[Label | None, "The same for `y`."] = None
    x_format: Annotated[Format | None, "How the `x` axis reads, such as `percent` or `month`."] = None
    y_format: Annotated[Format | None, 'The same for `y`, such as `money("$")`.'] = None
    x_range: Annotated[Pair | None, "The ends of the `x` axis, `[low, high]`; by default, what holds the marks."] = None
    y_range: Annotated[Pair | None, "The same for `y`."] = None
    log: Annotated[Literal["x", "y", "both", "true"] | None, "Which axis has a log scale; `true` means `y`."] = None


class Figure(Values):
    def __init__(self, chart: Chart) -> None:
        self.chart = chart


def compute(given: PlotParameters) -> Figure:
    layers: list[Keys] = with_shared(given.layers, given) if given.layers else [given]
    try:
        return Figure(_chart(given, layers))
    except (Mistake, Refusal):
        # An expression that needs whole numbers has values at even places between `from` and `to`, and nowhere else.
        if any(keys.values and keys.to is not None for keys in layers):
            with suppress(Mistake, Refusal):
                return Figure(_chart(given, layers, are_even=True))
        raise


@view
def plot(figure: Figure) -> Chart:
    """The marks, between two axes that suit them."""
    return figure.chart


def _chart(given: PlotParameters, written: list[Keys], are_even: bool = False) -> Chart:
    log_x, log_y = given.log in ("x", "both"), given.log in ("y", "both", "true")
    layers: list[Layer] = []
    for keys in written:
        with keys.placing_mistakes():
            layers += layers_of(keys, log_x, log_y, are_even)
    options: dict[str, Any] = {
        "x_label": given.x_label,
        "y_label": given.y_label,
        "x_format": given.x_format,
        "y_format": given.y_format,
        "x_range": given.x_range,
        "y_range": given.y_range,
        "log_x": log_x,
        "log_y": log_y,
    }
    if any(layer.horizontal for layer in layers) and all(_is_text(layer.x) for layer in layers if layer.mark != "rule"):
        # Names have no format, range or scale, so those are meant for the numbers that run across the page.
        for across, numbers in (("x_format", "y_format"), ("x_range", "y_range"), ("log_x", "log_y")):
            options[numbers] = options[numbers] or options[across]
            del options[across]
    return chart_of(layers, **options)


def _is_text(given: object) -> bool:
    column = as_column(given)
    return column is not None and len(column) > 0 and isinstance(column[0], str) and not column[0][:1].isdigit()
