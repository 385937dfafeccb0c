"""The Q-learner's settings. Each game's presets change these plain defaults."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from plywise.arena.report import game_seeds
from plywise.formats.settings import Settings, Values
from plywise.planning.qfunction import Activation

LEAST_DRAWN = 1 / 8

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=10**12)]
Width = Annotated[int, Field(ge=1, le=2048)]
Rate = Annotated[float, Field(gt=0, le=1)]


class NetworkSettings(Settings):
    hidden_layers: Annotated[tuple[Width, ...], Field(max_length=8)] = (64, 64)
    activation: Activation = "relu"
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    """After each hidden layer, in the update only."""
    filters: int = Field(default=16, ge=1, le=256)
    """Of the convolution that a picture goes through first."""
    layer_norm: bool = False
    dueling: bool = False
    """Learn the state's value, and apart from it what each action adds."""
    standardise: bool = False
    """Scale each input by its mean and spread so far."""


class QSettings(Settings):
    seed: int = Field(0, ge=0)
    network: NetworkSettings = NetworkSettings()

    gamma: Share = 0.99
    trace: Share = 0.9
    """λ. At 0 a target looks one step ahead; towards 1 it follows more of the real rewards."""

    double: bool = False
    """The network picks the next action, and the target network only values it."""
    loss: Literal["squared", "huber"] = "squared"

    envs: int = Field(16, ge=1, le=16_384)
    """Games that are played side by side."""
    replay_size: int = Field(16_384, ge=1, le=10_000_000)
    batch_size: int = Field(128, ge=1, le=65_536)
    update_every: Count = 256
    """Steps, over all games, between bursts of `updates` updates."""
    updates: int = Field(16, ge=1, le=10_000)
    target_every: Count = 512
    """Steps between copies of the network to the target network."""

    optimizer: Literal["adam", "soap"] = "adam"
    weight_decay: Share = 0.0
    learning_rate: Rate = 2e-3
    final_rate_share: Share = 0.05
    """The rate falls in a straight line to this share of itself, over `learning_rate_steps`."""
    learning_rate_steps: Count | None = 300_000
    """A budget of minutes cuts that fall short. If unset, it lasts as long as any budget."""
    averaging: float = Field(0.95, ge=0, lt=1)
    """The saved weights keep this share of themselves at each burst of updates."""

    epsilon_start: Share = 1.0
    epsilon_end: Share = 0.4
    epsilon_spread: float = Field(40.0, ge=1)
    """The first game explores with ε, and the last this many times less."""
    epsilon_hold: float = Field(0.0, ge=0, lt=1)
    """The chance that a step repeats the last one's random action, or is greedy as that one was."""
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

    def rate(self, steps: int, budget_used: float) -> float:
        done = min(1, max(budget_used, steps / (self.learning_rate_steps or math.inf)))
        return self.learning_rate * (1 - done * (1 - self.final_rate_share))

    @property
    def copy_every(self) -> int:
        """With a trace each copy values the whole replay, so it waits until some has been drawn."""
        bursts = math.ceil(LEAST_DRAWN * self.replay_size / (self.updates * self.batch_size))
        return max(self.target_every, bursts * self.update_every if self.trace else 1)

    @property
    def keeps_targets(self) -> bool:
        """Otherwise each batch gets its own, which is less work if they change often."""
        drawn = self.target_every / self.update_every * self.updates * self.batch_size
        return self.trace > 0 or (drawn >= self.replay_size and not self.double)


TUNED: Values = {
    "network": {"layer_norm": True, "dueling": True, "standardise": True},
    "optimizer": "soap",
    "learning_rate": 3e-3,
    "epsilon_hold": 0.8,
    "envs": 32,
    "batch_size": 256,
    "update_every": 512,
    "updates": 16,
}
"""For any environment."""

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
