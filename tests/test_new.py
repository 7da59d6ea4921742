from datetime import date
from zipfile import ZipFile

import pytest

from sitegen.commands._workflow import WHEELS, WORKFLOW

PINNED = "https://example.org/sitegen.git@0123abc"


def test_a_new_site_builds_and_checks_and_has_a_feed(site):
    before = date.today()
    site.run("new")
    assert (site.run("build", "--url", "https://example.org").status, site.run("check").status) == (0, 0)
    feed = site.tree()["feed.xml"].decode()
    assert "<title>Twelve heads</title>" in feed
    assert f"<updated>{before}" in feed or f"<updated>{date.today()}" in feed
    assert "not empty" in site.run("new").err


def test_a_public_address_takes_the_place_of_the_wheel(site):
    site.run("new", "--source", PINNED)
    assert f'pip install "git+{PINNED}"' in (site.root / WORKFLOW).read_text()
    assert not (site.root / WHEELS).exists()


@pytest.mark.parametrize(
    "source",
    [
        "https://example.org/s.git@main",
        "https://token@example.org/s.git@0123abc",
        "ssh://git@example.org/s.git@0123abc",
        "git@example.org:s.git@0123abc",
        "file:///home/s@0123abc",
        "sitegen",
    ],
)
def test_a_source_that_the_runner_could_not_use_is_refused(site, source):
    assert site.run("new", "--source", source).status == 2
    assert not site.tree(".")


@pytest.mark.parametrize("old", ["FILL-IN-GIT-URL@FILL-IN-COMMIT", "ssh://git@example.org/s.git@0123abc"])
def test_only_the_source_changes_in_a_workflow_that_is_there(site, old):
    steps = "# Mine\r\n- run: pip install {}\r\n- run: pip install pandas\r\n"
    site.write({"content/a.md": "Text", WORKFLOW: steps.format(f'"git+{old}"')})
    assert site.run("workflow").status == 0
    assert site.tree(".")[WORKFLOW].decode() == steps.format(f"{WHEELS}/sitegen-*.whl")


def test_a_workflow_that_is_not_understood_is_left_alone(site):
    site.write({"content/a.md": "Text", WORKFLOW: "- run: make"})
    assert "not clear where" in site.run("workflow").err
    assert site.tree(".github") == {"workflows/pages.yml": b"- run: make"}


def test_an_older_wheel_is_noticed_and_replaced(site):
    site.write("Text").run("workflow")
    current = site.tree(WHEELS)
    (site.root / WHEELS / next(iter(current))).unlink()
    with ZipFile(site.root / WHEELS / "sitegen-0.0.1-py3-none-any.whl", "w") as older:
        older.writestr("sitegen/cli.py", "")
    assert "`sitegen workflow` brings it in line" in site.run("check").out
    site.run("workflow")
    assert site.tree(WHEELS) == current
    assert "workflow" not in site.run("check").out
