"""Reading a maze's values: the way to a goal, and the terms of one cell's Bellman equation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.maze import ACTIONS, MOVE_REWARD, NO_ACTION, Cell, Maze
from plywise.planning.mdp import Solution, action_values, solve_mdp

Floats = NDArray[np.float64]


class Outcome(NamedTuple):
    cell: Cell
    chance: float
    value: float


class ActionValue(NamedTuple):
    """value = reward + γ · Σ chance · value of each outcome."""

    action: str
    reward: float
    outcomes: list[Outcome]
    """The likeliest first."""
    value: float


class BellmanUpdate(NamedTuple):
    cell: Cell
    gamma: float
    actions: list[ActionValue]

    @property
    def best(self) -> ActionValue:
        return max(self.actions, key=lambda action: action.value)

    def as_json(self) -> dict[str, object]:
        actions = [
            _fields(action) | {"outcomes": list(map(_fields, action.outcomes))}
            for action in self.actions
        ]
        return {"cell": self.cell, "gamma": self.gamma, "actions": actions}


def _fields(term: Outcome | ActionValue) -> dict[str, object]:
    return term._asdict() | {"value": None if term.value == -np.inf else term.value}


def bellman_update(maze: Maze, gamma: float, values: Floats, cell: Cell) -> BellmanUpdate:
    """Every term of one cell's four action values."""
    state = maze.state_at(cell)
    transitions, rewards = maze.model()
    worth = action_values(transitions, rewards, gamma, values)[state]
    actions = []
    for action, name in enumerate(ACTIONS):
        row = transitions[[state * len(ACTIONS) + action]]
        outcomes = [
            Outcome(tuple(maze.cells[target].tolist()), float(chance), float(values[target]))
            for chance, target in sorted(zip(row.data, row.indices, strict=True), reverse=True)
        ]
        actions.append(ActionValue(name, rewards.item(state, action), outcomes, worth.item(action)))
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
