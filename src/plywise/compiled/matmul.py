"""A dense layer for compiled code, on a block of inputs that stays in the fastest cache.

BLAS spends longer on its threads and packing than on products this small. LLVM lowers the
vectors here to whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from plywise.compiled.jit import jit

BLOCK = 32
"""Inputs at once. Activations have the shape (units, BLOCK)."""
UNITS_AT_ONCE = 4
"""A layer's width is a multiple of this."""

Floats = NDArray[np.float32]


def _emit_products(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    weights, inputs, out = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args[:3], arguments, strict=False)
    )
    first_unit, depth = arguments[3], builder.extract_value(weights.shape, 1)
    # The sums must fit in the registers, and only AVX-512 has room for a whole block's.
    has_room = "+avx512f" in context.codegen().magic_tuple()[2]
    lanes = BLOCK if has_room else BLOCK // 2
    vector = ir.VectorType(ir.FloatType(), lanes)
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), lanes), None)

    def row(array: Any, index: Any, lane: int) -> Any:
        start = builder.add(builder.mul(index, index.type(BLOCK)), index.type(lane))
        return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())

    units = [builder.add(first_unit, first_unit.type(k)) for k in range(UNITS_AT_ONCE)]
    for lane in range(0, BLOCK, lanes):
        rows = [row(out, unit, lane) for unit in units]
        sums = [cgutils.alloca_once_value(builder, builder.load(each, align=4)) for each in rows]
        with cgutils.for_range(builder, depth) as loop:
            values = builder.load(row(inputs, loop.index, lane), align=4)
            for unit, total in zip(units, sums, strict=True):
                place = builder.add(builder.mul(unit, depth), loop.index)
                weight = builder.load(builder.gep(weights.data, [place]))
                spread = builder.insert_element(vector(None), weight, ir.IntType(32)(0))
                spread = builder.shuffle_vector(spread, spread, everywhere)
                product = builder.fmul(spread, values, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for each, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), each, align=4)


_add_products = intrinsic(
    lambda _, weights, inputs, out, first_unit: (
        types.void(weights, inputs, out, types.intp),
        _emit_products,
    )
)


def _emit_stores(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    lane = arguments[1]
    for unit, value in enumerate(cgutils.unpack_tuple(builder, arguments[2])):
        number = builder.sitofp(builder.trunc(value, ir.IntType(32)), ir.FloatType())
        builder.store(number, builder.gep(data, [builder.add(lane, lane.type(unit * BLOCK))]))


set_lane = intrinsic(lambda _, out, lane, values: (types.void(out, lane, values), _emit_stores))
"""`out[: len(values), lane] = values`, for a tuple of integers. A loop over the tuple would stop
LLVM from running the loop over the lanes in vectors."""


@jit
def dense(weights: Floats, bias: Floats, inputs: Floats, out: Floats, floor: float) -> None:
    """out = max(weights @ inputs + bias, floor), for C-contiguous arrays. A floor of 0 is ReLU."""
    for unit in range(bias.size):
        for lane in range(BLOCK):
            out[unit, lane] = bias[unit]
    for unit in range(0, bias.size, UNITS_AT_ONCE):
        _add_products(weights, inputs, out, unit)
    for unit in range(bias.size):
        for lane in range(BLOCK):
            out[unit, lane] = max(out[unit, lane], np.float32(floor))
