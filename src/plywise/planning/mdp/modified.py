"""Modified policy iteration: between full sweeps, cheap sweeps of the greedy policy alone.

All sweeps are in place. Without an end, the slowest part of the error is a constant shared by all
states, which shrinks only by γ a sweep. So the sweeps work on values relative to their running
mean, U = r + γPU − γ·mean(U), and the constant is put back afterwards.
"""

import numpy as np

from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.model import (
    EPSILON,
    Floats,
    Indices,
    Model,
    entries_of,
    expectation,
    kernel,
    rows_of,
)

MAX_ROUNDS = 100
MAX_SWEEPS = 20
SHRINK = 0.3
"""Each policy is swept until its changes are this share of the full sweep's."""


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
    policy = np.full(count, len(model.rewards), np.uint32)
    # The policy's rows, one for each state, side by side so that a sweep reads no others.
    chain = model._replace(
        first_row=np.arange(count + 1, dtype=np.uint32),
        first_entry=np.zeros(count + 1, np.uint32),
        targets=np.empty(room, np.uint32),
        chances=np.empty(room),
        rewards=np.zeros(count),
    )
    quick = True
    for _ in range(MAX_ROUNDS):
        iterations.spend()
        change, switches = _full_sweep(model, values, pull, pull * values.sum(), policy, chain)
        enough = max(threshold, 8 * EPSILON * max(values.max(), -values.min()))
        if change <= enough:
            return True
        # Relative sweeps need not converge where states mix slowly.
        if not quick and (pull or not switches):
            break
        goal = max(SHRINK * change, enough / 2)
        quick = any(
            _policy_sweep(chain, values, pull, pull * values.sum()) <= goal
            for _ in range(MAX_SWEEPS)
        )
    return False


@kernel
def _full_sweep(
    model: Model, values: Floats, pull: float, offset: float, policy: Indices, chain: Model
) -> tuple[float, int]:
    """Returns the largest change, and the number of states that switched action."""
    change, switches, size, old_start = 0.0, 0, np.int64(0), np.int64(0)
    for state in range(len(values)):
        if not model.ends[state]:
            best, choice = -np.inf, 0
            for row in rows_of(model, state):
                worth = model.rewards[row] + model.gamma * expectation(model, row, values)
                choice = row if worth > best else choice
                best = max(best, worth)
            step = best - values[state] - offset
            values[state] += step
            offset += pull * step
            change = max(change, abs(step))
            switches += choice != policy[state]
            if choice == policy[state] and size == old_start:  # The row is in its place already.
                size = np.int64(chain.first_entry[state + 1])
            else:
                policy[state], chain.rewards[state] = choice, model.rewards[choice]
                for entry in entries_of(model, choice):
                    chain.targets[size] = model.targets[entry]
                    chain.chances[size] = model.chances[entry]
                    size += 1
        old_start = np.int64(chain.first_entry[state + 1])
        chain.first_entry[state + 1] = size
    return change, switches


@kernel
def _policy_sweep(chain: Model, values: Floats, pull: float, offset: float) -> float:
    change = 0.0
    for state in range(len(values)):
        worth = chain.rewards[state] + chain.gamma * expectation(chain, state, values)
        step = worth - values[state] - offset
        values[state] += step
        offset += pull * step
        change = max(change, abs(step))
    return change
