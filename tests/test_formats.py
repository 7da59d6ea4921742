from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx
from sitegen.values.formats import Format, in_full, reads

TINY = Approx.of("2.7356858435266e-1601")


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        (Fraction(13, 22), Format(), "0.591"),
        (Fraction(13, 22), Format("fraction"), "13/22"),
        (Fraction(13, 22), Format("percent", 2), "59.09%"),
        (Fraction(13, 22), Format("change"), "+59.1%"),
        (Fraction(13, 22), Format("points"), "+59.1 points"),
        (Fraction(13, 22), Format("sig", 5), "0.59091"),
        (Fraction(13, 22), Format("odds"), "13:9"),
        (10**6, Format(), "1,000,000"),
        (2026, Format("year"), "2026"),
        (Fraction(9, 20), Format(), "0.45"),
        (Fraction(4501, 10000), Format(), "0.450"),
        (Fraction(-1, 8), Format("decimals", 2), "−0.13"),
        (Fraction(29, 200), Format("decimals", 2), "0.15"),
        (Fraction(-1, 10**6), Format("decimals", 2), "0.00"),
        (Fraction(1, 10**6), Format("decimals", 2), "<0.01"),
        (Fraction(2047, 2048), Format("percent"), ">99.9%"),
        (Fraction(99999, 100000), Format(), ">0.999"),
        (Fraction(99999, 1000), Format(), "100"),
        (1, Format("percent"), "100.0%"),
        (0, Format("change"), "0.0%"),
        (TINY, Format(), "2.74 × 10⁻¹⁶⁰¹"),
        (1 - TINY, Format("percent"), ">99.9%"),
    ],
)
def test_reads(value, format, text):
    assert reads(value, format) == text


def test_only_certain_digits_are_shown():
    rough = Approx.of(0.123456789, relative=1e-5)
    assert in_full(rough) == "0.1235"
    for format in (Format("decimals", 8), Format("sig", 8), Format("fraction")):
        with pytest.raises(Mistake):
            reads(rough, format)


@given(st.fractions(1, 10**6), st.integers(0, 8))
def test_decimals_agree_with_the_decimal_module(x, places):
    exact = Context(200).divide(x.numerator, x.denominator)
    expected = exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert reads(x, Format("decimals", places)) == f"{expected:,f}"


@given(st.fractions(0, 1).filter(lambda x: 0 < x < 1), st.sampled_from(["plain", "percent", "decimals", "sig"]))
def test_a_chance_never_reads_as_either_end(x, name):
    text = reads(x, Format(name))
    assert text[0] in "<>" or "×" in text or 0 < Fraction(text.rstrip("%")) < (100 if name == "percent" else 1)


@given(st.fractions())
def test_the_full_value_has_twelve_digits(x):
    assert abs(Fraction(in_full(x)) - x) <= abs(x) * Fraction("5e-12")
