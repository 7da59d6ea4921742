"""The HTML that the theme and the later stages rely on."""

import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("![a](b){#c width=50%}.", '<p><img src="«Link»" alt="a" id="c" style="width: 50%">.</p>'),
        (
            "a|b\n-|-\n1|2| <!-- c --> ||",
            '<div class="scroll" tabindex="0"><table><thead><tr><th>a</th><th>b</th></tr></thead>'
            "<tbody><tr><td>1</td><td>2</td></tr></tbody></table></div>",
        ),
        ("- [x] a", '<ul><li class="task"><input type="checkbox" disabled checked aria-label="Done"> a</li></ul>'),
        (
            "a|b\n:-:|-",
            '<div class="scroll" tabindex="0">'
            '<table><thead><tr><th class="center">a</th><th>b</th></tr></thead></table></div>',
        ),
        ("```nonesuch\n<a>\n```", '<pre tabindex="0"><code class="language-nonesuch">&lt;a&gt;</code></pre>'),
        (
            "```{.python}\n1\n```",
            '<pre tabindex="0"><code class="language-python"><span class="mi">1</span></code></pre>',
        ),
        ("```{=html}\n<b>*a*</b>\n```", "<b>*a*</b>"),
        ('"a" -- it\'s...', '<p>"a" -- it\'s...</p>'),
        ("## *A* {.wide #b}", '<h2 id="b" class="wide"><em>A</em></h2>'),
        ("## A {-}", '<h2 id="a">A</h2>'),
        ("## With {n=10}", '<h2 id="with-n10">With {n=10}</h2>'),
        ("a\n{: .note}", '<p class="note">a</p>'),
        ("* Contents\n{:toc}", ""),
        ("[a]{.smallcaps} {b}", '<p><span class="smallcaps">a</span> {b}</p>'),
        ('[a](b){:target="_blank"}', '<p><a href="«Link»" target="_blank">a</a></p>'),
        (
            '![$p$ "q"](b){width=50% height=20 fig-align=left}',
            '<p><img src="«Link»" alt="p &quot;q&quot;" height="20" style="width: 50%"></p>',
        ),
    ],
)
def test_markup(convert, text, html):
    assert convert(text).shape == html


def test_heading_ids(convert):
    titles = [
        "Bayes' rule, `v2`!",
        "Теорема Байеса",
        "बेज़ 定理",
        "A",
        "A",
        "B {#a-1}",
        r"$\theta$ at {{ n | odds }}",
        "?",
    ]
    ids = re.findall('id="(.*?)"', convert("\n".join(f"## {title}" for title in titles)).html)
    assert ids == ["bayes-rule-v2", "теорема-байеса", "बेज़-定理", "a", "a-2", "a-1", "theta-at-n", "section"]


def test_pygments_is_imported_only_for_a_language():
    script = (
        "import sys; from sitegen.problems import Place, Problems; from sitegen.reading.markdown import MarkdownText;"
        "MarkdownText('```\\na\\n```', Place('a.md'), Problems()).body([]); print('pygments' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
