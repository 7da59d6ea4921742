import json
import random
import re
from decimal import Decimal

import pytest
from babel.numbers import format_decimal

from sitegen.storage.words import built_in_words, language_of
from sitegen.values.languages import local, speaking

ARTICLE = """---
date: 2027-03-01
params: {p: 0.25}
---
Prose {{ 1234 * p }}, $x = \\val{4938 * p}$, <span style="width: {{ 25 / 2 }}%">a</span> {{ "1,234.5" }}.

```{controls}
p: [0.25, 0.75]
```

```{table} t
for: n
in: [1, 2]
values:
  "Sales at {{ p }} in v2.1": n * p / 2
total: true
```

```{posterior} coin
successes: 1200
trials: 2000
```
"""


def settings(language, more=""):
    return {"pyproject.toml": f'[tool.sitegen]\nlanguage = "{language}"\n{more}'}


def respelt(code, text, brief=False):
    with speaking(language_of(code, {})):
        return " ".join(local(text, brief).split())


@pytest.mark.parametrize("code", ["fr", "de", "de-AT", "hi", "pt-BR", "ru", "ja"])
def test_numbers_are_written_as_babel_writes_them(code):
    chance = random.Random(1)
    for _ in range(100):
        number = Decimal(chance.randrange(10 ** chance.randrange(1, 20)) * 10 + 1).scaleb(-chance.randrange(5))
        expected = format_decimal(number, locale=code.replace("-", "_"), decimal_quantization=False)
        assert respelt(code, f"{number:,f}") == " ".join(expected.split())


@pytest.mark.parametrize(
    ("code", "english", "expected"),
    [
        ("fr", "−12.50%", "−12,50 %"),
        ("tr", "<0.1%", "<%0,1"),
        ("de", "−€1,234.50", "−1.234,50 €"),
        ("de", "3.10B", "3,10 Mrd."),
        ("de", "+1.5 points", "+1,5 Punkte"),
        ("fr", "1.23 × 10⁻⁷", "1,23 × 10⁻⁷"),
        ("fr", "0.5, 1.25", "0,5; 1,25"),
        ("fr", "2027", "2027"),
        ("fr", "2027-03-01", "2027-03-01"),
        ("es", "3 May 2027", "3 de mayo de 2027"),
        ("ja", "March 2027", "2027年3月"),
        ("fr", "yes", "oui"),
        ("tlh", "1,234.5", "1,234.5"),
    ],
)
def test_each_format_is_respelt(code, english, expected):
    assert respelt(code, english) == expected


def test_a_german_page(site):
    files = site.write(ARTICLE).write(settings("de")).files()
    html, text = files["a/index.html"].decode(), site.text()
    assert "Prose 308,5" in text
    assert "x=1.234,5" in text
    assert "a 1,234.5." in text  # it is text, and no number
    assert 'style="width: 12.5%"' in html
    assert "Sales at 0,25 in v2.1" in text
    assert re.search("0,125.*Summe 0,375", text)
    assert all(words in text for words in ["1. März 2027", "Tabelle 1", "Abbildung 1", "1.200"])
    assert 'data-labels="0,25\n0,75"' in html
    assert 'title="617/2 = 308,5"' in html
    assert re.search(r">0,6\d?</text>", html)
    assert not re.search(r"\t0\.\d", html)  # what a chart's bubbles say
    assert "925,5" in "".join(json.loads(files["a/states-0.json"])["chunks"])
    assert not [path for path, content in files.items() if re.search("\ufdd4|\ufdd5".encode(), content)]


def test_snapshots_and_downloads_are_the_same_in_every_language(new_site):
    kept = []
    for language in ("en", "fr"):
        site = new_site().write(ARTICLE).write(settings(language))
        assert site.run("check", "--update").status == 0
        kept.append((site.tree("tests"), {path: data for path, data in site.files().items() if path.endswith(".csv")}))
    assert all(kept[0])
    assert kept[0] == kept[1]


def test_the_cache_knows_the_language_and_the_sites_words(site):
    site.write("{{ 0.5 }} {{ 1 > 0 }}")
    for chosen, expected in [
        (settings("en"), ">0.5<.* yes"),
        (settings("fr"), ">0,5<.* oui"),
        (settings("fr", '[tool.sitegen.words.fr]\nyes = "<si>"'), ">0,5<.* &lt;si&gt;"),
    ]:
        site.write(chosen).run("build")
        assert re.search(expected, site.tree()["a/index.html"].decode())


def test_a_page_or_a_book_has_its_own_language(site):
    site.write({"content/a.md": "---\nlang: he\n---\n", "content/c.md": "{{ 0.5 }}", "content/b/x.md": "{{ 0.5 }}"})
    files = site.write({"content/b/index.md": "---\nlang: fr\nchapters: [x.md]\n---\n"}).files()
    assert b'<html lang="he" dir="rtl">' in files["a/index.html"]
    assert b'<html lang="en">' in files["c/index.html"]
    assert site.text(page="c/").endswith("0.5")
    assert site.text(page="b/x/") == "Chapitre 1 x 0,5"


def test_a_long_table_sorts_by_its_numbers_and_not_by_their_spelling(site):
    table = "```{table} t\nfor: n\nin: range(10)\nvalues: {x: 1001.5 - n}\n```\n"
    assert 'data-ranks="9,8,7,6,5,4,3,2,1,0"' in site.write(settings("de")).html(table)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            '[tool.sitegen.words.nl]\nContens = "Inhoud"',
            ":4: the theme has no word `Contens`; did you mean `Contents`?",
        ),
        ('[tool.sitegen.words]\nContents = "Inhoud"', ":3: words go in a table for their language"),
        (
            '[tool.sitegen.words.nl]\n"Chapter {number}" = "Hoofdstuk"',
            ":4: the words for `Chapter {number}` need the gap",
        ),
    ],
)
def test_mistakes_in_a_sites_words(site, words, expected):
    assert expected in site.write("A").problems(settings("nl", words))


def test_every_word_is_in_every_language_with_its_gaps():
    for english, others in built_in_words().items():
        assert others.keys() == built_in_words()["Figure"].keys()
        assert {frozenset(re.findall(r"\{\w+\}", text)) for text in others.values()} == {
            frozenset(re.findall(r"\{\w+\}", english))
        }


def test_an_english_site_does_without_babel(site):
    run = site.write(ARTICLE).write(settings("en-GB")).spawn("build", prelude="import sys; sys.modules['babel'] = None")
    assert run.status == 0, run.err


def test_a_name_that_is_a_number_is_the_same_to_expressions_in_every_language(site):
    article = """```{data} d\nfile: d.csv\n```
```{crosstab} t\ndata: d\nrows: dose\ncolumns: ok\n```
```{compare} c\ndata: d\ncolumns: {group: dose, value: y}\n```
{{ t.cell("1.5", "a") }} {{ c["1.5"].mean }} {{ c.leader.name == "1.5" }}
"""
    site.write(settings("de") | {"content/d.csv": "dose,ok,y\n0.5,a,1\n0.5,b,2\n1.5,a,4\n1.5,a,5\n"})
    assert site.text(article).endswith("2 4,5 ja")
    assert "1.5" not in site.text()
