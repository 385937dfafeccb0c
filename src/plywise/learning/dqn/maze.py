"""Deep Q-learning in a maze. The network sees only which cell it is in, as a table does."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, JsonValue

from plywise.errors import InputError
from plywise.formats.checkpoint import Checkpoint
from plywise.games.maze import ACTIONS, MOVE_REWARD, Maze, step_all
from plywise.learning.dqn.kernels import Actions, Flags, Floats
from plywise.learning.dqn.method import QTask, on_one_core
from plywise.learning.dqn.settings import CLASSIC, TUNED, QSettings
from plywise.learning.trainer import Budget
from plywise.planning.qfunction import QFunction
from plywise.views.animation import Frame

MOST_CELLS = 1000
MOVES_FROM_A_START = 25
PRESETS = {"default": {**TUNED, "gamma": 1.0, "envs": 64}, "classic": CLASSIC}


class MazeSettings(QSettings):
    game: dict[str, JsonValue] = Field(default_factory=dict)
    """The maze, or its file."""


class MazeWorld:
    """Each episode begins in any of `starts`, so that all of them are learned."""

    def __init__(
        self,
        maze: Maze,
        starts: Actions,
        settings: QSettings,
        fingerprint: str,
        frame: Callable[[QFunction], Frame],
    ) -> None:
        if len(maze.cells) > MOST_CELLS:
            raise InputError(f"dqn takes a maze of up to {MOST_CELLS:,} free cells; use qlearning")
        self._maze, self._starts, self._frame, self.fingerprint = maze, starts, frame, fingerprint
        self._rng = np.random.default_rng(settings.game_seeds()[0])
        self._states, self._ages = np.zeros((2, settings.envs), np.int64)
        self._one_hot = np.eye(len(maze.cells), dtype=np.float32)
        self.allowed = np.ones((settings.envs, len(ACTIONS)), bool)
        self.restart(self.allowed[:, 0])

    @property
    def observations(self) -> Floats:
        return self._one_hot[self._states]

    def step(self, actions: Actions) -> tuple[NDArray[np.float64], Flags, Flags]:
        maze, count = self._maze, len(actions)
        step_all(maze.moves, maze.veers, self._states, actions, self._rng.random(count))
        self._ages += 1
        is_cut = self._ages >= MOVES_FROM_A_START
        return np.full(count, MOVE_REWARD, float), maze.is_goal[self._states], is_cut

    def restart(self, which: Flags) -> None:
        self._states[which] = self._rng.choice(self._starts, np.count_nonzero(which))
        self._ages[which] = 0

    def score(self, game: int, reward: float) -> float:
        return reward

    def checkpoint(self) -> Checkpoint:
        values = {"dice": self._rng.bit_generator.state, "game": self.fingerprint}
        return Checkpoint({"states": self._states, "ages": self._ages}, values)

    def restore(self, checkpoint: Checkpoint) -> None:
        if checkpoint.values["game"] != self.fingerprint:
            raise ValueError("the game that it names has changed")
        checkpoint.copy_into({"states": self._states, "ages": self._ages})
        self._rng.bit_generator.state = checkpoint.values["dice"]

    def demonstration(self, q: QFunction) -> Iterator[Frame]:
        while True:
            yield self._frame(q)

    def close(self) -> None:
        """There is nothing to release."""


def task(new_world: Callable[[MazeSettings], MazeWorld]) -> QTask:
    return QTask(MazeSettings, PRESETS, on_one_core("maze", new_world), Budget(steps=200_000))
