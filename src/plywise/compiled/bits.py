"""Bit tricks on 64-bit words, as single instructions in compiled code.

Words are signed, because Numba turns a mix of signed and unsigned integers into a float.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import lower_builtin

WORD = 2**64 - 1

wide = cast(Callable[[Any], int], np.int64)
"""A narrower integer as a word. In compiled code, `int` leaves it as it is."""


def signed(bits: int) -> int:
    """The 64-bit pattern `bits` as the signed word that compiled code holds."""
    return (bits + 2**63 & WORD) - 2**63


def popcount(bits: int) -> int:
    """The number of set bits."""
    return (int(bits) & WORD).bit_count()


def shift_right(bits: int, places: int) -> int:
    """Shift zeros in from the left, where `>>` would copy the sign."""
    return signed((int(bits) & WORD) >> int(places))


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit; 64 for zero."""
    return popcount(~bits & (bits - 1))


def _as_instructions(function: Any, emit: Any) -> None:
    """An overload would be compiled as a function of its own, once for each caller's options."""
    words = (types.int64,) * function.__code__.co_argcount
    template = make_concrete_template(function.__name__, function, [types.int64(*words)])
    infer_global(function, types.Function(template))
    lower_builtin(function, *words)(lambda _, builder, __, args: emit(builder, *args))


_as_instructions(popcount, lambda builder, bits: builder.ctpop(bits))
_as_instructions(shift_right, lambda builder, bits, places: builder.lshr(bits, places))
_as_instructions(lowest_bit, lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
