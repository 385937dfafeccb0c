"""`plywise/Maze-v0`. The observation is the state, numbered as in `maze.model()`."""

import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from plywise.envs.base import Flags, SingleEnv, Step, VectorEnv
from plywise.errors import InputError
from plywise.formats.maze import parse_maze
from plywise.games.maze import (
    ACTIONS,
    DEFAULT_LOOPS,
    DEFAULT_SIZE,
    MAX_MOVES,
    MOVE_REWARD,
    generate_maze,
    step_all,
)
from plywise.views.animation import Frame
from plywise.views.maze import Scene, frame


class MazeBatch:
    """Every game is in one maze: the `text`, or else the one generated from `maze_seed`."""

    def __init__(
        self,
        count: int,
        text: str | None = None,
        size: int = DEFAULT_SIZE,
        maze_seed: int = 0,
        loops: float = DEFAULT_LOOPS,
        slip: float = 0.0,
        max_moves: int = MAX_MOVES,
    ) -> None:
        if max_moves < 1:
            raise InputError(f"max_moves must be at least 1, not {max_moves}")
        if text is None:
            self.maze = generate_maze(size, maze_seed, loops, slip)
        else:
            self.maze = parse_maze(text, slip)
        self.observation_space = Discrete(len(self.maze.cells))
        self.action_space = Discrete(len(ACTIONS))
        self._start, self._max_moves = self.maze.start_state(), max_moves
        self._states, self._ages = np.full(count, self._start, np.int64), np.zeros(count, np.int64)

    def seed(self, rng: np.random.Generator) -> None:
        self._random = rng

    def advance(self, actions: NDArray[np.int64], restart: Flags) -> Step:
        maze, states, ages = self.maze, self._states, self._ages
        step_all(maze.moves, maze.veers, states, actions, self._random.random(len(states)))
        ages += 1
        states[restart], ages[restart] = self._start, 0
        terminated = maze.is_goal[states]
        truncated = (ages >= self._max_moves) & ~terminated
        return Step(states.copy(), np.where(restart, 0.0, MOVE_REWARD), terminated, truncated, {})

    def frame(self, game: int) -> Frame:
        scene = Scene(self.maze, player=tuple(self.maze.cells[self._states[game]].tolist()))
        return frame(lambda: scene, f"move {self._ages[game]:,}")


class MazeEnv(SingleEnv):
    batch_type = MazeBatch


class MazeVectorEnv(VectorEnv):
    batch_type = MazeBatch
