"""Building a graph, and running it in ONNX Runtime.

The `onnx` package takes longer to import than most searches do, so the few fields of onnx.proto
that a graph needs are written here.
"""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

# It would report to its makers. The variable counts only if it is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # For Windows, which does not read the variable.

INPUT = "input"
MICROSOFT = "com.microsoft"
FORMAT, OPERATOR_SETS = 8, {"": 17, MICROSOFT: 1}
ELEMENT_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
ONE_NUMBER, NUMBERS = 2, 7
ERRORS_ONLY = 3
SMALLEST_SHARE = 20_000
"""The fewest inputs that repay a thread."""

Operand = str | np.generic | NDArray[Any]
"""The name of a node's output, or a constant."""


class Graph:
    """It has one input, a batch of floats."""

    def __init__(self, shape: Sequence[int]) -> None:
        self._shape = shape
        self._nodes: dict[str, tuple[list[str], bytes]] = {}
        """Each node's inputs and its message, by its output."""
        self._constants: dict[str, bytes] = {}

    def add(self, operator: str, *operands: Operand, **attributes: int | Sequence[int]) -> str:
        """Returns the name of the output. An operator may have a domain, as in `domain.Name`."""
        domain, _, kind = operator.rpartition(".")
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        output, settings = f"node{len(self._nodes)}", map(_attribute, attributes.items())
        node = _message({1: inputs, 2: [output], 4: [kind], 5: settings, 7: [domain]})
        self._nodes[output] = inputs, node
        return output

    def to_bytes(self, outputs: Sequence[str]) -> bytes:
        """With only the nodes that the outputs need."""
        needed = set(outputs)
        for name, (inputs, _) in reversed(self._nodes.items()):
            needed.update(inputs if name in needed else ())
        nodes = [node for name, (_, node) in self._nodes.items() if name in needed]
        constants = [constant for name, constant in self._constants.items() if name in needed]
        sides = [_message({2: ["batch"]}), *(_message({1: [side]}) for side in self._shape)]
        results = [_floats(name, []) for name in outputs]
        given = _floats(INPUT, [_message({1: sides})])
        graph = {1: nodes, 2: ["network"], 5: constants, 11: [given], 12: results}
        sets = [_message({1: [domain], 2: [version]}) for domain, version in OPERATOR_SETS.items()]
        return _message({1: [FORMAT], 7: [_message(graph)], 8: sets})

    def _constant(self, value: np.generic | NDArray[Any]) -> str:
        name, kind = f"constant{len(self._constants)}", ELEMENT_TYPES[value.dtype.name]
        self._constants[name] = _message(
            {1: value.shape, 2: [kind], 8: [name], 9: [value.tobytes()]}
        )
        return name


class Session:
    """A graph, ready to run."""

    def __init__(self, graph: Graph, outputs: Sequence[str], threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, ERRORS_ONLY
        options.enable_mem_pattern = False  # It would keep a plan for each size of batch.
        self._outputs, self._threads = list(outputs), threads
        self._pool = ThreadPoolExecutor(threads)
        self._session = onnxruntime.InferenceSession(
            graph.to_bytes(outputs), options, ["CPUExecutionProvider"]
        )

    def __call__(self, batch: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        # The runtime's own threads meet after every layer, and gain nothing on layers this small.
        if (shares := min(self._threads, len(batch), batch.size // SMALLEST_SHARE)) < 2:
            return self._run(batch)
        parts = self._pool.map(self._run, np.array_split(batch, shares))
        return [np.concatenate(output) for output in zip(*parts, strict=True)]

    def _run(self, batch: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        return self._session.run(self._outputs, {INPUT: batch})  # type: ignore[no-any-return]


def _attribute(named: tuple[str, int | Sequence[int]]) -> bytes:
    name, value = named
    if isinstance(value, int):
        return _message({1: [name], 3: [value], 20: [ONE_NUMBER]})
    return _message({1: [name], 8: value, 20: [NUMBERS]})


def _floats(name: str, shape: list[bytes]) -> bytes:
    tensor = _message({1: [ELEMENT_TYPES["float32"]], 2: shape})
    return _message({1: [name], 2: [_message({1: [tensor]})]})


def _message(fields: dict[int, Any]) -> bytes:
    """A protocol buffer, from the values of each field by its number."""
    parts: list[Iterable[int]] = []
    for number, values in fields.items():
        for value in values:
            if isinstance(value, str | bytes):
                data = value.encode() if isinstance(value, str) else value
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
            else:
                parts += [_varint(number << 3), _varint(int(value))]
    return b"".join(map(bytes, parts))


def _varint(number: int) -> list[int]:
    return [number] if number < 128 else [number & 127 | 128, *_varint(number >> 7)]
