"""`plywise/Snake-v0`."""

from collections.abc import Mapping

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from plywise.envs.base import Flags, SingleEnv, Step, VectorEnv
from plywise.errors import InputError
from plywise.games.snake import Boards, Observation, Rewards
from plywise.games.snake.rules import MOVES, SEED
from plywise.views.animation import Frame
from plywise.views.snake import Scene, frame


class SnakeBatch:
    def __init__(
        self,
        count: int,
        size: int = 10,
        observation: str = "classic",
        rewards: Mapping[str, float] | None = None,
    ) -> None:
        if observation not in tuple(Observation):
            raise InputError(f"observation must be classic, rich or grid, not {observation!r}")
        if unknown := set(rewards or ()) - set(Rewards._fields):
            raise InputError(f"no reward {unknown.pop()!r}; there are {', '.join(Rewards._fields)}")
        self.boards = Boards([0] * count, size, Observation(observation), Rewards(**rewards or {}))
        self._is_rich = observation == Observation.RICH
        self.observation_space = Box(-1, 1, (self.boards.observations[0].size,), np.float32)
        self.action_space = Discrete(MOVES)

    def seed(self, rng: np.random.Generator) -> None:
        self.boards.states[:, SEED] = rng.integers(2**63, size=len(self.boards.states))

    def advance(self, actions: NDArray[np.int64], restart: Flags) -> Step:
        boards = self.boards
        results = boards.step(actions, restart)
        info = {"score": boards.scores, "won": boards.won}
        if self._is_rich:
            info["action_mask"] = boards.allowed.astype(np.int8)
        return Step(boards.observations.reshape(len(actions), -1).copy(), *results, info)

    def frame(self, game: int) -> Frame:
        scene = Scene(self.boards.position(game))
        return frame(lambda: scene)


class SnakeEnv(SingleEnv):
    batch_type = SnakeBatch


class SnakeVectorEnv(VectorEnv):
    batch_type = SnakeBatch
