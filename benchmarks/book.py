"""The same made-up book, written for sitegen and for Zensical.

A chapter has about 1,500 words, 4 figures and 2 tables: a sum of dice, a posterior, a simulation and a regression.
"""

import random
from pathlib import Path

from articles import peer_block, prose, write_site

DICE = """```{{let}}
total: sum(roll(6) for _ in range({count}))
```
```{{plot}} totals
mark: distribution
of: total
shade: total >= {least}
```

The chance is {{{{ chance(total >= {least}) | decimals(4) }}}}."""
RATE = """```{{bayes}} team
unknown:
  rate: gamma(2, rate=1)
model: poisson(rate)
observed: {goals}
show: [density, summary]
```

The rate is {{{{ team.rate.mean | decimals(4) }}}}."""
AVERAGES = """```{{simulate}} s
runs: 10000
seed: {seed}
values:
  average: mean(exponential(mean={mean}).draw(30))
show: histogram
```

Of the averages, {{{{ mean(s.average > {mean} + 0.5) | percent }}}} are long."""
LINE = """```{{let}}
x: column(range(1, 21))
y: column({ys})
```
```{{fit}} trend
y: y
x: {{x: x}}
show: [coefficients, line]
```

The slope is {{{{ trend.x.estimate | decimals(4) }}}}."""


def chapter(number: int, for_peer: bool) -> str:
    dice = random.Random(number)
    count, mean = dice.randint(2, 8), dice.randint(1, 4)
    goals = [dice.randint(0, 5) for _ in range(8)]
    ys = [3 * x + dice.randint(0, 20) for x in range(20)]
    if for_peer:
        calls = [f"dice({count}, {4 * count})", f"rate({goals})", f"averages({mean}, {number})", f"line({ys})"]
        blocks = list(map(peer_block, calls))
    else:
        blocks = [
            DICE.format(count=count, least=4 * count),
            RATE.format(goals=goals),
            AVERAGES.format(mean=mean, seed=number),
            LINE.format(ys=ys),
        ]
    parts = [f"# Chapter {number}", f"Opening words, after [the chapter before](a{max(number - 1, 0)}.md)."]
    for block in blocks:
        parts += [*prose(dice), block]
    return "\n\n".join([*parts, *prose(dice)]) + "\n"


def write_book(root: Path, count: int, for_peer: bool = False) -> None:
    """Zensical lists the chapters in its sidebar by itself."""
    write_site(root, count, for_peer, chapter)
    if not for_peer:
        files = ", ".join(f"a{number}.md" for number in range(count))
        (root / "content/index.md").write_text(f"---\ntitle: A book\nchapters: [{files}]\n---\n")
