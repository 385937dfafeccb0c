"""Sweeps that spread outward from the ends, and touch only the values that still move.

Each sweep takes in the states one step further from the ends, and updates in place, nearest
first, those whose successors have changed. So a new state starts from neighbours that have almost
settled, and the work stays in a band behind the front that fits in the processor's cache. A maze
takes about 2 updates a state, or 10 with slip, where value iteration takes one for every step of
the longest path.
"""

import numpy as np

from plywise.compiled.prefetch import prefetch
from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.graph import Predecessors, predecessors
from plywise.planning.mdp.model import (
    EPSILON,
    Floats,
    Indices,
    Mask,
    Model,
    available,
    entries_of,
    inlined,
    kernel,
    rows_of,
)

UPDATES_IN_ALL = 200
UPDATES_AFTER_SPREADING = 10
"""For each state. A model that needs more has no front to follow, and is left unsettled."""


def sweep_outward(model: Model, threshold: float, iterations: Iterations) -> Floats:
    """Values that no update would move by more than `threshold`, if the model suits."""
    count = len(model.ends)
    values = np.where(model.ends, 0.0, np.nan)
    order, rank = np.empty(count, np.uint32), np.full(count, count, np.uint32)
    stale = np.zeros(count + 1, bool)
    before = predecessors(model, available(model))
    iterations.spend(_spread(model, before, threshold, values, order, rank, stale))
    values[np.isnan(values)] = 0
    return values


@kernel
def _spread(
    model: Model,
    before: Predecessors,
    threshold: float,
    values: Floats,
    order: Indices,
    rank: Indices,
    stale: Mask,
) -> int:
    """`order` lists the states taken in, `rank` is its inverse, and `stale` goes by rank."""
    count, taken = len(values), 0
    for state in range(count):
        if model.ends[state]:
            order[taken], rank[state] = state, taken
            taken += 1
    front, first_stale, sweeps, moving = 0, taken, 0, True
    budget = UPDATES_IN_ALL * count
    while moving and budget > 0:
        behind, front = front, taken
        for place in range(behind, front):
            state = int(order[place])
            for link in range(before.first[state], before.first[state + 1]):
                source = before.states[link]
                if rank[source] == count:
                    order[taken], rank[source], stale[taken] = source, taken, True
                    taken += 1
        if taken == front < count:  # The rest have no way to an end.
            for state in range(count):
                if rank[state] == count:
                    order[taken], rank[state], stale[taken] = state, taken, True
                    taken += 1
        if taken == count:
            budget = min(budget, UPDATES_AFTER_SPREADING * count)
        start, first_stale, moving = first_stale, taken, taken > front
        budget -= (taken - start) // 16  # Even looking for stale states takes time.
        for place in range(start, taken):
            if not stale[place]:
                continue
            if place >= front:
                _fetch_ahead(model, before, order, place, taken)
            stale[place] = False
            budget -= 1
            state = int(order[place])
            old, values[state] = values[state], np.nan
            new = _best_value(model, values, state)
            if abs(new - old) <= max(threshold, 4 * EPSILON * abs(new)):
                values[state] = old
                continue
            values[state], moving = new, True
            for link in range(before.first[state], before.first[state + 1]):
                other = int(rank[before.states[link]])
                stale[other] = True
                first_stale = min(first_stale, other if other < place else taken)
        sweeps += 1
    return sweeps


@inlined
def _fetch_ahead(model: Model, before: Predecessors, order: Indices, place: int, stop: int) -> None:
    """New states lie all over memory. Ask for each link to their rows a few states in advance."""
    far = order[min(place + 12, stop - 1)]
    prefetch(model.first_row, far)
    prefetch(before.first, far)
    nearer = order[min(place + 8, stop - 1)]
    prefetch(model.first_entry, model.first_row[nearer])
    prefetch(model.rewards, model.first_row[nearer])
    prefetch(before.states, before.first[nearer])
    entry = model.first_entry[model.first_row[order[min(place + 4, stop - 1)]]]
    prefetch(model.targets, entry)
    prefetch(model.chances, entry)


@inlined
def _best_value(model: Model, values: Floats, state: int) -> float:
    """Solve the state's own equation, taking each successor that is NaN to be worth the same."""
    best = -np.inf
    for row in rows_of(model, state):
        expected = known = 0.0
        for entry in entries_of(model, row):
            value = values[model.targets[entry]]
            if not np.isnan(value):
                expected += model.chances[entry] * value
                known += model.chances[entry]
        weight = 1 - model.gamma + model.gamma * known
        if weight > 0:
            best = max(best, (model.rewards[row] + model.gamma * expected) / weight)
    return best
