"""Trained weights as an evaluator."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from plywise.errors import InputError
from plywise.formats.settings import validate
from plywise.formats.weights import RUN_WEIGHTS, read_weights
from plywise.games.twoplayer import Game, GameKey
from plywise.inference.evaluator import NetworkEvaluator
from plywise.inference.model import Model
from plywise.inference.network import weight_shapes
from plywise.learning.selfplay.settings import NetworkSettings

LEAD_WEIGHT = 0.15
TEMPERATURE = 1.4
"""With territory, a small network overlooks vital points. So it plays for a margin too, and its
priors are flattened."""


def load_model(path: Path, name: str, game: Game, threads: int = 1) -> Model:
    """Open a weights file or a run folder that plays the game called `name`."""
    file = path / RUN_WEIGHTS if path.is_dir() else path
    found = file.stat() if file.exists() else None
    return _load(path, name, GameKey(game), threads, found and (found.st_ino, found.st_mtime_ns))


@lru_cache(maxsize=4)
def _load(path: Path, name: str, key: GameKey, threads: int, version: object) -> Model:
    """The studio asks for the same model at every request, until a trainer replaces its file."""
    game, weights = key.game, read_weights(path, name)
    if not all(np.isfinite(array).all() for array in weights.arrays.values()):
        raise InputError(f"{path}: damaged; some weights are not numbers")
    settings = validate(NetworkSettings, weights.config.get("network", {}), f"{path}: ")
    network = settings.network_for(game)
    if {key: array.shape for key, array in weights.arrays.items()} != weight_shapes(network):
        cause = "they were trained with other planes or moves"
        raise InputError(f"{path}: these weights do not fit {game}; {cause}")
    # A search gives a dense network too few positions at once to gain from 8 bits.
    return Model(network, weights.arrays, not settings.dense, threads)


def evaluator_of(model: Model, seed: int, classic: bool) -> NetworkEvaluator:
    if classic or not hasattr(model.network.game, "territory"):
        return NetworkEvaluator(model, seed)
    return NetworkEvaluator(model, seed, LEAD_WEIGHT, TEMPERATURE)
