import pytest

from sitegen.problems import Mistake, Problems
from sitegen.reading.front_matter import read_front_matter


def read(text):
    problems = Problems()
    front, _, start = read_front_matter(text, "content/a.md", problems)
    assert not problems
    return front, start.line


def test_toml():
    front, line = read('+++\ntitle = "A # b"\ndate = 2020-01-02T03:04:05Z\ntags = ["x, y"]\ndraft = true\n+++\nText')
    assert (front.title.text, front.date, front.tags, front.draft) == (
        "A # b",
        "2020-01-02T03:04:05+00:00",
        ["x, y"],
        True,
    )
    assert line == 7


def test_a_slip_in_toml_has_its_line():
    with pytest.raises(Mistake, match="not valid TOML") as caught:
        read("+++\na = 1\nb = c\n+++\n")
    assert caught.value.place.line == 3


@pytest.mark.parametrize(
    ("keys", "tags"),
    [
        ("tags: machine learning", ["machine learning"]),
        ("layout: post\ntags: r statistics", ["r", "statistics"]),
        ("layout: post\ntags: [big data, r]", ["big data", "r"]),
        ("tags: [a]\ncategories:\n- b\n- a", ["a", "b"]),
    ],
)
def test_tags(keys, tags):
    assert read(f"---\n{keys}\n---\n")[0].tags == tags


def test_a_subtitle_wrapped_without_indent_and_the_date_of_the_build():
    front, _ = read('---\nsubtitle: "One\nand two"\ndate: "`r Sys.Date()`"\n---\n')
    assert (front.description.phrase, front.date) == ("One and two", "")


@pytest.mark.parametrize(
    ("keys", "setup", "options"),
    [
        ("execute:\n  echo: false\n", "", ""),
        ("format:\n  html:\n    echo: false\n", "", ""),
        ("knitr:\n  opts_chunk: {include: false}\n", "", ""),
        ("", "knitr::opts_chunk$set(\n  fig.dim = c(4, 3), # wide\n  echo = FALSE\n)", ""),
        ("", "", ", echo=show_code"),
        ("", "", ", echo=-1"),
    ],
)
def test_code_that_is_hidden_by_default_stays_hidden(site, keys, setup, options):
    cells = f"```{{r, include=FALSE}}\n{setup}\n```\n```{{r{options}}}\nprivate\n```\n"
    shown = "```{r, echo=TRUE, include=TRUE}\npublic\n```\n"
    text = site.text({"content/a.qmd": f"---\ncells: show\n{keys}---\n{cells}{shown}"})
    assert "public" in text
    assert "private" not in text


@pytest.mark.parametrize("cascade", ["cascade:\n  draft: true", "cascade:\n  - draft: true"])
def test_a_draft_cascades_through_its_folder(site, cascade):
    index = f"---\n{cascade}\n---\n"
    files = site.write({"content/a.md": "A", "content/x/_index.md": index, "content/x/y/b.md": "B"}).files()
    assert "a/index.html" in files
    assert not any(path.startswith("x/") for path in files)
