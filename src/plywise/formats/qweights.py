"""A Q-function from a weights file."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from plywise.errors import InputError
from plywise.formats.weights import Weights
from plywise.planning.qfunction import Activation, Layout, QFunction


def q_function(weights: Weights, source: Path, shape: Sequence[int], actions: int) -> QFunction:
    """The network in `weights`, checked against the observations and actions that it will meet."""
    try:
        layout, arrays = Layout.of(weights.config["network"]), weights.arrays
        shapes = layout.layer_shapes(shape, actions)
        layers = [(arrays[f"{n}.weight"], arrays[f"{n}.bias"]) for n in range(len(shapes))]
        q = QFunction(layers, layout, arrays["scaling"] if layout.standardise else None)
        wanted = [part for each in shapes for part in (each, each[1:])] + [(2, shape[-1])]
        fits = layout.activation in get_args(Activation) and all(
            part.shape == size and part.dtype == np.float32 and np.isfinite(part).all()
            for part, size in zip(q.as_arrays().values(), wanted, strict=False)
        )
    except (KeyError, TypeError):
        fits = False
    if not fits:
        raise InputError(f"{source}: these weights are damaged, or do not fit {weights.game}")
    return q
