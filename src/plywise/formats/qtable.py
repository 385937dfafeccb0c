"""A table of action values as a weights file."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.formats.weights import Weights

Values = NDArray[np.float64]

FINGERPRINT = "fingerprint"


def fingerprint_of(*arrays: NDArray[Any]) -> str:
    found = hashlib.sha256()
    for array in arrays:
        found.update(repr(array.shape).encode() + array.tobytes())
    return found.hexdigest()[:16]


def marked(weights: Weights, fingerprint: str) -> Weights:
    mark = np.frombuffer(fingerprint.encode(), np.uint8)
    return Weights(weights.game, weights.config, {**weights.arrays, FINGERPRINT: mark})


def check_mark(weights: Weights, source: Path, fingerprint: str) -> None:
    if np.asarray(weights.arrays.get(FINGERPRINT, [])).tobytes() != fingerprint.encode():
        raise InputError(f"{source}: its values were learned on other states than these")


def table_weights(game: str, config: Mapping[str, Any], q: Values, fingerprint: str) -> Weights:
    allowed = q != -np.inf
    arrays = {"q": np.where(allowed, q, 0.0), "allowed": allowed}
    return marked(Weights(game, config, arrays), fingerprint)


def is_table(weights: Weights) -> bool:
    return weights.arrays.keys() == {"q", "allowed", FINGERPRINT}


def q_table(weights: Weights, source: Path, fingerprint: str) -> Values:
    """(states, actions), with −inf for an action that a state lacks."""
    check_mark(weights, source, fingerprint)
    if not is_table(weights):
        raise InputError(f"{source}: these weights are no table")
    q, allowed = weights.arrays["q"], weights.arrays["allowed"]
    if q.ndim != 2 or q.shape != allowed.shape or not np.isfinite(q).all():
        raise InputError(f"{source}: these weights are damaged")
    return np.where(allowed, q, -np.inf)
