"""What a query gives."""

from collections.abc import Mapping, Sequence

from sitegen.blocks._tabular.rows import Data
from sitegen.values.columns import Column
from sitegen.values.sheet import Sheet


class Result(Data):
    def __init__(self, columns: Mapping[str, Column], unaddable: Sequence[str]) -> None:
        super().__init__(Sheet.of("the query", columns), list(columns))
        self.unaddable = unaddable  # the columns, such as averages, that have no total
