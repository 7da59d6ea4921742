"""The block kinds, one file each, and the interface that they and a site's own kinds are written against.

A kind's file holds a docstring (the question, the formula, an example), `compute(given: Parameters) -> Values`,
and its `@view` functions, of which the first is shown by default.
"""

from sitegen.blocks._interface import (
    Count,
    DataFile,
    Formula,
    Label,
    Level,
    Outcomes,
    Parameters,
    Probability,
    Seed,
    Within,
    or_undefined,
    view,
)
from sitegen.model.charts import Area, Axis, Bars, Box, Chart, Dots, Line, Mark, Ranges, Rule, Series, Stems
from sitegen.model.results import Prose
from sitegen.model.tables import Cell, Table
from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx, Number, Undefined
from sitegen.values.formats import Format, reads
from sitegen.values.members import Values, function, value
from sitegen.values.sheet import Sheet

__all__ = [
    "Approx",
    "Area",
    "Axis",
    "Bars",
    "Box",
    "Cell",
    "Chart",
    "Count",
    "DataFile",
    "Dots",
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
    "Ranges",
    "Rule",
    "Seed",
    "Series",
    "Sheet",
    "Stems",
    "Table",
    "Undefined",
    "Values",
    "Within",
    "function",
    "or_undefined",
    "reads",
    "value",
    "view",
]
