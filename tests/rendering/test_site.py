import csv
import gzip
import io
import re
from xml.etree import ElementTree

import pytest

URL = "https://example.org/blog/"
SVG = "<svg xmlns='http://www.w3.org/2000/svg'/>"
ATOM = "{http://www.w3.org/2005/Atom}"


def dated(day, more=""):
    return f"---\ntitle: Day {day} & <b>\ndate: 2027-01-0{day}\ntags: [C++, bayes]\n{more}---\nText."


def test_addresses_and_relative_links(site):
    html = site.html(
        {
            "content/x/a.md": "[b](../b.md#two) [](../b.md) [](/b/#two) ![p](<my pic.svg>) [h](/) [s](/files/s.txt)",
            "content/x/my pic.svg": SVG,
            "content/b.md": "---\ntitle: Bee\n---\n## Two {{ 1 + 1 }} {#two}",
            "static/files/s.txt": "",
        },
        page="x/a/",
    )
    links = re.findall(r'(?:href|src)="(.*?)"', html)
    assert links == ["../../b/#two", "../../b/", "../../b/#two", "../my%20pic.svg", "../../", "../../files/s.txt"]
    assert site.text(page="x/a/").startswith("a b Bee Two 2")
    assert "x/my pic.svg" in site.files()


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("![c](curve.svg)", "did you mean `Curve.SVG`"),
        ("[x](bb.md)", "did you mean `b.md`"),
        ("[x](b.md#tow)", "did you mean `two`"),
        ("[](#nothing)", "has the id `nothing`"),
        ("[x](draft.md)", "is a draft"),
        ("[x](/draft/)", "is a draft"),
        ("[x](../pyproject.toml)", "outside content/"),
        ("[x](../../outside.txt)", "outside the site"),
        ("[x](escape.txt)", "outside the site"),
        ("[x](.env)", "leads nowhere"),
        ("[@nobody]", "bibliography"),
        ("```{data}\nfile: ../../outside.csv\n```", "outside the site"),
        ("```{data}\nfile: draft.md\n```", "cannot be read"),
    ],
)
def test_a_bad_link_fails_the_build(site, link, words):
    site.write({"content/Curve.SVG": SVG, "content/b.md": "## Two", "content/draft.md": "---\ndraft: true\n---\n"})
    site.write({"pyproject.toml": "", "content/.env": "", "../outside.txt": "", "../outside.csv": "a\n1\n"})
    (site.root / "content/escape.txt").symlink_to(site.root.parent / "outside.txt")
    assert re.match(rf"content/a.md:[34]: .*{re.escape(words)}", site.problems(f"Text.\n\n{link}"))


@pytest.mark.parametrize("other", ["content/A.md", "content/a/index.md", "static/a/index.html", "static/a"])
def test_two_sources_cannot_share_an_address(site, other):
    assert "would share the address" in site.problems({"content/a.md": "", other: ""})


def test_lists_feed_and_sitemap(site):
    files = site.write({f"content/{name}.md": dated(day) for day, name in enumerate("bca", 1)}).files(url=URL)
    assert re.findall(r"Day (\d)", files["index.html"].decode()) == ["3", "2", "1"]
    assert re.findall(r'rel="(prev|next)" href="(.*?)"', files["c/index.html"].decode()) == [
        ("prev", "../b/"),
        ("next", "../a/"),
    ]
    assert {"tags/index.html", "tags/c-plus-plus/index.html", "tags/bayes/index.html"} <= files.keys()
    feed = ElementTree.fromstring(files["feed.xml"])
    assert [entry.findtext(f"{ATOM}title") for entry in feed.iter(f"{ATOM}entry")][0:1] == ["Day 3 & <b>"]
    assert feed.findtext(f"{ATOM}updated").startswith("2027-01-03")
    assert f"{URL}a/" in [url[0].text for url in ElementTree.fromstring(files["sitemap.xml"])]
    assert f'<link rel="canonical" href="{URL}a/">'.encode() in files["a/index.html"]
    assert all(link.startswith((URL, "#")) for link in re.findall(r'(?:href|src)="(.*?)"', files["404.html"].decode()))
    assert not {"feed.xml", "sitemap.xml", "404.html"} & site.files().keys()


def test_a_template_extends_the_theme_and_sees_the_front_matter(site):
    template = '{% extends "article.html" %}\n{% block content %}{{ page.mood }}{{ super() }}{% endblock %}'
    site.write({"templates/article.html": template, "static/custom.css": ":root { --accent: red }"})
    assert "&lt;glad&gt;<p>Text." in site.html(dated(1, "mood: <glad>\n"))
    assert b'href="../custom.css?v=' in site.files()["a/index.html"]
    assert site.problems(dated(1)).startswith("templates/article.html:2:")
    assert site.problems({"templates/article.html": "\n\n{% if %}"}).startswith("templates/article.html:3:")


def test_notes_stand_beside_their_mark_unless_they_hold_blocks(site):
    html = site.html(
        "One[^a] two[^b] again[^a].\n\n[^a]: Short {{ 1 + 1 }}.\n[^b]: Long:\n\n    - list\n\n[^c]: Unused."
    )
    assert re.findall(r'href="#note-(\d)"', html) == ["1", "2", "1"]
    assert re.findall(r'<(\w+)[^>]* id="note-', html) == ["small", "li"]
    assert "Unused" not in html


def test_a_users_text_stays_text(site):
    name = '=1+1 <img src=x onerror=alert(1)> $x$ {{ 2 }} *a* "q" \ufdd00\ufdd1'
    stream = io.StringIO()
    csv.writer(stream).writerows([["who", "n"], [name, 1]])
    article = (
        "---\ntitle: For {{ who }}\neach: {file: d.csv, by: who}\n---\n{{ who }} $\\val{who}$\n\n"
        "```{data} d\nfile: d.csv\nshow: table\n```\n```{plot}\nfor: r\nin: d\nvalues:\n  {{ who }} $n$: r.n\n```\n"
    )
    files = site.write({"content/d.csv": stream.getvalue(), "content/a.md": article}).files(url=URL)
    assert not any(b"<img" in content or b"<em>" in content for path, content in files.items() if path.endswith("ml"))
    (download,) = [content.decode() for path, content in files.items() if path.endswith("d-table.csv")]
    assert list(csv.reader(io.StringIO(download)))[1][0].startswith("'=1+1")


def test_nothing_private_is_published(site):
    site.write(
        {
            "content/a.md": '---\nparams:\n  k: 1\n  unused: "quokka"\nnote: quokka\n---\n<!-- quokka [x](d.csv) -->\n'
            "```{controls}\nk: [1, 2]\n```\n```{when} k > 5\nquokka[^n] ![x](p.svg)\n```\n\n[^n]: quokka\n\n"
            "```{data} d\nfile: d.csv\nwhere: row.n == 1 or row.owner == 'a quokka'\nshow: table\ncolumns: n\n```\n"
            "```{table}\nfor: x\nin: [1]\nvalues:\n  y <!-- quokka -->: x\n```\n"
            "```{posterior}\n# quokka\nsuccesses: sum(d.n)  # quokka\ntrials: 2 * k\n```\n",
            "content/d.csv": "n,owner\n1,quokka\n2,quokka\n",
            "content/p.svg": "quokka",
            "content/b.md": "---\ndraft: true\ntitle: quokka\ndate: 2027-01-01\ntags: quokka\n---\n{{ 1/0 }}",
        }
    )
    assert site.run("build", "--url", URL).status == 0
    for path, content in site.tree().items():
        text = path.encode() + (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)
        assert b"quokka" not in text, path
        assert str(site.root).encode() not in text, path


def test_citations_and_equations_as_pandoc_and_quarto_write_them(site):
    site.write({"content/r.bib": "@book{b, author={Bayes, T.}, title={T}, year={1763}}"})
    text = site.text("---\nbibliography: r.bib\n---\n@b [p. 3], not @c: @eq-x, \\eqref{eq-x}.\n\n$$ x $$ {#eq-x}")
    assert "Bayes (1763, p. 3), not @c: (1), (1)." in text
    assert "References Bayes" in text


def test_math_as_jekyll_and_hugo_write_it(site):
    html = site.html("So $$a$$ and \\\\(b^*\\\\) hold.\n\n$$c$$\n\n\\\\[ d \\\\\\\\ e \\\\]")
    assert re.findall("<math[^>]*>", html) == ["<math>"] * 2 + ['<math display="block">'] * 2
    assert html.count("<mtr") == 2


def test_only_words_are_indexed(site):
    site.write(
        "Plain $\\alpha$[^n] words.\n\n[^n]: Aside.\n\n```{posterior}\nshow: [density, summary]\ncaption: Mine\n```"
    )
    site.run("build")
    (fragment,) = [gzip.decompress(c).decode() for path, c in site.tree().items() if path.endswith(".pf_fragment")]
    assert all(word in fragment for word in ("Plain", "Aside", "Mine"))
    assert "Median" in fragment  # a heading of the table
    assert not any(word in fragment for word in ("α", "Density", "computed"))


def test_the_search_index_keeps_the_words_of_neighbouring_parts_apart(site):
    site.write("---\ndescription: Lede\ntags: [Tag]\n---\nFirst\n\n```{note} Title\nInside\n```\n\n- One\n- Two").run(
        "build"
    )
    (fragment,) = [gzip.decompress(c).decode() for path, c in site.tree().items() if path.endswith(".pf_fragment")]
    assert "Lede. Tag. First. Title. Inside. One. Two." in fragment


def test_hidden_and_editor_files_in_static_stay_at_home(site):
    litter = [".env", "x/.idea/a.xml", ".well-known/.a.swp", "a.css~", "#a.css#", "~$a.docx", "a.js.BAK", "desktop.ini"]
    kept = [".well-known/a.txt", "CNAME", "a~b.txt", "_headers"]
    site.write({"content/a.md": "Text.", **{f"static/{name}": "mine" for name in litter + kept}})
    assert {path for path, content in site.files().items() if content == b"mine"} == set(kept)
    assert "never published" in site.problems("[a](/a.js.BAK)")


def test_a_download_holds_no_formula_where_cells_are_split_at_semicolons(site):
    article = "```{data} d\nfile: d.csv\nshow: table\n```"
    files = site.write({"content/a.md": article, "content/d.csv": 'n,note\n1,"a;=1+1"\n2,"b; c"\n'}).files()
    assert files["a/d-table.csv"].decode().splitlines()[1:] == ["1,a;'=1+1", "2,b; c"]


def test_a_cell_that_a_problem_quotes_cannot_steer_the_terminal(site):
    article = "```{data} d\nfile: d.csv\n```\n{{ sum(d.x) }}"
    run = site.write({"content/a.md": article, "content/d.csv": "n,x\n1,1\n2,2\n3,3\x1b[2J\n"}).run("build")
    assert "`3 [2J`" in run.err


def test_a_file_may_be_named_from_the_pages_address(site):
    files = site.write({"content/x/a.md": "![Rain](../img/rain.svg)", "content/x/img/rain.svg": "<svg/>"}).files()
    assert 'src="../img/rain.svg"' in files["x/a/index.html"].decode()
    assert "x/img/rain.svg" in files


def test_a_draft_is_no_download_when_named_from_the_pages_address(site):
    sources = {"content/x/a.md": "[Next](../b.md)", "content/x/b.md": "---\ndraft: true\n---\nSoon"}
    assert "leads nowhere" in site.problems(sources)


@pytest.mark.parametrize(("index", "href"), [("index.md", "../../"), ("_index.md", "../")])
def test_a_link_with_two_readings_starts_from_the_address_only_in_a_hugo_site(site, index, href):
    sources = {f"content/x/{index}": "# X", f"content/x/y/{index}": "# Y", "content/x/y/a.md": "[Up](../)"}
    assert f'<a href="{href}">Up</a>' in site.html(sources, "x/y/a/")


def test_a_cells_caption_may_end_with_a_line_break(site):
    cell = '```{code-cell}\n---\nmystnb:\n  figure:\n    caption: "Rain \\n"\n---\nplot()\n```\n'
    assert "<figcaption>Rain</figcaption>" in site.html(f"---\ncells: show\n---\n{cell}")
