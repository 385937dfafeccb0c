"""Modified policy iteration: between full sweeps, cheap sweeps of the greedy policy alone.

All sweeps are in place. Without an end, the slowest part of the error is a constant shared by all
states, which shrinks only by γ a sweep. So the sweeps work on values relative to their running
mean, U = r + γPU − γ·mean(U), and the constant is put back afterwards.
"""

from typing import NamedTuple

import numpy as np

from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.model import EPSILON, Floats, Indices, Model, entries_of, kernel, rows_of

MAX_ROUNDS = 100
MAX_SWEEPS = 20
SHRINK = 0.3
"""Each policy is swept until its changes are this share of the full sweep's."""


class _Chain(NamedTuple):
    """One policy's rows, copied side by side so that a sweep reads no others."""

    policy: Indices
    first_entry: Indices
    targets: Indices
    chances: Floats
    rewards: Floats


def modified_policy_iteration(
    model: Model, values: Floats, threshold: float, iterations: Iterations
) -> Floats:
    """Aim at a residual of `threshold`, but stop where solving exactly would be sooner."""
    if not model.ends.any():
        relative: Floats = values - values.mean()
        if _iterate(model, relative, model.gamma / len(values), threshold, iterations):
            relative += relative.mean() * model.gamma / (1 - model.gamma)
            return relative
    values = values.copy()
    _iterate(model, values, 0.0, threshold, iterations)
    return values


def _iterate(
    model: Model, values: Floats, pull: float, threshold: float, iterations: Iterations
) -> bool:
    """Whether the values settled. `pull` times their sum is taken off each."""
    count, room = len(values), len(model.targets)
    chain = _Chain(
        policy=np.zeros(count, np.uint32),
        first_entry=np.zeros(count + 1, np.uint32),
        targets=np.empty(room, np.uint32),
        chances=np.empty(room),
        rewards=np.zeros(count),
    )
    quick = True
    for _ in range(MAX_ROUNDS):
        iterations.spend()
        change, switches = _full_sweep(model, values, pull, pull * values.sum(), chain)
        enough = max(threshold, 8 * EPSILON * max(values.max(), -values.min()))
        if change <= enough:
            return True
        # Relative sweeps need not converge where states mix slowly.
        if not quick and (pull or not switches):
            break
        goal = max(SHRINK * change, enough / 2)
        quick = any(
            _policy_sweep(chain, model.gamma, values, pull, pull * values.sum()) <= goal
            for _ in range(MAX_SWEEPS)
        )
    return False


@kernel
def _full_sweep(
    model: Model, values: Floats, pull: float, offset: float, chain: _Chain
) -> tuple[float, int]:
    """Returns the largest change, and the number of states that switched action."""
    change, switches, size = 0.0, 0, 0
    for state in range(len(values)):
        if not model.ends[state]:
            best, choice = -np.inf, 0
            for row in rows_of(model, state):
                expected = 0.0
                for entry in entries_of(model, row):
                    expected += model.chances[entry] * values[model.targets[entry]]
                worth = model.rewards[row] + model.gamma * expected
                choice = row if worth > best else choice
                best = max(best, worth)
            step = best - values[state] - offset
            values[state] += step
            offset += pull * step
            change = max(change, abs(step))
            switches += choice != chain.policy[state]
            chain.policy[state], chain.rewards[state] = choice, model.rewards[choice]
            for entry in entries_of(model, choice):
                chain.targets[size] = model.targets[entry]
                chain.chances[size] = model.chances[entry]
                size += 1
        chain.first_entry[state + 1] = size
    return change, switches


@kernel
def _policy_sweep(chain: _Chain, gamma: float, values: Floats, pull: float, offset: float) -> float:
    change = 0.0
    for state in range(len(values)):
        expected = 0.0
        for entry in range(chain.first_entry[state], chain.first_entry[state + 1]):
            expected += chain.chances[entry] * values[chain.targets[entry]]
        step = chain.rewards[state] + gamma * expected - values[state] - offset
        values[state] += step
        offset += pull * step
        change = max(change, abs(step))
    return change
