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
