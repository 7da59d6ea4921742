"""The same made-up articles, written for sitegen and for its peers.

Each has about 1,500 words, 20 formulas, 3 figures, 3 tables and 5 computed numbers.
"""

import random
import shutil
from collections.abc import Callable
from pathlib import Path

SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in ("a", "e", "i", "o", "u", "an", "er")]
_vocabulary = random.Random(0)
WORDS = ["".join(_vocabulary.choices(SYLLABLES, k=1 + (rank > 40) + (rank > 400))) for rank in range(4000)]
WEIGHTS = [1 / rank for rank in range(1, len(WORDS) + 1)]  # Zipf's law, as in real text
INLINE = [r"p^{%d} (1-p)^n", r"\frac{m+%d}{m+n+2}", r"\hat\theta_{%d} \le \sqrt{n}", r"\operatorname{Beta}(%d, \beta)"]
DISPLAY = r"P(a \le p \le b) = \frac{\int_a^b p^{%d} (1-p)^n \, dp}{\sum_{k=0}^n \binom{n}{k} q^k}"
SECTIONS = 5
NUMBERS = ("mean", "lower", "upper", "sd", "median")
PEER = Path(__file__).parent / "peer"


def sentence(dice: random.Random) -> str:
    words = dice.choices(WORDS, WEIGHTS, k=15)
    if dice.random() < 0.2:
        words[4] = dice.choice(["*%s*", "**%s**", "`%s`"]) % words[4]
    return " ".join(words).capitalize() + "."


def prose(dice: random.Random) -> list[str]:
    """A section of 300 words and 4 formulas."""
    parts = [f"## {' '.join(dice.choices(WORDS, k=3)).capitalize()}"]
    for paragraph in range(4):
        extra = f"${dice.choice(INLINE) % dice.randint(1, 99)}$" if paragraph else "plain"
        parts.append(f"{' '.join(sentence(dice) for _ in range(5))} It is {extra} here.")
    return [*parts, f"$$\n{DISPLAY % dice.randint(1, 99)}\n$$"]


def peer_block(call: str) -> str:
    return f'```python exec="on" html="on"\nimport stats\nprint(stats.{call})\n```'


def article(number: int, for_peer: bool, sections: int = SECTIONS) -> str:
    dice = random.Random(number)
    trials = dice.randint(20, 200)
    heads, few, shape = dice.randint(5, trials - 5), dice.randint(3, 12), dice.randint(1, 9)
    if for_peer:
        arguments = [f"coin({heads}, {trials})", f"game({few})", f"streaks({shape})"]
        blocks = list(map(peer_block, arguments))
    else:
        blocks = [
            f"```{{posterior}} coin\nsuccesses: {heads}\ntrials: {trials}\nshow: [density, summary]\n```",
            f"```{{estimators}} game\nprior: die(6)\ntrials: {few}\nshow: [loss_plot, loss]\n```",
            f"```{{streaks}} run\nprior: beta({shape}, {shape})\nshow: [plot, table]\n```",
        ]
        blocks[0] += "\n\nThe numbers are " + ", ".join(f"{{{{ coin.{name} }}}}" for name in NUMBERS) + "."
    parts = [
        f"---\ntitle: Article {number}\ndate: 2026-{1 + number % 12:02}-{1 + number % 28:02}\n---",
        "Opening words.",
    ]
    for section in range(sections):
        parts += prose(dice)
        if section % SECTIONS < len(blocks):
            block, again = blocks[section % SECTIONS], section // SECTIONS
            parts.append(block.replace("\n", f"{again}\n", 1) if again and not for_peer else block)
    return "\n\n".join(parts) + "\n"


def write_site(root: Path, count: int, for_peer: bool = False, text_of: Callable[[int, bool], str] = article) -> None:
    shutil.rmtree(root, ignore_errors=True)
    folder = root / ("docs" if for_peer else "content")
    folder.mkdir(parents=True)
    (folder / "index.md").write_text("# Home\n")
    for number in range(count):
        (folder / f"a{number}.md").write_text(text_of(number, for_peer))
    if for_peer:
        shutil.copytree(PEER, root, dirs_exist_ok=True)
