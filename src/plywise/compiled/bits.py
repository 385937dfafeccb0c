"""Bit tricks on 64-bit words, as single instructions in compiled code.

Words are signed, because Numba turns a mix of signed and unsigned integers into a float.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic, overload, register_jitable

WORD = 2**64 - 1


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


def _ctpop(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


def _lshr(_: Any, bits: Any, places: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda _c, builder, _s, args: builder.lshr(*args)


_count, _shift = intrinsic(_ctpop), intrinsic(_lshr)
overload(popcount)(lambda bits: lambda bits: _count(bits))
overload(shift_right)(lambda bits, places: lambda bits, places: _shift(bits, places))
register_jitable(lowest_bit)
