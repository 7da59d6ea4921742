"""Notes, values in attributes, and the states of the controls."""

import re

import pytest

from sitegen.rendering import shipping

SLIDER = "---\nparams:\n  k: 0\n---\n```{controls}\nk: range(2000)\n```\n\n"
TABLE = "```{table} t\nfor: x\nin: [1]\nvalues: {y: %s}\ncaption: %s\n```\n"
LONG = "Many words. " * 1000


@pytest.mark.parametrize(
    "article",
    [
        TABLE % (1, "Mine.[^a]"),
        TABLE % (1, "Mine.^[It is {{ 6 * 7 }}.]"),
        "# Title[^a]\n",
        "---\ndescription: Words[^a]\n---\n",
        "![Words[^a]](https://x.org/a.png)\n",
        "```{when} 1 > 2\nHidden[^a]\n```\n\nShown[^a]\n",
    ],
)
def test_a_note_keeps_its_text_wherever_its_mark_is(site, article):
    text = site.text(article + "\n[^a]: It is {{ 6 * 7 }}.\n")
    assert text.count("It is 42.") == 1
    assert "^" not in text


def test_a_caption_uses_the_articles_link_definitions(site):
    assert '<a href="https://x.org">it</a>' in site.html(TABLE % (1, "See [it].") + "\n[it]: https://x.org")


def test_a_value_in_an_attribute_stays_text(site):
    html = site.html(
        """[a](https://x.org/?q={{ "b&c #" }}) <b title='{{ "it's" }}' style="width: {{ 1/4 | percent }}">"""
    )
    assert '"https://x.org/?q=b%26c%20%23"' in html
    assert 'title="it&#x27;s" style="width: 25.0%"' in html
    assert "a.md:2: only a number" in site.problems("""a\n<b style="color: {{ 'red; position: fixed' }}">""")


def test_a_value_does_not_join_its_neighbour_in_a_title_or_a_label(site):
    site.write("# So $2\\val{3}$\n\n```{table}\nfor: x\nin: [1]\nvalues:\n  $4\\val{5}$: x\n```")
    assert "<title>So 2(3)" in site.files()["a/index.html"].decode()
    assert "4(5)" in site.text()


@pytest.mark.parametrize(
    "article",
    [
        f"```{{when}} k < 1999\n{LONG} {{{{ k }}}} {LONG}\n```",
        f"```{{when}} k < 1999\n{LONG} ![{{{{ k > 5 }}}}](https://x.org/a.png)\n```",
        TABLE % ("k", LONG + "{{ k }}"),
    ],
    ids=["passage", "attribute", "caption"],
)
def test_long_text_is_shipped_once(site, article):
    shipped = site.write(SLIDER + article).files()["a/states-0.json"]
    assert 1000 <= shipped.count(b"Many words.") <= 2000


def test_states_past_the_limit_are_refused_once(site, monkeypatch):
    monkeypatch.setattr(shipping, "MOST_MB_IN_STATES", 1)
    problems = site.problems(SLIDER + ("$" + "x + " * 50 + "\\val{k}$\n\n") * 2)
    assert re.fullmatch("content/a.md:9: .* limit of 1 MB .*", problems)
