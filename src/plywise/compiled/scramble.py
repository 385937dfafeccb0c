"""Random-looking integers from any integer, for hash keys, dealing and rollouts."""

import numpy as np

from plywise.compiled.bits import shift_right, signed
from plywise.compiled.jit import jit

_GOLDEN, _MIX_1, _MIX_2 = map(signed, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


@jit
def mix(seed: int, index: int) -> int:
    """The `index`-th random word of the stream `seed` (SplitMix64)."""
    word = seed + (index + 1) * _GOLDEN
    word = (word ^ shift_right(word, 30)) * _MIX_1
    word = (word ^ shift_right(word, 27)) * _MIX_2
    return word ^ shift_right(word, 31)


@jit
def fraction(word: int) -> float:
    """A random word as a number from 0 up to 1."""
    return shift_right(word, 11) * 2.0**-53


@jit
def scramble(number: int) -> int:
    """An integer from 0 to 2⁶³ − 1."""
    return shift_right(mix(0, int(np.int64(number))), 1)


@jit
def below(random: int, limit: int) -> int:
    """An integer from 0 to `limit` − 1, from one of `scramble`'s, without a division."""
    return (random >> 32) * limit >> 31
