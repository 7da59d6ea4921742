"""The manual's examples work as shown. tests/test_publish.py follows its steps with git."""

import doctest
import re
import shlex
from collections import namedtuple
from pathlib import Path

import pytest

from sitegen.cli import main
from sitegen.commands._functions import function_manual
from sitegen.commands._reference import manual

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^(`{3,})(\w*) ?(\S*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
COMMAND = r"(?m)^(?:\$ )?sitegen .*"
Fence = namedtuple("Fence", "language path text")
TUTORIAL = ROOT / "docs/tutorial.md"


def fences_of(page):
    return [Fence(*found[1:]) for found in FENCE.findall(page.read_text("utf-8"))]


def files_of(page):
    """A fence that names a path after its language is a file of the page's site. The first for a path counts."""
    return {fence.path: fence.text for fence in reversed(fences_of(page)) if fence.path}


def written_in(*languages):
    return [
        pytest.param(page, fence, id=f"{page.name}-{number}")
        for page in PAGES
        for number, fence in enumerate(fences_of(page))
        if fence.language in languages
    ]


def commands_in(fence):
    lines = (shlex.split(line.removeprefix("$ "), comments=True) for line in re.findall(COMMAND, fence.text))
    return [words[1:] for words in lines]


@pytest.mark.parametrize(("page", "fence"), written_in("markdown", "yaml", "toml"))
def test_an_example_builds(site, page, fence):
    text = f"---\n{fence.text}---\n" if fence.language == "yaml" else fence.text
    site.write({"content/a.md": "Text"} | files_of(page) | {fence.path or "content/a.md": text})
    assert site.files() == site.files()


@pytest.mark.parametrize(("page", "fence"), written_in("python", "pycon"))
def test_python_runs(page, fence):
    if fence.language == "python":
        exec(fence.text, {"__name__": __name__})
    else:
        session = doctest.DocTestParser().get_doctest(fence.text, {}, page.name, None, 0)
        assert session.examples
        assert not doctest.DocTestRunner().run(session).failed


@pytest.mark.parametrize(("page", "fence"), written_in("console"))
def test_a_command_prints_what_is_shown(site, page, fence):
    [command] = commands_in(fence)
    assert site.write(files_of(page)).spawn(*command).out == fence.text.partition("\n")[2]


@pytest.mark.parametrize(("page", "fence"), written_in("sh"))
def test_commands_have_the_options_shown(page, fence, capsys):
    for name, *arguments in commands_in(fence):
        with pytest.raises(SystemExit) as ended:
            main([name, "--help"])
        assert not ended.value.code
        assert {word for word in arguments if word.startswith("--")} <= set(capsys.readouterr().out.split())


def test_following_the_tutorial(site):
    fences = fences_of(TUTORIAL)
    files = files_of(TUTORIAL)
    claim, passage = (fence.text for fence in fences if fence.language == "text")
    article = "content/free-throws.md"
    assert "probably better than even" in site.problems(files | {article: files[article] + "\n" + claim})
    site.write({article: files[article] + "\n" + passage})
    for command in (command for fence in fences if fence.language == "sh" for command in commands_in(fence)):
        if command[0] not in ("new", "serve"):
            assert site.spawn(*command).status == 0
    assert "Oak Ltd" in (site.root / "sales.html").read_text("utf-8")
    moved = site.write({article: files[article].replace("made: 9", "made: 8") + "\n" + passage}).run("check")
    assert "shots.mean was 5/6, is now 3/4" in moved.out + moved.err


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
