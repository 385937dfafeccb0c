"""Trained weights as an evaluator."""

from pathlib import Path

import numpy as np
import torch

from plywise.errors import InputError
from plywise.formats.settings import validate
from plywise.formats.weights import read_weights
from plywise.games.twoplayer import Game
from plywise.learning.selfplay.evaluator import NetworkEvaluator
from plywise.learning.selfplay.network import load_network
from plywise.learning.selfplay.settings import NetworkSettings

LEAD_WEIGHT = 0.15
TEMPERATURE = 1.4
"""With territory, a small network overlooks vital points. So it plays for a margin too, and its
priors are flattened."""


def load_evaluator(
    path: Path, name: str, game: Game, seed: int = 0, classic: bool = False
) -> NetworkEvaluator:
    """Open a weights file or a run folder that plays the game called `name`."""
    weights = read_weights(path, name)
    if not all(np.isfinite(array).all() for array in weights.arrays.values()):
        raise InputError(f"{path}: damaged; some weights are not numbers")
    settings = validate(NetworkSettings, weights.config.get("network", {}), f"{path}: ")
    try:
        network = load_network(game, settings, weights.arrays)
    except RuntimeError as error:
        cause = "they were trained with other planes or moves"
        raise InputError(f"{path}: these weights do not fit {game}; {cause}") from error
    # One game's batches are too small to share out, or to repay bfloat16's fixed costs.
    torch.set_num_threads(1)
    if classic or not hasattr(game, "territory"):
        return NetworkEvaluator(game, network, seed, dtype=torch.float32)
    return NetworkEvaluator(game, network, seed, LEAD_WEIGHT, TEMPERATURE, torch.float32)
