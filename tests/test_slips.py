"""Slips that would otherwise pass in silence, or be told in the wrong place."""

import pytest

from sitegen.problems import Failure

EXTENDS = '{% extends "base.html" %}\n'
MACROS = "[tool.sitegen]\ntitle = 'T'\n[tool.sitegen.macros]\nE = '%s'\nouter = '\\E + 1'\n"


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"pyproject.toml": "#\n[sitegen]\ntitle = 'T'"}, "pyproject.toml:2: `[sitegen]` is not read; did you mean"),
        ({"pyproject.toml": "[tools.sitegen]\ntitle = 'T'"}, "pyproject.toml:1: `[tools.sitegen]` is not read"),
        ({"pyproject.toml": "\ntitle = 'T'\n[tool.sitegen]"}, "pyproject.toml:2: `title` is not read here"),
        (
            {"templates/base.html": EXTENDS + "{% block foter %}{% endblock %}"},
            "templates/base.html:2: the template that this one extends has no block `foter`; did you mean `footer`?",
        ),
        (
            {"templates/base.html": EXTENDS + "{% block footer %}{{ page.titel }}{% endblock %}"},
            "templates/base.html:2: the page “a” has no `titel`; did you mean `title`?",
        ),
        (
            {"templates/base.html": EXTENDS + "{% block footer %}{{ page.title | long_date }}{% endblock %}"},
            "templates/base.html:2: ",
        ),
        ({"content/a.md": "\nSee [words][ref]."}, "content/a.md:2: the link `[ref]` is not defined; add a line"),
        ({"content/a.md": "![A map][]"}, "content/a.md:1: the link `[A map]` is not defined"),
        (
            {"content/a.md": "[The paper][bayse]\n\n[bayes]: https://example.org"},
            "content/a.md:1: the link `[bayse]` is not defined; did you mean `bayes`?",
        ),
        ({"content/a.md": "\n```posterior coin\ntrials: 2\n```"}, "content/a.md:2: a block's kind needs braces"),
        ({"content/a.md": "```when 1 < 2\nText\n```"}, "content/a.md:1: a block's kind needs braces, `{when}`"),
        ({"content/a.md": "```walk\nsteps: 2\n```", "blocks/walk.py": ""}, "content/a.md:1: a block's kind needs"),
        (
            {"pyproject.toml": MACROS % r"\mathbbb{E}", "content/a.md": r"$\E$", "content/b.md": r"$$\outer$$"},
            r"pyproject.toml:4: in the macro `\E`, ",
        ),
        ({"pyproject.toml": MACROS % r"\frac{#1", "content/a.md": r"$\E{1}$"}, r"pyproject.toml:4: in the macro `\E`"),
        ({"pyproject.toml": MACROS % r"\hat{#1}", "content/a.md": r"$\E{\thta}$"}, "content/a.md:1: "),
        ({"content/a.md": "---\nmacros:\n  E: \\thta\n---\n$\\E$ and\n$\\E$"}, r"content/a.md:3: in the macro `\E`"),
    ],
)
def test_a_slip_is_told_once_and_where_it_is(site, files, told):
    site.write({"content/a.md": "A", "content/b.md": "B", "content/c.md": "C"} | files)
    run = site.spawn("build", "--jobs", 2) if "content/b.md" in files else site.run("build")
    (problem,) = run.err.splitlines()
    assert problem.startswith(told)


@pytest.mark.parametrize(
    "text",
    [
        "grid[row][col] and f(x)[first][last]",
        "As shown [1][2], on [0, 1][2, 3] and [x][y]",
        r"\[words][ref] and `[words][ref]`",
        "[See][the page](https://example.org)",
        "```table\n| a | b |\n```",
        "```yaml\ntrials: 2\n```",
    ],
)
def test_what_only_looks_like_a_slip_stays_text(site, text):
    assert "[" in site.text(text) or "<pre" in site.html()


def test_a_template_may_bring_blocks_of_its_own(site):
    inside = "{% block footer %}{% block thanks %}Thanks{% endblock %}{{ self.sign() }}{% endblock %}"
    site.write({"content/a.md": "A", "templates/base.html": EXTENDS + inside + "{% block sign %}Me{% endblock %}"})
    site.write({"templates/article.html": '{% extends "article.html" %}{% block thanks %}Ta{% endblock %}'})
    assert b"TaMe" in site.files()["a/index.html"]


@pytest.mark.parametrize("target", ["soon.md", "soon.md#part", "/soon/", "/tags/later/"])
def test_a_link_to_a_draft_fails_in_the_preview_as_in_the_build(site, target):
    draft = "---\ndraft: true\ntags: [later]\n---\n## Part\n[Self](soon.md), [tag](/tags/later/), [out](a.md)"
    in_the_build = site.problems({"content/a.md": f"[Read]({target})", "content/soon.md": draft})
    with pytest.raises(Failure) as in_the_preview:
        site.files(drafts=True)
    assert str(in_the_preview.value) == in_the_build


@pytest.mark.parametrize("folder", ["static", "content", "templates", "blocks"])
def test_an_editors_lock_does_not_fail_the_build(site, folder):
    site.write({"content/a.md": "{{ 1 + 1 }}", f"{folder}/~$notes.md": b"\xff\xfe", f"{folder}/.~lock.d.csv#": ""})
    for name in (".#a.md", ".#base.html", ".#kind.py"):
        try:
            (site.root / folder / name).symlink_to("someone@somewhere.123")  # as Emacs locks
        except OSError:
            pytest.skip("links cannot be made here")
    assert site.run("build").out.startswith("Built 1 page")
