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
    """The stack grows down from the end of `order`, and a state's index is its height in that."""
    count, placed, height, depth, has_cycle = len(order), 0, 1, 0, False
    order[count - 1], low[0], path[0], cursors[0] = root, 1, root, table.first[root]
    while depth >= 0:
        state = wide(path[depth])
        if cursors[depth] < table.first[state + 1]:
            target = wide(table.targets[cursors[depth]])
            if target >= root and low[target - root] == 0:
                height, depth = height + 1, depth + 1
                order[count - height], low[target - root] = target, height
                path[depth], cursors[depth] = target, table.first[target]
                continue
            if target >= root and low[target - root] != DONE:
                low[state - root], has_cycle = min(low[state - root], low[target - root]), True
            cursors[depth] += 1
            continue
        if order[count - low[state - root]] == state:
            bottom = wide(low[state - root])
            while height >= bottom:
                order[placed] = order[count - height]
                low[order[placed] - root] = DONE
                placed, height = placed + 1, height - 1
            closes[placed - 1] = True
        depth -= 1
    return has_cycle
