"""What there is to show of a maze at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plywise.games.maze import ACTIONS, NO_ACTION, Cell, Maze


@dataclass(frozen=True, eq=False)
class Scene:
    maze: Maze
    values: NDArray[np.float64] | None = None
    """(S,)"""
    policy: NDArray[np.intp] | None = None
    """(S,)"""
    path: Sequence[Cell] = ()
    player: Cell | None = None

    def value_grid(self) -> NDArray[np.float64]:
        """NaN at a wall."""
        values = np.zeros(len(self.maze.cells)) if self.values is None else self.values
        return self.maze.as_grid(values, np.nan)

    def policy_grid(self) -> NDArray[np.intp]:
        if self.policy is None:
            return np.full(self.maze.walls.shape, NO_ACTION)
        return self.maze.as_grid(self.policy, NO_ACTION)

    def lowest(self) -> float:
        grid = self.value_grid()
        return float(grid[np.isfinite(grid)].min())

    def decimals(self) -> int:
        """As many as the values need, up to four figures in all."""
        grid = self.value_grid()
        finite = grid[np.isfinite(grid)]
        most = min(2, max(0, 4 - len(f"{-finite.min():.0f}")))
        return next((n for n in range(most) if np.abs(finite - finite.round(n)).max() < 1e-6), most)

    def as_json(self) -> dict[str, object]:
        grid = self.value_grid()
        return {
            "values": np.where(np.isfinite(grid), grid, np.array(None)).tolist(),
            "policy": np.array([*ACTIONS, None])[self.policy_grid()].tolist(),
            "path": self.path,
        }
