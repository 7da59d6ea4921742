"""What a block shows. The page, the CSV download and the snapshot all come from a view."""

from typing import TypeAlias

from sitegen.model.charts import Chart
from sitegen.model.tables import Table

View: TypeAlias = Table | Chart
