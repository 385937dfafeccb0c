"""Q-learning on any Gymnasium environment: its settings and its world."""

from collections.abc import Callable, Iterator

import numpy as np
from pydantic import Field, JsonValue

from plywise.envs.outside import Env, GymGames
from plywise.errors import InputError
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.settings import Values
from plywise.learning.dqn.method import QTask
from plywise.learning.dqn.settings import CLASSIC, QSettings
from plywise.learning.trainer import Budget
from plywise.planning.qfunction import QFunction
from plywise.views.animation import Frame

PRESETS = {"classic": CLASSIC}


class GymSettings(QSettings):
    env_options: dict[str, JsonValue] = Field(default_factory=dict)
    """Keyword arguments for `gymnasium.make`."""


class GymWorld(GymGames):
    def score(self, game: int, reward: float) -> float:
        return reward

    def checkpoint(self) -> Checkpoint:
        """An environment cannot be saved without pickle, but its episode can be played again."""
        actions = {
            f"actions.{n}": np.array(past, np.int64) for n, past in enumerate(self.histories)
        }
        return Checkpoint(actions, {"seeds": self.seeds})

    def restore(self, checkpoint: Checkpoint) -> None:
        for game, seed in enumerate(checkpoint.values["seeds"]):
            self.begin(game, seed)
            ended = False
            for action in checkpoint.arrays[f"actions.{game}"].tolist():
                if ended:  # Sooner than before, so it has chance that no seed controls.
                    self.begin(game, seed)
                    break
                ended = any(self.play(game, action)[1:])

    def demonstration(self, q: QFunction) -> Iterator[Frame]:
        return iter(())


def new_world(name: str, new_env: Callable[[], Env], settings: QSettings, workers: int) -> GymWorld:
    if workers > 1:
        raise InputError(f"{name} trains on one core; leave out --workers")
    return GymWorld(new_env, settings.game_seeds())


def task(name: str, maker_for: Callable[[Values], Callable[[], Env]]) -> QTask:
    """`maker_for` takes the environment's settings."""

    def world(settings: GymSettings, workers: int) -> GymWorld:
        return new_world(name, maker_for(settings.env_options), settings, workers)

    return QTask(GymSettings, PRESETS, world, Budget(minutes=1))
