"""A whole cold build of one heavy article, beside a script that makes only its numbers and its chart.

`scripts/NAME.md` is the article. `scripts/NAME_by_hand.py` writes `page.html` and `chart.svg`.
"""

import random
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import SITEGEN, WORK, Cost, forget, in_turns, peer, served_edit, timed

SCRIPTS = Path(__file__).resolve().parent / "scripts"


def report(repeats: int) -> list[Cost]:
    _write_report()
    costs = _compared("report", repeats)
    ours, theirs = _findings("report", r"Customer \d+|\$[\d,]+\.\d\d")
    assert len(ours) == 21 and ours == theirs, "the total or the top ten differ"
    return costs


def bootstrap(repeats: int) -> list[Cost]:
    dice = random.Random(0)
    waits = "".join(f"{dice.expovariate(1 / 20):.2f}\n" for _ in range(1000))
    (_write("bootstrap") / "content/waits.csv").write_text(f"minutes\n{waits}")
    costs = _compared("bootstrap", repeats)
    ours, theirs = _findings("bootstrap", r"(?:from|to) (\d+\.\d\d)")
    assert len(ours) == 2 and all(abs(float(a) - float(b)) < 0.1 for a, b in zip(ours, theirs, strict=True))
    return costs


def dice(repeats: int) -> list[Cost]:
    _write("dice")
    costs = _compared("dice", repeats)
    ours, theirs = _findings("dice", r"chance (0\.\d{12})")
    assert ours and ours == theirs, "the chances differ"
    return costs


def served_report() -> Iterator[tuple[str, float]]:
    yield "The million-row report", served_edit(_write_report(), "report")


def _write(name: str) -> Path:
    root = WORK / name
    shutil.rmtree(root, ignore_errors=True)
    (root / "content").mkdir(parents=True)
    shutil.copy(SCRIPTS / f"{name}.md", root / "content")
    return root


def _write_report() -> Path:
    root = _write("report")
    # In a process of its own, since a child's peak memory starts from its parent's.
    timed([sys.executable, SCRIPTS / "orders.py", "1000000", "content/orders.csv"], root)
    return root


def _compared(name: str, repeats: int) -> list[Cost]:
    def build() -> Cost:
        forget(WORK / name)
        return timed([*SITEGEN, "build"], WORK / name)

    def script() -> Cost:
        return timed([peer("python"), SCRIPTS / f"{name}_by_hand.py"], WORK / name)

    in_turns(1, build, script)  # makes the bytecode, and matplotlib's list of fonts
    return in_turns(repeats, build, script)


def _findings(name: str, pattern: str) -> list[list[str]]:
    """In the words of our page, and of the script's."""
    pages = [(WORK / name / page).read_text() for page in (f"site/{name}/index.html", "page.html")]
    return [re.findall(pattern, re.sub(r"(?s)<head>.*?</head>|<svg.*?</svg>|<[^>]*>", "", p)) for p in pages]
