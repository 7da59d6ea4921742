"""Blocks, passages, links, citations and footnotes."""

import pytest

from sitegen.model.slots import Anchor, Citation, Cited, Expression, Heading, walk


def test_a_block_is_dedented_line_for_line(convert):
    converted = convert("> 1. Flip:\n>    ```{posterior} coin\n>    a:\n>\n>      b: {{ 1 }}\n>    ```", first=5)
    assert converted.facts() == [("Fence", 6, "posterior", "coin", "a:\n\n  b: {{ 1 }}\n")]
    assert converted.shape == "<blockquote><ol><li>Flip:«Fence»</li></ol></blockquote>"


def test_a_block_stands_outside_paragraphs(convert):
    assert convert("a\n```{show} c.summary\n```\nb").shape == "<p>a</p>«Fence»<p>b</p>"


def test_a_passage_shares_definitions_notes_and_ids(convert):
    text = "# A\n`````{when} x > 1\n# A\n[b][^n]\n````{when} y\n```{plot}\n```\n````\n`````\n[b]: c.md\n[^n]: {{ z }}"
    converted = convert(text)
    outer, link, mark, value, inner, fence = converted.live()
    assert converted.shape == '<h1 id="a">A</h1>«Container»'
    assert (outer.line, outer.condition.test, inner.line, inner.condition.test) == (2, "x > 1", 5, "y")
    assert outer.content[0].id == "a-1"
    assert (link.line, link.target, mark.line, value.line, value.source) == (10, "c.md", 4, 11, "z")
    assert inner.content == (fence,)


def test_an_alert_is_a_container_too(convert):
    (alert,) = convert("> [!TIP]\n> a").live()
    assert (alert.box, alert.title, alert.content, alert.condition) == ("tip", (), ("<p>a</p>",), None)


def test_every_id_is_known(convert):
    text = (
        "[a]{#b} `c`{#d} <a name=e></a>\n{: #f}\n\n<h2 class=x id='g'>G *h*</h2><p id=i>\n\n# J\n{: #k}\n\n`<p id=no>`"
    )
    found = {slot.id: type(slot) for slot in walk(convert(text).flow)}
    assert found == dict.fromkeys("bdefi", Anchor) | dict.fromkeys("gk", Heading)


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[a](b.md#c) [d](#e) ![f](<g h.png>) [i](/j)", ["b.md#c", "#e", "g h.png", "/j"]),
        ("[a](https://x.org) [b](//x.org) [c](mailto:a@x.org) `[d](e)`", []),
        (
            "<video src=a.mp4 poster='b.png'></video> <a HREF=\"c?d=1&amp;e=2&copy=3\">",
            ["a.mp4", "b.png", "c?d=1&e=2&copy=3"],
        ),
        ('<img srcset="a.png 1x, https://x.org/b.png 2x,c.png 3x" data-src="d.png">', ["a.png", "c.png"]),
        ('<script src="a.js">"<img src=b>"</script>', ["a.js"]),
    ],
)
def test_internal_links_become_slots(convert, text, targets):
    assert convert(text).facts() == [("Link", 1, target) for target in targets]


def test_a_link_without_words_is_a_reference(convert):
    assert convert("[](#a)\n[](b.md#c)").facts() == [("Reference", 1, "#a", False), ("Reference", 2, "b.md#c", False)]


def test_citations(convert):
    text = "[see @a:1, p. 3;\n-@b]"
    assert convert(text).facts() == [
        ("Citation", 1, (Cited("a:1", "see", "p. 3"), Cited("b", with_author=False)), text, False, False)
    ]


@pytest.mark.parametrize("text", ["[ann@x.org]", "[@ann](https://x.org)", "[@ann]\n\n[@ann]: https://x.org", "@ann"])
def test_what_is_no_citation(convert, text):
    assert not convert(text).live(Citation)


def test_footnotes(convert):
    converted = convert("a[^N] b^[*c*]\nd[^n] [^none]\n\n[^n]: one\n\n    two\n[^unused]: {% secret %}")
    first, inline, second = converted.live()
    assert converted.shape == "<p>a«Footnote» b«Footnote»d«Footnote» [^none]</p>"
    assert (first.line, second.line, first.note.content) == (1, 2, ("one<br>two",))
    assert first.note is second.note
    assert inline.note.content == ("<em>c</em>",)


@pytest.mark.parametrize(
    "text",
    [
        "a <!-- secret {{ x }} --> b",
        "a <!-- secret\n\n# secret\n--> b",
        "<!--\n```{posterior} secret\n```\n\n[^a]: secret\n-->\n[^a]",
        "<div>\n<!-- secret\n\n<img src=secret.png> -->\n</div>",
        "- a\n  <!-- secret\n- secret\n-->",
        "# a <!-- secret -->",
        "a|b\n-|-\n1 <!-- secret | secret -->|2",
        "![a <!-- secret -->](https://x.org)",
        "[@a <!-- secret -->]",
        "$5 <!-- secret$ -->",
    ],
)
def test_comments_vanish(convert, text):
    converted = convert(text)
    assert "secret" not in repr(converted.flow)
    assert not converted.live(Expression)


def test_text_cannot_forge_a_token(convert):
    assert convert("\ufdd00\ufdd1 \x02wzxhzdk:0\x03 `a`").html == "<p>0 wzxhzdk:0 <code>a</code></p>"
