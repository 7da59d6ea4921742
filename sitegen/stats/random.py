"""Seeded random numbers that are the same on every machine and in every version of numpy.

A longer draw begins with the shorter one, and each `stream`, such as the length of a streak, has numbers of its own.
"""

import numpy as np
from numpy.random import PCG64, SeedSequence
from numpy.typing import NDArray

_ONE = np.float64(1).view(np.uint64)
_WORD = 2**32
_FEW_CHOICES = 2**16  # 32 bits share out among so few with a bias below 2⁻¹⁶


def uniforms(seed: int, size: int, *stream: int) -> NDArray[np.float64]:
    """Numbers strictly between 0 and 1: the odd multiples of 2⁻⁵³."""
    bits = _raw(seed, size, stream)
    bits >>= np.uint64(12)
    bits |= _ONE  # now those of a float from 1 to 2, which is much quicker than converting
    numbers = bits.view(np.float64)
    numbers -= 1 - 2.0**-53
    return numbers


def positions(seed: int, size: int, choices: int, *stream: int) -> NDArray[np.int64]:
    """Whole numbers from 0 up to `choices`, which is left out."""
    if choices > _FEW_CHOICES:
        return (uniforms(seed, size, *stream) * choices).astype(np.int64)
    halves = _raw(seed, (size + 1) // 2, stream).astype("<u8", copy=False).view("<u4")
    numbers: NDArray[np.int64] = np.multiply(halves[:size], choices, dtype=np.int64)
    numbers >>= 32
    return numbers


def _raw(seed: int, size: int, stream: tuple[int, ...]) -> NDArray[np.uint64]:
    """Numpy promises to keep only a bit generator's raw output, so nothing else is used."""
    # The same as `SeedSequence(seed, spawn_key=stream)`, which takes three times as long to read its arguments.
    words = _words(seed % 2**256, least=4)
    for key in stream:
        words += _words(key)
    return PCG64(SeedSequence(np.array(words, np.uint32))).random_raw(size)


def _words(number: int, least: int = 1) -> list[int]:
    if number < _WORD:
        return [number] + [0] * (least - 1)
    return [number % _WORD, *_words(number // _WORD, least - 1)]
