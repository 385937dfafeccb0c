"""The Bellman equation's two sides compared, with a bound on the rounding of that comparison."""

from typing import NamedTuple

import numpy as np

from plywise.planning.mdp.model import (
    MISSING,
    Floats,
    Indices,
    Model,
    entries_of,
    inlined,
    kernel,
    read_ahead,
    rows_of,
)


class Backup(NamedTuple):
    """A table of values, and what one step of look-ahead says of it."""

    values: Floats
    policy: Indices
    """Greedy; a tie goes to the first row."""
    residual: float
    """No state's best action value is further than this from its value, rounding included."""


def backup(model: Model, values: Floats) -> Backup:
    policy = np.empty(len(values), np.uint32)
    return Backup(values, policy, _backup(model, values, policy))


def advantages(model: Model, values: Floats) -> tuple[Floats, Floats]:
    """(R,) each: Q(s, a) − V(s), and the most by which rounding has moved it. An end's are 0."""
    gains, slack = np.zeros((2, len(model.rewards)))
    _advantages(model, values, gains, slack)
    return gains, slack


def best_rows(model: Model, scores: Floats) -> Indices:
    """Each state's first row with the highest score."""
    policy = model.first_row[:-1].copy()
    _best_rows(model, scores, policy)
    return policy


@inlined
def _advantage(model: Model, values: Floats, state: int, row: int) -> tuple[float, float]:
    # Summing differences keeps the rounding in proportion to one step, not to the values, which
    # may be a million steps large. The bounds multiply it by that million again.
    read_ahead(model, row)
    here, rise, size = values[state], 0.0, 0.0
    for entry in entries_of(model, row):
        term = model.chances[entry] * (values[model.targets[entry]] - here)
        rise += term
        size += abs(term)
    reward, decay = model.rewards[row], (1 - model.gamma) * here
    return reward + model.gamma * rise - decay, model.rounding * (abs(reward) + size + abs(decay))


@kernel
def _backup(model: Model, values: Floats, policy: Indices) -> float:
    residual = 0.0
    for state in range(len(values)):
        best, highest, lowest = -np.inf, -np.inf, -np.inf
        choice = rows_of(model, state).start
        for row in rows_of(model, state):
            if model.rewards[row] != MISSING:
                gain, slack = _advantage(model, values, state, row)
                choice = row if gain > best else choice
                best = max(best, gain)
                highest, lowest = max(highest, gain + slack), max(lowest, gain - slack)
        policy[state] = choice
        if not model.ends[state]:
            residual = max(residual, highest, -lowest)
    return residual


@kernel
def _advantages(model: Model, values: Floats, gains: Floats, slack: Floats) -> None:
    for state in range(len(values)):
        for row in rows_of(model, state):
            if model.rewards[row] == MISSING:
                gains[row] = MISSING
            elif not model.ends[state]:
                gains[row], slack[row] = _advantage(model, values, state, row)


@kernel
def _best_rows(model: Model, scores: Floats, policy: Indices) -> None:
    for state in range(len(policy)):
        for row in rows_of(model, state):
            if scores[row] > scores[policy[state]]:
                policy[state] = row
