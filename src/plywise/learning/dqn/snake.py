"""Q-learning on Snake: the recipes and their world."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from plywise.formats.checkpoint import Checkpoint
from plywise.formats.settings import Settings, Values
from plywise.games.snake import Boards, Observation, Rewards
from plywise.games.snake.boards import Flags
from plywise.games.snake.features import FULLNESS, HAS_HOLES, IS_CUT_OFF
from plywise.games.snake.rules import MAX_SIZE, MIN_SIZE
from plywise.learning.dqn.method import QTask
from plywise.learning.dqn.settings import CLASSIC, TUNED, QSettings
from plywise.learning.trainer import Budget
from plywise.planning.qfunction import QFunction
from plywise.planning.snake import QAgent
from plywise.views.animation import Frame
from plywise.views.snake import game_frames

LATE = 8
"""A hole costs in step with this power of the board's fullness. Early ones are soon mended."""

Reward = Annotated[float, Field(ge=-1e6, le=1e6)]


class RewardSettings(Settings):
    eat_food: Reward
    die: Reward
    step: Reward
    move_towards_food: Reward
    move_away_food: Reward
    hunger: Reward
    win: Reward = 0.0
    """Added for the meal that fills the board."""
    holes: Reward = 0.0
    cut_off: Reward = 0.0
    """These two are for steps that the rich observation marks so. They warn of rare deaths."""


class SnakeSettings(QSettings):
    size: int = Field(10, ge=MIN_SIZE, le=MAX_SIZE)
    observation: Observation
    rewards: RewardSettings
    starving_is_death: bool = False
    """Otherwise the hunger limit only cuts a game short, and the agent does not fear it."""


PRESETS: Mapping[str, Values] = {
    "default": {
        "observation": Observation.RICH,
        "rewards": Rewards(0.1, -6, -0.005, 0, 0, hunger=-0.04)._asdict()
        | {"holes": -0.1, "cut_off": -0.5},
        "starving_is_death": True,
        "network": {"hidden_layers": [128, 48]},
        "gamma": 0.997,
        "trace": 0.975,
        "envs": 128,
        "replay_size": 16_384,
        "batch_size": 512,
        "update_every": 16_384,
        "updates": 48,
        "target_every": 16_384,
        "learning_rate": 2e-3,
        "learning_rate_steps": 10_000_000,
        "averaging": 0.98,
        "epsilon_start": 0.3,
        "epsilon_end": 0.05,
        "epsilon_spread": 12,
        "epsilon_decay": 300_000,
        "metrics_every": 50_000,
    },
    "classic": {**CLASSIC, "observation": Observation.CLASSIC, "rewards": Rewards()._asdict()},
    "grid": {
        "observation": Observation.GRID,
        "rewards": Rewards(0.06, -1, 0, 0, 0)._asdict() | {"win": 1.0},
        "starving_is_death": True,
        "network": {**TUNED["network"], "hidden_layers": [160, 80]},
        "gamma": 0.995,
        "trace": 0.95,
        "envs": 256,
        "replay_size": 16_384,
        "batch_size": 1024,
        "update_every": 16_384,
        "updates": 16,
        "target_every": 16_384,
        "optimizer": "soap",
        "weight_decay": 0.01,
        "learning_rate": 6e-3,
        "learning_rate_steps": None,
        "final_rate_share": 0.01,
        "averaging": 0.9,
        "epsilon_start": 0.3,
        "epsilon_end": 0.003,
        "epsilon_spread": 100,
        "epsilon_decay": 100_000,
        "metrics_every": 100_000,
    },
}


class SnakeWorld(Boards):
    """`workers` threads share the observations, which are most of the work on a large board."""

    fingerprint = None

    def __init__(self, settings: SnakeSettings, workers: int = 1) -> None:
        self._settings, self._pool = settings, ThreadPoolExecutor(workers)
        workers = min(workers, settings.envs)
        owners = np.arange(settings.envs) * workers // settings.envs
        self._shares = [owners == worker for worker in range(workers)]
        rewards = Rewards(**settings.rewards.model_dump(include=set(Rewards._fields)))
        super().__init__(settings.game_seeds(), settings.size, settings.observation, rewards)

    def step(
        self, moves: NDArray[np.int64], restart: Flags | None = None
    ) -> tuple[NDArray[np.float64], Flags, Flags]:
        settings, is_rich = self._settings, self.observation is Observation.RICH
        chosen = self.observations[np.arange(len(moves)), moves] if is_rich else None
        rewards, terminated, truncated = super().step(moves, restart)
        if chosen is not None:
            fullness = chosen[:, FULLNESS]
            rewards += settings.rewards.holes * chosen[:, HAS_HOLES] * fullness**LATE
            rewards += settings.rewards.cut_off * chosen[:, IS_CUT_OFF] * (1 - fullness)
        if settings.rewards.win:
            rewards[terminated & self.won] += settings.rewards.win
        if settings.starving_is_death:
            rewards[truncated], terminated = settings.rewards.die, terminated | truncated
        return rewards, terminated, truncated

    def observe(self, which: Flags) -> None:
        observe = super().observe
        others = [self._pool.submit(observe, which & share) for share in self._shares[1:]]
        observe(which & self._shares[0])
        for other in others:
            other.result()

    def score(self, game: int, reward: float) -> float:
        return float(self.scores[game])

    def checkpoint(self) -> Checkpoint:
        return Checkpoint({"boards": self.states}, {})

    def restore(self, checkpoint: Checkpoint) -> None:
        checkpoint.copy_into({"boards": self.states})
        self.observe(np.ones(len(self.states), bool))

    def demonstration(self, q: QFunction) -> Iterator[Frame]:
        kind = self._settings.observation
        agent = QAgent(q, kind, self.size)
        for seed in count():
            yield from game_frames(agent, Boards([seed], self.size, kind), agent)

    def close(self) -> None:
        self._pool.shutdown()


TASK = QTask(SnakeSettings, PRESETS, SnakeWorld, Budget(minutes=2))
