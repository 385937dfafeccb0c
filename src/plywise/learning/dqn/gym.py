"""Q-learning on any Gymnasium environment: its settings and its world."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import numpy as np
from pydantic import Field, JsonValue

from plywise.envs.encoding import Encoding
from plywise.envs.outside import Env, GymGames
from plywise.errors import naming
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.settings import DEFAULT, Values
from plywise.learning.dqn.method import QTask, on_one_core
from plywise.learning.dqn.settings import CLASSIC, TUNED, QSettings
from plywise.learning.trainer import Budget
from plywise.planning.qfunction import QFunction
from plywise.views.animation import Frame

REPLAY_NUMBERS = 2**24
PICTURES: Values = {
    "network": {**TUNED["network"], "hidden_layers": [128], "filters": 8},
    "envs": 64,
    "replay_size": 2048,
    "batch_size": 512,
    "update_every": 2048,
    "updates": 4,
    "target_every": 2048,
    "learning_rate": 4e-3,
    "learning_rate_steps": None,
    "epsilon_end": 0.07,
    "epsilon_spread": 30,
    "epsilon_hold": 0.3,
    "epsilon_decay": 50_000,
    "metrics_every": 10_000,
}
"""Each step costs so much to learn from that new ones are worth more than old."""


class GymSettings(QSettings):
    env_options: dict[str, JsonValue] = Field(default_factory=dict)
    """Keyword arguments for `gymnasium.make`."""


class GymWorld(GymGames):
    fingerprint = None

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


def presets_for(shape: Sequence[int] = (1,)) -> dict[str, Values]:
    """By the shape of an encoded observation."""
    if len(shape) == 3:
        return {DEFAULT: {**TUNED, **PICTURES}, "classic": CLASSIC}
    room = min(QSettings.model_fields["replay_size"].default, max(1024, REPLAY_NUMBERS // shape[0]))
    return {DEFAULT: {**TUNED, "replay_size": room}, "classic": CLASSIC}


def task(name: str, maker_for: Callable[[Values], Callable[[], Env]]) -> QTask:
    """`maker_for` takes the environment's settings."""

    def world(settings: GymSettings) -> GymWorld:
        return GymWorld(maker_for(settings.env_options), settings.game_seeds())

    def fitted(settings: GymSettings) -> dict[str, Values]:
        with closing(maker_for(settings.env_options)()) as env, naming(name):
            return presets_for(Encoding(env.observation_space).shape)

    return QTask(GymSettings, presets_for(), on_one_core(name, world), Budget(minutes=1), fitted)
