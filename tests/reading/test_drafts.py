import pytest

from sitegen.problems import Problems
from sitegen.reading.front_matter import read_front_matter


def is_draft(text, file="content/a.md"):
    problems = Problems()
    front, _, _ = read_front_matter(text, file, problems)
    assert not problems
    return front.draft


@pytest.mark.parametrize(
    "lines",
    [
        *["draft: Yes", "Draft: true", "isDraft: true", "is_draft: 'true'", "_draft: 1", "wip: true  # for now"],
        *["published: false", "publish: no", "public: false", "private: true", "hidden: true", "headless: true"],
        *["status: draft", "Status: Hidden", "status: [wip]", "state: in progress", "visibility: private"],
        *["_build:\n  render: never", "build: {render: false}", "draft: false\nstatus: draft"],
        *["\npubDate: 2027-01-01\ndraft: true", "\n\nStatus: Draft", "\nLayout: post\n\ndraft: true"],
    ],
)
def test_drafts_in_front_matter(lines):
    assert is_draft(f"---\n{lines}\n---\n\nText.")
    assert is_draft(f"\n\n---\n{lines}\n---\n\nText.")


@pytest.mark.parametrize(
    "head",
    [
        "Title: A\nStatus: draft\n",
        "title: A\ndraft: true\n---",
        '{\n  "title": "A",\n  "draft": true\n}',
        '{"draft": true}',
        "---toml\ndraft = true\n---",
        "<!--\n.. title: A\n.. status: draft\n-->",
        "—\ndraft: true\n—",
    ],
)
def test_drafts_in_the_metadata_of_other_generators(head):
    assert is_draft(f"{head}\nText.")


@pytest.mark.parametrize("file", ["_drafts/a.md", "x/Drafts/y/a.md", "draft/a.md", "a.draft.md"])
def test_drafts_by_their_place(file):
    assert is_draft("---\ntitle: A\n---\n", f"content/{file}")
    assert is_draft("Text.", f"content/{file}")
    assert not is_draft("---\ndraft: false\n---\n", f"content/{file}")


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus: published\npublished: 2027-01-01\nprivate: false\ntags: [draft]\ntitle: Draft\n---\n",
        "```yaml\ndraft: true\n```",
        "Text.\n\nStatus: draft\n",
        "Note: it has a key.\n\n    draft: true\n",
        "Status: draft beer is back\n",
    ],
)
def test_what_is_no_draft(text):
    assert not is_draft(text, "content/nfl-draft/drafts.md")
