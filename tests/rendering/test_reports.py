"""The page that lists an article's reports."""

import re

import pytest


def listing(site, title, cells="North\nSouth", more=""):
    article = f"---\ntitle: {title}\neach:\n  file: d.csv\n  by: Region\n{more}---\n"
    rows = "".join(f"{cell},1\n" for cell in cells.split("\n"))
    html = site.html({"content/a.md": article, "content/d.csv": f"Region,n\n{rows}"})
    return re.search("<h1>(.*)</h1>", html)[1], re.findall(r'<h2><a href="(.*?)/"', html)


@pytest.mark.parametrize(
    ("title", "reads"),
    [
        ("Sign-ups in the {{ Region }}", "Sign-ups in each region"),
        ("How the {{ Region }} region voted", "How each region voted"),
        ("{{ Region }}’s year", "Each region’s year"),
        ("{{ Region }} sales report", "Sales report by region"),
        ("Sales: {{ Region }}", "Sales by region"),
        ("Sales ({{ Region }})", "Sales by region"),
        ("Sales", "Sales"),
        ("Region {{ Region }}", "A by region"),
        ("Up {{ 2 }} in {{ Region }}", "A by region"),
    ],
)
def test_the_default_title(site, title, reads):
    assert listing(site, title)[0] == reads


def test_the_authors_title(site):
    assert listing(site, "In {{ Region }}", more="  title: North & south\n")[0] == "North &amp; south"


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        ("Zone 10\nzone 2\nÉvian\nFir\nAsh", "ash %C3%A9vian fir zone-2 zone-10"),
        ("10\n9\n100\n-5", "minus-5 9 10 100"),
        ("2027-02-01\n2026-12-31", "2026-12-31 2027-02-01"),
    ],
)
def test_the_list_is_sorted(site, cells, order):
    assert listing(site, "T", cells)[1] == order.split()


@pytest.mark.parametrize(
    ("title", "cell", "reads"),
    [
        ("Annual report", "A", "Annual report: A"),
        ("All {{ 120 }} orders", "2", "All 120 orders: 2"),
        ("Q{{ Region }} sales", "2", "Q2 sales"),
    ],
)
def test_a_report_is_named_though_its_value_occurs_in_other_words(site, title, cell, reads):
    listing(site, title, cell)
    assert f"<h1>{reads}</h1>" in re.sub("</?data[^>]*>", "", site.html(page=f"a/{cell.lower()}/"))
