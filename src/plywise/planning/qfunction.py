"""A learned Q-function in plain NumPy: how agents act, with no torch and no dropout.

An observation is a vector, or a row for each action, or a picture (rows, columns, channels).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plywise.compiled import jit

Floats = NDArray[np.float32]
Activation = Literal["relu", "leaky_relu", "elu", "tanh"]
LEAK = 0.01
NORM_EPSILON = 1e-5
MOST_PATCHES_A_SIDE = 10

_ACTIVATIONS: Mapping[Activation, Callable[[Floats], Any]] = {
    "relu": lambda x: np.maximum(x, 0, out=x),
    "leaky_relu": lambda x: np.maximum(x, LEAK * x, out=x),
    "elu": lambda x: np.expm1(x, out=x, where=x < 0),
    "tanh": lambda x: np.tanh(x, out=x),
}


class Layout(NamedTuple):
    """What the section `network` of the settings says about a trained network."""

    hidden_layers: Sequence[int]
    activation: Activation = "relu"
    filters: int = 16
    layer_norm: bool = False
    dueling: bool = False
    standardise: bool = False

    @classmethod
    def of(cls, section: Mapping[str, Any]) -> Self:
        return cls(**{key: section[key] for key in cls._fields if key in section})

    def layer_shapes(self, shape: Sequence[int], actions: int) -> list[tuple[int, int]]:
        """Each layer's inputs and outputs. With a row for each action, the network values a row."""
        first, inputs = [], shape[-1]
        if len(shape) == 3:
            count, size = patches(np.zeros((1, *shape), np.float32)).shape
            first, inputs = [(size, self.filters)], count * self.filters
        outputs = 1 if len(shape) == 2 else actions + self.dueling
        hidden = self.hidden_layers
        return first + list(zip([inputs, *hidden], [*hidden, outputs], strict=True))


def split_layers(flat: Any, shapes: Sequence[tuple[int, int]]) -> list[Any]:
    """Views of one array or tensor: a layer has a row for each input, and then its biases."""
    layers, start = [], 0
    for inputs, outputs in shapes:
        layers.append(flat[start : (start := start + (inputs + 1) * outputs)].reshape(-1, outputs))
    return layers


def patches(pictures: Floats) -> Floats:
    """Overlapping squares, one to a row. A dense layer on these is a convolution."""
    sides = pictures.shape[1:3]
    stride = math.ceil(max(sides) / (MOST_PATCHES_A_SIDE + 2))
    window = [min(side, max(3, 2 * stride)) for side in sides]
    if any(margins := [(size - side) % stride for size, side in zip(window, sides, strict=True)]):
        pictures = np.pad(pictures, [(0, 0), (0, margins[0]), (0, margins[1]), (0, 0)])
    views = sliding_window_view(pictures, (1, *window, pictures.shape[3]))[:, ::stride, ::stride]
    return views.reshape(-1, math.prod(window) * pictures.shape[3])


class QFunction(NamedTuple):
    layers: Sequence[tuple[Floats, Floats]]
    layout: Layout
    scaling: Floats | None = None
    """What to take from each input or channel, and what to multiply it by then."""

    def __call__(self, observations: Floats) -> Floats:
        """(games, actions)"""
        values, layout = self.inputs(observations), self.layout
        for weights, biases in self.layers[:-1]:
            values = np.dot(values.reshape(-1, len(weights)), weights)
            if layout.layer_norm:
                _add_and_normalise(values, biases)
            else:
                values += biases
            _ACTIVATIONS[layout.activation](values)
        weights, biases = self.layers[-1]
        values = np.dot(values.reshape(-1, len(weights)), weights)
        values += biases
        return (dueled(values) if layout.dueling else values).reshape(len(observations), -1)

    def inputs(self, observations: Floats) -> Floats:
        """What the first layer is given."""
        if self.scaling is not None:
            rows = observations.reshape(-1, observations.shape[-1])
            observations = _scaled(rows, self.scaling).reshape(observations.shape)
        return patches(observations) if observations.ndim == 4 else observations

    def as_arrays(self) -> dict[str, Floats]:
        return {
            f"{depth}.{name}": array
            for depth, layer in enumerate(self.layers)
            for name, array in zip(("weight", "bias"), layer, strict=True)
        } | ({} if self.scaling is None else {"scaling": self.scaling})


@jit
def _scaled(rows: Floats, scaling: Floats) -> Floats:
    out = np.empty(rows.shape, np.float32)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            out[row, column] = (rows[row, column] - scaling[0, column]) * scaling[1, column]
    return out


@jit(fastmath={"reassoc", "contract"}, error_model="numpy", _nrt=False)
def _add_and_normalise(rows: Floats, biases: Floats) -> None:
    """Give each row the mean 0 and the variance 1."""
    share = np.float32(1 / len(biases))
    for row in range(len(rows)):
        mean = squares = np.float32(0)
        for unit in range(len(biases)):
            mean += rows[row, unit] + biases[unit]
        mean *= share
        for unit in range(len(biases)):
            squares += np.square(rows[row, unit] + biases[unit] - mean)
        factor = np.float32(1) / np.sqrt(squares * share + np.float32(NORM_EPSILON))
        for unit in range(len(biases)):
            rows[row, unit] = (rows[row, unit] + biases[unit] - mean) * factor


@jit(error_model="numpy")
def dueled(outputs: Floats) -> Floats:
    """Q = V + A − mean(A), from rows of each action's advantage A and then the state's value V."""
    actions = outputs.shape[1] - 1
    values = np.empty((len(outputs), actions), np.float32)
    for row in range(len(outputs)):
        shared = outputs[row, actions]
        for action in range(actions):
            shared -= outputs[row, action] / actions
        for action in range(actions):
            values[row, action] = outputs[row, action] + shared
    return values


@jit
def best_actions(values: Floats, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The argmax of each row over its allowed actions; the first of equals."""
    actions = np.zeros(len(values), np.int64)
    for game in range(len(values)):
        best = -np.inf
        for action in range(values.shape[1]):
            if allowed[game, action] and values[game, action] > best:
                actions[game], best = action, values[game, action]
    return actions
