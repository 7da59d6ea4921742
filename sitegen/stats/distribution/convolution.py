"""Sums of independent quantities whose values can be listed. On a lattice they are products of polynomials."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from sitegen.stats.balls import ball, from_ball
from sitegen.stats.distribution import NEGLIGIBLE, Distribution
from sitegen.stats.distribution.finite import MOST_OUTCOMES, Finite, check_size
from sitegen.stats.distribution.mixture import mixture
from sitegen.stats.inputs import is_exact, number
from sitegen.stats.numbers import EXACT_BITS, Exact, Number

_BY_HAND = 5_000  # pairs of values that take less time than importing flint
_POWER_BY_HAND = 50_000  # the same for the steps of a power
_MOST_PAIRS = 1_000_000
_MOST_SHIFTS = 1_000
_PRECISION = 160  # bits


def listed_sum(one: Distribution, other: Distribution) -> Distribution | None:
    """The sum, if one of the two has finitely many values, and the other too or else a density."""
    finite, rest = sorted((one, other), key=lambda term: not _is_finite(term))
    if not _is_finite(finite):
        return None
    if _is_finite(rest):
        return convolved(finite.outcomes(), rest.outcomes())
    listed = finite.outcomes()
    if listed.lost or len(listed.values) > (1 if rest.is_discrete else _MOST_SHIFTS):
        return None
    return mixture([rest.affine(1, shift) for shift in listed.numbers], listed.weights)


def _is_finite(term: Distribution) -> bool:
    return term.is_discrete and None not in term.support


def convolved(one: Finite, other: Finite) -> Finite:
    lost = one.lost + other.lost
    pairs = len(one.numbers) * len(other.numbers)
    step = _step([one, other]) if pairs > _BY_HAND else None
    if step is not None and _length(one, step) + _length(other, step) <= min(pairs, MOST_OUTCOMES):
        return _product([(one, 1), (other, 1)], step, lost)
    subject = f"{one} + {other}"
    if pairs > _MOST_PAIRS:
        check_size(pairs, subject)
    sums = (x + y for x in one.numbers for y in other.numbers)
    result = Finite.of(sums, (v * w for v in one.weights for w in other.weights), lost)
    check_size(len(result.values), subject)
    return result


def repeated(distribution: Distribution, n: int) -> Finite:
    """The sum of n copies."""
    name = f"{distribution}.sum_of({n})"
    term = distribution.outcomes(NEGLIGIBLE / n)
    step = _step([term])
    if step is not None and n * _length(term, step) <= MOST_OUTCOMES:
        return _product([(term, n)], step, n * term.lost, name)
    check_size(n * (len(term.values) - 1), name)
    result, pairs = term, 0
    for _ in range(n - 1):
        pairs += len(result.values) * len(term.values)
        check_size(pairs * MOST_OUTCOMES // _MOST_PAIRS, name)
        result = convolved(result, term)
    return replace(result, name=name)


def _step(terms: Sequence[Finite]) -> Exact | None:
    """The widest spacing of a lattice that holds the values of each."""
    gaps: list[Any] = [x - term.numbers[0] for term in terms for x in term.numbers]
    if not is_exact(*gaps):
        return None
    tops, bottoms = zip(*(gap.as_integer_ratio() for gap in gaps), strict=True)
    top, bottom = math.gcd(*tops) or 1, math.lcm(*bottoms)
    return top if bottom == 1 else Fraction(top, bottom)


def _length(term: Finite, step: Exact) -> int:
    return int((term.values[-1] - term.values[0]) // step)


def _product(factors: Sequence[tuple[Finite, int]], step: Exact, lost: Number, name: str = "") -> Finite:
    totals: list[Any] = [term.total for term, _ in factors]
    copies = [n for _, n in factors]
    exact = is_exact(*totals) and sum(n * math.log2(t) for n, t in zip(copies, totals, strict=True)) <= EXACT_BITS
    polynomials = [(_coefficients(term, step), n) for term, n in factors]
    (first, exponent), *others = polynomials
    if exact and not others and first[0] and exponent * len(first) ** 2 <= _POWER_BY_HAND:
        found = [(i, weight) for i, weight in enumerate(_power(first, exponent)) if weight]
    else:
        found = _multiplied(polynomials, exact)
    start = sum(n * term.values[0] for term, n in factors)
    degrees, weights = zip(*found, strict=True)
    return Finite(tuple([number(start + i * step) for i in degrees]), weights, lost, name)


def _coefficients(term: Finite, step: Exact) -> list[Any]:
    coefficients: list[Any] = [0] * (_length(term, step) + 1)
    for value, weight in zip(term.values, term.weights, strict=True):
        coefficients[(value - term.values[0]) // step] = weight
    return coefficients


def _power(base: list[Any], n: int) -> list[Any]:
    """For q = pⁿ, the identity p q′ = n p′ q gives each coefficient from those before it."""
    power = [base[0] ** n]
    for k in range(1, n * (len(base) - 1) + 1):
        total = 0
        for j, coefficient in enumerate(base[1 : k + 1], 1):
            total += ((n + 1) * j - k) * coefficient * power[k - j]
        power.append(total // (k * base[0]))
    return power


def _multiplied(polynomials: Sequence[tuple[list[Any], int]], exact: bool) -> list[tuple[int, Any]]:
    """The degrees and coefficients of a product of powers."""
    import flint

    with flint.ctx.workprec(_PRECISION):
        product: Any = 1
        for coefficients, n in polynomials:
            base = flint.fmpz_poly(coefficients) if exact else flint.arb_poly(list(map(ball, coefficients)))
            product = base**n * product
        return [(i, int(c) if exact else from_ball(c)) for i, c in enumerate(product.coeffs()) if c > 0]
