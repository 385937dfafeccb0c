"""Asking the processor for memory before compiled code needs it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

READ, EVERY_CACHE_LEVEL, DATA = 0, 3, 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """Start loading `array[index]`. It is only a hint, so the index may lie beyond the array."""


def _llvm_prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (READ, EVERY_CACHE_LEVEL, DATA))])

    return types.void(array, types.int64), generate


_prefetch = intrinsic(_llvm_prefetch)
overload(prefetch)(lambda array, index: lambda array, index: _prefetch(array, index))
