"""The one layout that every solver works on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from plywise.compiled import jit
from plywise.compiled.prefetch import prefetch

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.uint32]
"""Unsigned, so that compiled code need not allow for an index from the end."""

EPSILON = float(np.finfo(np.float64).eps)
READ_AHEAD = 512
"""In transitions."""
MISSING = -np.inf
"""The reward of an action that a state lacks."""

kernel = jit(error_model="numpy", _nrt=False)
"""For loops that allocate nothing: they compile sooner, and count no references as they run."""
inlined = jit(inline="always")


class Model(NamedTuple):
    """S states and R rows, where a row is one action of one state, with N transitions in all.

    A policy is one row for each state.
    """

    first_row: Indices
    """(S + 1,): state s owns the rows from `first_row[s]` up to `first_row[s + 1]`."""
    first_entry: Indices
    """(R + 1,): likewise, each row's part of `targets` and `chances`."""
    targets: Indices
    """(N,): next states. One may appear twice in a row."""
    chances: Floats
    """(N,): all above zero."""
    rewards: Floats
    """(R,)"""
    ends: Mask
    """(S,): the states whose value is fixed at zero. Their rows are never read."""
    gamma: float
    rounding: float
    """Bounds the relative error of a sum over one row, and of that row's own total of 1."""


def owners(model: Model) -> NDArray[np.intp]:
    """(R,): each row's state."""
    return np.repeat(np.arange(len(model.ends)), np.diff(model.first_row))


def available(model: Model) -> Mask:
    """(R,): the rows that can be chosen, in states that are not ends."""
    rows: Mask = model.rewards != MISSING
    return rows & ~np.repeat(model.ends, np.diff(model.first_row))


def chosen(model: Model, policy: Indices) -> Mask:
    """(R,): the rows of `policy`."""
    rows = np.zeros(len(model.rewards), bool)
    rows[policy[~model.ends]] = True
    return rows


def matrix(model: Model) -> csr_array:
    """(R, S): the transitions, sharing the model's memory."""
    parts = model.chances, model.targets.view(np.int32), model.first_entry.view(np.int32)
    return csr_array(parts, shape=(len(model.rewards), len(model.ends)))


def unsigned(indices: NDArray[np.integer]) -> Indices:
    return np.ascontiguousarray(indices, np.int32).view(np.uint32)


@inlined
def rows_of(model: Model, state: int) -> range:
    # Signed, because Numba makes a float of a number that is sometimes signed and sometimes not.
    return range(np.int64(model.first_row[state]), np.int64(model.first_row[state + 1]))


@inlined
def entries_of(model: Model, row: int) -> range:
    return range(model.first_entry[row], model.first_entry[row + 1])


@inlined
def expectation(model: Model, row: int, values: Floats) -> float:
    """The mean of `values` after `row`, in a loop that takes the rows in order."""
    read_ahead(model, row)
    total = 0.0
    for entry in entries_of(model, row):
        total += model.chances[entry] * values[model.targets[entry]]
    return total


@inlined
def read_ahead(model: Model, row: int) -> None:
    """Amid scattered reads of values, the processor misses that the rows come in order."""
    prefetch(model.chances, model.first_entry[row] + READ_AHEAD)
    prefetch(model.targets, model.first_entry[row] + READ_AHEAD)
