"""How sitegen's own time and memory grow."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from articles import SECTIONS, article, write_site
from book import write_book
from timing import SITEGEN, WORK, Cost, new_words, timed

ROOT = WORK / "scale"
REPOSITORY = Path(__file__).parent.parent
REPORT = """---
title: Shop {{ shop }}
each: {file: visits.csv, by: shop}
---
```{data} visits
file: visits.csv
where: row.shop == shop
```
The new page is better with chance {{ ab.new.chance_best | percent }}.
```{compare} ab
data: visits
columns: {group: page, successes: orders, trials: visitors}
show: [summary, densities]
```
"""
STATES = """---
params: {heads: 5, tails: 5}
---
```{controls}
heads: range(50)
tails: range(40)
```
```{posterior} coin
successes: heads
trials: heads + tails
show: density
```
"""


def run(*arguments: str) -> Cost:
    return timed([*SITEGEN, *arguments], ROOT)


def reports(shops: int, rows: int) -> None:
    write_site(ROOT, 0)
    dice = random.Random(0)
    (ROOT / "content/report.md").write_text(REPORT)
    with (ROOT / "content/visits.csv").open("w") as stream:
        stream.write("shop,page,day,visitors,orders\n")
        for n in range(rows):
            visitors, orders = dice.randint(100, 900), dice.randint(5, 60)
            stream.write(f"s{n // 2 % shops},{('old', 'new')[n % 2]},2026-03-{1 + n % 28:02},{visitors},{orders}\n")


def growth() -> Iterator[tuple[str, Cost]]:
    for count in (100, 1000):
        write_site(ROOT, count)
        yield f"Cold, {count:,} articles", run("build")
        yield f"No change, {count:,} articles", run("build")
        new_words(ROOT / "content/a1.md")
        yield f"One prose edit, {count:,} articles", run("build")
    write_site(ROOT, 100)
    run("check", "--update")
    yield "`check`, 100 articles", run("check")
    write_book(ROOT, 300)
    yield "Cold, a book of 300 chapters", run("build")
    new_words(ROOT / "content/a1.md")
    yield "One prose edit, 300 chapters", run("build")
    for shops in (100, 1000):
        reports(shops, 20 * shops)
        yield f"Cold, {shops:,} reports from `each`", run("build")
    for factor in (1, 10):
        write_site(ROOT, 0)
        (ROOT / "content/long.md").write_text(article(0, for_peer=False, sections=factor * SECTIONS))
        yield f"Cold, one article of {1500 * factor:,} words", run("build")
    write_site(ROOT, 0)
    (ROOT / "content/states.md").write_text(STATES)
    yield "Cold, 2,000 states of one figure", run("build")
    shutil.rmtree(ROOT)
    shutil.copytree(REPOSITORY / "content", ROOT / "content")
    shutil.copy(REPOSITORY / "pyproject.toml", ROOT)
    yield "Cold, this repository's site", run("build")
