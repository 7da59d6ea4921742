"""sitegen beside Zensical and MkDocs, each with its default settings, on the same articles.

python benchmarks/compare.py [REPEATS]
"""

import itertools
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.request import urlopen

from articles import write_site
from timing import ENVIRONMENT, SITEGEN, WORK, python_with, show_head, show_row, timed

PEERS = {"Zensical": ("zensical", "zensical"), "MkDocs": ("mkdocs", "mkdocs-material")}  # command, package
EDITS = itertools.count(201)


class Tool(NamedTuple):
    name: str
    command: list

    @property
    def root(self) -> Path:
        return WORK / f"site-{self.name}"

    def build(self) -> float:
        return timed([*self.command, "build"], self.root, **({"PYTHONPATH": "."} if self.name in PEERS else {})).seconds

    def edit(self, pattern: str, replacement: str) -> None:
        file = self.root / ("docs" if self.name in PEERS else "content") / "a1.md"
        file.write_text(re.sub(pattern, replacement, file.read_text(), count=1))

    def page(self, number: int) -> str:
        return (self.root / f"site/a{number}/index.html").read_text()


def installed(name: str) -> Tool:
    command, package = PEERS[name]
    return Tool(name, [python_with([package, "markdown-exec", "scipy", "matplotlib"]).with_name(command)])


def cold(tool: Tool, count: int) -> float:
    for made in ("site", ".cache", ".sitegen_cache"):
        shutil.rmtree(tool.root / made, ignore_errors=True)
    seconds = tool.build()
    for page in map(tool.page, range(count)):
        figures, tables = len(re.findall(r"(?s)<figure(?:(?!</figure>).)*<svg", page)), page.count("<table")
        formulas, numbers = (
            len(re.findall('<math|class="arithmatex"', page)),
            re.search(r"The numbers are .*0\.\d", page),
        )
        assert (figures, tables) == (3, 3) and formulas >= 20 and numbers, f"{tool.name} left something out"
    assert any(tool.root.glob("site/**/*search*.json")) or (tool.root / "site/pagefind").exists()
    return seconds


def new_words(tool: Tool) -> str:
    tool.edit(r"Opening words\w*", words := f"Opening words{next(EDITS)}")
    return words


def prose_edit(tool: Tool) -> float:
    words, seconds = new_words(tool), tool.build()
    assert words in tool.page(1)
    return seconds


def parameter_edit(tool: Tool) -> float:
    before = re.search("The numbers are .*", tool.page(1))[0]
    tool.edit(r"(coin\(\d+, |trials: )\d+", rf"\g<1>{next(EDITS)}")
    seconds = tool.build()
    assert before not in tool.page(1)
    return seconds


def served_edits(tool: Tool, repeats: int) -> float:
    """From saving an edit to the new page being served."""
    command, seconds = [*tool.command, "serve", "--port", "0"], []
    with subprocess.Popen(command, cwd=tool.root, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[2]
            server.stdout.readline()
            for _ in range(repeats):
                time.sleep(1)
                started, words = time.perf_counter(), new_words(tool)
                while words not in urlopen(f"{url}a1/", timeout=10).read().decode():
                    assert time.perf_counter() - started < 10
                    time.sleep(0.005)
                seconds.append(time.perf_counter() - started)
        finally:
            server.kill()
    return median(seconds)


def main(repeats: int = 3) -> None:
    WORK.mkdir(exist_ok=True)
    tools = [Tool("sitegen", SITEGEN), *map(installed, PEERS)]

    def medians(work) -> list[float]:
        """The tools take turns, so that a busy spell of the machine hits them all."""
        return list(map(median, zip(*([work(tool) for tool in tools] for _ in range(repeats)), strict=True)))

    def report(label: str, seconds: list[float]) -> None:
        show_row(
            label, *(f"{s:.3f} s" if s < 1 else f"{s:.2f} s" for s in seconds), f"{min(seconds[1:]) / seconds[0]:.1f}"
        )

    show_head("Work", *(tool.name for tool in tools), "Times faster")
    for count in (2, 20, 100):
        for tool in tools:
            write_site(tool.root, count, for_peer=tool.name in PEERS)
            if count == 2:
                tool.build()  # makes the bytecode and matplotlib's list of fonts
        report(f"Cold, {count} articles", medians(lambda tool, count=count: cold(tool, count)))
    report("No change, 100 articles", medians(Tool.build))
    report("One prose edit", rebuilds := medians(prose_edit))
    report("One parameter edit", medians(parameter_edit))
    report("`serve`: save to new page, beside the peers' rebuild", [served_edits(tools[0], 3 * repeats), *rebuilds[1:]])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
