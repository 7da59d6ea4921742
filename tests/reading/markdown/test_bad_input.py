import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.reading.markdown.blocks import MAX_NESTING
from sitegen.reading.markdown.emphasis import MAX_MARKS


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a\n{{ x", 2, "`{{` is not closed"),
        ("a\n\n{% include b.html %}", 3, "`{% include b.html %}` is a tag of another"),
        ("<div>\n{{< figure src=a >}}", 2, "`{{< figure src=a >}}` is a tag of another"),
        ("[a]({% asset b %})", 1, "is a tag of another"),
        ("a\n```{posterior}\nb: 1", 2, "not closed"),
        ("- ```{posterior}\n  b: 1\nc", 1, "not closed"),
        ("```{when} a\n```{plot}\n```\n", 1, "longer fence"),
        ("a\n$$\nb", 2, "`$$` is not closed"),
        ("\\begin{align}\na\n\\end{align*}", 1, r"`\end{align}`"),
        ("$$\n\\val{a\n$$", 2, r"`\val` needs"),
        ("a\n<!-- b", 2, "comment is not closed"),
        ("# a {#x}\n# b {#x}", 2, "already used on line 1"),
        ("a[^n]\n\n[^n]: b[^n]", 3, "another footnote"),
        ("[a](b/{{ c }}.md)", 1, "cannot hold"),
        ("a|b\n-|-\n1|2\nP(H | D)|3", 4, "has 3 cells"),
        ("a|b\n-|-\nx|y|3", 3, r"write `\|`"),
        ("a\n<b OnClick='f({{ x }})'>", 2, "run as a script"),
        ('<iframe srcdoc="{{ x }}"></iframe>', 1, "run as a script"),
        ('<iframe srcdoc="<p>a</p>\n\n<p>{{ x }}</p>"></iframe>', 1, "run as a script"),
        ('<div x-data="{{ x }}">', 1, "run as a script"),
        ('<div @click="f({{ x }})">', 1, "not clear"),
        ('<div a="1"onclick="f({{ x }})">', 1, "not clear"),
        ("[a](javascript:f({{ x }}))", 1, "only after its host"),
        ('<a href="https://x.org{{ x }}">', 1, "only after its host"),
        ('<form action="{{ x }}">', 1, "cannot hold"),
        ('<img srcset="https://x.org/a 1x, {{ x }} 2x">', 1, "only after its host"),
        ('<script src="https://x.org/{{ x }}"></script>', 1, "more than text"),
        ('<meta http-equiv="refresh" content="{{ x }}">', 1, "more than text"),
        ('<b style="background: URL({{ x }})">', 1, "what to load"),
        pytest.param("a\n\n" + "> - " * MAX_NESTING + "b", 3, "nested more than", id="nesting"),
        pytest.param("*a* " * MAX_MARKS, 1, "split it", id="marks"),
        pytest.param("[a] " * 300 + "\n\n[a]: b" + "c" * 100_000, 1, "add up to", id="addresses"),
    ],
)
def test_problems_are_located(convert, text, line, words):
    [problem] = convert(text, sound=False).problems
    assert problem.place == ("a.md", line)
    assert words in problem.message


def test_the_limits_themselves_are_allowed(convert):
    assert convert(">" * MAX_NESTING + "a").html.count("<blockquote>") == MAX_NESTING
    depth = MAX_MARKS // 2
    assert convert("*a " * depth + "b" + " c*" * depth).html.count("<em>") == depth


@pytest.mark.parametrize("unit", ["[", "[a](", "![", "<a b='", "`` `", "$5 ", "\\[\n", "\\text{$}", "a|b\n", "a@"])
def test_long_runs_of_openers_stay_text(convert, unit):
    assert len(convert("a " + unit * 10_000).html) >= 5_000


PIECES = [
    *"a1 \t\n*_~`[]()<>!^$\\{}|-#@:;&=\"'.é\xa0\x1c\u2028",
    *["\n\n", "\n- ", "\n> ", "\n# ", "\n```", "\n````{when} a\n", "\n````\n", "{plot}", "\n-|-\n", "\n    ", "]("],
    *["{{", "}}", "{%", "$$", "\\val{", "\\begin{align}", "\\end{align}", "<!--", "-->", "<div>", "<a href=", "<code>"],
    *["[^a]", "\n[^a]: ", "\n[a]: ", "[@a", "{#a}", "\n{: .a}", "\n{:toc}", "http://a", "www.", "<img srcset=", "&#2;"],
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(), st.booleans())
def test_any_text_gives_html_or_a_located_problem(convert, text, caption):
    converted = convert(text, first=3, caption=caption, sound=False)
    lines = range(3, 4 + text.count("\n"))
    assert all(problem.place.line in lines for problem in converted.problems)
    assert all(slot.line in lines for slot in converted.live())
    for flow in [converted.flow, *(slot.inside for slot in converted.live())]:
        assert not any("\x02" in piece or "\ufdd0" in piece for piece in flow if isinstance(piece, str))
