"""A Q-function from a weights file."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from plywise.errors import InputError
from plywise.formats.weights import Weights
from plywise.planning.qfunction import Activation, QFunction, layer_widths


def q_function(weights: Weights, source: Path, shape: Sequence[int], actions: int) -> QFunction:
    """The network in `weights`, checked against the observations and actions that it will meet."""
    try:
        network, arrays = weights.config["network"], weights.arrays
        widths = layer_widths(shape, network["hidden_layers"], actions)
        layers = [(arrays[f"{n}.weight"], arrays[f"{n}.bias"]) for n in range(len(widths) - 1)]
        fits = network["activation"] in get_args(Activation) and all(
            (matrix.shape, biases.shape) == ((widths[n], widths[n + 1]), (widths[n + 1],))
            and all(part.dtype == np.float32 and np.isfinite(part).all() for part in layers[n])
            for n, (matrix, biases) in enumerate(layers)
        )
    except (KeyError, TypeError):
        fits = False
    if not fits:
        raise InputError(f"{source}: these weights are damaged, or do not fit {weights.game}")
    return QFunction(layers, network["activation"])
