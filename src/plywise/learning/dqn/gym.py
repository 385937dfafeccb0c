"""Q-learning on any Gymnasium environment: its settings and its world."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field, JsonValue

from plywise.envs.outside import GymGames
from plywise.formats.checkpoint import Checkpoint
from plywise.learning.dqn.settings import CLASSIC, QSettings
from plywise.planning.qfunction import QFunction
from plywise.views.animation import Frame

PRESETS = {"classic": CLASSIC}


class GymSettings(QSettings):
    env_options: dict[str, JsonValue] = Field(default_factory=dict)
    """Keyword arguments for `gymnasium.make`."""


class GymWorld(GymGames):
    def __init__(self, env_id: str, settings: GymSettings) -> None:
        super().__init__(env_id, settings.env_options, settings.game_seeds())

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
