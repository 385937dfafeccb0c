"""The Q-learner's settings. The defaults suit Gymnasium's small control problems."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from plywise.arena.report import game_seeds
from plywise.formats.settings import Settings, Values
from plywise.planning.qfunction import Activation

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=10**12)]
Width = Annotated[int, Field(ge=1, le=2048)]
Rate = Annotated[float, Field(gt=0, le=1)]


class NetworkSettings(Settings):
    hidden_layers: Annotated[tuple[Width, ...], Field(max_length=8)] = (64, 64)
    activation: Activation = "relu"
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    """After each hidden layer, in the update only."""


class QSettings(Settings):
    seed: int = Field(0, ge=0)
    network: NetworkSettings = NetworkSettings()

    gamma: Share = 0.99
    trace: Share = 0.9
    """λ. At 0 a target looks one step ahead; towards 1 it follows more of the real rewards."""

    envs: int = Field(16, ge=1, le=16_384)
    """Games that are played side by side."""
    replay_size: int = Field(16_384, ge=1, le=10_000_000)
    batch_size: int = Field(128, ge=1, le=65_536)
    update_every: Count = 256
    """Steps, over all games, between bursts of `updates` updates."""
    updates: int = Field(16, ge=1, le=10_000)
    target_every: Count = 512
    """Steps between copies of the network to the target network."""

    learning_rate: Rate = 2e-3
    final_rate_share: Share = 0.05
    """The rate falls in a straight line to this share of itself, over `learning_rate_steps`."""
    learning_rate_steps: Count = 300_000
    averaging: float = Field(0.95, ge=0, lt=1)
    """The saved weights keep this share of themselves at each burst of updates."""

    epsilon_start: Share = 1.0
    epsilon_end: Share = 0.4
    epsilon_spread: float = Field(40.0, ge=1)
    """The first game explores with ε, and the last this many times less."""
    epsilon_decay: Count = 10_000
    epsilon_unit: Literal["steps", "episodes"] = "steps"

    metrics_every: Count = 1000
    """A row of metrics is written at the first end of an episode after this many steps."""

    @model_validator(mode="after")
    def _replay_is_large_enough(self) -> Self:
        if self.replay_size < max(self.batch_size, self.envs):
            raise ValueError("replay_size: should be at least batch_size and at least envs")
        return self

    def game_seeds(self) -> list[int]:
        return game_seeds(self.seed + 2**64, self.envs)  # Not those that `eval --seed` plays.

    def epsilon(self, steps: int, episodes: int) -> float:
        done = min(1, (steps if self.epsilon_unit == "steps" else episodes) / self.epsilon_decay)
        return self.epsilon_start + done * (self.epsilon_end - self.epsilon_start)

    def rate(self, steps: int) -> float:
        done = min(1, steps / self.learning_rate_steps)
        return self.learning_rate * (1 - done * (1 - self.final_rate_share))


CLASSIC: Values = {
    "network": {"hidden_layers": [128, 128, 64], "activation": "relu", "dropout": 0.1},
    "gamma": 0.99,
    "trace": 0.0,
    "envs": 1,
    "replay_size": 50_000,
    "batch_size": 128,
    "update_every": 1,
    "updates": 1,
    "target_every": 1000,
    "learning_rate": 5e-4,
    "final_rate_share": 1.0,
    "averaging": 0.0,
    "epsilon_start": 1.0,
    "epsilon_end": 0.05,
    "epsilon_spread": 1.0,
    "epsilon_decay": 800,
    "epsilon_unit": "episodes",
    "metrics_every": 1,
}
"""The DQN recipe of the usual Snake tutorial."""
