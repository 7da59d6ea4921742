"""`let`, the order in which names are found, a site's own functions, and what a recipe keeps private."""

import re

import pytest


def let(lines):
    return "```{let}\n" + lines.replace("; ", "\n") + "\n```\n\n"


@pytest.mark.parametrize(
    ("lines", "source", "expected"),
    [
        ("mean: 3; x: mean([1, mean])", "[mean, x]", "3, 2"),
        ("sum(x): 7", "sum([1, 2])", "7"),
        ("pi: 2 * round(pi)", "pi", "6"),
        ("f(x, by=2): x * by", "[f(1), f(1, 3), f(by=4, x=2)]", "2, 3, 8"),
        ("f(max): max(max, 2)", "f(1)", "2"),
        ("twice(g, x): g(g(x))", "twice(sqrt, 16)", "2"),
        ('who: "Ann"; show: 1; caption: 2', "[who, show + caption]", "Ann, 3"),
        ("count_down(n): 0 if n == 0 else 1 + count_down(n - 1)", "count_down(9000)", "9,000"),
        ("paths(a, b): 1 if a * b == 0 else paths(a - 1, b) + paths(a, b - 1)", "paths(60, 60) / choose(120, 60)", "1"),
        ("f(n): 1 if n < 2 else n * f(n - 1)", "f(column([1, 3, 5]))", "1, 6, 120"),
        ("total(x): 0 if len(x) == 0 else x[0] + total(x[1:])", "total(column([1, 3, 5]))", "9"),
        ("a: beta(1, 1)", 'claim("same", a == uniform and a != jeffreys)', "same"),
    ],
)
def test_values(site, lines, source, expected):
    assert site.text(let(lines) + f"= {{{{ {source} }}}}").endswith(f"= {expected}")


@pytest.mark.parametrize(
    ("article", "line", "words"),
    [
        (let("a: b; b: 1"), 2, "above"),
        (let("a: 1; unused: 1 / 0"), 3, "division by zero"),
        (let("a: 1") + let("a: 2"), 6, "taken by line 2"),
        (let("f(x): x + y"), 2, "nothing is named `y`"),
        (let("f(x): x") + "{{ f(1, 2) }}", 5, "`f(x)`"),
        (let("my name: 1"), 2, "cannot be a name"),
        ("{{ pnorm(1.96) }}", 1, "`normal(mean, sd).at_most(x)`"),
        ("{{ norm.cdf(1) }}", 1, "`normal(mean, sd)`"),
        ("{{ var([1, 2]) }}", 1, "`variance`"),
        ("{{ roll(6) + 1 }}", 1, "`.mean`"),
        ("```{posterior}\ntrials: roll(6)\n```", 2, "not a random quantity"),
    ],
)
def test_mistakes(site, article, line, words):
    (problem,) = site.problems(article).splitlines()
    assert problem.startswith(f"content/a.md:{line}:")
    assert words in problem


def test_a_function_follows_the_controls_that_it_uses(site):
    article = "---\nparams:\n  k: 2\n---\n```{controls}\nk: [2, 3]\n```\n" + let("f(n): n * k") + "{{ f(111) }}"
    assert b">333<" in site.write(article).files()["a/states-0.json"]


def test_a_blocks_random_quantity_is_the_same_at_each_mention(site):
    block = "```{posterior} c\nshow: none\n```\n"
    assert site.text(block + "{{ chance(c.posterior > 3/4, given=c.posterior > 1/2) | fraction }}").endswith("1/2")


@pytest.mark.parametrize("imported", ["import _half as h", "from . import _half as h", "import blocks._half as h"])
def test_a_sites_functions_may_import_their_neighbours(site, imported):
    files = {
        "blocks/_half.py": "def half(x):\n    return x // 2",
        "blocks/tools.py": f"{imported}\ndef halved(x: int) -> int:\n    return h.half(x)",
        "content/a.md": "{{ halved(9) }} and {{ halved(column([2, 6])) }}",
    }
    assert site.text(files).endswith("4 and 1, 3")


@pytest.mark.parametrize(
    "items",
    [
        '[r for r in d if r.name != "Withheld"]',
        '[r for r in d if r.name not in ["Withheld"] and r.pay > 1]',
        "[r for r in d if r.id != 4411]",
        "[r for r in d if r.id - 4411 != 0]",
        "[r for r in d if keep(r, 4411)]",
        '[n for n in d.name if n != "Withheld"]',
        "d.name[d.id != 4411]",
        "kept",
    ],
)
def test_no_filter_gives_away_what_it_hides(site, items):
    article = "```{data} d\nfile: d.csv\n```\n```{data} kept\nfile: d.csv\nwhere: row.id != 4411\n```\n"
    article += let("keep(r, id): r.id != id") + f"```{{table}}\nfor: r\nin: {items}\nvalues: {{One: 1}}\n```"
    html = site.html({"content/d.csv": "name,id,pay\nWithheld,4411,5\nShown,12,6\n", "content/a.md": article})
    assert not re.search("Withheld|4411", html)
    assert "d.csv" in html


def test_a_recipe_lists_no_parameter_that_went_unused(site):
    assert "<dt>seed" not in site.html("```{streaks}\n```")
    assert "<dt>seed" in site.html("```{streaks}\nshow: simulation\n```")


def test_the_limit_on_cells_counts_every_state(site, monkeypatch):
    monkeypatch.setattr("sitegen.compute.evaluation.MOST_CELLS_IN_STATES", 1000)
    table = "```{table}\nfor: x\nin: range(n)\nvalues: {y: x}\n```"
    assert "1,000 cells" in site.problems("---\nparams:\n  n: 1\n---\n```{controls}\nn: range(1, 100)\n```\n" + table)
