"""Putting trained weights into a larger network, which then gives the same answers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.inference.network import Arrays, Network, weight_shapes


def grown(trained: Arrays, network: Network, fresh: Arrays) -> dict[str, Any]:
    """New planes, channels and blocks begin with no say in the outputs. New units take their own
    weights from `fresh`. A `ValueError` means that the weights do not fit."""
    if not trained.keys() <= fresh.keys():
        raise ValueError("they are of another kind of network, or a deeper one")
    result = {}
    for name, new in fresh.items():
        if (old := trained.get(name)) is None:
            result[name] = new * ("second" not in name)
        elif "outputs" in name and len(old) != len(new):
            raise ValueError("they were trained with other moves or players")
        else:
            result[name] = _enlarged(old, new, network.taps(name))
    return result


def with_more_planes(stem: NDArray[Any], network: Network) -> NDArray[np.float32]:
    """A first layer that ignores the planes which its game has gained since."""
    name, shape = next(iter(weight_shapes(network).items()))
    return _enlarged(stem, np.zeros(shape), network.taps(name))


def _enlarged(old: NDArray[Any], fresh: NDArray[Any], taps: int) -> NDArray[np.float32]:
    new = fresh.astype(np.float32)
    if old.ndim != new.ndim or any(np.greater(old.shape, new.shape)):
        raise ValueError("they are of a wider network, or were trained with other planes")
    new[: len(old)] = 0
    if old.ndim == 1:
        new[: len(old)] = old
    else:
        by_tap = old.reshape(len(old), taps, -1)
        new.reshape(len(new), taps, -1)[: len(old), :, : by_tap.shape[2]] = by_tap
    return new
