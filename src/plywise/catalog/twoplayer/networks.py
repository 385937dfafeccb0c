"""Trained weights as an evaluator."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from plywise.errors import InputError
from plywise.formats.settings import validate
from plywise.formats.weights import RUN_WEIGHTS, Weights, read_weights
from plywise.games.setup import GameKey
from plywise.games.twoplayer import Game, players_of
from plywise.inference.evaluator import evaluator_for
from plywise.inference.growth import with_more_planes
from plywise.inference.model import Model
from plywise.inference.network import Arrays, Network, weight_shapes
from plywise.learning.selfplay.settings import NetworkSettings
from plywise.planning.search.evaluators import Evaluator

LEAD_WEIGHT = 0.2
FLATTENED_MOVES = 82
"""With territory, a small network overlooks vital points. So it plays for a margin too, and its
priors are flattened: to their square roots with up to this many moves, and less with more."""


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
    arrays = fitted(weights, network)
    if {key: array.shape for key, array in arrays.items()} != weight_shapes(network):
        cause = "they were trained with other planes or moves"
        raise InputError(f"{path}: these weights do not fit {game}; {cause}")
    # A search gives a dense network too few positions at once to gain from 8 bits.
    return Model(network, arrays, not settings.dense and players_of(game) > 1, threads)


def fitted(weights: Weights, network: Network) -> Arrays:
    """Release 0.1 showed a Go network fewer planes."""
    stem = next(iter(weight_shapes(network)))
    with suppress(KeyError, ValueError):
        if weights.game == "go":
            return {**weights.arrays, stem: with_more_planes(weights.arrays[stem], network)}
    return weights.arrays


def evaluator_of(model: Model, seed: int = 0, classic: bool = False) -> Evaluator:
    if classic or not hasattr(game := model.network.game, "territory"):
        return evaluator_for(model, seed)
    return evaluator_for(model, seed, LEAD_WEIGHT, 1 + min(1, FLATTENED_MOVES / game.num_actions()))
