"""Reading a maze's values: the way to a goal, and the terms of one cell's Bellman equation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.maze import ACTIONS, MOVE_REWARD, NO_ACTION, Cell, Maze
from plywise.planning.mdp import Solution, solve_mdp
from plywise.planning.mdp.terms import ActionValue, bellman_terms

Floats = NDArray[np.float64]


class BellmanUpdate(NamedTuple):
    cell: Cell
    gamma: float
    actions: list[ActionValue]
    """Their outcomes' states are cells."""

    @property
    def best(self) -> ActionValue:
        return max(self.actions, key=lambda action: action.value)

    def as_json(self) -> dict[str, object]:
        actions = [action.as_json(place="cell") for action in self.actions]
        return {"cell": self.cell, "gamma": self.gamma, "actions": actions}


def bellman_update(maze: Maze, gamma: float, values: Floats, cell: Cell) -> BellmanUpdate:
    """Every term of one cell's four action values."""
    terms = next(bellman_terms(*maze.model(), gamma, values, maze.state_at(cell)))
    actions = []
    for name, action in zip(ACTIONS, terms, strict=True):
        outcomes = [o._replace(state=tuple(maze.cells[o.state].tolist())) for o in action.outcomes]
        actions.append(action._replace(action=name, outcomes=outcomes))
    return BellmanUpdate(cell, gamma, actions)


def heading_for_goals(maze: Maze, gamma: float, best: Solution) -> tuple[NDArray[np.intp], Floats]:
    """A best policy that reaches a goal, and a number for each state that rises on the way.

    Far from a goal, the discount leaves all actions equal to within the error. There the
    undiscounted answer breaks the tie.
    """
    if gamma == 1:
        return best.policy, best.values
    flat = ((1 - gamma) * best.values - MOVE_REWARD <= 8 * best.error_bound) & ~maze.is_goal
    if not flat.any():
        return best.policy, best.values
    plain = solve_mdp(*maze.model(), 1.0, tolerance=1e-2)
    progress = np.where(flat, best.values.min() + plain.values, best.values)
    return np.where(flat, plain.policy, best.policy), progress


def likely_path(maze: Maze, policy: NDArray[np.intp], progress: Floats) -> list[Cell]:
    """At each cell, the likeliest of the policy's steps that makes progress."""
    if maze.start is None:
        return []
    chances = maze.veers[policy] * (progress[maze.moves] > progress[:, None])
    onward = np.take_along_axis(maze.moves, chances.argmax(axis=1)[:, None], axis=1)[:, 0]
    can_move = chances.any(axis=1) & (policy != NO_ACTION)
    states = [maze.start_state()]
    while can_move[states[-1]]:
        states.append(onward[states[-1]])
    return list(map(tuple, maze.cells[states].tolist())) if maze.is_goal[states[-1]] else []
