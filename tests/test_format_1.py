"""tests/format_1/ is a site with every view of the first release, and the snapshots that that release wrote."""

import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def old(site):
    shutil.copytree(Path(__file__).parent / "format_1", site.root, dirs_exist_ok=True)
    return site


def test_it_passes_and_migrates(old):
    run = old.run("check")
    assert (run.status, run.err) == (0, "")
    assert "migrates" in run.out
    assert old.run("check", "--update").status == 0
    assert {json.loads(content)["format"] for content in old.tree("tests").values()} == {2}
    run = old.run("check")
    assert run.status == 0
    assert "migrates" not in run.out


@pytest.mark.parametrize(
    ("file", "before", "after", "words"),
    [
        ("sweeps.md", "late: 1", "late: 2", "figure curve.plot"),  # between two samples
        ("sweeps.md", "to: 1000", "to: 2000", "figure logarithmic.plot"),
        ("sweeps.md", "999, 2026", "998, 2026", "orphaned"),
        ("sales.csv", "19.99", "19.98", "Amount was 19.99, is now 19.98"),
        ("sales.csv", ",35,", ",36,", "figure days.plot"),
        ("beliefs.md", "successes: 2,", "successes: 3,", "figure ab.densities"),
        ("beliefs.md", "0.5505]", "0.56]", "table coin.summary"),
        ("beliefs.md", "range(10, 13)", "range(9, 13)", "with heads = 9, coin.mean was 0.5, is now 0.455"),
        ("procedures.md", "trials: 20", "trials: 21", "figure ci.coverage"),
    ],
)
def test_it_catches_a_moved_number(old, file, before, after, words):
    for article in (old.root / "content").glob("*.md"):
        if article.name != file.replace("sales.csv", "sweeps.md"):
            article.unlink()
    path = old.root / "content" / file
    path.write_text(path.read_text("utf-8").replace(before, after), "utf-8")
    run = old.run("check", "--all")
    assert run.status == 1
    assert words in run.err


def test_a_page_of_words_needs_a_snapshot_only_once_the_site_is_migrated(site):
    table = "```{data} d\nfile: d.csv\nshow: table\n```"
    site.write({"content/a.md": table, "content/d.csv": "city,verdict\nOslo,pass\n", "content/b.md": "{{ 1/3 }}"})
    site.write({"tests/snapshots/b.json": '{"format": 1, "numbers": {"1/3": "1/3"}}'})
    assert site.run("check").status == 0
    site.run("check", "--update")
    (site.root / "tests/snapshots/a.json").unlink()
    assert "is missing" in site.run("check").err
