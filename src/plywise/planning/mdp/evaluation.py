"""What a series of rewards, an action and a fixed policy are worth."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from plywise.errors import InputError
from plywise.planning.mdp.checks import (
    SUM_TOLERANCE,
    Transitions,
    check_gamma,
    checked_model,
    numbers,
)
from plywise.planning.mdp.faults import ModelError
from plywise.planning.mdp.model import MISSING, Floats, Model, matrix
from plywise.planning.mdp.solve import Solution, solve_mdp
from plywise.planning.mdp.undiscounted import NO_ACTION, Reduction


def discounted_return(rewards: ArrayLike, gamma: float = 1.0) -> float:
    """G = r₀ + γr₁ + γ²r₂ + …"""
    check_gamma(gamma)
    series = numbers(rewards, "rewards")
    if series.ndim != 1 or not np.isfinite(series).all():
        raise InputError("rewards must be a list of finite numbers")
    return float(series @ float(gamma) ** np.arange(len(series)))


def action_values(
    transitions: Transitions, rewards: ArrayLike, gamma: float, values: ArrayLike
) -> Floats:
    """(S, A): Q(s, a), the reward for `a` plus γ times the expected value of the next state."""
    model, table = checked_model(transitions, rewards, gamma), numbers(values, "values")
    if table.shape != model.ends.shape or not (table < np.inf).all():
        raise InputError(f"values must be {len(model.ends)} numbers, one for each state")
    future = gamma * (matrix(model) @ table) if gamma else 0.0
    return (model.rewards + future).reshape(len(table), -1)


def evaluate_policy(
    transitions: Transitions,
    rewards: ArrayLike,
    gamma: float,
    policy: ArrayLike,
    tolerance: float | None = None,
) -> Floats:
    """(S,): each state's value under `policy`, to within `tolerance`, as in `solve_mdp`.

    The policy is one action for each state, (S,), or each action's probability, (S, A). At γ = 1,
    a state from which it may go on paying for ever is worth −inf.
    """
    return solve_policy(transitions, rewards, gamma, policy, tolerance).values


def solve_policy(
    transitions: Transitions,
    rewards: ArrayLike,
    gamma: float,
    policy: ArrayLike,
    tolerance: float | None = None,
) -> Solution:
    """The solution of the model in which following `policy` is each state's only action."""
    model = checked_model(transitions, rewards, gamma)
    table = model.rewards.reshape(len(model.ends), -1)
    chances = _probabilities(_completed(model, numbers(policy, "the policy")), *table.shape)
    states, actions = np.nonzero(chances)
    if (lacking := np.flatnonzero(table[states, actions] == MISSING)).size:
        state, action = int(states[lacking[0]]), int(actions[lacking[0]])
        raise ModelError("the policy takes an action that the state lacks", state, action)
    mix = csr_array(
        (chances[states, actions], (states, np.flatnonzero(chances))), (len(table), table.size)
    )
    return solve_mdp(mix @ matrix(model), (mix @ model.rewards)[:, None], gamma, tolerance)


def _completed(model: Model, policy: Floats) -> Floats:
    """A solution has no action for a state that is worth −inf, where any will do."""
    if policy.shape != model.ends.shape or NO_ACTION not in policy:
        return policy
    any_action = model.rewards.reshape(len(policy), -1).argmax(axis=1)
    return np.where((policy == NO_ACTION) & Reduction(model).lost, any_action, policy)


def _probabilities(policy: Floats, states: int, actions: int) -> Floats:
    if policy.shape == (states,):
        chances = (policy[:, None] == np.arange(actions)).astype(np.float64)
        cause = f"the policy's action must be a whole number from 0 to {actions - 1}"
    elif policy.shape == (states, actions):
        chances, cause = policy, "the policy's probabilities must be at least 0, and sum to 1"
    else:
        raise InputError(
            f"the policy must have the shape {(states,)} or {(states, actions)}, not {policy.shape}"
        )
    totals = chances.sum(axis=1)
    if not (good := (np.abs(totals - 1) <= SUM_TOLERANCE) & (chances >= 0).all(axis=1)).all():
        raise ModelError(cause, int(np.argmin(good)))
    return np.asarray(chances / totals[:, None])
