"""A user's arrays, checked in one pass and turned into a `Model`. They are never changed."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse

from plywise.errors import InputError
from plywise.planning.mdp.faults import ModelError
from plywise.planning.mdp.model import (
    EPSILON,
    MISSING,
    Floats,
    Model,
    entries_of,
    kernel,
    rows_of,
    unsigned,
)

Transitions = Any
"""Dense (S, A, S), or any SciPy sparse matrix (S·A, S) with the row `s * A + a`."""

SUM_TOLERANCE = 1e-6
"""Lets single precision through. Such a row is then scaled to add up to 1."""
MAX_REWARD = 1e100
MAX_INDEX = 2**31 - 1


def checked_model(transitions: Transitions, rewards: ArrayLike, gamma: float) -> Model:
    check_gamma(gamma)
    table = numbers(rewards, "rewards")
    if table.ndim != 2 or not table.size:
        raise InputError(f"rewards must have the shape (states, actions), not {table.shape}")
    states, actions = table.shape
    rows = _as_rows(transitions, states, actions)
    model = Model(
        first_row=np.arange(0, table.size + 1, actions, dtype=np.uint32),
        first_entry=unsigned(rows.indptr),
        targets=unsigned(rows.indices),
        chances=numbers(rows.data, "transitions"),
        rewards=table.ravel(),
        ends=np.empty(states, bool),
        gamma=float(gamma),
        rounding=0.0,
    )
    bad_row, longest, deviation, has_zeros = _inspect(model)
    if bad_row >= 0:
        raise _fault(model, bad_row, actions)
    rounding = (longest + 8) * EPSILON
    if has_zeros or deviation > rounding:
        return checked_model(_tidied(rows), table, gamma)
    return model._replace(rounding=rounding + deviation)


def check_gamma(gamma: float) -> None:
    if not 0 <= gamma <= 1:
        raise InputError(f"gamma must be from 0 to 1, not {gamma}")


def numbers(array: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(array).astype(np.float64, "C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of real numbers") from error


def _as_rows(transitions: Transitions, states: int, actions: int) -> csr_array:
    sparse = issparse(transitions)
    given = transitions if sparse else numbers(transitions, "transitions")
    flat = (states * actions, states)
    if given.shape != flat and (sparse or given.shape != (states, actions, states)):
        raise InputError(
            f"transitions has the shape {given.shape}, but for {states} states and {actions} "
            f"actions it must be dense {(states, actions, states)} or sparse {flat}"
        )
    rows = csr_array(given) if sparse else _compressed(given.reshape(flat))
    if max(rows.nnz, states * actions) > MAX_INDEX:
        raise InputError(f"more than the limit of {MAX_INDEX:,} transitions")
    return rows


def _compressed(dense: Floats) -> csr_array:
    """As `csr_array(dense)`, which takes several times as long as solving does."""
    present = dense != 0
    columns = np.broadcast_to(np.arange(dense.shape[1], dtype=np.int32), dense.shape)[present]
    starts = np.append(0, np.count_nonzero(present, axis=1).cumsum())
    return csr_array((dense[present], columns, starts), dense.shape)


def _tidied(rows: csr_array) -> csr_array:
    rows = rows.astype(np.float64)
    rows.eliminate_zeros()
    rows.data /= np.repeat(rows.sum(axis=1), np.diff(rows.indptr))
    return rows


@kernel
def _inspect(model: Model) -> tuple[int, int, float, bool]:
    """Fill in `model.ends`.

    Returns the first bad row or -1, the longest row's length, the largest distance of a row's
    total from 1, and whether a zero is stored.
    """
    longest, deviation, has_zeros = 0, 0.0, False
    for state in range(len(model.ends)):
        has_action, is_end = False, True
        for row in rows_of(model, state):
            if not model.first_entry[row] <= model.first_entry[row + 1] <= len(model.targets):
                return row, 0, 0.0, False
            total = 0.0
            for entry in entries_of(model, row):
                chance = model.chances[entry]
                if not chance >= 0 or model.targets[entry] >= len(model.ends):
                    return row, 0, 0.0, False
                total += chance
                has_zeros |= chance == 0
            reward = model.rewards[row]
            if reward == MISSING and total < np.inf:
                continue
            if not (abs(total - 1) <= SUM_TOLERANCE and abs(reward) <= MAX_REWARD):
                return row, 0, 0.0, False
            longest = max(longest, len(entries_of(model, row)))
            deviation = max(deviation, abs(total - 1))
            has_action = True
            is_end &= reward == 0
            if is_end:
                for entry in entries_of(model, row):
                    is_end &= model.targets[entry] == state
        if not has_action:
            return rows_of(model, state).start, 0, 0.0, False
        model.ends[state] = is_end
    return -1, longest, deviation, has_zeros


def _fault(model: Model, row: int, actions: int) -> ModelError:
    state, action = divmod(row, actions)
    entries = slice(*model.first_entry[row : row + 2])
    chances, reward = model.chances[entries], model.rewards[row]
    if (model.targets[entries] >= len(model.ends)).any():
        cause = "it leads to a state that does not exist"
    elif (wrong := chances[~np.isfinite(chances) | (chances < 0)]).size:
        cause = "a probability is NaN" if np.isnan(wrong[0]) else f"a probability is {wrong[0]:g}"
    elif np.isnan(reward):
        cause = "the reward is NaN"
    elif reward == MISSING:
        return ModelError("it has no action; an end needs one that stays, with reward 0", state)
    elif abs(reward) > MAX_REWARD:
        cause = f"the reward {reward:g} is beyond ±{MAX_REWARD:g}; -inf marks a missing action"
    else:
        cause = f"the probabilities sum to {chances.sum():.9g}, not 1"
    return ModelError(cause, state, action)
