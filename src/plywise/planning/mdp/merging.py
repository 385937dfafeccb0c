"""Joining states into groups, within which a policy moves for free."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from plywise.planning.mdp import graph
from plywise.planning.mdp.model import Floats, Mask, Model, available, matrix, owners, unsigned

STOP = -1


class Merger(NamedTuple):
    """A model whose states are groups of another's, and one more, an end to stop in."""

    model: Model
    groups: NDArray[np.intp]
    """Each of the other's states' group."""
    origins: NDArray[np.intp]
    """Each row's row in the other, or STOP."""


def merge(model: Model, labels: NDArray[np.integer], kept: Mask, may_stop: Mask) -> Merger:
    """Join the states of each label, with the rows `kept`.

    A group that owns one of the rows `may_stop` can also stop, as its last action. A group left
    with no row is an end.
    """
    groups = np.unique(labels, return_inverse=True)[1]
    end = int(groups.max()) + 1
    group_of_row = groups[owners(model)]
    ends = np.bincount(group_of_row[kept | may_stop], minlength=end + 1) == 0
    stopping = np.union1d(group_of_row[may_stop], np.flatnonzero(ends))
    moves = matrix(model)[kept]
    # Not a product of matrices, whose sums would round the chances.
    moves = csr_array((moves.data, groups[moves.indices], moves.indptr), (moves.shape[0], end + 1))
    count = len(stopping)
    stops = csr_array((np.ones(count), np.full(count, end), np.arange(count + 1)), (count, end + 1))
    owner = np.concatenate([group_of_row[kept], stopping])
    order = np.argsort(owner, kind="stable")
    rows = vstack([moves, stops], format="csr")[order]
    merged = model._replace(
        first_row=unsigned(np.searchsorted(owner[order], np.arange(end + 2))),
        first_entry=unsigned(rows.indptr),
        targets=unsigned(rows.indices),
        chances=rows.data,
        rewards=np.concatenate([model.rewards[kept], np.zeros(count)])[order],
        ends=ends,
    )
    origins = np.concatenate([np.flatnonzero(kept), np.full(count, STOP)])[order]
    return Merger(merged, groups, origins)


def merge_plateaus(model: Model, values: Floats, step: float) -> tuple[Model, NDArray[np.intp]]:
    """Join the states that free moves link and whose values are within `step` of each other.

    Returns a model with no free cycle, in which no state is worth less, and each state's group.
    """
    from scipy.sparse.csgraph import connected_components  # Slow to import, and seldom needed.

    count, never = len(values), np.zeros(len(model.rewards), bool)
    rows, targets = _steps(model)
    sources = owners(model)[rows]
    free = available(model) & (model.rewards == 0)
    steep = model.ends[targets] | (np.abs(values[targets] - values[sources]) > step)
    level = free & (np.bincount(rows[steep], minlength=len(free)) == 0)
    links = sources[level[rows]], targets[level[rows]]
    linked = csr_array((np.ones(len(links[0])), links), (count, count))
    labels = connected_components(linked, directed=False)[1]
    plateaus = merge(model, labels, available(model) & ~level, never)
    # A step off a plateau that is sure to come back is now a free cycle.
    joined = plateaus.model
    cycles, labels = graph.end_components(joined, available(joined) & (joined.rewards == 0))
    whole = merge(joined, labels, available(joined) & ~cycles, np.zeros_like(cycles))
    return whole.model, whole.groups[plateaus.groups]


def _steps(model: Model) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """(N,) each: every transition's row, and its next state."""
    rows = np.repeat(np.arange(len(model.rewards)), np.diff(model.first_entry))
    return rows, model.targets[: len(rows)].astype(np.intp)
