"""A layer: one mark with its data, and those data split into series and panels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegen.blocks._words.titles import spoken
from sitegen.blocks.charting.groups import Groups, groups_of
from sitegen.blocks.marks import MarkKind, mark_kind
from sitegen.model.axes import Span
from sitegen.model.marks import Mark
from sitegen.problems import Mistake, Place
from sitegen.stats.numbers import Number
from sitegen.stats.numerical.curves import ON_ARRAYS, Effort
from sitegen.structs import Unique
from sitegen.values.columns import Column
from sitegen.values.formats import PERCENT, Format

MOST_ROWS = 5_000_000
COLUMNS = ("x", "y", "low", "high", "value", "by", "panels")
LAYER_KEYS = (*COLUMNS, "label", "bins", "stacked", "horizontal", "of", "shade", "cumulative", "between")


class Layer(Unique):
    """The keys are those of `plot`. A column may also be a list, a numpy array, or one value for all rows."""

    mark: str
    _: KW_ONLY
    x: Any = None
    y: Any = None
    low: Any = None
    high: Any = None
    value: Any = None
    by: Any = None
    panels: Any = None
    label: str = ""
    bins: int | Sequence[Any] | None = None
    stacked: bool | None = None
    horizontal: bool | None = None
    of: Any = None  # a `Distribution`, or for a curve a function from floats to floats, with NaN for no value
    shade: Sequence[Any] | None = None  # `Stretch`es or single values; for a histogram also a column of tests
    shaded_chance: Number | None = None  # where it is known already
    cumulative: bool | None = None
    between: Span | None = None  # where a curve starts and ends

    colour: int | str | None = "next"  # a position in the palette, or None for grey
    dashed: bool = False
    is_addable: bool = True  # false if `y` is written as an average or a quotient
    titles: Mapping[str, str] = field(default_factory=dict)  # by key; by default a column's name
    formats: Mapping[str, Format | None] = field(default_factory=dict)
    landmarks: Sequence[float] = ()  # where a curve may have something narrow
    effort: Effort = ON_ARRAYS
    across: Callable[[Any], Any] | None = None  # where a curve's points stand, if not at its variable
    filled: bool = False  # whether the area under a curve is
    places: Mapping[str, Place] = field(default_factory=dict)  # where the author wrote each key
    key: str = ""  # see `Mark`
    former: Callable[[], Sequence[Mark]] | None = None


class Subset(NamedTuple):
    """One series in one panel."""

    rows: NDArray[np.intp]
    series: int  # its position among the groups of `by`
    group: str
    panel: str


class LayerData:
    """A layer's columns, all of one length."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer
        self.kind = mark_kind(layer.mark)
        _check_keys(layer, self.kind)
        self.columns = _columns(layer)
        self.count = len(next(iter(self.columns.values()), ()))
        self.groups = self._groups("by")
        self.label = layer.label
        self.colours: list[int | None] = []  # of each group

    def __getitem__(self, key: str) -> Column:
        return self.columns[key]

    def __contains__(self, key: str) -> bool:
        return key in self.columns

    def title(self, key: str) -> str:
        if key == "of" and not self.layer.titles.get(key) and self.layer.mark == "distribution":
            name = str(self.layer.of)
            is_a_list = "[" in name or name.endswith("weighted points")
            return "" if is_a_list else name  # a list of values is no name, and may be private
        return self.layer.titles.get(key) or (spoken(self.columns[key].name) if key in self.columns else "")

    def format(self, key: str) -> Format | None:
        """As given, or as the column was typed in its file."""
        unit = self[key].unit if key in self else ""
        typed = PERCENT if unit == "%" else Format("money", symbol=unit) if unit else None
        return self.layer.formats.get(key) or typed

    def parts(self) -> Iterator[Subset]:
        """Panel by panel, with the rows of each in their order."""
        count = len(self.groups.names)
        if not self.count or (count == 1 and "panels" not in self):
            yield Subset(np.arange(self.count), 0, self.groups.names[0], "")
            return
        panels = self._groups("panels")
        codes = panels.of_rows * count + self.groups.of_rows
        order = np.argsort(codes, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
            panel, series = divmod(int(codes[rows[0]]), count)
            yield Subset(rows, series, self.groups.names[series], panels.names[panel])

    def looks(self, part: Subset, name: str = "") -> dict[str, Any]:
        """What every mark takes. `name` is for the download, should the series have no label."""
        label = f"{self.label}: {part.group}" if self.label and part.group else self.label or part.group
        name = "" if label else name or self.title(self.kind.about)
        own = {"key": self.layer.key and f"{self.layer.key} {part.group}".strip(), "former": self.layer.former}
        return {"label": label, "name": name, "colour": self.colours[part.series], "panel": part.panel, **own}

    def _groups(self, key: str) -> Groups:
        if key not in self or not self.count:
            return Groups([""], np.zeros(self.count, np.intp))
        groups = groups_of(self[key], self.format(key))
        title = self.title(key)
        # A bare 2 or "yes" does not say what it is.
        if title and all(isinstance(item, bool) or _is_small(item) for item in self[key].levels[0]):
            return groups._replace(names=[f"{title}: {name}" for name in groups.names])
        return groups


def as_column(given: Any) -> Column | None:
    """None for a single value."""
    if isinstance(given, np.ndarray) and given.dtype.kind in "iuf":
        return Column.reals(given) if given.dtype.kind == "f" else Column.decimals(given)
    if isinstance(given, np.ndarray | list | tuple | range):
        items = given.tolist() if isinstance(given, np.ndarray) else given
        if items and all(item is None or isinstance(item, float) for item in items):
            return Column.reals(np.array(items, float))
        return Column.of(items)
    return given if isinstance(given, Column) else None


def _is_small(item: object) -> bool:
    return hasattr(item, "denominator") and abs(item) < 1000  # type: ignore[arg-type]


def _check_keys(layer: Layer, kind: MarkKind) -> None:
    given = [key for key in LAYER_KEYS if getattr(layer, key) is not None]
    for key in kind.needs:
        if key not in given:
            raise Mistake(f"the mark `{layer.mark}` needs {' and '.join(f'`{key}`' for key in kind.needs)}")
    for key in given:
        if key not in kind.needs and key not in kind.takes:
            keys = ", ".join(f"`{key}`" for key in (*kind.needs, *kind.takes))
            raise Mistake(f"the mark `{layer.mark}` does not take `{key}`; it takes {keys}", parameter=key)


def _columns(layer: Layer) -> dict[str, Column]:
    given = {key: value for key in COLUMNS if (value := getattr(layer, key)) is not None}
    columns = {key: column for key, value in given.items() if (column := as_column(value)) is not None}
    first, count = next(((key, len(column)) for key, column in columns.items()), ("", 1))
    if count > MOST_ROWS:
        raise Mistake(f"a layer can have at most {MOST_ROWS:,} rows, and this has {count:,}", parameter=first)
    for key, value in given.items():
        if key not in columns:
            one = Column.reals([value]) if isinstance(value, float) else Column.of([value])
            columns[key] = one.take(np.zeros(count, np.intp))
        elif len(columns[key]) != count:
            raise Mistake(f"`{first}` has {count:,} values, and `{key}` has {len(columns[key]):,}", parameter=key)
    return columns
