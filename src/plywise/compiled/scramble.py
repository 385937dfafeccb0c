"""Random-looking integers from any integer, for hash keys and for rollouts."""

import numpy as np

from plywise.compiled.jit import jit


@jit
def scramble(number: int) -> int:
    """SplitMix64's output for `number`, as an integer from 0 to 2⁶³ − 1."""
    bits = (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@jit
def below(random: int, limit: int) -> int:
    """An integer from 0 to `limit` − 1, from one of `scramble`'s, without a division."""
    return (random >> 32) * limit >> 31
