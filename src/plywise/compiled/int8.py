"""A residual stack of 3×3 convolutions in 8-bit integers, for processors with AVX-512 VNNI.

One position at a time goes through every layer, so that its activations stay in the first-level
cache. They lie cell by cell with the channels last, inside a border of zeros. The sum along the
residual path stays in floats, and each layer's input is scaled to bytes by its own peak.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.extending import intrinsic
from numpy.typing import NDArray

from plywise.compiled.jit import jit

Floats = NDArray[np.float32]
kernel = jit(fastmath=True, error_model="numpy")

LANES = 16
GROUP = 2 * LANES
"""Output channels that are computed together. The channels must be a multiple of this."""
TILE = 9
"""Cells that are computed together: with two vectors each, they fill 18 of the 32 registers."""


class Layers(NamedTuple):
    weights: NDArray[np.int8]
    """(layers, output groups, 9 · channels / 4, GROUP, 4): four inputs make one lane's product"""
    scales: Floats
    """(layers,): the size of one unit of weight"""
    biases: Floats
    """(layers, channels)"""
    contexts: Floats
    """(layers, inputs, outputs): what the mean of each input channel adds to the biases"""
    has_context: NDArray[np.bool_]


def is_supported() -> bool:
    """Whether the processor that Numba compiles for has the instruction."""
    features = config.CPU_FEATURES
    return "+avx512vnni" in (codegen.get_host_cpu_features() if features is None else features)


def pack(matrices: Floats, biases: Floats, contexts: Floats) -> Layers:
    """`matrices` is (layers, outputs, 9 · inputs): the stem, then two for each block."""
    scales = np.maximum(abs(matrices).max(axis=(1, 2)), np.float32(1e-8)) / 127
    integers = np.rint(matrices / scales[:, None, None]).astype(np.int8)
    grouped = integers.reshape(len(matrices), -1, GROUP, matrices.shape[2] // 4, 4)
    weights = np.ascontiguousarray(grouped.transpose(0, 1, 3, 2, 4))
    return Layers(weights, scales, biases, contexts, abs(contexts).sum(axis=(1, 2)) > 0)


def _emit_tile(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """sums[cell, :GROUP] = start + the convolution at `cell`, for TILE cells, in registers."""
    inputs, weights, start, sums, cells = (
        context.make_array(kind)(context, builder, value).data
        for kind, value in zip(signature.args[:5], args, strict=False)
    )
    channels, row = args[5:]
    word, index = ir.IntType(32), ir.IntType(64)
    vector = ir.VectorType(word, LANES)
    shape = ir.FunctionType(vector, [vector] * 3)
    dot = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.avx512.vpdpbusd.512")

    def at(pointer: Any, offset: Any, kind: Any) -> Any:
        return builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer())

    offsets = [builder.load(at(cells, index(n), index)) for n in range(TILE)]
    windows = [builder.gep(inputs, [builder.sub(o, builder.add(row, channels))]) for o in offsets]
    first = [builder.load(at(start, index(half * LANES), vector), align=4) for half in range(2)]
    totals = [[cgutils.alloca_once_value(builder, half) for half in first] for _ in offsets]
    span = builder.mul(channels, index(3))  # Three cells side by side are one run of bytes.
    with (
        cgutils.for_range(builder, index(3)) as line,
        cgutils.for_range_slice(builder, index(0), span, index(4)) as (byte, _),
    ):
        tap = builder.mul(builder.add(builder.mul(line.index, span), byte), index(GROUP))
        places = [builder.add(tap, index(4 * LANES * half)) for half in range(2)]
        factors = [builder.load(at(weights, place, vector), align=1) for place in places]
        shift = builder.add(builder.mul(line.index, row), byte)
        for window, pair in zip(windows, totals, strict=True):
            four = builder.load(at(window, shift, word), align=1)
            single = builder.insert_element(vector(ir.Undefined), four, word(0))
            spread = builder.shuffle_vector(single, single, vector([0] * LANES))
            for total, factor in zip(pair, factors, strict=True):
                builder.store(builder.call(dot, [builder.load(total), spread, factor]), total)
    for offset, pair in zip(offsets, totals, strict=True):
        for half, total in enumerate(pair):
            place = at(sums, builder.add(offset, index(half * LANES)), vector)
            builder.store(builder.load(total), place, align=4)
    return context.get_dummy_value()


_tile = intrinsic(
    lambda _, inputs, weights, start, sums, cells, channels, row: (
        types.void(inputs, weights, start, sums, cells, types.int64, types.int64),
        _emit_tile,
    )
)


@kernel
def _to_bytes(values: Floats, out: NDArray[np.uint8]) -> float:
    """Scale values that are not negative to bytes, and return the size of one unit."""
    bits, highest = values.view(np.int32), np.int32(0x38000000)  # Such floats sort as integers.
    for index in range(len(values)):
        highest = max(highest, bits[index])
    peak = np.int32(highest).view(np.float32)
    factor = np.float32(255) / peak
    for index in range(len(values)):
        out[index] = np.int32(values[index] * factor + np.float32(0.5))
    return peak / np.float32(255)  # type: ignore[return-value]


@kernel
def _add_context(values: Floats, context: Floats, cells: int, biases: Floats) -> None:
    channels = len(biases)
    totals = np.zeros(channels, np.float32)
    for cell in values.reshape(-1, channels):
        for channel in range(channels):
            totals[channel] += cell[channel]
    for source in range(channels):
        for channel in range(channels):
            biases[channel] += totals[source] / np.float32(cells) * context[source, channel]


@kernel
def run_stack(planes: Floats, layers: Layers, out: Floats) -> None:
    """`planes` is (batch, rows, columns, planes), and `out` is the same with channels.

    The stem takes the planes' positive parts, then their negative parts, then zeros.
    """
    batch, rows, columns, channels = out.shape
    row, depth, zero = (columns + 1) * channels, planes.shape[3], np.float32(0)
    size = (rows + 2) * row + channels
    cells = np.empty(-(-rows * columns // TILE) * TILE, np.int64)
    for index in range(len(cells)):
        cell = min(index, rows * columns - 1)
        cells[index] = row + (1 + cell + cell // columns) * channels
    outer, inner = np.zeros(size, np.float32), np.zeros(size, np.float32)
    inputs, sums = np.zeros(size, np.uint8), np.zeros(size, np.int32)
    start = np.empty(channels, np.int32)
    for position in range(batch):
        given = planes[position].reshape(-1, depth)
        outer.fill(0)
        inner.fill(0)
        for cell in range(len(given)):
            positive, negative = inner[cells[cell] :], inner[cells[cell] + depth :]
            for plane in range(depth):
                positive[plane] = max(given[cell, plane], zero)
                negative[plane] = max(-given[cell, plane], zero)
        for layer in range(len(layers.scales)):
            source = outer if layer % 2 else inner
            unit = np.float32(_to_bytes(source, inputs) * layers.scales[layer])
            biases = layers.biases[layer]
            if layers.has_context[layer]:
                biases = biases.copy()
                _add_context(source, layers.contexts[layer], len(given), biases)
            for channel in range(channels):
                start[channel] = min(max(biases[channel] / unit, -1e9), 1e9)
            for group in range(channels // GROUP):
                weights, first = layers.weights[layer, group], group * GROUP
                for tile in range(0, len(cells), TILE):
                    _tile(inputs, weights, start[first:], sums[first:], cells[tile:], channels, row)
            if layer % 2:
                for index in range(size):
                    inner[index] = max(np.float32(sums[index]) * unit, zero)
            else:
                for index in range(size):
                    outer[index] = max(outer[index] + np.float32(sums[index]) * unit, zero)
        for line in range(rows):
            target, result = out[position, line].reshape(-1), outer[cells[line * columns] :]
            for index in range(len(target)):
                target[index] = result[index]
