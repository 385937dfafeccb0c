"""The order in which to solve states: Tarjan's strongly connected components, ends first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.bits import wide
from plywise.planning.exact.table import FOUND, Indices, Table, kernel

DONE = 2**32 - 1


class Order(NamedTuple):
    states: Indices
    """Each component's together. None leads to a later component."""
    closes: NDArray[np.bool_]
    """Whether the state in that place is the last of its component."""
    has_cycle: bool


def solving_order(table: Table, root: int) -> Order:
    """Of the states from `root` on, all of which follow from it. Earlier ones are left out."""
    count = int(table.counts[FOUND]) - root
    states, low, path, cursors = (np.zeros(count, np.uint32) for _ in range(4))
    closes = np.zeros(count, np.bool_)
    return Order(states, closes, _tarjan(table, root, states, closes, low, path, cursors))


@kernel
def _tarjan(
    table: Table,
    root: int,
    order: Indices,
    closes: NDArray[np.bool_],
    low: Indices,
    path: Indices,
    cursors: Indices,
) -> bool:
    """In Pearce's form, where a state is stacked as it is left. So within a component each comes
    after those that it leads to, but for the steps that close a cycle.

    The stack grows down from the end of `order`, and `low` is twice an index, plus 1 once lowered.
    """
    count, placed, height, depth, seen, has_cycle = len(order), 0, 0, 0, 1, False
    low[0], path[0], cursors[0] = 2, root, table.first[root]
    while depth >= 0:
        state = wide(path[depth])
        if cursors[depth] < table.first[state + 1]:
            target = wide(table.targets[cursors[depth]])
            if target >= root and low[target - root] == 0:
                seen, depth = seen + 1, depth + 1
                low[target - root], path[depth], cursors[depth] = (
                    2 * seen,
                    target,
                    table.first[target],
                )
                continue
            if target >= root and low[target - root] != DONE:
                has_cycle = True
                if low[target - root] >> 1 < low[state - root] >> 1:
                    low[state - root] = low[target - root] | 1
            cursors[depth] += 1
            continue
        height, depth = height + 1, depth - 1
        order[count - height] = state
        if not low[state - root] & 1:
            members = 0
            while (
                members < height
                and low[order[count - height + members] - root] >= low[state - root]
            ):
                members += 1
            _reverse(order[count - height : count - height + members])
            for _ in range(members):
                order[placed] = order[count - height]
                low[order[placed] - root] = DONE
                placed, height = placed + 1, height - 1
            closes[placed - 1] = True
    return has_cycle


@kernel
def _reverse(states: Indices) -> None:
    for index in range(len(states) // 2):
        states[index], states[-1 - index] = states[-1 - index], states[index]
