"""Putting trained weights into a larger network, which then gives the same answers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.inference.network import Arrays, Network, weight_shapes


def grown(trained: Arrays, network: Network, fresh: Arrays | None = None) -> dict[str, Any]:
    """New planes, channels and blocks begin with no say in the outputs.

    New units take their own weights from `fresh`. Without that only planes can be new, as when a
    game has come to show more. A `ValueError` means that the weights do not fit.
    """
    shapes, result = weight_shapes(network), {}
    if not trained.keys() <= shapes.keys():
        raise ValueError("they are of another kind of network, or a deeper one")
    for name, shape in shapes.items():
        old, taps = trained.get(name), network.taps(name)
        is_output, is_stem = "outputs" in name, name.endswith("stem.weight")
        if old is not None and old.shape == shape:
            result[name] = old
        elif old is None and fresh:
            result[name] = fresh[name] * ("second" not in name)
        elif old is None or not (fresh or is_stem) or (is_output and len(old) != shape[0]):
            raise ValueError("they were trained with other planes or moves")
        else:
            result[name] = _enlarged(old, fresh[name] if fresh else np.zeros(shape), taps)
    return result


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
