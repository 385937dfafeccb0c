"""Standardising a network's inputs, so that their units do not matter."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.planning.qfunction import Floats

BATCHES_TO_A_LOOK = 16
LARGEST = 4
"""No input seen so far is scaled to more than this, however rarely it differs from its mean."""


class InputSpread:
    def __init__(self, inputs: int) -> None:
        self.scaling = np.array([np.zeros(inputs), np.ones(inputs)], np.float32)
        self._moments = np.zeros((3, inputs))
        """Each input's mean, its variance, and its largest distance from the mean."""
        self._batches = np.zeros((), np.int64)

    def add(self, batch: Floats) -> None:
        looks, phase = divmod(int(self._batches), BATCHES_TO_A_LOOK)
        if looks < 0:
            return
        self._batches += 1
        if phase:
            return
        rows, (mean, variance, farthest) = batch.reshape(-1, batch.shape[-1]), self._moments
        mean += (rows.mean(axis=0, dtype=np.float64) - mean) / (looks + 1)
        squares = np.square(rows - mean)
        variance += (squares.mean(axis=0) - variance) / (looks + 1)
        np.maximum(farthest, np.sqrt(squares.max(axis=0)), out=farthest)
        spread = np.maximum(np.sqrt(variance), farthest / LARGEST)
        self.scaling[:] = mean, 1 / np.where(spread > 1e-20, spread, 1)

    def settle(self) -> None:
        """Change the scaling no more."""
        self._batches[...] = -1

    def state(self) -> dict[str, NDArray[Any]]:
        return {"scaling": self.scaling, "spread": self._moments, "spread.batches": self._batches}
