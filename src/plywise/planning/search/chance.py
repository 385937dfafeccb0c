"""Chance nodes. Their edges are events, and an edge's prior is the event's probability."""

from typing import Any

import numpy as np

from plywise.planning.search.tree import Reals, Records, kernel

GOLDEN = 0.6180339887498949


@kernel
def next_event(node: Any, edges: Records) -> int:
    """Each draw is fair, and a node's draws in a row cover its events evenly."""
    point = node.luck + GOLDEN * (node.visits + node.pending)
    point -= int(point)
    chosen, total = node.first, 0.0
    for index in range(node.first, node.first + node.count - 1):
        total += edges[np.uint64(index)].prior
        chosen += total <= point
    return chosen  # type: ignore[no-any-return]


@kernel
def expectation(node: Any, edges: Records, returns: Reals, out: Reals) -> None:
    """The node's value. An event counts by its probability once it is due a visit, which leaves no
    luck in the answer, and until then by its share of the visits."""
    total = node.trust * max(0.0, 1 - node.explored) / node.visits
    for player in range(len(out)):
        out[player] = total * node.value
    for index in range(node.first, node.first + node.count):
        visits = edges[index].visits
        if visits:
            weight = edges[index].prior
            if weight * node.visits < 1 and node.explored < 1 - 1e-4:
                weight = visits / node.visits
            total += weight
            for player in range(len(out)):
                out[player] += weight / visits * returns[index, player]
    for player in range(len(out)):
        out[player] /= total
