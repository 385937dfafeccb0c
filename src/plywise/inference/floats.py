"""A network's layers as an ONNX graph in single precision."""

import numpy as np
from numpy.typing import NDArray

from plywise.inference.network import Arrays
from plywise.inference.onnx import Graph

CHANNELS_FIRST, CHANNELS_LAST = (0, 3, 1, 2), (0, 2, 3, 1)
PADDING = (1, 1, 1, 1)


def as_kernel(matrix: NDArray[np.generic]) -> NDArray[np.generic]:
    """(outputs, inputs, 3, 3)"""
    return matrix.reshape(len(matrix), 3, 3, -1).transpose(CHANNELS_FIRST)


class FloatLayers:
    def __init__(self, graph: Graph, weights: Arrays) -> None:
        self.graph, self.weights = graph, weights
        self.results: list[str] = []
        """Of each layer, in order."""

    def convolve(self, name: str, board: str, rectify: bool = False) -> str:
        # The runtime takes out the transposes between one convolution and the next.
        turned = self.graph.add("Transpose", board, perm=CHANNELS_FIRST)
        kernel, bias = as_kernel(self.weights[f"{name}.weight"]), self.weights[f"{name}.bias"]
        sums = self.graph.add("Conv", turned, kernel, bias, pads=PADDING)
        sums = self.graph.add("Relu", sums) if rectify else sums
        return self._result(self.graph.add("Transpose", sums, perm=CHANNELS_LAST))

    def linear(self, name: str, units: str, rectify: bool = False) -> str:
        sums = self.graph.add("MatMul", units, self.weights[f"{name}.weight"].T)
        if f"{name}.bias" in self.weights:
            sums = self.graph.add("Add", sums, self.weights[f"{name}.bias"])
        return self._result(self.graph.add("Relu", sums) if rectify else sums)

    def join(self, first: str, second: str) -> str:
        return self._result(self.graph.add("Relu", self.graph.add("Add", first, second)))

    def mean(self, board: str) -> str:
        return self._result(self.graph.add("ReduceMean", board, axes=(1, 2)))

    def flatten(self, board: str) -> str:
        return self._result(self.graph.add("Flatten", board))

    def _result(self, name: str) -> str:
        self.results.append(name)
        return name
