"""A maze's learned values, beside its exact values."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from plywise.catalog.description import Values
from plywise.catalog.maze.solving import SolvedMaze, solve_maze
from plywise.catalog.tables import model_task
from plywise.errors import InputError
from plywise.formats.qtable import check_mark, fingerprint_of, is_table, q_table
from plywise.formats.qweights import q_function
from plywise.formats.weights import read_weights
from plywise.games.maze import ACTIONS, NO_ACTION, Maze
from plywise.planning.maze import likely_path
from plywise.planning.qfunction import QFunction
from plywise.views.animation import Frame
from plywise.views.maze import Scene, frame
from plywise.views.tables import side_by_side

if TYPE_CHECKING:
    from plywise.learning.dqn.maze import MazeWorld
    from plywise.learning.dqn.settings import QSettings
    from plywise.learning.tabular.settings import TableSettings
    from plywise.learning.tabular.trainer import TableTask


def table_task(maze: Maze, settings: "TableSettings") -> "TableTask":
    exact = solve_maze(maze, settings.gamma)
    start = None if settings.exploring_starts else maze.start_state()

    def both(table: Values, _: Values) -> Frame:
        return beside_exact(_following(table, exact).scene(), exact.scene())

    return model_task(maze.model(), settings.gamma, start, _fingerprint(maze), both)


def learn_for(
    maze: Maze, method: str, episodes: int, gamma: float, seed: int
) -> tuple[SolvedMaze, SolvedMaze, Values, int]:
    """With no run folder. Gives what is learned, the exact answer, the table and the steps."""
    from plywise.learning.tabular.settings import TableSettings  # pydantic is slow to import.
    from plywise.learning.tabular.trainer import TableTrainer
    from plywise.learning.trainer import Progress

    settings = TableSettings.model_validate({"gamma": gamma, "seed": seed})
    trainer = TableTrainer("maze", method, table_task(maze, settings), settings)
    while left := episodes - trainer.episodes:
        trainer.advance(Progress(0, left, None, bool))
    table, exact = trainer.learned(), solve_maze(maze, gamma)
    return _following(table, exact), exact, table, trainer.steps


def network_world(maze: Maze, settings: "QSettings") -> "MazeWorld":
    from plywise.learning.dqn.maze import MazeWorld  # pydantic is slow to import.

    exact = solve_maze(maze, settings.gamma)
    if not len(starts := np.flatnonzero(np.isfinite(exact.values) & ~maze.is_goal)):
        raise InputError("no cell leads to a goal, so there is nothing to learn")

    def both(q: QFunction) -> Frame:
        return beside_exact(_following(_tabulated(q, maze), exact).scene(), exact.scene())

    return MazeWorld(maze, starts, settings, _fingerprint(maze), both)


def learned_table(maze: Maze, run: Path) -> tuple[Values, float]:
    """And its discount."""
    weights, fingerprint = read_weights(run, "maze"), _fingerprint(maze)
    if is_table(weights):
        return q_table(weights, run, fingerprint), float(weights.config["gamma"])
    check_mark(weights, run, fingerprint)
    q = q_function(weights, run, [len(maze.cells)], len(ACTIONS))
    return _tabulated(q, maze), float(weights.config["gamma"])


def as_solved(maze: Maze, run: Path) -> tuple[SolvedMaze, SolvedMaze]:
    """What the run has learned, and the exact answer."""
    table, gamma = learned_table(maze, run)
    return _following(table, exact := solve_maze(maze, gamma)), exact


def beside_exact(learned: Scene, exact: Scene) -> Frame:
    lowest = exact.lowest()
    return side_by_side(
        frame(lambda: learned, "learned", lowest), frame(lambda: exact, "exact", lowest)
    )


def _tabulated(q: QFunction, maze: Maze) -> Values:
    return np.where(
        maze.is_goal[:, None], np.float64(0), q(np.eye(len(maze.cells), dtype=np.float32))
    )


def _following(table: Values, exact: SolvedMaze) -> SolvedMaze:
    maze, is_lost = exact.maze, np.isinf(exact.values)
    values = np.where(is_lost, -np.inf, table.max(axis=1))
    is_blank = maze.is_goal | is_lost | (np.ptp(table, axis=1) == 0)
    policy = np.where(is_blank, NO_ACTION, table.argmax(axis=1))
    error = float(abs(values[~is_lost] - exact.values[~is_lost]).max()) + exact.error_bound
    path = likely_path(maze, policy, values)
    return replace(
        exact, values=values, policy=policy, path=path, iterations=None, error_bound=error
    )


def _fingerprint(maze: Maze) -> str:
    return fingerprint_of(maze.walls, maze.goals)
