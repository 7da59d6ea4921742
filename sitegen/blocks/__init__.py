"""The block kinds, one file each, and the interface that they and a site's own kinds are written against.

A kind's file holds a docstring (the question, the formula, an example), `compute(given: Parameters) -> Values`,
and its `@view` functions, of which the first is shown by default.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sitegen.blocks import _update  # noqa: F401  (it registers a function)
from sitegen.blocks._interface import (
    DataFile,
    Formula,
    Outcomes,
    Parameters,
    Script,
    or_undefined,
    view,
)
from sitegen.model.axes import Axis
from sitegen.model.charts import Chart
from sitegen.model.marks import Channel, Mark, Series
from sitegen.model.prose import Prose
from sitegen.model.shapes import Fill, Spans, Spots, Tiles, Trace
from sitegen.model.tables import Cell, Table
from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, Number, Undefined
from sitegen.values.annotations import Count, Label, Level, Probability, Role, Seed, Within
from sitegen.values.formats import Format, reads
from sitegen.values.members import Values, function, value
from sitegen.values.random.quantity import Quantity
from sitegen.values.sheet import Sheet

if TYPE_CHECKING:
    from sitegen.blocks.marks._tint import Box
    from sitegen.blocks.marks.area import Area
    from sitegen.blocks.marks.bars import Bars
    from sitegen.blocks.marks.dots import Dots
    from sitegen.blocks.marks.line import Line
    from sitegen.blocks.marks.ranges import Ranges
    from sitegen.blocks.marks.rule import Rule
    from sitegen.blocks.marks.stems import Stems
else:

    def __getattr__(name: str) -> object:
        """A mark's file is imported only by a page that draws it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.marks.{'_tint' if name == 'Box' else name.lower()}")
        return globals().setdefault(name, getattr(module, name))


__all__ = [
    "Approx",
    "Area",
    "Axis",
    "Bars",
    "Box",
    "Cell",
    "Channel",
    "Chart",
    "Count",
    "DataFile",
    "Dots",
    "Fill",
    "Format",
    "Formula",
    "Label",
    "Level",
    "Line",
    "Mark",
    "Mistake",
    "Number",
    "Outcomes",
    "Parameters",
    "Probability",
    "Prose",
    "Quantity",
    "Ranges",
    "Role",
    "Rule",
    "Script",
    "Seed",
    "Series",
    "Sheet",
    "Spans",
    "Spots",
    "Stems",
    "Table",
    "Tiles",
    "Trace",
    "Undefined",
    "Values",
    "Within",
    "function",
    "or_undefined",
    "reads",
    "value",
    "view",
]
