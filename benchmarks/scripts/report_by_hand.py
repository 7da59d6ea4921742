"""The report as an analyst would script it, reading only the columns that it needs."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

orders = pd.read_csv(
    "content/orders.csv", usecols=["day", "category", "customer", "price", "count"], parse_dates=["day"]
)
orders["revenue"] = orders["price"] * orders["count"]

monthly = orders.groupby([orders["day"].dt.to_period("M"), "category"])["revenue"].sum().unstack()
monthly.plot()
plt.savefig("chart.svg")

top = orders.groupby("customer")["revenue"].sum().nlargest(10).reset_index()
table = top.to_html(index=False, float_format="${:,.2f}".format)
Path("page.html").write_text(f'<p>Revenue was ${orders["revenue"].sum():,.2f}.</p><img src="chart.svg">{table}')
