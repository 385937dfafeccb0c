"""`gym:ENV_ID`, as every interface calls it."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from plywise.arena import Contestant
from plywise.arena.gym import contestant as arena_contestant
from plywise.envs.outside import GymGames
from plywise.errors import InputError
from plywise.formats.qweights import q_function
from plywise.formats.settings import Values, load_settings
from plywise.formats.weights import read_weights
from plywise.learning.dqn.gym import PRESETS, GymSettings, GymWorld
from plywise.learning.trainer import Budget, Resources

if TYPE_CHECKING:
    from plywise.learning.trainer import Trainer

PREFIX = "gym:"


def contestant(game: str, agent: str, max_moves: int | None = None) -> Contestant:
    """`agent` is `random`, a run folder or a weights file."""
    env_id, path = game.removeprefix(PREFIX), Path(agent)
    if agent == "random":
        return arena_contestant(None, partial(GymGames, env_id, {}, [0]), max_moves)
    if not path.exists():
        raise InputError(f"no agent {agent!r} for {game}: give random, a run or a weights file")
    weights = read_weights(path, game)
    new_games = partial(GymGames, env_id, weights.config.get("env_options", {}), [0])
    with closing(new_games()) as games:
        q = q_function(weights, path, games.observations.shape[1:], games.allowed.shape[1])
    return arena_contestant(q, new_games, max_moves)


def training_settings(game: str, config: str | Path | None, overrides: Values) -> GymSettings:
    return load_settings(GymSettings, PRESETS, config, overrides)


def new_trainer(game: str, settings: GymSettings, resources: Resources) -> "Trainer":
    if resources.scheduler or (resources.workers or 1) > 1:
        raise InputError(f"{game} trains on one core; leave out --workers and --scheduler")
    world = GymWorld(game.removeprefix(PREFIX), settings)
    from plywise.learning.dqn.trainer import QTrainer  # Only now, since torch is slow to import.

    return QTrainer(game, settings, world, Budget(minutes=1))
