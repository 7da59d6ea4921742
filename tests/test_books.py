import gzip
import re
from itertools import permutations

import pytest

from sitegen.pipeline.one_page import PageMaker

COIN = "```{posterior} coin\nsuccesses: 12\ntrials: 20\n```\n"


def index(chapters, more=""):
    return {"content/b/index.md": f"---\ntitle: Chance\nchapters: {chapters}\n{more}---\n\nWelcome.\n"}


def box(kind, text, title="", label=""):
    return f"````{{{kind}}} {title}\n" + (label and f":label: {label}\n") + f"{text}\n````\n\n"


def include(path):
    return f"```{{include}} {path}\n```\n\n"


BOOK = index("[one.md, two.md, three.md]") | {
    "content/b/one.md": f"# Coins\n\n{COIN}\n$$ a \\label{{rule}} $$\n\n## Sums\n",
    "content/b/two.md": "# Dice\n\n" + box("theorem", "So.", "Sum", "sum") + box("exercise", "Why?", label="why"),
    "content/b/three.md": "# Cards\n\nSee [](#coin-density), [](#sum), $\\eqref{rule}$, [](#sums), [](two.md).\n\n"
    + box("solution", "Because.", "why"),
}


def links(html, within):
    return re.findall(r'href="([^"]*)"', re.search(f'(?s)class="{within}".*?</(nav|ul)>', html)[0])


def test_references_find_their_number_in_any_chapter(site):
    assert "See Figure 1.1, Theorem 2.1, (1.1), Sums, Dice." in site.text(BOOK, "b/three/")
    html = site.html(page="b/three/")
    assert '<a href="../one/#coin-density" class="unbroken">' in html
    assert re.search(r'<details class="box solution"><summary[^>]*><b>Solution to Exercise 2.1</b>', html)


def test_each_kind_of_box_counts_for_itself_and_pictures_count_with_views(site):
    kinds = ["theorem", "lemma", "proof", "theorem", "remark"]
    article = "".join(box(kind, "x") for kind in kinds) + COIN + "\n![Mine](a.svg){#fig-mine}\n"
    html = site.html({"content/a.md": article, "content/a.svg": "<svg/>"})
    labels = ["Theorem 1", "Lemma 1", "Proof", "Theorem 2", "Remark", "Figure 1.", "Figure 2."]
    assert re.findall("<b>(.*?)</b>", html) == labels


def test_a_proof_can_name_its_theorem(site):
    article = box("theorem", "So.", label="sum") + box("proof", "A.", "sum") + box("proof", "B.", "Sketch")
    assert site.text(article).count("Proof of Theorem 1") == 1
    assert "Proof Sketch" in site.text()


def test_a_number_from_elsewhere_does_not_pass_for_the_pages_own(site):
    equation = "$$ a \\label{e} $$\n\n"
    site.write(
        BOOK | {"content/a.md": f"{equation}[](#e), [](c.md#e), [](b/one.md#rule)", "content/c.md": f"# C\n{equation}"}
    )
    assert site.text().endswith("(1), (1) in “C”, (1.1)")
    other = {"content/d/index.md": "---\nchapters: [x.md]\n---\n", "content/d/x.md": "[](../b/one.md#rule)"}
    assert site.text(other, "d/x/").endswith("(1.1) in “Coins”")


@pytest.mark.parametrize(
    "chapters",
    [
        "{First: [three.md], Second: [one.md, two.md]}",
        "\n  First:\n    - three.md\n  Second: [one.md, two.md]",
        "\n  - index.md\n  - First: [three.md]\n  - part: Second\n    chapters: [one.md, two.md]",
    ],
)
def test_parts_order_the_sidebar_and_the_neighbours(site, chapters):
    files = site.write(BOOK | index(chapters)).files()
    html = files["b/one/index.html"].decode()
    assert re.findall('class="part">(.*?)<', html) == ["First", "Second"]
    assert links(html, "contents book") == ["../", "../three/", "./", "#sums", "../two/"]
    assert links(html, "neighbours") == ["../three/", "../two/"]
    assert "Chapter 2" in html
    assert links(files["index.html"].decode(), "entries") == ["b/"]


def test_the_whole_site_can_be_a_book(site):
    files = site.write(
        {"content/index.md": "---\nchapters: [z.md, a.md]\n---\n", "content/a.md": COIN, "content/z.md": ""}
    ).files()
    assert b"Figure 2.1" in files["a/index.html"]
    assert links(files["index.html"].decode(), "contents book") == ["./", "z/", "a/"]


def test_a_draft_chapter_keeps_its_number_and_a_draft_book_withholds_all(site):
    site.write(index("[x.md, y.md]") | {"content/b/x.md": "---\ndraft: true\n---\n# Secret\n", "content/b/y.md": COIN})
    assert "Figure 2.1" in site.text(page="b/y/")
    assert not any(b"Secret" in content for content in site.files().values())
    files = site.write(index("[x.md, y.md]", "draft: true\n") | {"content/a.md": "A"}).files()
    assert not [path for path in files if path.startswith("b/")]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            index("\n  - one.md\n  - tow.md"),
            "b/index.md:5: there is no article content/b/tow.md; did you mean `two.md`?",
        ),
        (index("[one.md, two.md, one.md]"), "b/index.md:3: `one.md` is already a chapter"),
        (index("[../a.md]") | {"content/a.md": ""}, "outside the book's folder"),
        (index("[]"), "`chapters` lists files"),
        ({"content/a.md": "---\nchapters: [b/one.md]\n---\n"}, "a.md:2: only a folder's index.md"),
        ({"content/b/two.md": COIN}, "three.md:3: several chapters have the id `coin-density`"),
        ({"content/b/three.md": "[](#rulle)"}, "nothing in this book has the id `rulle`; did you mean `rule`?"),
        ({"content/a.md": "[](#rule)"}, "but something in content/b/one.md has"),
        ({"content/a.md": box("solution", "x", "none")}, "a.md:1: nothing in content/a.md has the id `none`"),
        ({"content/a.md": box("lemma", "$$ a \\label{x} $$", label="x")}, "an equation has the id `x` too"),
    ],
)
def test_mistakes_in_a_book(site, files, expected):
    assert expected in site.problems(BOOK | files)


SECRETS = """Zanzibar {{ 86421 + n | plain }} $\\text{Zanzibar}$ ![](zanzibar.svg)[^z] [@zanzibar]

## Zanzibar

```{table} zanzibar
for: k
in: [1]
values: {Zanzibar: 86421 + n}
```

```{include} _answer.md
```
"""


def with_a_solution(more):
    chapter = "---\nparams: {n: 1}\ndate: 2027-01-01\n---\n```{controls}\nn: [1, 2]\n```\n\n{{ n }}\n\n"
    chapter += box("exercise", "How many?", label="q") + f"`````{{when}} n > 0\n{box('solution', SECRETS, 'q')}`````\n"
    return index("[one.md]", f"bibliography: w.bib\n{more}") | {
        "pyproject.toml": '[tool.sitegen]\nurl = "https://example.org"\n',
        "content/b/one.md": chapter + "\n[^z]: Zanzibar.\n",
        "content/b/_answer.md": "Zanzibar.\n",
        "content/b/zanzibar.svg": "<svg/>",
        "content/b/w.bib": "@misc{zanzibar, title = {Zanzibar}, author = {Roe, A.}, year = 2020}",
    }


def telling(tree):
    contents = {path: gzip.decompress(data) if ".pf_" in path else data for path, data in tree.items()}
    return {path for path, data in contents.items() if re.search(rb"(?i)zanzibar|8642[23]", path.encode() + data)}


def test_withheld_solutions_leave_every_file_and_change_no_snapshot(site):
    assert site.write(with_a_solution("")).run("build").status == 0
    assert {path.rpartition(".")[2] for path in telling(site.tree())} >= {"html", "json", "csv", "svg", "pf_fragment"}
    assert site.run("check", "--update").status == 0

    assert site.write(with_a_solution("solutions: false\n")).run("build").status == 0
    assert not telling(site.tree())
    assert b"How many?" in site.tree()["b/one/index.html"]
    assert site.run("check").status == 0


def test_a_chapter_can_show_what_its_book_withholds(site):
    solution = box("solution", "Zanzibar")
    site.write(index("[x.md, y.md]", "solutions: false\n"))
    site.write({"content/b/x.md": f"---\nsolutions: true\n---\n{solution}", "content/b/y.md": solution})
    assert telling(site.write({"content/b/more/unlisted.md": solution}).files()) == {"b/x/index.html"}


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("b/_answer.md", "only included"),
        ("b/one.md#zanzibar", "in a solution that is withheld"),
        ("b/one.Rmd", "withholds its solutions"),
    ],
)
def test_no_link_leads_to_a_withheld_solution(site, link, expected):
    files = with_a_solution("solutions: false\n") | {"content/a.md": f"[x]({link})", "content/b/one.Rmd": "Zanzibar"}
    assert expected in site.problems(files)


def test_an_included_file_is_no_page_and_finds_its_own_neighbours(site):
    site.write({
        "content/a.md": include("b/_x.md") + "{{ n }}",
        "content/b/_x.md": "![](p.svg)\n\n" + include("_y.md"),
        "content/b/_y.md": "```{let}\nn: 20\n```\n",
        "content/b/p.svg": "<svg/>",
        "content/draft.md": "---\ndraft: true\n---\n" + include("_of_draft.md"),
        "content/_of_draft.md": "Secret",
        "content/_alone.md": "A page",
    })  # fmt: skip
    assert site.text().endswith("20")
    assert 'src="../b/p.svg"' in site.html()
    assert {path for path in site.files() if path.endswith(".html")} == {
        "index.html",
        "a/index.html",
        "_alone/index.html",
    }


@pytest.mark.parametrize(
    ("included", "expected"),
    [
        ("---\ntitle: X\n---\n\n{{ nope }}\n", "content/_x.md:5: "),
        ("\n" + include("a.md"), "content/_x.md:2: `a.md` would include itself"),
        (include("_gone.md"), "content/_x.md:1: content/_gone.md does not exist"),
        (include("../pyproject.toml"), "content/_x.md:1: `../pyproject.toml` cannot be included"),
        ("---\ndraft: true\n---\n", "content/a.md:1: `_x.md` is a draft"),
        ("---\nsolutions: false\n---\n", "content/a.md:1: `_x.md` withholds its solutions"),
    ],
)
def test_a_mistake_in_an_included_file_is_told_once_at_its_line(site, included, expected):
    problems = site.problems({"content/a.md": include("_x.md"), "content/_x.md": included})
    assert problems.startswith(expected)
    assert "\n" not in problems


def test_a_withheld_solution_cannot_include_what_would_be_a_page(site):
    article = "---\nsolutions: false\n---\n```{exercise}\n:label: e\nWhy?\n```\n\n````{solution} e\n"
    files = {"content/a.md": article + include("because.md") + "````\n", "content/because.md": "Because."}
    assert site.problems(files).startswith("content/a.md:10: this solution is withheld")


def test_includes_that_multiply_are_refused(site):
    files = {f"content/_{n}.md": include(f"_{n + 1}.md") * 4 for n in range(15)}
    assert "may include 1,000 files" in site.problems(files | {"content/_15.md": "x", "content/a.md": include("_0.md")})


@pytest.fixture
def work(monkeypatch):
    """The files whose pages were made, and those whose numbers were computed."""
    made, computed = [], []
    make, compute = PageMaker.make, PageMaker._compute
    monkeypatch.setattr(PageMaker, "make", lambda self, job, ahead: made.append(job.file) or make(self, job, ahead))
    monkeypatch.setattr(
        PageMaker, "_compute", lambda self, page, *rest: computed.append(page.source) or compute(self, page, *rest)
    )
    return made, computed


def test_reordering_gives_what_a_clean_build_does_and_computes_nothing(site, work):
    site.write(BOOK).run("build")
    for order in permutations(["one.md", "two.md", "three.md"]):
        work[1].clear()
        assert site.write(index(f"[{', '.join(order)}]")).run("build").status == 0
        assert not work[1]
        clean = site.files()
        assert {path: site_file for path, site_file in site.tree().items() if path in clean} == clean


@pytest.mark.parametrize("file", ["content/b/one.md", "content/b/index.md"])
def test_an_edit_to_prose_remakes_one_page(site, work, file):
    site.write(BOOK).run("build")
    for done in work:
        done.clear()
    site.write({file: BOOK[file] + "\nMore.\n"}).run("build")
    assert work == ([file], [])


def test_the_cache_follows_an_include_to_other_data(site):
    block = "```{data} d\nfile: d.csv\n```\n"
    site.write({f"content/{n}/_d.md": block for n in (1, 2)} | {f"content/{n}/d.csv": f"x\n{n}00\n" for n in (1, 2)})
    for n in (1, 2):
        site.write(include(f"{n}/_d.md") + "{{ sum(d.x) }}").run("build")
        assert f">{n}00<".encode() in site.tree()["a/index.html"]


def test_folders_list_their_articles_and_stand_in_the_masthead(site):
    names = [
        "notes/index",
        "notes/w10",
        "notes/w2",
        "notes/deep/x",
        "old-posts/2020/y",
        "bundle/index",
        "hugo/_index",
        "hugo/z",
    ]
    files = site.write({f"content/{name}.md": "Text" for name in names}).files()
    pages = {path: content.decode() for path, content in files.items() if path.endswith(".html")}
    assert links(pages["notes/index.html"], "entries") == ["deep/x/", "w2/", "w10/"]
    assert links(pages["old-posts/index.html"], "entries") == ["2020/y/"]
    assert links(pages["index.html"], "sections") == ["hugo/", "notes/", "old-posts/"]
    assert links(pages["notes/w10/index.html"], "neighbours") == ["../w2/"]


def test_a_folders_list_gives_way_to_a_page_at_its_address(site):
    assert site.text({"content/a.md": "Mine", "content/a/x.md": "X"}).endswith("Mine")


def test_other_generators_files_and_links(site):
    site.write({"content/a.qmd": "## Here\n\n[](c) [](c.md) [x](here) [y](d.Rmd)", "content/c.Rmd": "# C"})
    html = site.html({"content/d.md": "Knitted", "content/d.Rmd": "```{r}\n```\n"})
    assert re.findall('<a href="(.*?)"', html) == ["../c/", "../c/", "#here", "../d.Rmd"]


def test_a_site_and_a_book_lend_their_bibliographies(site):
    work = "@misc{%s, title = {T}, author = {%s, A.}, year = 2020}"
    site.write(index("[x.md]", "bibliography: own.bib\n") | {"content/b/x.md": "[@roe; @doe]"})
    site.write({"all.bib": work % ("roe", "Roe"), "content/b/own.bib": work % ("doe", "Doe")})
    assert re.search(
        "Roe.*2020; Doe", site.text({"pyproject.toml": '[tool.sitegen]\nbibliography = "all.bib"'}, "b/x/")
    )
    assert "pyproject.toml:2: no.bib does not" in site.problems(
        {"pyproject.toml": '[tool.sitegen]\nbibliography = "no.bib"'}
    )


def test_an_exported_chapter_keeps_its_numbers_and_has_no_sidebar(site):
    html = site.write(BOOK).files(only="content/b/two.md")["b/two/index.html"].decode()
    assert "Theorem 2.1" in html
    assert "Cards" not in html


@pytest.mark.parametrize(
    "fold", ["<details><summary><b>Solution</b></summary>\n\nSeven\n\n</details>", '=== "Solution"\n    Seven']
)
def test_a_solution_in_a_plain_fold_is_not_published_when_solutions_are_withheld(site, fold):
    assert "Seven" in site.html(fold)
    assert "a.md:6: a fold or tab" in site.problems(f"---\nsolutions: false\n---\nText\n\n{fold}\n")
    assert "Seven" not in site.html(f"---\nsolutions: false\n---\n```{{solution}}\n{fold}\n```\n")


@pytest.mark.parametrize(
    "written",
    [
        '<div class="wide solution">\nSeven\n</div>',
        "It is [Seven]{.solution}.",
        "::: {.answer}\nSeven\n:::",
        '??? success "Lösung"\n    Seven',
        "> [!tip]- Solution for exercise 2\n> Seven",
        "```{dropdown} Click to see the solution\nSeven\n```",
        "<details><summary>Answer</summary>Seven</details>",
    ],
)
def test_what_only_looks_like_a_solution_is_refused_when_solutions_are_withheld(site, written):
    assert "Seven" in site.html(written)
    problem = site.problems(f"---\nsolutions: false\n---\n::: {{.solution}}\nSix\n:::\n\n{written}\n")
    assert re.search("a.md:8: .* cannot be withheld", problem)


def test_a_title_may_speak_of_solutions_when_they_are_withheld(site):
    boxes = box("example", "Seven", "Solutions in 2 dimensions") + '!!! note "Answer in full sentences"\n    Eight'
    assert "Eight" in site.html(f"---\nsolutions: false\n---\n{boxes}\n")


@pytest.mark.parametrize("title", ["# Preface {-}", "---\ntags: a\n---\n\n# Preface {#sec-preface .unnumbered}"])
def test_an_unnumbered_chapter_is_in_the_book_and_takes_no_number(site, title):
    preface = {"content/b/zero.md": f"{title}\n\n{box('theorem', 'So.')}See $\\eqref{{rule}}$.\n"}
    site.write(BOOK | index("[zero.md, one.md, two.md, three.md]") | preface)
    assert re.search(r"Theorem 1\D.*See \(1\.1\)", site.text(page="b/zero/"))
    assert "Theorem 2.1" in site.text(page="b/three/")
    contents = site.files()["b/index.html"].decode()
    assert '<span></span> <a href="zero/">Preface</a>' in contents
    assert '<span>1</span> <a href="one/">Coins</a>' in contents


def test_only_the_title_can_take_a_chapters_number_away(site):
    site.write(BOOK | {"content/b/one.md": f"---\ntags: a\n---\n{BOOK['content/b/one.md']}\n---\n# Notes {{-}}\n"})
    assert "Theorem 2.1" in site.text(page="b/three/")


def test_an_unnumbered_chapter_names_the_page_of_another_books_figure(site):
    other = {"content/c/index.md": "---\nchapters: [zero.md]\n---\n"}
    site.write(BOOK | other | {"content/c/zero.md": "# Preface {-}\n\n[](../b/one.md#coin-density)"})
    assert "Figure 1.1 in “Coins”" in site.text(page="c/zero/")
