import base64
import re
import shutil
import subprocess
import sys

import pytest

from sitegen.cli import main

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
ARTICLE = """---
title: The report
date: 2027-01-02
params: {k: 2}
---
![A dot](dot.gif) See [the other page](other.md) and [the notes](notes.txt).

```{controls}
k: range(1, 6)
```
Twice is {{ 2 * k }}, or $\\val{k} + \\val{k}$.

```{table} t
for: n
in: range(12)
values: {Times: k * n}
```
"""
FILES = {
    "content/a.md": ARTICLE,
    "content/dot.gif": PIXEL,
    "content/notes.txt": "Notes.",
    "content/index.md": "# Secret home",
    "content/other.md": "---\ntitle: Secret neighbour\ndate: 2027-01-01\ntags: [secret]\n---\n{{ 1/3 }}",
    "static/custom.css": "article { background: url(paper.gif) }",
    "static/paper.gif": PIXEL,
}
EACH = """---
each: {file: d.csv, by: region}
---
```{data} d
file: d.csv
where: row.region == region
```
{{ sum(d.x) }}
"""


def export(site, out, *more):
    return main(["export", str(site.root / "content/a.md"), "--out", str(site.root / out), "--jobs", "1", *more])


@pytest.fixture
def accepted(site):
    assert site.write(FILES).run("check", "--update").status == 0
    return site


def test_the_file_works_alone_and_holds_nothing_of_other_pages(accepted, browser, tmp_path):
    assert export(accepted, "out/a.html") == 0
    file = shutil.move(accepted.root / "out/a.html", tmp_path / "alone.html")
    assert "secret" not in file.read_text("utf-8").lower()
    page, trouble = browser.new_page(), []
    page.on("request", lambda request: request.url.startswith(("data:", file.as_uri())) or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(file.as_uri())
    page.locator("input[type=range]").fill("4")
    page.get_by_text("Twice is 10").wait_for()
    page.get_by_text("How this was computed").click()
    with page.expect_download() as download:
        page.get_by_text("Download the numbers").click()
    assert download.value.path().read_text().splitlines()[-1] == "11,55"
    assert page.evaluate("document.images[0].naturalWidth") == 1
    loaded = page.evaluate("[...document.fonts].filter(font => font.status == 'loaded').map(font => font.family)")
    assert any("Math" in family for family in loaded)
    assert page.get_by_text("the other page").get_attribute("href") is None
    assert page.get_by_text("the notes").get_attribute("download") == "notes.txt"
    assert trouble == []


def test_links_lead_to_the_site_if_it_has_an_address(accepted):
    assert export(accepted, "a.html", "--url", "https://example.org/x") == 0
    assert 'href="https://example.org/x/other/"' in (accepted.root / "a.html").read_text("utf-8")


def test_only_its_own_numbers_must_be_accepted(accepted, capsys):
    assert export(accepted.write({"content/other.md": "{{ 1/4 }} {{ nothing }}"}), "a.html") == 0
    before = (accepted.root / "a.html").read_bytes()
    assert export(accepted.write(ARTICLE.replace("k: 2", "k: 3")), "a.html") == 1
    assert "2 * k was 4, is now 6" in capsys.readouterr().err
    assert (accepted.root / "a.html").read_bytes() == before


def test_each_report_gets_a_file_without_the_others(site):
    site.write({"content/a.md": EACH, "content/d.csv": "region,x\nNorth,11\nSouth,22\n"}).run("check", "--update")
    assert export(site, "out/sales.html") == 0
    files = site.tree("out")
    assert list(files) == ["sales-north.html", "sales-south.html"]
    assert b">11<" in files["sales-north.html"]
    assert not re.search(rb"(?i)south|face {[^}]*Math", re.sub(rb"base64,[^)\"]*", b"", files["sales-north.html"]))


def test_a_pdf_is_printed(accepted, browser):
    assert export(accepted, "a.pdf") == 0
    pdf = (accepted.root / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"STIXTwoText" in pdf


def test_without_a_browser_it_says_so(accepted):
    command = [sys.executable, "-m", "sitegen", "export", "a", "--out", "a.pdf", "--browser", "no-such-browser"]
    run = subprocess.run(command, cwd=accepted.root, capture_output=True, text=True, check=False)
    assert run.returncode == 1
    assert "Chrome or Chromium" in run.stderr


def test_a_wrong_call_or_a_draft_writes_nothing(site, capsys):
    assert export(site, "a.html") == 2
    site.write({"content/a.md": "---\ndraft: true\n---\nText.", "content/b.md": "Text."})
    assert export(site, "a.docx") == 2
    assert export(site, "a.html") == 1
    assert "draft" in capsys.readouterr().err
    assert not list(site.root.glob("a.*"))
