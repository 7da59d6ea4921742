"""Each form of another generator must read as the plain form that it stands for."""

import pytest

from sitegen.model.slots import Citation, Container, Expression, Heading, Link, Math, Reference
from sitegen.problems import Place, Problems
from sitegen.reading.markdown import Context, MarkdownText


def shape(flow):
    def piece(slot):
        match slot:
            case str():
                return slot
            case Container():
                words = [slot.box, slot.id and f"#{slot.id}", slot.about, slot.fold, "numbered" * slot.numbered]
                return f"«{' '.join(filter(None, words))}|{shape(slot.title)}|{shape(slot.content)}»"
            case Heading():
                return f"«h #{slot.id}|{shape(slot.content)}»"
            case Math():
                return "$" * (1 + slot.display) + slot.tex.replace("\n", "") + "$"
            case Reference():
                return f"→{slot.target}" + "!" * slot.bare
            case Link():
                return slot.target
            case Citation():
                return f"«{'@' if slot.in_sentence else 'cite '}{' '.join(work.key for work in slot.works)}»"
            case Expression():
                return f"«{slot.source}»"
        return ""

    return "".join(map(piece, flow)).replace(">\n", ">").replace("\n<", "<").replace("»\n", "»")


def read(text, file="a.md", **context):
    problems = Problems()
    markdown = MarkdownText(text, Place(file), problems, Context(**context))
    return shape(markdown.body(markdown.fences)), [str(problem) for problem in problems]


TABLE = "a | b\n--|--\n1 | 2"
NOTE = "> [!NOTE] Mind\n> Text"
ALIKE = [
    ("::: {.callout-note}\n## Mind\nText\n:::", NOTE),
    ('::: {.callout-note title="Mind"}\nText\n:::', NOTE),
    (":::note[Mind]\nText\n:::", NOTE),
    (":::{admonition} Mind\nText\n:::", NOTE),
    ("```{note} Mind\nText\n```", NOTE),
    ('!!! note "Mind"\n\n    Text', NOTE),
    ("/// note | Mind\nText\n///", NOTE),
    ("```{note} Text\n```", "> [!NOTE]\n> Text"),
    ("!!! danger\n    Text", "> [!CAUTION] Danger\n> Text"),
    ("- a\n\n  ::: tip\n  b\n  :::", "- a\n\n  > [!TIP]\n  > b"),
    ("::: {#thm-a}\n## Sum\n\nText\n:::", "```{theorem} Sum\n:label: thm-a\nText\n```"),
    ("```{prf:theorem} Sum\n:label: a\n\nText\n```", "```{theorem} Sum\n:label: a\nText\n```"),
    ("```{solution-start} a\n```\nText\n```{solution-end}\n```\nMore", "```{solution} a\nText\n```\nMore"),
    ("::: {.solution}\nText\n:::", "```{solution}\nText\n```"),
    ('!!! success "Solution"\n    Text', "```{solution}\nText\n```"),
    ("```{figure} a.png\n:name: f\n:alt: Rain\n\nRain\n```", '::: {#fig-f}\n![](a.png){fig-alt="Rain"}\n\nRain\n:::'),
    ("```{table} Rates\n:name: t\n\n" + TABLE + "\n```", TABLE + "\n\n: Rates {#t}"),
    ("```{list-table}\n:header-rows: 1\n* - a\n  - b\n* - 1\n  - 2\n```", TABLE),
    ("```{csv-table}\n:header: a, b\n\n1, 2\n```", TABLE),
    ("a    b\n---  ---\n1    2", TABLE),
    ("----------\na    b\n---- -----\n1    2\n----------", TABLE),
    ("+---+---+\n| a | b |\n+===+===+\n| 1 | 2 |\n+---+---+", TABLE),
    ("a|b\n-|-\n`x|y`|3", "a|b\n-|-\n`x\\|y`|3"),
    ("```{math}\n:label: r\na\n```", "$$a\\label{r}$$"),
    ("$$a$$\n{#r}", "$$a\\label{r}$$"),
    ("$$a$$ (eq:r)", "$$a\\label{eq:r}$$"),
    ("$$a(\\#eq:r)$$", "$$a\\label{eq:r}$$"),
    ("$$\na\n\n$$\nSo", "$$\na\n$$\nSo"),
    ("Text:material-check:\n{ .a }", "Text\n{: .a}"),
    ("- So\n  $$a$$.", "- So\n  $$a.$$"),
    ("`$x_1$`, `$n$` and `\\(y\\)`", "$x_1$, $n$ and $y$"),
    ("$x $ and $ a + b $", "$x$ and $a + b$"),
    ("(a)=\n\n## Title", "## Title {#a}"),
    ('## Sums {data-toc-label="S {x}"}', "## Sums"),
    ("@fig-a, @Thm-b, [@tbl-c] and {eq}`d`", "[](#fig-a), [](#thm-b), [](#tbl-c) and [](#d)"),
    ("{ref}`words <a>`, {doc}`b`", "[words](#a), [](b)"),
    ("{cite}`a,b` {math}`x`", "[@a; @b] $x$"),
    ("```{note}\n% unseen\nText\n```\n+++", "> [!NOTE]\n> Text"),
    ("{% highlight r %}\n{{ a }}\n\nb\n{% endhighlight %}", "```r\n{{ a }}\n\nb\n```"),
    ("```{code-block} r\n:linenos:\n\na\n```", "```r\na\n```"),
    ("{% raw %}\n{{ a }}\n{% endraw %}\n\n{% raw %}{{ b }}{% endraw %} {{ c }}", "\\{{ a }}\n\n\\{{ b }} {{ c }}"),
    ("{% comment %}\nunseen\n\n{% endcomment %}\nText", "Text"),
    ('[a]({% post_url b %}) [c]({{ site.baseurl }}/d) [e]({{< ref "f.md" >}})', "[a](b) [c](/d) [e](f.md)"),
    ('{{< figure src="a.png" alt="A" >}}', "![A](a.png)"),
    ('::: {.content-visible when-format="pdf"}\nunseen\n:::\nText[unseen]{.content-hidden}', "Text"),
    ('::: {.content-visible when-profile="teacher"}\nunseen\n:::\n```{only} latex\nunseen\n```\nText', "Text"),
    ('<div markdown="1">\n*a*\n</div>', "<div>\n\n*a*\n\n</div>"),
    ('<div id="a"></div>\n## B', '<div id="a"></div>\n\n## B'),
]


@pytest.mark.parametrize(("theirs", "ours"), ALIKE)
def test_a_form_reads_as_our_own(theirs, ours):
    html, problems = read(theirs)
    assert not problems
    assert html == read(ours)[0].replace("#fig-f", "#f")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (
            "Term\n: One\n: Two\n\nNext\n\n:   Three",
            "<dl><dt>Term</dt><dd>One</dd><dd>Two</dd><dt>Next</dt><dd>Three</dd>",
        ),
        ("| a | b |\n| 1 | 2 |", "<table><tbody><tr><td>a</td><td>b</td></tr><tr><td>1</td>"),
        ("??? tip\n    a", "«tip closed||<p>a</p>»"),
        ('=== "A"\n    a\n=== "B"\n    b', "<details open><summary>A</summary><p>a</p></details><details><summary>B"),
        ("Figure \\@ref(fig:a), {numref}`No. %s <b>`", "Figure →#fig:a!, No. →#b!"),
        ("**注意：**这是**“重点”**吗", "<strong>注意：</strong>这是<strong>“重点”</strong>吗"),
        ("::: {.a}\n::: {.b}\n```\n:::\n```\n:::\n:::", '<div class="a"><div class="b"><pre'),
        ("<center>[a](https://example.org)</center>", '<center><a href="https://example.org">a</a></center>'),
    ],
)
def test_forms_that_we_have_no_other_way_to_write(text, html):
    assert html in read(text)[0]


@pytest.mark.parametrize(
    "text",
    ["!!! wow", "% of all", "5 $ a 10 $", "|x| + |y|", "a == b == c", "C++ and C++", "a -- b, 2^3^", "a. b", "@fig"],
)
def test_plain_text_stays(text):
    assert read(text) == (f"<p>{text}</p>", [])


@pytest.mark.parametrize("code", ["`$x$`", "`$HOME`", "``$x^2$``", "`$\\val{a}$`"])
def test_code_with_dollar_signs_stays_code(code):
    assert "<code>$" in read(code)[0]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("H~2~O^+^ -- ~~no~~\\index{x}\n\n\\newpage", "<p>H<sub>2</sub>O<sup>+</sup> – <del>no</del></p>"),
        ("So $$a$$ holds", "<p>So $$a$ holds</p>"),
        ("(b) x\n(c) y", '<ol start="2" type="a"><li>x</li><li>y</li></ol>'),
        ("![Rain](a.png)", '«figure|Rain|<img src="a.png" alt="Rain">»'),
        ('```{theorem, t, name="Sum"}\nText\n```', "«theorem #thm:t numbered|Sum|<p>Text</p>»"),
        ("::: {.lemma #l}\nText\n:::", "«lemma #lem:l numbered||<p>Text</p>»"),
        ("```{asis, echo=FALSE}\nkey\n```", ""),
        ("```{r, include=FALSE}\nkey\n```\n```{r}\n#| echo: false\nkey\n```", ""),
        (
            "(ref:c) *Rain*\n\n```{r a, echo=F, fig.cap='(ref:c)'}\nknitr::include_graphics('a.png')\n```",
            '«figure #fig:a numbered|<em>Rain</em>|<p><img src="a.png" alt=""></p>»',
        ),
        (
            "```{r}\n#| label: fig-a\n#| echo: false\n#| fig-cap: |\n#|   One:\n#|   two\nx\n```",
            "«figure #fig-a numbered|One: two|»",
        ),
    ],
)
def test_r_markdown(text, html):
    assert read(text, "a.Rmd", shows_cells=True) == (html, [])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\n```{r}\n```\n```{code-cell} python\n```\n`r 1`", 2, "cells: show"),
        ("\n::: {.a}\nText", 2, "not closed"),
        ("Text\n\n:::", 3, "closes nothing"),
        ("a\n{nmuref}`b`", 2, "did you mean `numref`"),
        ("\\textcolor{red}{a}", 1, "LaTeX outside math"),
        ("{doc}`other:page`", 1, "another site"),
        ("{% highlight r %}\nx", 1, "not closed"),
        ("```{solution-start}\n```\n\n::: {.a}\n\n!!! note\n    {{ a\n:::\n```{solution-end}\n```", 7, "`{{` is not"),
    ],
)
def test_one_refusal_at_its_line(text, line, words):
    [problem] = read(text, "a.qmd")[1]
    assert problem.startswith(f"a.qmd:{line}:")
    assert words in problem


def test_an_unknown_directive_is_named(site):
    problem = site.problems("```{carousel} Some title\n:wide:\n\nWords.\n```")
    assert problem.startswith("content/a.md:1: there is no block kind `carousel`")
    assert "\n" not in problem


@pytest.mark.parametrize(
    "tex", [r"a \* b", r"x^\color{red}{2}", r"\left\{\begin{align}a\\b\end{align}\right.", r"\left<a\right>"]
)
def test_tex_that_mathjax_takes(site, tex):
    assert site.html(f"$${tex}$$").count("<math") == 1


def test_a_heading_is_found_by_its_words_and_by_another_generators_id(site):
    html = site.html({"content/a.qmd": "Text.\n\n## Café & tea\n\n## More\n\n[a](#cafe-tea) [More]"})
    assert '<a href="#caf%C3%A9--tea">a</a> <a href="#more">More</a>' in html


def test_in_a_book_a_label_comes_before_an_id_made_from_words(site):
    chapters = {"a": "# A\n[](#sums)", "b": "# B\n## Sums", "c": "# C\n## Totals {#sums}"}
    files = {f"content/{name}.md": text for name, text in chapters.items()}
    assert "Totals" in site.text(files | {"content/index.md": "---\nchapters: [a.md, b.md, c.md]\n---\n"})


def test_figures_within_a_figure_have_letters(site):
    image = "![Part](https://example.org/a.png)"
    text = f"::: {{#fig-a}}\n{image}{{#fig-b}}\n\nWhole\n:::\n\n{image}{{#fig-c}}\n\nSee @fig-a, @fig-b, @fig-c."
    assert "See Figure 1, Figure 1a, Figure 2." in site.text(text)
