import numpy as np
import pytest
from scipy import stats

from sitegen.stats.priors import beta, die, fixed, grid, jeffreys, mix, uniform
from sitegen.stats.random import uniforms
from sitegen.stats.streaks import simulate_streaks


def test_numbers_are_the_top_bits_of_the_raw_stream():
    raw = np.random.PCG64(7).random_raw(3).tolist()
    assert uniforms(7, 3).tolist() == [(2 * (word >> 12) + 1) / 2**53 for word in raw]


def test_seeds_and_streams_differ_and_draws_continue():
    assert len({uniforms(seed, 1, *stream)[0] for seed in (1, -1, 10**30) for stream in ((), (1,), (2,))}) == 9
    assert uniforms(1, 50)[:5].tolist() == uniforms(1, 5).tolist()


@pytest.mark.parametrize("prior", [uniform, jeffreys, die(6), grid(3), mix([fixed(0.9), beta(20, 2)])], ids=str)
@pytest.mark.parametrize("length", [1, 9, 10**6])
def test_simulated_streaks_agree_with_their_exact_chance(prior, length):
    hits = simulate_streaks(prior, length, 120_000, seed=1)
    assert stats.binomtest(hits, 120_000, float(prior.streak(length))).pvalue > 0.001


def test_certain_streaks():
    assert [simulate_streaks(fixed(p), n, 100, 1) for p, n in ((0, 0), (0, 1), (1, 10**12))] == [100, 0, 100]


@pytest.mark.parametrize("seed", [0, 1, -1, 2**32, 2**127, 2**128 + 5])
@pytest.mark.parametrize("stream", [(), (0,), (3, 0, 7), (2**40, 1)])
def test_a_stream_is_numpys_of_that_seed_and_key(seed, stream):
    raw = np.random.PCG64(np.random.SeedSequence(seed % 2**256, spawn_key=stream)).random_raw(3)
    assert list(uniforms(seed, 3, *stream)) == [(2 * (int(bits) >> 12) + 1) / 2**53 for bits in raw]
