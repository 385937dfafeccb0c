import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from plywise.compiled.bits import lowest_bit, popcount, shift_right
from plywise.compiled.matmul import BLOCK, dense


def bit_facts(word, places):
    return popcount(word), lowest_bit(word), shift_right(word, places)


compiled_bit_facts = numba.njit(bit_facts)


@given(st.integers(-(2**63), 2**63 - 1), st.integers(1, 63))
def test_bit_tricks_agree_with_the_written_bits(word, places):
    bits = f"{word % 2**64:064b}"
    expected = bits.count("1"), 64 - len(bits.rstrip("0")), int(bits[:-places], 2)
    assert compiled_bit_facts(word, places) == bit_facts(word, places) == expected


def test_a_dense_layer_agrees_with_numpy():
    rng = np.random.default_rng(0)
    weights, bias, inputs = (rng.standard_normal(s, np.float32) for s in ((12, 7), 12, (7, BLOCK)))
    out = np.empty((12, BLOCK), np.float32)
    for floor in (0.0, -np.inf):
        dense(weights, bias, inputs, out, floor)
        expected = np.maximum(weights @ inputs + bias[:, None], floor)
        np.testing.assert_allclose(out, expected, atol=1e-5)
