"""A report on a large CSV file, as a whole cold build beside scripts that make only the same three things.

python benchmarks/report.py [REPEATS [MILLIONS OF ROWS ...]]

To add a peer, put its script in `scripts/` and name it in `SCRIPTS`.
"""

import re
import shutil
import sys
from pathlib import Path
from statistics import median

from timing import SITEGEN, WORK, Cost, python_with, show_head, show_row, timed

ROOT = WORK / "report"
HERE = Path(__file__).parent
# Each takes the CSV file, and writes `report.html` and `chart.svg`. Beside it are the packages that it needs.
SCRIPTS = {"pandas and matplotlib": ("report_pandas.py", ["pandas", "matplotlib"])}


def write_orders(rows: int) -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    (ROOT / "content").mkdir(parents=True)
    shutil.copy(HERE / "scripts/report.md", ROOT / "content")
    # In a process of its own, since a child's peak memory starts from its parent's.
    timed([sys.executable, HERE / "scripts/orders.py", str(rows), "content/orders.csv"], ROOT)


def findings(page: str) -> list[str]:
    """The total and the top ten."""
    return re.findall(
        r"Customer \d+|\$[\d,]+\.\d\d",
        re.sub(r"(?s)<head>.*?</head>|<svg.*?</svg>|<[^>]*>", "", ROOT.joinpath(page).read_text()),
    )


def sitegen() -> Cost:
    for made in ("site", ".sitegen_cache"):
        shutil.rmtree(ROOT / made, ignore_errors=True)
    return timed([*SITEGEN, "build"], ROOT)


def peer(name: str) -> Cost:
    script, packages = SCRIPTS[name]
    cost = timed([python_with(packages), HERE / "scripts" / script, "content/orders.csv"], ROOT)
    theirs = findings("report.html")
    assert len(theirs) == 21 and theirs == findings("site/report/index.html"), f"{name} found other numbers"
    return cost


def summary(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def main(repeats: int = 5, *millions: int) -> None:
    WORK.mkdir(exist_ok=True)
    show_head("Rows", "Tool", "Time", "Processor time", "Largest process", "Time over sitegen's")
    for rows in [1000, *(count * 10**6 for count in millions or (1, 10))]:
        write_orders(rows)
        # The tools take turns, so that a busy spell of the machine hits them all.
        rounds = [[sitegen(), *map(peer, SCRIPTS)] for _ in range(repeats)]
        costs = [summary(list(column)) for column in zip(*rounds, strict=True)]
        for name, cost in zip(["sitegen", *SCRIPTS], costs, strict=True):
            times = f"{cost.seconds:.2f} s", f"{cost.processor_seconds:.2f} s"
            show_row(f"{rows:,}", name, *times, f"{cost.megabytes:.0f} MB", f"{cost.seconds / costs[0].seconds:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
