"""Every example in the manual builds, and builds the same twice."""

import re
from pathlib import Path

import pytest

from sitegen.commands._functions import function_manual
from sitegen.commands._reference import manual

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^(`{3,})(\w*) ?(\S*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def examples():
    """A fence that names a path after its language is a file of the example's site."""
    for page in PAGES:
        fences = FENCE.findall(page.read_text("utf-8"))
        files = {path: text for _, language, path, text in fences if path and language != "markdown"}
        for number, (_, language, path, text) in enumerate(fences):
            if language == "markdown":
                yield pytest.param(files | {path or "content/a.md": text}, id=f"{page.name}-{number}")


@pytest.mark.parametrize("files", list(examples()))
def test_an_example_builds(site, files):
    assert site.write(files).files() == site.files()


def test_the_block_reference_is_current():
    assert (ROOT / "docs/blocks.md").read_text("utf-8") == manual(ROOT), "run `make docs`"
    assert (ROOT / "docs/functions.md").read_text("utf-8") == function_manual(ROOT), "run `make docs`"


def test_every_kind_has_an_example():
    assert all("````markdown" in section for section in manual(ROOT).split("\n## ")[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for path, id in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (path or page.name)).read_text("utf-8"))
        assert not id or id in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
