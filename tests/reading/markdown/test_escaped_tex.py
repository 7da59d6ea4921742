"""Formulas as Jekyll's and Hugo's authors write them."""

import pytest

from sitegen.model.slots import Math, walk
from sitegen.problems import Place, Problems
from sitegen.reading.markdown import MarkdownText


def formulas(text, file="content/a.md"):
    problems = Problems()
    markdown = MarkdownText(text, Place(file), problems)
    found = [slot.tex.strip() for slot in walk(markdown.body(markdown.fences)) if isinstance(slot, Math)]
    assert not problems
    return found


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\\( \\{ x\_i \\} \\)", [r"\{ x_i \}"]),
        (r"\\( \(a, b\) \\)", ["(a, b)"]),
        (r"$\left\\{ a\\,b \right\\\}$", [r"\left\{ a\,b \right\}"]),
        (r"$p^\*$", ["p^*"]),
        (r"$g\_{ij}$ and $w\_i$", ["g_{ij}", "w_i"]),
        (r"$x\_{\text{a\_b}}$", [r"x_{\text{a\_b}}"]),
        (r"\\[ \begin{matrix} a\_1 \\\\ b \\{c} \end{matrix} \\]", [r"\begin{matrix} a_1 \\ b \\{c} \end{matrix}"]),
    ],
)
def test_escapes_for_markdown_are_undone(written, meant):
    assert formulas(written) == meant


@pytest.mark.parametrize(
    "tex", [r"n\_obs", r"\{ a \}", r"\sum_{\substack{a\\{b}\\}} c", r"\begin{matrix} a\\_{1}b \\{c} \end{matrix}"]
)
def test_plain_tex_stays(tex):
    assert formulas(f"${tex}$, unlike `$x\\_{{i}}$ here`") == [tex]


def test_jekyll_escapes_only_between_single_dollar_signs():
    assert formulas(r"$w\_i$ and $$n\_obs$$", "content/_posts/a.md") == ["w_i", r"n\_obs"]


def test_an_environment_that_opens_beside_its_dollar_signs_may_hold_blank_lines():
    (tex,) = formulas("$$ \\begin{align}\n\na &= b\n\n\\end{align} $$\n\nAfter.")
    assert tex.split() == [r"\begin{align}", "a", "&=", "b", r"\end{align}"]
