from fractions import Fraction as F
from itertools import product

import mpmath
import numpy as np
import pytest

from sitegen.stats import runs
from sitegen.stats.numbers import Approx, Undefined, approx, sqrt


def sequences(n, p):
    for flips in product("HT", repeat=n):
        yield "".join(flips), p ** flips.count("H") * (1 - p) ** flips.count("T")


def chance_of_no_run(k, n, p):
    """A Markov chain on the length of the current run."""
    state = [mpmath.mpf(1)] + [0] * (k - 1)
    for _ in range(n):
        state = [(1 - p) * sum(state)] + [p * x for x in state[:-1]]
    return sum(state)


@pytest.mark.parametrize("p", [F(1, 2), F(1, 6), F(9, 10), F(0), F(1)])
@pytest.mark.parametrize("n", [0, 1, 2, 5, 8])
def test_everything_equals_enumeration(n, p):
    longest = [(max(map(len, flips.split("T"))), weight) for flips, weight in sequences(n, p)]
    assert runs.expected_longest(n, p) == sum(length * weight for length, weight in longest)
    for k in range(n + 2):
        assert runs.at_least(k, n, p) == sum(weight for length, weight in longest if length >= k)
        picks = [([s[t] for t in range(k, n) if s[t - k : t] == "H" * k], w) for s, w in sequences(n, p)]
        shares = [(F(picked.count("H"), len(picked)), w) for picked, w in picks if picked and w]
        if shares:
            assert runs.after_streak(k, n, p) == sum(x * w for x, w in shares) / sum(w for _, w in shares)
        else:
            with pytest.raises(Undefined):
                runs.after_streak(k, n, p)


@pytest.mark.parametrize(
    ("k", "n", "p"), [(10, 2000, F(1, 2)), (4, 2000, F(1, 2)), (35, 1500, F(99, 100)), (3, 900, F(1, 10**9))]
)
def test_a_long_sequence_keeps_the_digits_of_both_tails(k, n, p):
    with mpmath.workdps(90):
        none = chance_of_no_run(k, n, mpmath.mpf(p.numerator) / p.denominator)
        some = float(1 - none)
    chance = runs.at_least(k, n, p)
    assert float(chance) == pytest.approx(some, rel=1e-13, abs=0)
    assert float(1 - chance) == pytest.approx(float(none), rel=1e-12, abs=0)


def test_a_chance_is_never_rounded_to_an_end():
    assert runs.at_least(1, 10_000, F(1, 2)) < 1
    assert runs.at_least(1, 1000, F(99, 100)) < 1
    assert runs.at_least(10_000, 10_000, F(1, 2)) == approx(F(1, 2**10_000))
    assert runs.after_streak(2, 200, 1 - F(1, 10**20)) < 1


@pytest.mark.parametrize(("k", "n", "p"), [(1, 60, F(1, 2)), (3, 100, F(1, 2)), (20, 50, F(9, 10)), (40, 60, F(1, 7))])
def test_decimals_and_floats_agree_with_fractions(k, n, p):
    share = runs.after_streak(k, n, approx(p))
    assert isinstance(share, Approx) and share.digits >= 11
    assert share == runs.after_streak(k, n, p)
    assert runs.expected_longest(n, approx(p)) == runs.expected_longest(n, p)


def test_the_share_after_one_success_has_a_closed_form():
    n, p = 10_000, 0.3
    expected = ((n - 1) * p / (1 - (1 - p) ** (n - 1)) - 1) / (n - 1) + p / (n - 1)
    assert float(runs.after_streak(1, n, F(3, 10))) == pytest.approx(expected, rel=1e-11)


def test_a_streak_too_rare_for_floats_still_has_a_share():
    # Given that one occurs, there is a single streak, and the trials after it succeed until the first failure.
    lone_streak = sum(0.5 ** (j + 1) * j / (j + 1) for j in range(200))
    assert float(runs.after_streak(1200, 2400, F(1, 2))) == pytest.approx(lone_streak, rel=2e-3)


def test_the_longest_run_grows_as_the_logarithm():
    assert float(runs.expected_longest(10_000, F(1, 2))) == pytest.approx(
        np.log2(10_000) + np.euler_gamma / np.log(2) - 1.5, abs=1e-3
    )


def test_an_irrational_p():
    assert runs.at_least(2, 2, sqrt(F(1, 2))) == F(1, 2)


def test_the_first_longest_run_is_found():
    assert runs.longest_run([False, True, True, False, True, True]) == range(1, 3)
    assert not runs.longest_run([False])


@pytest.mark.parametrize(("k", "p"), [(1, F(1, 2)), (3, 1 - F(1, 10**6)), (2, F(1, 10**50)), (20, F(9, 10))])
def test_leaps_over_many_trials_land_where_single_steps_do(k, p):
    trials = [k + 1, 77, 1000]
    leapt = runs.shares_after_streak(k, [*trials, 1001], p)[:-1]
    assert leapt == pytest.approx(runs.shares_after_streak(k, trials, p), rel=1e-12, abs=0)
