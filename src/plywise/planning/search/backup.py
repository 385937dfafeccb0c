"""Carrying what a simulation has found up to the root.

A `gain` has a number for each player. Where one number says it all, it is the first player's.
"""

from typing import Any

from plywise.chance import CHANCE
from plywise.planning.search.chance import expectation
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import NONE, REWARD, Forest, Reals, Records, kernel


@kernel
def share_of(values: Reals, player: int) -> float:
    """Chance, which wants nothing, has the first player's."""
    if len(values) > 1:
        return values[max(player, 0)]  # type: ignore[no-any-return]
    return -values[0] if player == 1 else values[0]  # type: ignore[no-any-return]


@kernel
def back_up(forest: Forest, rule: Rule, leaf: Any, pending: int) -> None:
    """Add the forest's `gain` to each edge from the leaf's to the root."""
    tree, nodes, edges = forest.trees[leaf.tree], forest.nodes[leaf.tree], forest.edges[leaf.tree]
    returns, gain, parent, via = forest.returns[leaf.tree], forest.gain, leaf.parent, leaf.via
    gain[0] += leaf.reward
    while parent != NONE:
        node, edge = nodes[parent], edges[via]
        if rule.players == 1:
            gain[0] += returns[via, REWARD]
        for player in range(len(gain)):
            returns[via, player] = gain[player] + (returns[via, player] if edge.visits else 0.0)
        own = share_of(gain, node.player)
        if edge.visits == 0:
            node.explored += edge.prior
        edge.visits += 1
        edge.total += own
        edge.pending -= pending
        edge.picks += node.parent == NONE and not pending
        node.visits += 1
        node.total += own
        node.pending -= pending
        if node.parent == NONE:
            seen = edge.total / edge.visits if rule.lookahead else own
            first = seen if rule.lookahead else node.value  # One sure move has no range alone.
            tree.low, tree.high = min(tree.low, seen, first), max(tree.high, seen, first)
        elif node.player == CHANCE:
            expectation(node, edges, returns, gain)
            _replace(edges[node.via].visits, returns[node.via], gain, rule)
        elif rule.lookahead:
            if node.visits < node.count:
                return  # The best of its moves is not known yet.
            gain[0] = best_value(node, edges)
            _replace(edges[node.via].visits, returns[node.via], gain, rule)
        parent, via = node.parent, node.via


@kernel
def _replace(visits: int, returns: Reals, value: Reals, rule: Rule) -> None:
    """Turn a node's new value into the gain that makes it the mean of the edge above."""
    for player in range(len(value)):
        value[player] = (visits + 1) * value[player] - (returns[player] if visits else 0.0)
    if rule.players == 1:
        value[0] += visits * returns[REWARD]


@kernel
def best_value(node: Any, edges: Records) -> float:
    best = edges[node.first].total / edges[node.first].visits
    for index in range(node.first + 1, node.first + node.count):
        best = max(best, edges[index].total / edges[index].visits)
    return best  # type: ignore[no-any-return]


@kernel
def add_virtual_loss(nodes: Records, edges: Records, parent: int, via: int) -> None:
    """Make the path look worse to each player on it, so that the next descent goes elsewhere."""
    while parent != NONE:
        node = nodes[parent]
        node.pending += 1
        edges[via].pending += 1
        edges[via].picks += node.parent == NONE
        parent, via = node.parent, node.via
