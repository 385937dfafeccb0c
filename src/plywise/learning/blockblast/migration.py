"""Opening the checkpoints of earlier releases."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.learning.blockblast.networks import CostNetworks
from plywise.planning.blockblast.features import FEATURES, FIRST_FEATURES
from plywise.planning.blockblast.value import with_all_features

Arrays = Mapping[str, NDArray[Any]]


def migrated(arrays: Arrays, fresh: CostNetworks) -> Arrays:
    """Release 0.1 had fewer features. The others are whitened apart, and start with no weight."""
    if arrays["judges.centre"].size != FIRST_FEATURES:
        return arrays
    wider = dict(arrays)
    for name, array in arrays.items():
        if name.endswith(".centre"):
            wider[name] = np.append(array, fresh.centre[FIRST_FEATURES:].numpy())
        elif name.endswith(".whiten"):
            wider[name] = fresh.whiten.numpy() * np.eye(FEATURES, dtype=np.float32)
            wider[name][:FIRST_FEATURES, :FIRST_FEATURES] = array
        elif name.endswith(".layers.0.weight") or name.startswith("optimizer.0.exp_avg"):
            wider[name] = with_all_features(array)
    return wider
