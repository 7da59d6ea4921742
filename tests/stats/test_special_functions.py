import subprocess
import sys
from fractions import Fraction as F

import pytest

from sitegen.stats import beta
from sitegen.stats.circular import cos, pi, sin
from sitegen.stats.gamma import choose, factorial
from sitegen.stats.numbers import Approx
from tests.stats.oracles import assert_certified, mp, real


@pytest.mark.parametrize("angle", [1, F(-22, 7), F(1, 10**30), 10**12])
def test_sines_and_cosines(angle):
    assert_certified(sin(angle), mp.sin(real(angle)), 20)
    assert_certified(cos(angle), mp.cos(real(angle)), 20)


@pytest.mark.parametrize("twelfths", range(-25, 26))
def test_fractions_of_pi_are_exact_where_the_answer_is(twelfths):
    for ours, truth in ((sin, mp.sinpi), (cos, mp.cospi)):
        found, expected = ours(pi - pi * F(12 - twelfths, 12)), truth(mp.mpf(twelfths) / 12)
        assert abs(real(found) - expected) < 1e-30
        assert isinstance(found, Approx) == (abs(2 * expected - mp.nint(2 * expected)) > 1e-9)


def test_pi():
    assert_certified(pi, +mp.pi, 40)


def test_factorials_and_choices_at_any_size():
    assert (factorial(20), choose(52, 5), choose(3, 4)) == (2432902008176640000, 2598960, 0)
    assert isinstance(choose(13_000, 6500), int)
    assert_certified(factorial(10**12), mp.factorial(10**12), 20)
    assert_certified(choose(10**12, 10**6), mp.binomial(10**12, 10**6), 20)


def test_a_tail_at_a_place_that_may_be_an_end_is_not_called_zero():
    above = beta.sf(10**12, 1, Approx.of(1, 1e-10))
    assert above.digits == 0 and above.error > 0.9


def test_an_ordinary_posterior_does_not_import_flint():
    script = (
        "import sys; from sitegen.stats import estimators, priors\n"
        "priors.uniform.updated(80, 120).quantile(0.025), estimators.bayes(12, priors.die(6)).max_loss\n"
        "assert 'flint' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
