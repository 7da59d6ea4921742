"""The keys of one layer of `plot`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Annotated, Literal

from sitegen.blocks import Formula, Label, Mistake, Number, Parameters, Role, Within
from sitegen.blocks._tabular.sweep import MOST_COLUMNS, MOST_ROWS
from sitegen.blocks.charting.layers import COLUMNS
from sitegen.blocks.marks import mark_kind, mark_names
from sitegen.problems import Place

Data = Annotated[Formula, Role.COLUMN]


class Keys(Parameters):
    mark: Annotated[str | None, f"What is drawn: {', '.join(f'`{name}`' for name in mark_names())}."] = None
    x: Annotated[
        Data | None, "A column or a list along the horizontal axis. With `for`, an expression for each item."
    ] = None
    y: Annotated[Data | None, "The heights, or the middles of `ranges` and `band`."] = None
    low: Annotated[Data | None, "The lower ends of `ranges` and `band`."] = None
    high: Annotated[Data | None, "Their upper ends."] = None
    value: Annotated[Data | None, "What a `heatmap` shades; by default, the number of rows in each cell."] = None
    by: Annotated[Data | None, "A column that splits the mark into labelled series."] = None
    panels: Annotated[Data | None, "A column that splits the chart into small multiples."] = None
    label: Annotated[Label | None, "What the mark is called on the figure."] = None
    bins: Annotated[Formula | None, "How many bins a `histogram` has, or a list of their edges."] = None
    stacked: Annotated[bool | None, "Whether series of `bars`, `area` or `histogram` lie on top of each other."] = None
    horizontal: Annotated[bool | None, "Whether `x` runs down the side; by default, if its names are long."] = None
    of: Annotated[Formula | None, "The random quantity of a `distribution`."] = None
    shade: Annotated[
        Formula | None, "An event about it, such as `X > 2`, a test on the `x` of a `histogram`, or a range `[a, b]`."
    ] = None
    cumulative: Annotated[bool | None, "Whether to draw the chance of at most each value."] = None
    for_: Annotated[str | None, "The name of a curve's variable."] = None
    values: Annotated[
        Annotated[dict[str, Formula], Within(1, MOST_COLUMNS)] | None, "Label: an expression in the variable."
    ] = None
    in_: Annotated[list[object] | None, Within(1, MOST_ROWS), "The values that the variable takes."] = None
    from_: Annotated[Number | None, "Where a smooth curve starts, instead of `in`."] = None
    to: Annotated[Number | None, "Where it ends."] = None
    style: Annotated[Literal["lines", "dots"] | None, "Whether a curve's points are joined; by default they are."] = (
        None
    )

    def formulas(self) -> dict[str, Formula]:
        given = {key: getattr(self, key) for key in (*COLUMNS, "bins", "of", "shade")}
        return {key: formula for key, formula in given.items() if formula is not None}

    def places(self) -> dict[str, Place]:
        return {key: formula.place for key, formula in self.formulas().items()}

    @contextmanager
    def placing_mistakes(self) -> Iterator[None]:
        """At the line of the key, which inside `layers` only an expression knows."""
        try:
            yield
        except Mistake as mistake:
            places = self.places()
            if mistake.parameter in places or (places and mistake.parameter in (None, "mark")):
                mistake.place = mistake.place or places.get(mistake.parameter or "", min(places.values()))
            raise


def with_shared(layers: Sequence[Keys], shared: Keys) -> list[Keys]:
    """A key that stands beside `layers` holds for each layer that can take it."""
    given = {key.name: value for key in fields(Keys) if (value := getattr(shared, key.name)) is not None}
    taken = [_taken_by(keys, shared) for keys in layers]
    for name in given:
        if not any(name in names for names in taken):
            key = name.rstrip("_")
            raise Mistake(f"no layer takes `{key}` from here; put it in the layer that it is meant for", parameter=key)
    return [
        replace(keys, **{name: value for name, value in given.items() if name in names and getattr(keys, name) is None})
        for keys, names in zip(layers, taken, strict=True)
    ]


def _taken_by(keys: Keys, shared: Keys) -> set[str]:
    mark = keys.mark or (None if keys.values or keys.of else shared.mark)
    has_rows = mark not in ("rule", "distribution", "curve")
    names = set()
    if mark:
        with keys.placing_mistakes():
            kind = mark_kind(mark)
        names = {"mark", *kind.needs, *kind.takes} - {"label"} - (set() if has_rows else set(COLUMNS))
    if keys.values or (mark and has_rows and shared.for_ and shared.in_):
        names |= {"for_", "style"}
        if not keys.in_ and keys.to is None:
            names |= {"in_", "from_", "to"}
        if shared.for_:
            names |= {"x", "by", "panels"} if shared.in_ else {"x"}
    return names
