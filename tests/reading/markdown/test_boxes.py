import pytest

from sitegen.model.slots import Container, Expression, Heading, walk
from sitegen.problems import Mistake, Place, Problems
from sitegen.reading.markdown import Context, Fence, MarkdownText


def read(text, files=None, **context):
    def include(path, within, is_in_solution):
        if path not in files:
            raise Mistake(f"no {path} from {' '.join(map(str, within))}")
        return files[path], Place(path)

    problems = Problems()
    markdown = MarkdownText(text, Place("a.md"), problems, Context(include=include, **context))
    return markdown.body(markdown.fences), [str(problem) for problem in problems]


def test_a_box_has_a_title_a_label_and_any_markdown(convert):
    text = "````{exercise} Two *[dice]*\n:label: two\n\n{{ a }}\n```{plot}\n```\n````\n\n[dice]: https://example.org"
    box, value, fence = convert(text).live()
    assert (box.box, box.id, box.numbered) == ("exercise", "two", True)
    assert box.title == ('Two <em><a href="https://example.org">dice</a></em>',)
    assert (value.line, fence.line) == (4, 5)


@pytest.mark.parametrize(
    ("fence", "expected"),
    [
        ("{solution} two", ("solution", "two", False, ())),
        ("{solution} A second way", ("solution", "", False, ("A second way",))),
        ("{proof}", ("proof", "", False, ())),
        ("{lemma}\n:nonumber:", ("lemma", "", False, ())),
    ],
)
def test_boxes_without_a_number(convert, fence, expected):
    [box] = convert(f"```{fence}\nText.\n```").live()
    assert (box.box, box.about, box.numbered, box.title) == expected


def test_a_mistyped_option_and_a_repeated_label_are_refused():
    assert "did you mean `label`" in read("```{theorem}\n:lable: a\n```")[1][0]
    assert "already used on line 1" in read("```{theorem}\n:label: a\n```\n" * 2)[1][0]


def test_a_sites_own_kind_stays_a_block():
    flow, _ = read("```{example} e\nn: 3\n```", own_kinds=["example"])
    assert [type(slot) for slot in walk(flow)] == [Fence]


def test_included_text_keeps_its_file_and_shares_ids_and_definitions():
    flow, problems = read("# A\n```{include} b.md\n```\n[x]", {"b.md": "\n# A\n{{ n }}\n\n[x]: https://example.org"})
    assert not problems
    assert [slot.id for slot in walk(flow) if isinstance(slot, Heading)] == ["a", "a-1"]
    assert [slot.place for slot in walk(flow) if isinstance(slot, Expression)] == [Place("b.md", 3)]
    assert 'href="https://example.org"' in flow[-1]


def test_a_missing_file_is_reported_where_it_is_included():
    _, problems = read("```{include} b.md\n```", {"b.md": "\n```{include} c.md\n```"})
    assert problems == ["b.md:2: no c.md from a.md:1 b.md:2"]


@pytest.mark.parametrize(
    ("text", "box", "id"),
    [
        ("![The *rates*](https://example.org/a.png){#r width=50%}", "figure", "r"),
        ("a | b\n--|--\n1 | 2\n\n: The *rates* {#r}", "table", "r"),
        ("a | b\n--|--\n1 | 2\n: The *rates*", "table", ""),
        ("Table: (\\#tab:r) The *rates*\n\na | b\n--|--\n1 | 2", "table", "tab:r"),
    ],
)
def test_an_image_or_table_with_a_caption(convert, text, box, id):
    converted = convert(text)
    [found] = converted.live(Container)
    assert converted.shape == "«Container»"
    assert (found.box, found.id, found.numbered, found.title) == (box, id, bool(id), ("The <em>rates</em>",))


@pytest.mark.parametrize("text", ["![Rates](a.png)", "See ![Rates](a.png){#r}", "![](a.png){#r}"])
def test_other_images_are_no_figures(convert, text):
    assert not convert(text).live(Container)
