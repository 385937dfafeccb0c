"""Independent answers: a linear programme, exact fractions and breadth-first search."""

import itertools
from collections import deque
from fractions import Fraction

import numpy as np
from scipy.optimize import linprog


def random_model(seed, states=12, actions=3, rewards="costs", ends=1):
    """Dense, with missing actions. Action 0 may step toward state 0, so some policy ends."""
    random = np.random.default_rng(seed)
    transitions = np.zeros((states, actions, states))
    for state, action in np.ndindex(states, actions):
        targets = random.integers(states, size=random.integers(1, 4))
        if action == 0 and state:
            targets[0] = random.integers(state)
        np.add.at(transitions[state, action], targets, random.dirichlet(np.ones(len(targets))))
    table = -random.uniform(0.1, 2, (states, actions))
    may_end = transitions[:, :, :ends].sum(axis=2) > 0
    if rewards == "mixed":  # Prizes that no cycle can live on, by shaping the costs.
        potential = np.where(np.arange(states) < ends, 0, random.uniform(-9, 9, states))
        table += transitions @ potential - potential[:, None]
    elif rewards == "prizes":
        table = np.where(may_end, -table, 0) * (random.random(table.shape) < 0.7)
    table[:, 1:][random.random((states, actions - 1)) < 0.15] = -np.inf
    transitions[:ends] = np.eye(states)[:ends, None]
    table[:ends] = 0
    return transitions, table


def linear_programme(transitions, rewards, gamma, ends=1):
    """The least table that no action improves on, with the first `ends` states held at 0."""
    states = len(rewards)
    legal = np.isfinite(rewards)
    lhs = (gamma * transitions - np.eye(states)[:, None])[legal]
    bounds = [(0, 0)] * ends + [(None, None)] * (states - ends)
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    result = linprog(np.ones(states), lhs, -rewards[legal], bounds=bounds, options=tight)
    assert result.success, result.message
    return result.x


def exact_values(transitions, rewards, gamma, policy):
    """A policy's values as fractions, each row scaled to sum to 1. It must end if γ is 1."""
    states = len(rewards)
    rows = []
    for state, action in enumerate(policy):
        chances = [Fraction(chance) for chance in transitions[state, action]]
        scale = Fraction(gamma) / sum(chances)
        row = [(state == target) - scale * chance for target, chance in enumerate(chances)]
        row[state] = row[state] or Fraction(1)  # An end.
        rows.append([*row, Fraction(rewards[state, action])])
    for pivot, other in itertools.permutations(range(states), 2):
        if factor := rows[other][pivot] / rows[pivot][pivot]:
            rows[other] = [a - factor * b for a, b in zip(rows[other], rows[pivot], strict=True)]
    return [row[-1] / row[state] for state, row in enumerate(rows)]


def exact_optimum(transitions, rewards, gamma, policy):
    """Policy iteration in fractions, from a policy that ends."""
    policy = list(policy)
    while True:
        values, improved = exact_values(transitions, rewards, gamma, policy), False
        for state, action in np.argwhere(np.isfinite(rewards)):
            chances = [Fraction(chance) for chance in transitions[state, action]]
            expected = sum(c * v for c, v in zip(chances, values, strict=True)) / sum(chances)
            if Fraction(rewards[state, action]) + Fraction(gamma) * expected > values[state]:
                policy[state], improved = action, True
        if not improved:
            return values


def distances_to_goal(maze):
    """A grid of the fewest moves to a goal; infinite at walls and where there is no way."""
    distances = np.where(maze.goals, 0, np.inf)
    queue = deque(map(tuple, np.argwhere(maze.goals)))
    while queue:
        row, column = cell = queue.popleft()
        for near in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            inside = all(0 <= at < side for at, side in zip(near, maze.walls.shape, strict=True))
            if inside and not maze.walls[near] and distances[near] == np.inf:
                distances[near] = distances[cell] + 1
                queue.append(near)
    return distances


def total_reward(chain, rewards):
    """A chain's undiscounted values, or None if some cycle's rewards have no limit or pay."""
    count = len(rewards)
    reaches = np.linalg.matrix_power(np.eye(count) + chain, count) > 0
    recurrent = (reaches.T | ~reaches).all(axis=1)
    lost = np.zeros(count, bool)
    for state in np.flatnonzero(recurrent):
        cycle = np.flatnonzero(reaches[state])
        if rewards[cycle].any():
            lazy = (chain[np.ix_(cycle, cycle)] + np.eye(len(cycle))) / 2
            if np.linalg.matrix_power(lazy, 4096)[0] @ rewards[cycle] > -1e-9:
                return None
            lost |= reaches[:, state]
    values, rest = np.where(lost, -np.inf, 0), np.flatnonzero(~lost & ~recurrent)
    values[rest] = np.linalg.solve(np.eye(len(rest)) - chain[np.ix_(rest, rest)], rewards[rest])
    return values


def lake_chances(rows):
    """Each cell's chance of FrozenLake's goal, by plain sweeps until nothing changes at all."""
    grid = np.array([list(row) for row in rows])
    goal, ice = grid == "G", np.isin(grid, ["S", "F"])
    chances, previous = goal.astype(float), None
    while previous is None or (chances > previous).any():
        edged = np.pad(previous := chances, 1, mode="edge")
        up, down, left, right = edged[:-2, 1:-1], edged[2:, 1:-1], edged[1:-1, :-2], edged[1:-1, 2:]
        best = np.maximum(up + down + np.maximum(left, right), left + right + np.maximum(up, down))
        chances = np.where(ice, np.maximum(best / 3, previous), previous)
    return np.where(goal, 0, chances).ravel()
