"""`gym:ENV_ID`, as every interface calls it."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from plywise.arena import Contestant
from plywise.arena.gym import contestant as arena_contestant
from plywise.catalog.trained import trained_with, weights_path
from plywise.envs.outside import GymGames
from plywise.errors import InputError
from plywise.formats.qweights import q_function
from plywise.formats.settings import Values, load_settings
from plywise.formats.weights import read_weights
from plywise.learning.dqn.gym import PRESETS, GymSettings, GymWorld
from plywise.learning.trainer import Budget, Resources

if TYPE_CHECKING:
    from plywise.learning.trainer import Trainer

PREFIX, RANDOM = "gym:", "random"


def env_options(game: str, agents: Iterable[str]) -> Values:
    """Those that the first trained agent learned with."""
    options: Values = trained_with(game, agents, [RANDOM]).get("env_options", {})
    return options


def contestant(game: str, agent: str, options: Values, max_moves: int | None = None) -> Contestant:
    """`agent` is `random`, a run folder or a weights file. `options` go to `gymnasium.make`."""
    new_games = partial(GymGames, game.removeprefix(PREFIX), options, [0])
    if agent == RANDOM:
        return arena_contestant(None, new_games, max_moves)
    weights = read_weights(path := weights_path(agent, [RANDOM]), game)
    with closing(new_games()) as games:
        q = q_function(weights, path, games.observations.shape[1:], games.allowed.shape[1])
    return arena_contestant(q, new_games, max_moves)


def training_settings(game: str, config: str | Path | None, overrides: Values) -> GymSettings:
    return load_settings(GymSettings, PRESETS, config, overrides)


def new_trainer(game: str, settings: GymSettings, resources: Resources) -> "Trainer":
    if resources.scheduler or (resources.workers or 1) > 1:
        raise InputError(f"{game} trains on one core; leave out --workers and --scheduler")
    resources.check_no_gpu(game)
    world = GymWorld(game.removeprefix(PREFIX), settings)
    from plywise.learning.dqn.trainer import QTrainer  # Only now, since torch is slow to import.

    return QTrainer(game, settings, world, Budget(minutes=1))
