"""What do these tables say, once they are joined, grouped or ranked?

Runs one DuckDB `select` over the `data`, `query` and `simulate` blocks above it. `$name` is a parameter or a `let`
value. The result is a table like theirs, and shows nothing unless `show: table` asks it to.

````markdown
```{data} orders
file: orders.csv
```

```{query} best
sql: |
  select customer, sum(price * count) as revenue
  from orders
  group by customer order by revenue desc limit 2
show: table
formats: {revenue: money("$")}
total: true
```

The best customer is {{ best.customer[0] }}.
````

With this made-up `orders.csv` beside the article:

```csv content/orders.csv
customer,price,count
Elm,19.99,3
Oak,0.10,7
Fir,250.00,1
Elm,0.20,1
```
"""

from typing import Annotated

from sitegen.blocks import Parameters, Script, Sheet, Table, view
from sitegen.blocks._rows import Data, table_of

SHOWN_BY_DEFAULT = False


class Question(Parameters):
    sql: Annotated[Script, "One `select`, in DuckDB's dialect."]


def compute(given: Question) -> Data:
    from sitegen.blocks._query.running import result_of  # listing the kinds must not import DuckDB

    columns = result_of(given.sql)
    return Data(Sheet.of("the query", columns), list(columns))


@view
def table(result: Data) -> Table:
    """The rows of the result."""
    return table_of(result, f"{', '.join(result.shown)}.", "keep fewer with `limit`")
