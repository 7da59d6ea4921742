"""Prints the tables of docs/benchmarks.md, or only the rows that are named."""

from argparse import ArgumentParser
from itertools import chain

import beside_scripts
import beside_zensical
from scale import growth
from timing import WORK

# By name: the work, its peer, how to time both, and how many times.
COMPARISONS = {
    "cold": ("Cold, 100 articles", "Zensical", beside_zensical.cold, 3),
    "prose": ("One prose edit", "Zensical", beside_zensical.prose_edit, 5),
    "parameter": ("One parameter edit", "Zensical", beside_zensical.parameter_edit, 5),
    "book": ("Cold, a book of 30 chapters", "Zensical", beside_zensical.book, 3),
    "report": ("A report on a million rows", "pandas, matplotlib", beside_scripts.report, 5),
    "bootstrap": ("20,000 bootstrap means of 1,000 values", "numpy, matplotlib", beside_scripts.bootstrap, 5),
    "dice": ("The exact sum of 300 dice", "icepool, matplotlib", beside_scripts.dice, 5),
}
NAMES = [*COMPARISONS, "serve", "growth"]


def show_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def show_head(*names: str, words: int = 1) -> None:
    """The first columns hold `words`, and the others numbers."""
    print()
    show_row(*names)
    print("|---" * words + "|--:" * (len(names) - words) + "|")


def compare(names: list[str], repeats: int | None) -> None:
    show_head("Work", "Beside", "sitegen", "Peer", "Times faster", "By processor time", words=2)
    for name in names:
        work, peer, measure, usual_repeats = COMPARISONS[name]
        ours, theirs = measure(repeats or usual_repeats)
        ratios = theirs.seconds / ours.seconds, theirs.processor_seconds / ours.processor_seconds
        show_row(work, peer, f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s", *(f"{ratio:.1f}" for ratio in ratios))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(NAMES))
    parser.add_argument("--repeats", type=int, metavar="N", help="runs of each tool in a comparison")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in NAMES]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(NAMES)}")
    wanted = arguments.rows or NAMES
    WORK.mkdir(exist_ok=True)
    if comparisons := [name for name in COMPARISONS if name in wanted]:
        compare(comparisons, arguments.repeats)
    if "serve" in wanted:
        show_head("In `serve`", "From a save to the new page")
        for work, seconds in chain(beside_zensical.served_books(), beside_scripts.served_report()):
            show_row(work, f"{seconds * 1000:.0f} ms")
    if "growth" in wanted:
        show_head("Work", "Time", "Processor time", "Largest process")
        for work, cost in growth():
            show_row(work, f"{cost.seconds:.2f} s", f"{cost.processor_seconds:.2f} s", f"{cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
