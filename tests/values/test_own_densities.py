"""`density` against numerical integrals."""

from fractions import Fraction

import pytest
from scipy import integrate

from sitegen.problems import Mistake


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        ("x / 2", 0, 2),
        ("3", 1, 4),
        ("x ** 2", -1, 2),
        ("4 * x - 2 * x ** 2", 0, 2),
        ("(x - 1) ** 2 + 0.01", 0, 3),
        ("x if x < 1 else (3 - x) / 2", 0, 3),
        ("max(0, 1 - abs(x - 1))", -1, 3),
        ("1 if 0 < x < 0.5 or x > 1.5 else 0", -1, 2),
    ],
)
def test_answers_agree_with_integrals(value, formula, low, high):
    height = eval(f"lambda x: {formula}")

    def area(weight, until=high):
        return integrate.quad(lambda x: weight(x) * height(x), low, until, points=[0, 0.5, 1, 1.5, 2])[0]

    whole = area(lambda x: 1)
    mean = area(lambda x: x) / whole
    asked = "[X.mean, X.variance, X.below(1.7), X.density(1.7), X.quantile(0.3)]"
    *found, quantile = map(float, value(asked, f"f(x): {formula}; X: density(f, {low}, {high})"))
    expected = [mean, area(lambda x: (x - mean) ** 2) / whole, area(lambda x: 1, 1.7) / whole, height(1.7) / whole]
    assert found == pytest.approx(expected)
    assert area(lambda x: 1, quantile) / whole == pytest.approx(0.3)


@pytest.mark.parametrize("quantity", ["density(f, 0, 2)", "mix([uniform(0, 1), uniform(1, 2)])"])
def test_where_two_pieces_meet_the_density_is_not_doubled(value, quantity):
    found = value(quantity, "f(x): 1 if x < 1 else 1 + 0 * x").distribution
    assert found.density(1) == Fraction(1, 2)
    assert found.heights([0, 1, 2]) == pytest.approx(0.5)


def test_they_are_fractions(value):
    assert value("density(f, 0, 2).between(0.5, 1)", "f(x): 1 + x") == Fraction(7, 32)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("x - 1", "cannot be negative"),
        ("0 * x", "above 0 somewhere"),
        ("exp(-x)", "takes a polynomial"),
        ("1 / (x + 1)", "takes a polynomial"),
        ("x ** 0.5", "takes a polynomial"),
        ("x ** x", "takes a polynomial"),
        ("x * roll(6)", "cannot hold a random"),
        ("1 if x * x < 2 else 0", "exact numbers"),
        ("(x * x - 2) ** 2", "too near 0"),
    ],
)
def test_refusals(value, formula, message):
    with pytest.raises(Mistake, match=message):
        value("density(f, 0, 2).mean", f"f(x): {formula}")
