"""All works here are made up."""

import re

import pytest

from sitegen.model.slots import Citation, Cited
from sitegen.model.works import Name, Work
from sitegen.problems import Mistake, Place
from sitegen.rendering.citations import citation_html, references_html

DOE, ROE, EMILE = Name("Doe", "Ann"), Name("Roe", "Bo"), Name("Émile", "Cy")
WORKS = {
    work.key: work
    for work in [
        Work("dice", (DOE,), year="2001", title="Dice"),
        Work("coins", (DOE,), year="2001", title="Coins?", container="Odds", volume="5", number="2", pages="1–9"),
        Work("pair", (ROE, DOE), year="1999", title="Urns", publisher="Press", doi="10.1/<a>"),
        Work("three", (EMILE, DOE, ROE), title="<b>Cards</b>", url="javascript:alert(1)"),
    ]
}


def cite(*cited, listed=None):
    return citation_html(Citation(Place("a.md", 1), cited, ""), WORKS, listed)


def words(html):
    return re.sub("<[^>]*>", "", html)


def test_author_and_year():
    html = cite(Cited("pair", "<see>", "p. 3"), Cited("three"), Cited("pair", with_author=False))
    assert words(html) == "(&lt;see&gt; Roe and Doe 1999, p. 3; Émile et al. n.d.; 1999)"
    assert '<a href="#ref-pair">' in html


def test_letters_tell_apart_only_listed_works():
    assert words(cite(Cited("dice"), Cited("coins"))) == "(Doe 2001b; Doe 2001a)"
    assert words(cite(Cited("dice"), listed=[WORKS["dice"]])) == "(Doe 2001)"


def test_an_unknown_key_gets_a_suggestion():
    with pytest.raises(Mistake, match="did you mean `coins`"):
        cite(Cited("cions"))


def test_references_are_sorted_and_escaped():
    html = references_html(list(WORKS.values()))
    assert words(html).strip().split("\n") == [
        "Doe, Ann (2001a). Coins? Odds 5(2), 1–9.",
        "Doe, Ann (2001b). Dice.",
        "Émile, Cy, Ann Doe, and Bo Roe (n.d.). &lt;b&gt;Cards&lt;/b&gt;.",
        "Roe, Bo, and Ann Doe (1999). Urns. Press. doi:10.1/&lt;a&gt;",
    ]
    assert re.findall('href="(.*?)"', html) == ["https://doi.org/10.1/%3Ca%3E"]
    assert '<li id="ref-coins">' in html
