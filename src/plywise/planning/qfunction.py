"""A learned Q-function in plain NumPy: how agents act, with no torch and no dropout."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit

Floats = NDArray[np.float32]
Activation = Literal["relu", "leaky_relu", "elu", "tanh"]
LEAK = 0.01

_ACTIVATIONS: Mapping[Activation, Callable[[Floats], Any]] = {
    "relu": lambda x: np.maximum(x, 0, out=x),
    "leaky_relu": lambda x: np.maximum(x, LEAK * x, out=x),
    "elu": lambda x: np.expm1(x, out=x, where=x < 0),
    "tanh": lambda x: np.tanh(x, out=x),
}


def layer_widths(shape: Sequence[int], hidden: Sequence[int], actions: int) -> list[int]:
    """An observation with a row for each action gets a network that values one row."""
    return [shape[-1], *hidden, actions if len(shape) == 1 else 1]


def split_layers(flat: Any, widths: Sequence[int]) -> list[tuple[Any, Any]]:
    """Each layer's weights (inputs, outputs) and biases, as views of one array or tensor."""
    layers, start = [], 0
    for inputs, outputs in pairwise(widths):
        end = start + inputs * outputs
        layers.append((flat[start:end].reshape(inputs, outputs), flat[end : end + outputs]))
        start = end + outputs
    return layers


class QFunction(NamedTuple):
    layers: Sequence[tuple[Floats, Floats]]
    activation: Activation

    def __call__(self, observations: Floats) -> Floats:
        """(games, actions), from (games, inputs) or from (games, actions, inputs)."""
        values = observations.reshape(-1, observations.shape[-1])
        for depth, (weights, biases) in enumerate(self.layers):
            if depth:
                _ACTIVATIONS[self.activation](values)
            values = np.dot(values, weights)
            values += biases
        return values.reshape(len(observations), -1)

    def as_arrays(self) -> dict[str, Floats]:
        return {
            f"{depth}.{name}": array
            for depth, layer in enumerate(self.layers)
            for name, array in zip(("weight", "bias"), layer, strict=True)
        }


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
