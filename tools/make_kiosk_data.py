"""Writes content/kiosks-made-up.csv, the made-up data of the report "A good summer, or good weather?".

The truth that the report should find: a degree adds 5% of a kiosk's usual sales, and the higher price takes 7% away.
"""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

FILE = Path(__file__).parent.parent / "content/kiosks-made-up.csv"
WEEKS = 18
USUAL_CONES = {"Beach": 1500, "Park": 1000, "Station": 700}  # in a week at 20 °C, at the old price
SUMMERS = [  # the first Monday, the price, the share of custom kept, and the degrees above an ordinary summer
    (date(2025, 5, 5), 3.00, 1.00, -1.0),
    (date(2026, 5, 4), 3.30, 0.93, 1.5),
]


def main() -> None:
    chance = random.Random(3)
    with FILE.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["week", "kiosk", "temperature", "price", "cones"])
        for monday, price, kept, warmth in SUMMERS:
            for week in range(WEEKS):
                seasonal = 23 - 0.06 * (week - 11) ** 2
                temperature = round(seasonal + warmth + chance.gauss(0, 1.8), 1)
                for kiosk, usual in USUAL_CONES.items():
                    cones = usual * (kept + 0.05 * (temperature - 20) + chance.gauss(0, 0.06))
                    rows.writerow([monday + timedelta(weeks=week), kiosk, temperature, f"{price:.2f}", round(cones)])


if __name__ == "__main__":
    main()
