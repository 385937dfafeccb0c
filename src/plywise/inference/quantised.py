"""A network's layers as an ONNX graph whose residual blocks run in 8-bit integers.

The first layer stays in floats, since a game's planes may hold anything, and so do the heads.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.inference.floats import PADDING, FloatLayers, as_kernel
from plywise.inference.network import Arrays
from plywise.inference.onnx import MICROSOFT, Graph, Operand

LARGEST_WEIGHT = 64
"""AVX2 adds two products in 16 bits, which 2 × 255 × 127 would saturate."""
HEADROOM = 1.15
"""Real play reaches further than the sample of positions does."""
TINY = 1e-8


class Value:
    """A layer's output, in whichever forms have been needed."""

    def __init__(self, sample: NDArray[np.float32], floats: Operand | None = None) -> None:
        self.floats, self.integers = floats, ""
        self.is_always_zero = not sample.any()
        self.means = sample.reshape(-1, sample.shape[-1]).mean(axis=0)
        low, high = min(float(sample.min()), 0), max(float(sample.max()), TINY)
        # Where nothing is negative, the byte's own floor does the rectifying.
        self.encoding = (
            np.float32(HEADROOM * (high - low) / 255),
            np.uint8(255 * low / (low - high)),
        )
        """The scale and the zero: a byte b stands for scale · (b − zero)."""


class QuantisedLayers:
    def __init__(
        self, graph: Graph, weights: Arrays, samples: Iterable[NDArray[np.float32]]
    ) -> None:
        """There is a sample of each layer's output, in order."""
        self._graph, self._weights, self._samples = graph, weights, iter(samples)
        self._exact = FloatLayers(graph, weights)

    def convolve(self, name: str, board: Value, rectify: bool = False) -> Value:
        out = Value(next(self._samples))
        if _is_in_a_block(name) and board.is_always_zero:  # Training can leave a block dead.
            out.floats = self._weights[f"{name}.bias"]
        elif _is_in_a_block(name):
            matrix, scales, zeros, bias = self._rounded(name, board)
            operands: list[Any] = [*self._integers(board), as_kernel(matrix), scales, zeros]
            operands += [*out.encoding, bias]
            out.integers = self._graph.add(
                f"{MICROSOFT}.QLinearConv", *operands, pads=PADDING, channels_last=1
            )
        else:
            out.floats = self._exact.convolve(name, self.floats(board), rectify)
        return out

    def linear(self, name: str, units: Value, rectify: bool = False) -> Value:
        out = Value(next(self._samples))
        if _is_in_a_block(name):
            operands: list[Any] = [
                *self._integers(units),
                *self._rounded(name, units),
                *out.encoding,
            ]
            out.integers = self._graph.add(f"{MICROSOFT}.QGemm", *operands, transB=1)
        else:
            out.floats = self._exact.linear(name, self.floats(units), rectify)
        return out

    def join(self, first: Value, second: Value) -> Value:
        out = Value(next(self._samples))
        operands = *self._integers(first), *self._integers(second), *out.encoding
        out.integers = self._graph.add(f"{MICROSOFT}.QLinearAdd", *operands)
        return out

    def mean(self, board: Value) -> Value:
        out = Value(next(self._samples))
        if board.integers:
            operands = *self._integers(board), *out.encoding
            operator = f"{MICROSOFT}.QLinearGlobalAveragePool"
            out.integers = self._graph.add(operator, *operands, channels_last=1)
        else:
            out.floats = self._exact.mean(self.floats(board))
        return out

    def flatten(self, board: Value) -> Value:
        return Value(next(self._samples), self._exact.flatten(self.floats(board)))

    def floats(self, value: Value) -> Any:
        if value.floats is None:
            value.floats = self._graph.add("DequantizeLinear", *self._integers(value))
        return value.floats

    def _integers(self, value: Value) -> tuple[str, np.float32, np.uint8]:
        if not value.integers:
            value.integers = self._graph.add("QuantizeLinear", self.floats(value), *value.encoding)
        return value.integers, *value.encoding

    def _rounded(self, name: str, given: Value) -> tuple[NDArray[np.generic], ...]:
        """The matrix, each output's scale and zero, and the biases."""
        matrix, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        unit = given.encoding[0]
        least = np.maximum(abs(bias) / unit / 2**30, TINY)  # So that a bias fits.
        scales = np.maximum(abs(matrix).max(axis=1) / LARGEST_WEIGHT, least)
        rounded = np.rint(matrix / scales[:, None])
        # Inputs are never negative, so the errors of rounding add up. The bias takes their mean.
        errors = (matrix - rounded * scales[:, None]).reshape(len(matrix), -1, len(given.means))
        bias = bias + errors.sum(axis=1) @ given.means
        return (
            rounded.astype(np.int8),
            scales,
            np.zeros(len(scales), np.int8),
            np.rint(bias / scales / unit).astype(np.int32),
        )


def _is_in_a_block(name: str) -> bool:
    return not {"first", "second"}.isdisjoint(name.split("."))
