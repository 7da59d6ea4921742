"""All entries here are made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.model.works import MATH, Name, Work
from sitegen.problems import Failure
from sitegen.reading.bibliography import read_bibliography


def test_an_article():
    text = r"""
        % kept by ann@example.org
        @string{jc = "Journal of Coins"}
        @Article{Key:1,
          AUTHOR = {de Roe, J{\"o}rg and {Coins and Dice Ltd} and Doe, Jr., Ann and others},
          title = {On {B}ayes}, journal = JC # " B", year = 2001, month = Sept, pages = {1--9},
          % volume = 3,
          doi = {https://doi.org/10.1/a\_b}, file = {/home/ann/a.pdf}, annote = {dull},
        }"""
    authors = (Name("de Roe", "Jörg"), Name("Coins and Dice Ltd"), Name("Doe", "Ann, Jr."))
    expected = Work("Key:1", authors, True, "2001", "On Bayes", "Journal of Coins B", pages="1–9", doi="10.1/a_b")
    assert read_bibliography(text, "a.bib") == {"Key:1": expected}


def test_biblatex_fields_and_cross_references():
    text = """@article{a, date = {2020-05-01}, journaltitle = {J}} @incollection{b, title = {Part}, crossref = {C}}
        @book{c, title = {Whole}, editor = {Ann Doe}, year = 1999}"""
    a, b, c = read_bibliography(text, "a.bib").values()
    assert (a.year, a.container) == ("2020", "J")
    assert (b.title, b.container, b.year) == ("Part", "Whole", "1999")
    assert (c.authors, c.editors, c.container) == ((), (Name("Doe", "Ann"),), "")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"{\v S}id\'{a}k, Mart{\'\i}n, Erd\H{o}s, \c{c}a", "Šidák, Martín, Erdős, ça"),
        (r"{\O}re \& Gau\ss{} {\l}", "Øre & Gauß ł"),
        (r"95% or 95\% \emph{in} {\it vivo}", "95% or 95% in vivo"),
        (r"``$\alpha$-stable''---in~\LaTeX", f"“{MATH}\\alpha{MATH}-stable”—in LaTeX"),
        (r"\url{https://example.org/~a--b}", "https://example.org/~a--b"),
    ],
)
def test_tex_becomes_text(tex, text):
    assert read_bibliography(f"@misc{{a, title = {{{tex}}}}}", "a.bib")["a"].title == text


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("@misc{a,\n title = {A}\n year = 1}", 3, "missing comma"),
        ("\n@misc{a,\n title = {A\n\n", 2, "not closed"),
        ("@string{a = {x}}\n" + "@string{a = a # a}\n" * 15, 16, "stands for more"),
    ],
)
def test_problems_are_located(text, line, words):
    with pytest.raises(Failure) as failure:
        read_bibliography(text, "a.bib")
    [problem] = failure.value.problems
    assert problem.place == ("a.bib", line)
    assert words in problem.message


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("@misc{a,}\n@misc{a,}\n@misc{a, year = 1}", 3, "already used on line 1"),
        ("@misc{a,\n journal = jasa}", 2, "`jasa`"),
        ("\n@misc{a, author = {A, B, C, D}}", 2, "put `and` between"),
        ("@inbook{a, crossref = {gone}}", 1, "`gone`"),
    ],
)
def test_a_faulty_entry_matters_only_if_it_is_cited(site, text, line, words):
    head = "---\nbibliography: a.bib\n---\n"
    assert "2001" in site.text({"content/a.bib": text + "@misc{b, year = 2001}", "content/a.md": head + "[@b]"})
    problem = site.problems(head + "[@a]")
    assert problem.startswith(f"content/a.bib:{line}:")
    assert words in problem


def test_an_entry_shows_its_math_subtitle_editors_and_eprint(site):
    bib = r"""@incollection{roe, author = {Ann Roe}, title = {{$\sqrt{n}$} for \$5}, subtitle = {A note},
        crossref = {BOOK}, eprint = {2001.00001}, archivePrefix = {arXiv}}
        @book{book, editor = {Bo Doe and Cy Poe}, title = {Rain}, subtitle = {Essays}, year = 2020}"""
    files = {"content/a.bib": bib, "content/a.md": "---\nbibliography: a.bib\n---\nSo.^[See @roe.] [@book] @somebody"}
    text = site.text(files)
    assert "See Roe (2020)." in text
    assert "for $5: A note. In Bo Doe and Cy Poe (eds.), Rain: Essays. arXiv:2001.00001" in text
    assert "Doe, Bo, and Cy Poe, eds. (2020). Rain: Essays." in text
    assert "<msqrt>" in site.html()
    assert "did you mean `book`" in site.problems("---\nbibliography: a.bib\n---\nAs @books shows.")


@given(st.lists(st.sampled_from([*'{}",=#\\~$% \na@', "@misc{k,", "@string{", "author={", "title={", " and ", "}}"])))
def test_any_text_gives_works_or_located_problems(pieces):
    text = "".join(pieces)
    try:
        assert all(key == work.key for key, work in read_bibliography(text, "a.bib").items())
    except Failure as failure:
        assert all(1 <= problem.place.line <= text.count("\n") + 1 for problem in failure.problems)
