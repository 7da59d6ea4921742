"""Builds with workers, each in a process of its own."""

import sys

import pytest

forks = pytest.mark.skipif(sys.platform != "linux", reason="only there does a build fork")

CHAPTER = r"""---
macros: {E: \mathbb{E}}
---
$\E X$[^n] is {{ 1/3 }}.

```{include} _part.md
```

[^n]: Note
"""
FILES = {
    "content/index.md": "---\nchapters: [a.md, b.md]\n---\n",
    "content/a.md": CHAPTER,
    "content/b.md": "```{posterior} coin\nsuccesses: 3\ntrials: 9\n```\n\nSee [](a.md).",
    "content/_part.md": "First words",
}


def test_articles_that_were_read_ahead_give_the_same_site(site):
    assert site.write(FILES).spawn("build", "--jobs", 2).status == 0
    site.run("build", "--no-cache", "--out", site.root / "clean")
    assert site.tree() == site.tree("clean")


def test_their_pages_depend_on_the_files_that_they_include(site):
    site.write(FILES).spawn("build", "--jobs", 2)
    site.write({"content/_part.md": "Other words"}).spawn("build", "--jobs", 2)
    assert b"Other words" in site.tree()["a/index.html"]


def test_their_mistakes_are_told_once(site):
    site.write({"content/a.md": "Text\n\n```{include} gone.md\n```", "content/b.md": b"\xff"})
    ahead, alone = site.spawn("build", "--jobs", 2), site.run("build")
    assert (ahead.status, ahead.err) == (1, alone.err)
    assert [line.split()[0] for line in ahead.err.splitlines()] == ["content/a.md:3:", "content/b.md:1:"]


STUCK_IMPORTS = """
import time
from sitegen.pipeline import head_start
head_start.warm_up = lambda words: print("importing", flush=True) or time.sleep(100)
"""


@forks
def test_a_worker_that_is_still_importing_ends_with_a_build_that_is_killed(site):
    build = site.write("Text").start("build", "--jobs", 2, prelude=STUCK_IMPORTS)
    assert build.stdout.readline() == "importing\n"
    build.kill()
    assert build.communicate(timeout=30) == ("", "")  # returns only when the worker has let go of the pipes


REPORTS = "---\neach: {file: shops.csv, by: shop}\n---\n```{data} d\nfile: shops.csv\n```\n{{ shop }}"
NOTING_READS = """
from sitegen.storage.files import SiteFiles
read = SiteFiles.read
SiteFiles.read = lambda files, path, *limit: print(path, flush=True) or read(files, path, *limit)
"""


@forks
def test_workers_inherit_the_data_that_was_read_for_a_list_of_reports(site):
    site.write({"content/a.md": REPORTS, "content/shops.csv": "shop\n" + "\n".join("abcdef")})
    assert site.spawn("build", "--jobs", 3, prelude=NOTING_READS).out.count("content/shops.csv") == 1
    site.run("build", "--no-cache", "--out", site.root / "clean")
    assert site.tree() == site.tree("clean")


WATCHED_IMPORTS = """
import sys, threading, time
from pathlib import Path
from sitegen.pipeline import head_start
from sitegen.pipeline.options import Options
from sitegen.pipeline.whereabouts import noting
from sitegen.pipeline.whole_site import build
from sitegen.storage.files import SiteFiles

def tell(event, arguments):
    if event == "import" and threading.current_thread() is not threading.main_thread():
        print(arguments[0], flush=True)

sys.addaudithook(tell)
head_start.warm_up = lambda words: time.sleep(0.5)  # so that each thread has its turn
with noting("notes"):
    build(SiteFiles(Path()), Options(processes=2, whereabouts="notes"))
raise SystemExit
"""


@forks
def test_the_threads_that_watch_a_build_import_nothing(site):
    """A worker that is forked in the middle of such an import waits for ever for its lock."""
    ran = site.write(FILES | {"notes/keep": ""}).spawn(prelude=WATCHED_IMPORTS)
    assert (ran.status, ran.out, ran.err) == (0, "", "")
