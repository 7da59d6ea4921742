from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitegen.compute.scope  # noqa: F401
from sitegen.compute.explaining import explained
from sitegen.compute.expressions import compiled
from sitegen.problems import Mistake
from sitegen.values import budget
from sitegen.values.formats import DEFAULT, reads
from sitegen.values.registry import built_ins


def shown(text):
    budget.current.set(budget.Budget())
    with explained():
        expression = compiled(text)
        names = {name: getattr(built_ins().get(name.removesuffix("()")), "value", 1) for name in expression.names}
        return reads(expression.run(names), expression.format or DEFAULT)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2 == 0.3", "yes"),
        ("1e6", "1,000,000"),
        ("0.12345678901234567891 * 1e20", "12,345,678,901,234,567,891"),
        ("95% | fraction", "19/20"),
        ("50% - 20 %", "0.3"),
        ("100 * 13/22 | decimals(1)", "59.1"),
        ("1/4 if 1 < 2 < 3 else 1/2 | percent", "25.0%"),
        ('"a | b" + " 5%"', "a | b 5%"),
        ("2 ** -9 \\| fraction", "1/512"),
        ("sum(k * j for k in range(4) if k > 1 for j in [1, 10])", "55"),
        ("[b for a, b in [[1, 2], [3, 4]]][::-1]", "4, 2"),
        ("range(0, 1, 0.25)", "0, 0.25, 0.5, 0.75"),
        ("[round(2.5), round(-2.5), round(0.125, 2), floor(-1/2), ceil(1/2), 7 // 2]", "3, −3, 0.13, −1, 1, 3"),
        ("floor(sqrt(2) ** 2)", "2"),
        ("choose(52, 5)", "2,598,960"),
        ("factorial(10000)", "2.85 × 10³⁵⁶⁵⁹"),
        ("[log(8, 2), log(exp(1))]", "3.00, 1.00"),
        ("max(1,500) + min([3, 2])", "502"),
        ("3 − 1 × 2  # typeset signs", "1"),
        ('claim("so", 2 in [1, 2] and not 1 > 2)', "so"),
        ("update(mix([fixed(1/2), uniform], weights=[1, 3]), 1, 1).at(1/2) | fraction", "1/4"),
    ],
)
def test_values(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2^9", "`**`"),
        ("7 % 2", "mod(a, b)"),
        ("7%2", "mod(a, b)"),
        ("1,000", "comma inside a number"),
        ("[1,500, 2,500]", "comma inside a number"),
        ("[1,500,2,500]", "comma inside a number"),
        ("10 % -3", "mod(a, b)"),
        ("0,5", "several values"),
        ("0/0", "0/0"),
        ("sqrt(2) | fraction", "not known exactly"),
        ("1 | precent", "did you mean `percent`"),
        ("factorial(2.5)", "whole number"),
        ("choose(3)", "choose(n, k)"),
        ('1 < "one"', "a number is needed"),
        ("[1][3]", "no item 3"),
        ('claim("big", 13/22 > 2/3)', "13/22 is 0.590909"),
        ("uniform.__class__", "no value"),
        ("sum.__globals__", "no value"),
        ('"{0.__class__}".format(1)', "no value"),
        ("(lambda: 1)()", "not something"),
        ("f'{x}'", "not something"),
        ('"a" * 10**9', "a number is needed"),
        ("10 ** 10 ** 10 ** 10", "too large"),
        ("range(10**9)", "at most"),
        ("[1 for a in range(10**6) for b in range(10**6) if a < 0]", "limit"),
        ("(" * 60 + "1" + ")" * 60, "nested"),
        ("1" + "+1" * 300, "at most"),
        ("-" * 50_000 + "1", "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes(text, words, monkeypatch):
    monkeypatch.setattr(budget, "MOST_STEPS", 100_000)
    with pytest.raises(Mistake) as mistake:
        shown(text)
    assert words in str(mistake.value)


SUMS = st.recursive(
    st.integers(1, 99).map(lambda n: (str(n), Fraction(n))),
    lambda part: st.builds(
        lambda a, sign, b: (f"({a[0]} {sign} {b[0]})", {"+": a[1] + b[1], "*": a[1] * b[1], "/": a[1] / b[1]}[sign]),
        part,
        st.sampled_from("+*/"),
        part,
    ),
)


@given(SUMS)
def test_arithmetic_is_exact(case):
    assert shown(f"{case[0]} | fraction") == str(case[1])


PIECES = [
    *built_ins(),
    *"()[],.:|%+-*/<=\"' ",
    "**",
    " if ",
    " else ",
    " for x in ",
    "x",
    "0",
    "2",
    ".5",
    "1e99",
    "sig",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_value_or_a_plain_mistake(text):
    try:
        assert isinstance(shown(text), str)
    except Mistake as mistake:
        assert "could not be computed" not in str(mistake)
