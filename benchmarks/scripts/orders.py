"""Writes made-up orders: python orders.py ROWS FILE"""

import random
import sys
from datetime import date, timedelta

CATEGORIES = ["Books", "Garden", "Kitchen", "Office", "Toys"]
REGIONS = ["North", "South", "East", "West"]
DAYS = [str(date(2025, 1, 1) + timedelta(days)) for days in range(730)]

dice = random.Random(0)
with open(sys.argv[2], "w") as stream:
    stream.write("order,day,region,category,customer,price,count\n")
    for order in range(1, int(sys.argv[1]) + 1):
        names = (
            f"{dice.choice(DAYS)},{dice.choice(REGIONS)},{dice.choice(CATEGORIES)},Customer {dice.randrange(20_000)}"
        )
        stream.write(f"{order},{names},{dice.randrange(99, 50_000) / 100:.2f},{dice.randrange(1, 10)}\n")
