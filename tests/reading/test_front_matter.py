import pytest

from sitegen.problems import Problems
from sitegen.reading.front_matter import read_front_matter


def front(lines):
    matter, _, _ = read_front_matter(f"---\n{lines}\n---\n", "a.md", problems := Problems())
    assert not problems
    return matter


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        *(
            (day, "2027-01-02T00:00:00+00:00")
            for day in ["2027-1-2", "'2027/01/02'", "January 2nd, 2027", "2 Jan 2027"]
        ),
        ("martes 5 de enero de 2027", "2027-01-05T00:00:00+00:00"),
        ("mar. 5 janvier 2027", "2027-01-05T00:00:00+00:00"),
        ("Tue, 2 Mar 2027", "2027-03-02T00:00:00+00:00"),
        ("2027-01-02 9:30:00 -0800", "2027-01-02T09:30:00-08:00"),
        ("2027-01-02T23:30:00Z  # late", "2027-01-02T23:30:00+00:00"),
    ],
)
def test_dates(written, moment):
    assert front(f"date: {written}").date == moment


@pytest.mark.parametrize("written", ["a b, c", "[a b, 'c']", "\n- a b\n- c"])
def test_tags(written):
    assert front(f"tags: {written}").tags == ["a b", "c"]


@pytest.mark.parametrize("line", ["draft: true", "draft: Yes", 'draft: "true"', "published: false"])
def test_drafts(line):
    assert front(line).draft


def test_other_keys_go_to_the_templates():
    matter = front("subtitle: [Part] two\ncomments: false\nlinks: [a, {b: c}]\nauthor:\n- name: A\n- B")
    assert matter.extra == {"subtitle": "[Part] two", "comments": False, "links": ["a", {"b": "c"}]}
    assert matter.author == "A, B"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("darft: true", "did you mean `draft`"),
        ("Draft: perhaps", "did you mean `draft`"),
        ("draft: maybe", "`true` or `false`"),
        ("date: 2026-02-30", "does not exist"),
        ("date: 01/02/2026", "unclear"),
        ("slug: ../../up", "slug"),
        ("each: {file: a.csv}", "`by`"),
    ],
)
def test_mistakes(site, line, words):
    problems = site.problems(f"---\ntitle: T\n{line}\n---\nText.\n")
    assert problems.startswith("content/a.md:3:")
    assert words in problems


def test_the_title_falls_back_on_the_heading_and_then_the_file(site):
    assert site.html("# Seen *once*\n\nText.").count("Seen") == 1
    assert "<h1>a</h1>" in site.html("Text.")


def test_a_windows_file_reads_the_same(site):
    text = "---\ntitle: Café θ\n---\n\n{{ 1/3 }}\n"
    assert site.html({"content/a.md": text.replace("\n", "\r\n").encode("utf-8-sig")}) == site.html(text)
    assert "content/a.md:2: this is not UTF-8" in site.problems({"content/a.md": "\nCafé".encode("cp1252")})


@pytest.mark.parametrize(
    ("line", "words"),
    [("titel = 'x'", "did you mean `title`"), ("url = 'example.org'", "address"), ("title = x", "not valid TOML")],
)
def test_mistakes_in_the_settings(site, line, words):
    problems = site.problems({"content/a.md": "", "pyproject.toml": f"[tool.sitegen]\nauthor = 'A'\n{line}\n"})
    assert problems.startswith("pyproject.toml:3:")
    assert words in problems


@pytest.mark.parametrize("opening", ["<!-- to do -->\n---", "\n ---", "----", "--- # note"])
def test_untidy_front_matter_still_keeps_a_draft_back(site, opening):
    assert (
        "b/index.html" not in site.write({"content/a.md": "", "content/b.md": f"{opening}\ndraft: true\n---\n"}).files()
    )


def test_a_dated_file_name_gives_the_date(site):
    assert "2 January 2027" in site.text({"content/2027-01-02-post.md": "Text"}, "2027-01-02-post/")


def test_an_article_may_open_with_a_rule(site):
    assert site.text("---\n\n# Title\n\nNote: prose.\n\n---\n") == "Title Note: prose."
