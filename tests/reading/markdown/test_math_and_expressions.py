import pytest

from sitegen.model.dollars import split_math
from sitegen.model.slots import TOKEN, Expression, Math


@pytest.mark.parametrize(
    ("text", "tex", "display"),
    [
        ("So $a_1 * b_1 * c$.", "a_1 * b_1 * c", False),
        (r"So \( \frac{{a}}{b} \).", r"\frac{{a}}{b}", False),
        ("So $`a$b`$.", "a$b", False),
        (r"So $ \alpha $.", r"\alpha", False),
        ("The $n$th", "n", False),
        ("The $p-$value", "p-", False),
        ("CO$_2$", "_2", False),
        ("The $95% CI$ is wide", "95% CI", False),
        (r"It costs $5 or $x + \$2$.", r"x + \$2", False),
        (r"$1 \text{ if $x > 0$}$", r"1 \text{ if $x > 0$}", False),
        (r"$a\ $", "a\\ ", False),
        ("It is\n$$\na\n- b\n=\n$$\nthen", "a\n- b\n=", True),
        ("$$\na\n\nb\n$$", "a\n\nb", True),
        ("> - $$\n>   a \\\\[2pt]\n>   + b\n>   $$", "a \\\\[2pt]\n+ b", True),
        ("\\[\n[a](b)\n\\]", "[a](b)", True),
        ("\\begin{align*}\na &= 1\n\\end{align*}", "\\begin{align*}\na &= 1\n\\end{align*}", True),
        ("```math\na < b\n```", "a < b", True),
        ("<center>$$a &lt; b$$</center>", "a < b", True),
        ("$$ a <!-- hidden --> $$", "a", True),
        (r"\newcommand{\R}{\mathbb{R}}", r"\newcommand{\R}{\mathbb{R}}", False),
        ("| a | b |\n|-|-|\n| $P(H|D)$ | 1 |", "P(H|D)", False),
        ("| a |\n|-|\n| $P(H\\|D)$ |", "P(H|D)", False),
        ("| a |\n|-|\n| $\\|x\\|$ |", r"\|x\|", False),
    ],
)
def test_math(convert, text, tex, display):
    assert [(math.tex, math.display) for math in convert(text).live(Math)] == [(tex, display)]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$8, US$5 or CA$7",
        "from $5 to about 10$",
        "5$ or 6$",
        "cost ($) and gain ($)",
        "rated $$ here\n\nand $$ elsewhere",
        "data$x and data$y",
        "$HOME/bin:$PATH",
        "${{ low_end }}-${{ high }} or ${{ 3 }}",
        "$5 for `a$b`",
        r"\$x\$",
        "<code>$x$</code>",
        "| a | b |\n|-|-|\n|$a|b$|",
    ],
)
def test_dollar_signs_that_are_not_math(convert, text):
    converted = convert(text)
    assert not converted.live(Math)
    assert converted.html.count("$") == text.count("$")


@pytest.mark.parametrize(
    "text", ["$5 or $x$", "data$x and data$y", "The $n$th of $ \\alpha $", "$5-$8", r"\$a$ or $b$", '{{ f("$") }} $c$']
)
def test_a_label_has_the_same_math_as_prose(convert, text):
    assert [tex.strip() for tex in split_math(text)[1::2]] == [math.tex for math in convert(text).live(Math)]


def test_escaped_brackets_around_words_are_not_math(convert):
    assert convert(r"See \[1\] \[sic\]").html == "<p>See [1] [sic]</p>"


def test_values_in_math_keep_every_line(convert):
    converted = convert("> $$\n> a = \\val{x['}']\n>  | sig(2)} \\\\\n> \\value \\val{y}\n> $$", first=10)
    math, first, second = converted.live()
    assert (math.line, first.line, first.source, second.line, second.source) == (11, 11, "x['}']\n| sig(2)", 13, "y")
    assert TOKEN.sub("V", math.tex).split("\n")[2] == r"\value V"


@pytest.mark.parametrize(
    ("text", "source", "as_text"),
    [
        ("{{ a*b*c | percent }}", "a*b*c | percent", False),
        ('{{ claim("a }} $b$ `c`", {1: {2}}) }}', 'claim("a }} $b$ `c`", {1: {2}})', False),
        ("{{ a\n+ b }}", "a\n+ b", False),
        ("# {{ n }}", "n", False),
        ("| a | b |\n|-|-|\n| {{ x | odds }} | 1 |", "x | odds", False),
        ("[{{ x[0] }}](https://x.org)", "x[0]", False),
        ("<div>{{ a < b }}</div>", "a < b", False),
        ('<img alt="{{ x["a"] }}">', 'x["a"]', True),
        ("![{{ x }}](https://x.org)", "x", True),
        ("[a](https://x.org/{{ x }})", "x", True),
    ],
)
def test_expressions(convert, text, source, as_text):
    assert [(found.source, bool(found.in_attribute)) for found in convert(text).live()] == [(source, as_text)]


@pytest.mark.parametrize(
    "text",
    [r"\{{ x }}", "`{{ x }}`", "    {{ x }}", "<pre>{{ x }}</pre>", "<script>{{ x }}</script>", r"<p>\{{ x }}</p>"],
)
def test_braces_that_stay_text(convert, text):
    html = convert(text).html
    assert "{{ x }}" in html
    assert "\\" not in html


def test_lines_are_counted_through_everything(convert):
    text = "[d]: x.md\n`a\nb` <!--\n\n--> {{ 5 }} $x\ny$ {{ 6 }}\n\n- > a|b\n  > -|-\n  > {{ 10 }}|\n\n<p>\n{{ 13 }}"
    assert [(found.line, found.source) for found in convert(text).live(Expression)] == [
        (line, str(line)) for line in (5, 6, 10, 13)
    ]


def test_a_caption_has_no_blocks(convert):
    converted = convert("1. *Run* #2: {{ x }} for $p$", first=7, caption=True)
    assert converted.shape == "1. <em>Run</em> #2: «Expression» for «Math»"
    assert {slot.line for slot in converted.live()} == {7}
