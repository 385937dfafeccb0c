"""Which states can lead to which, whatever the chances and the rewards."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from plywise.planning.mdp.bellman import best_rows
from plywise.planning.mdp.model import (
    MISSING,
    Floats,
    Indices,
    Mask,
    Model,
    available,
    chosen,
    entries_of,
    kernel,
    rows_of,
)

NEVER = 2**32 - 1
"""The distance of a state that has no way there."""


class Predecessors(NamedTuple):
    """For each state, the other states that can step into it."""

    first: Indices
    """(S + 1,): each state's part of `states`."""
    states: Indices


def predecessors(model: Model, rows: Mask) -> Predecessors:
    """The steps by the marked `rows`, backwards."""
    count = len(model.ends)
    first, latest = np.zeros(count + 2, np.uint32), np.full(count, NEVER, np.uint32)
    _link(model, rows, latest, first[2:], first[:0])
    np.cumsum(first, out=first)
    states = np.empty(first[-1], np.uint32)
    latest.fill(NEVER)
    _link(model, rows, latest, first[1:], states)
    return Predecessors(first[:-1], states)


def distances(model: Model, rows: Mask, goals: Mask) -> Indices:
    """The fewest steps by `rows`, with luck, from each state to one of `goals`."""
    steps = np.where(goals, np.uint32(0), np.uint32(NEVER))
    _search(predecessors(model, rows), steps, np.empty_like(steps))
    return steps


def toward(model: Model, rows: Mask, goals: Mask) -> Indices:
    """The policy, of `rows`, that is likeliest at each step to come closer to `goals`."""
    chances = np.zeros(len(rows))
    _chances_of_progress(model, distances(model, rows, goals), chances)
    return best_rows(model, np.where(rows, chances, np.where(model.rewards == MISSING, -2.0, -1.0)))


def endless(model: Model, policy: Indices) -> Mask:
    """The states from which `policy` has no way to an end. If none, it ends from every state."""
    stuck: Mask = distances(model, chosen(model, policy), model.ends) == NEVER
    return stuck


def lost_states(model: Model) -> Mask:
    """The states from which no policy is sure to end."""
    rows, lost = available(model), np.zeros_like(model.ends)
    while ((cut_off := distances(model, rows, model.ends) == NEVER) & ~lost).any():
        lost |= cut_off
        _avoid(model, rows, lost)
    return lost


def end_components(model: Model, rows: Mask) -> tuple[Mask, NDArray[np.int32]]:
    """Those of `rows` that a policy can repeat for ever, and a label for each state.

    States with the same label can all reach one another by those rows, without fail.
    """
    from scipy.sparse.csgraph import connected_components  # Slow to import, and seldom needed.

    rows, count = rows.copy(), len(model.ends)
    while True:
        _avoid(model, rows, model.ends.copy())
        first, states = predecessors(model, rows)
        links = np.ones(len(states)), states.view(np.int32), first.view(np.int32)
        labels = connected_components(csr_array(links, (count, count)), connection="strong")[1]
        if not _keep_within(model, labels, rows):
            return rows, labels


def _avoid(model: Model, rows: Mask, shunned: Mask) -> None:
    """Unmark the rows that may enter `shunned`, and shun in turn each state left no way out."""
    count = len(shunned)
    queue, queued = np.arange(count, dtype=np.uint32), np.ones(count, bool)
    _cascade(model, predecessors(model, rows), rows, shunned, queue, queued)


@kernel
def _link(model: Model, rows: Mask, latest: Indices, place: Indices, states: Indices) -> None:
    """Advance each target's `place` once for each source, writing it there if there is room."""
    for state in range(len(latest)):
        latest[state] = state
        for row in rows_of(model, state):
            if rows[row]:
                for entry in entries_of(model, row):
                    target = model.targets[entry]
                    if latest[target] != state:
                        latest[target] = state
                        if len(states):
                            states[place[target]] = state
                        place[target] += 1


@kernel
def _search(before: Predecessors, steps: Indices, queue: Indices) -> None:
    head = tail = 0
    for state in range(len(steps)):
        if steps[state] == 0:
            queue[tail] = state
            tail += 1
    while head < tail:
        state = int(queue[head])
        head += 1
        for link in range(before.first[state], before.first[state + 1]):
            source = before.states[link]
            if steps[source] == NEVER:
                steps[source] = steps[state] + 1
                queue[tail] = source
                tail += 1


@kernel
def _chances_of_progress(model: Model, steps: Indices, chances: Floats) -> None:
    for state in range(len(steps)):
        for row in rows_of(model, state):
            for entry in entries_of(model, row):
                if steps[model.targets[entry]] < steps[state]:
                    chances[row] += model.chances[entry]


@kernel
def _cascade(
    model: Model, before: Predecessors, rows: Mask, shunned: Mask, queue: Indices, queued: Mask
) -> None:
    head, tail = 0, len(queue)
    while head < tail:
        state = int(queue[head % len(queue)])
        head += 1
        queued[state] = has_way_out = False
        for row in rows_of(model, state):
            leaves = False
            for entry in entries_of(model, row):
                if model.targets[entry] != state:
                    leaves = True
                    rows[row] &= not shunned[model.targets[entry]]
            has_way_out |= leaves and rows[row]
        if not (has_way_out or shunned[state] or model.ends[state]):
            shunned[state] = True
            for link in range(before.first[state], before.first[state + 1]):
                source = before.states[link]
                if not queued[source]:
                    queued[source] = True
                    queue[tail % len(queue)] = source
                    tail += 1


@kernel
def _keep_within(model: Model, labels: NDArray[np.int32], rows: Mask) -> bool:
    """Unmark the rows that may lead to another label, and say whether there were any."""
    changed = False
    for state in range(len(labels)):
        for row in rows_of(model, state):
            for entry in entries_of(model, row):
                if rows[row] and labels[model.targets[entry]] != labels[state]:
                    rows[row], changed = False, True
    return changed
