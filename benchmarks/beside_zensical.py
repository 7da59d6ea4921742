"""sitegen beside Zensical, each with its default settings, on the same articles and the same book."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from articles import write_site
from book import write_book
from timing import EDITS, SITEGEN, WORK, Cost, forget, in_turns, new_words, peer, served_edit, timed

ARTICLES = 100
CHAPTERS = 30


class Tool(NamedTuple):
    root: Path
    is_peer: bool

    @property
    def edited(self) -> Path:
        return self.root / ("docs" if self.is_peer else "content") / "a1.md"

    def build(self) -> Cost:
        if self.is_peer:
            return timed([peer("zensical"), "build"], self.root, PYTHONPATH=".")
        return timed([*SITEGEN, "build"], self.root)

    def page(self, number: int) -> str:
        return (self.root / f"site/a{number}/index.html").read_text()


TOOLS = OURS, THEIRS = Tool(WORK / "sitegen", is_peer=False), Tool(WORK / "zensical", is_peer=True)


def cold(repeats: int) -> list[Cost]:
    _write(write_site, ARTICLES)
    return _compared(repeats, partial(_cold, count=ARTICLES, figures=3, tables=3))


def book(repeats: int) -> list[Cost]:
    _write(write_book, CHAPTERS)
    costs = _compared(repeats, partial(_cold, count=CHAPTERS, figures=4, tables=2))
    for number in range(CHAPTERS):
        ours, theirs = (re.findall(r"The \w+ is \d+\.\d{4}", re.sub("<.*?>", "", tool.page(number))) for tool in TOOLS)
        assert len(ours) == 3 and ours == theirs, f"{ours} differ from {theirs}"
    return costs


def prose_edit(repeats: int) -> list[Cost]:
    def edit(tool: Tool) -> Cost:
        words = new_words(tool.edited)
        cost = tool.build()
        assert words in tool.page(1)
        return cost

    _build_articles()
    return _compared(repeats, edit)


def parameter_edit(repeats: int) -> list[Cost]:
    def edit(tool: Tool) -> Cost:
        before = re.search("The numbers are .*", tool.page(1))[0]
        text = re.sub(r"(coin\(\d+, |trials: )\d+", rf"\g<1>{next(EDITS)}", tool.edited.read_text(), count=1)
        tool.edited.write_text(text)
        cost = tool.build()
        assert before not in tool.page(1)
        return cost

    _build_articles()
    return _compared(repeats, edit)


def served_books() -> Iterator[tuple[str, float]]:
    for count in (CHAPTERS, 10 * CHAPTERS):
        write_book(WORK / "served", count)
        yield f"A book of {count} chapters", served_edit(WORK / "served", "a1")


def _compared(repeats: int, work: Callable[[Tool], Cost]) -> list[Cost]:
    return in_turns(repeats, *(partial(work, tool) for tool in TOOLS))


def _write(write: Callable[[Path, int, bool], None], count: int) -> None:
    for tool in TOOLS:
        write(tool.root, 2, tool.is_peer)
        tool.build()  # makes the bytecode, and matplotlib's list of fonts
        write(tool.root, count, tool.is_peer)


def _build_articles() -> None:
    """Those of an earlier row will do."""
    for tool in TOOLS:
        if not (tool.root / f"site/a{ARTICLES - 1}").exists():
            write_site(tool.root, ARTICLES, tool.is_peer)
        tool.build()


def _cold(tool: Tool, count: int, figures: int, tables: int) -> Cost:
    forget(tool.root)
    cost = tool.build()
    for page in map(tool.page, range(count)):
        assert len(re.findall(r"(?s)<figure(?:(?!</figure>).)*<svg", page)) == figures
        assert page.count("<table") == tables
        assert len(re.findall('<math|class="arithmatex"', page)) >= 20
    assert any(tool.root.glob("site/**/*search*.json")) or (tool.root / "site/pagefind").exists()
    return cost
