"""Solving and explaining mazes. Every answer comes from the one MDP solver."""

from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from plywise.catalog.description import BEST, RANDOM
from plywise.errors import InputError
from plywise.games.maze import (
    ACTIONS,
    NO_ACTION,
    Cell,
    Maze,
)
from plywise.planning.maze import BellmanUpdate, bellman_update, heading_for_goals, likely_path
from plywise.planning.mdp import (
    MAX_ITERATIONS,
    TOLERANCE,
    Method,
    action_values,
    solve_mdp,
    solve_policy,
    value_iteration_tables,
)
from plywise.views.animation import Frame
from plywise.views.maze import Scene, frame

AGENTS = (BEST, RANDOM, *ACTIONS)
"""An agent named after a direction always goes that way."""
MAX_KEPT_VALUES = 30_000_000

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class SolvedMaze:
    maze: Maze
    gamma: float
    values: Floats
    """(S,): −inf where, at γ = 1, no goal is reached."""
    policy: NDArray[np.intp]
    """(S,): NO_ACTION at a goal, where no goal is reached, and for a random agent."""
    path: list[Cell]
    """From the start to a goal, both included; empty if there is none."""
    iterations: int | None
    """None for a fixed agent's values."""
    error_bound: float

    def scene(self) -> Scene:
        return Scene(self.maze, self.values, self.policy, self.path)

    def as_json(self) -> dict[str, object]:
        return self.scene().as_json() | {
            "gamma": self.gamma,
            "iterations": self.iterations,
            "error_bound": self.error_bound,
        }

    def update(self, cell: Cell) -> BellmanUpdate:
        """One cell's action values, under the final values."""
        return bellman_update(self.maze, self.gamma, self.values, cell)


def solve_maze(
    maze: Maze,
    gamma: float = 1.0,
    agent: str = BEST,
    tolerance: float | None = None,
    method: str = Method.AUTO,
    max_iterations: int = MAX_ITERATIONS,
) -> SolvedMaze:
    """The optimal values, policy and path; or, for another agent, those of its fixed policy."""
    model = maze.model()
    if check_agent(agent) == BEST:
        best = solve_mdp(*model, gamma, tolerance, method=method, max_iterations=max_iterations)
        values, iterations, bound = best.values, best.iterations, best.error_bound
        policy, progress = heading_for_goals(maze, gamma, best)
    else:
        habit = np.array([agent in (RANDOM, action) for action in ACTIONS])
        chances = np.tile(habit / habit.sum(), (len(maze.cells), 1))
        fixed = solve_policy(*model, gamma, chances, tolerance)
        values = progress = fixed.values
        policy = np.full(len(values), NO_ACTION if agent == RANDOM else ACTIONS.index(agent))
        iterations, bound = None, max(tolerance or TOLERANCE, fixed.error_bound)
    policy = np.where(maze.is_goal | np.isinf(progress), NO_ACTION, policy)
    path = likely_path(maze, policy, progress)
    return SolvedMaze(maze, gamma, values, policy, path, iterations, bound)


def check_agent(name: str) -> str:
    if name not in AGENTS:
        raise InputError(f"a maze has no agent {name!r}; choose from {', '.join(AGENTS)}")
    return name


class Sweeps:
    """Every table of classic value iteration, from sweep 0, which is all zeros, to `last`.

    At γ = 1, cells with no way to a goal fall for ever. `last` is where the others have settled.
    """

    def __init__(self, maze: Maze, gamma: float = 1.0) -> None:
        self.maze, self.gamma, self._model = maze, gamma, maze.model()
        room = MAX_KEPT_VALUES // len(maze.cells)
        self.tables = list(islice(value_iteration_tables(*self._model, gamma), room + 1))
        """Each is (S,)."""
        if len(self.tables) > room:
            raise InputError(
                f"this maze's sweeps hold more than the limit of {MAX_KEPT_VALUES:,} values; "
                "show the sweeps of a smaller one"
            )
        self.last = len(self.tables) - 1

    def classic(self) -> list[int]:
        """The sweeps that tutorials show: 0, 1, 3 and the last."""
        return [sweep for sweep in (0, 1, 3) if sweep < self.last] + [self.last]

    def scene(self, sweep: int) -> Scene:
        """One sweep's table, with an arrow wherever it already tells the actions apart."""
        table = self.tables[self._checked(sweep, first=0)]
        worth = action_values(*self._model, self.gamma, table)
        decided = worth.max(axis=1) > worth.min(axis=1) + 1e-9
        return Scene(self.maze, table, np.where(decided, worth.argmax(axis=1), NO_ACTION))

    def update(self, sweep: int, cell: Cell) -> BellmanUpdate:
        """How `sweep` computed one cell's value from the table before it."""
        table = self.tables[self._checked(sweep, first=1) - 1]
        return bellman_update(self.maze, self.gamma, table, cell)

    def frames(self) -> list[Frame]:
        """A frame for each sweep, all on the colour scale of the last."""
        lowest = self.scene(self.last).lowest()
        return [
            frame(partial(self.scene, sweep), f"sweep {sweep} of {self.last}", lowest)
            for sweep in range(self.last + 1)
        ]

    def _checked(self, sweep: int, first: int) -> int:
        if not first <= sweep <= self.last:
            raise InputError(f"the sweep must be from {first} to {self.last}, not {sweep}")
        return sweep
