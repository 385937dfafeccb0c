"""One simulation, in its three phases: select a leaf, expand it, and back its value up.

The evaluator runs between the first phase and the second, on a batch of leaves from many trees.
These kernels serve any game: `plywise.games.twoplayer.compiled` binds them to one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.games.twoplayer import Mask
from plywise.planning.search.proofs import exact_value, prove
from plywise.planning.search.rule import Rule
from plywise.planning.search.selection import choose_at_root, choose_below_root
from plywise.planning.search.tree import (
    DECIDED,
    EXPANDED,
    NONE,
    ROOT,
    WAITING,
    Floats,
    Forest,
    Records,
    add_node,
    keep_subtree,
    kernel,
)

NEEDS_VALUE, FINISHED, BLOCKED, GOES_ON = range(4)
"""A descent ends at a new position, at an exact value, or at a leaf that is already waiting."""
EXACT_PER_BATCH = 32


@generic
def select(game: Any, forest: Forest, rule: Rule, number: int, slot: int) -> int:
    """Descend tree `number` to a new position, and put that in `slot` of the batch."""
    tree, nodes, edges = forest.trees[number], forest.nodes[number], forest.edges[number]
    state, moves, noise = forest.leaf_states[slot], forest.leaf_moves[slot], forest.noise[number]
    leaf, root_moves = forest.leaves[slot], forest.root_moves[number]
    _copy(forest.states[number], state)
    leaf.tree, leaf.parent, leaf.via, leaf.node = number, NONE, NONE, ROOT if tree.nodes else NONE
    while True:
        if leaf.node == NONE:
            ending = _add_leaf(game, rule, tree, nodes, edges, leaf, state, root_moves, moves)
            if ending != GOES_ON:
                return ending
        here = nodes[leaf.node]
        if here.status == WAITING:
            return BLOCKED
        if here.status == DECIDED:
            back_up(
                nodes, edges, leaf.parent, leaf.via, int(here.player), np.float64(here.value), 0
            )
            return FINISHED
        if leaf.node == ROOT:
            via = choose_at_root(tree, here, edges, rule, noise)
        else:
            via = choose_below_root(here, edges, rule, noise)
        game.step(state, np.int64(edges[via].action))
        leaf.parent, leaf.via, leaf.node = leaf.node, via, edges[via].child


@generic
def _add_leaf(
    game: Any,
    rule: Rule,
    tree: Any,
    nodes: Records,
    edges: Records,
    leaf: Any,
    state: Any,
    root_moves: Mask,
    moves: Mask,
) -> int:
    """Add the position that a descent has reached to the tree."""
    parent, via = leaf.parent, leaf.via
    player: Any = np.int64(game.to_play(state))
    is_exact, value, proof = exact_value(game, rule, state, parent == NONE)
    if is_exact:
        add_node(tree, nodes, edges, parent, via, player, moves[:0], value)
        back_up(nodes, edges, parent, via, player, value, 0)
        if proof:
            prove(nodes, edges, parent, via, player, proof)
        return FINISHED
    if parent == NONE and tree.has_moves:
        _copy(root_moves, moves)
    elif rule.classic:
        game.legal(state, moves)
    else:
        game.candidates(state, moves)
    leaf.node, leaf.player = add_node(tree, nodes, edges, parent, via, player, moves, 0.0), player
    if leaf.node > ROOT and nodes[leaf.node].count == 1 and not rule.classic:
        nodes[leaf.node].status = EXPANDED  # A forced move needs no evaluation.
        return GOES_ON
    _add_virtual_loss(nodes, edges, parent, via)
    return NEEDS_VALUE


@kernel
def expand(node: Any, edges: Records, priors: Floats, value: float) -> None:
    """Give a new node's edges their priors, scaled to sum to 1."""
    total = 0.0
    for index in range(node.first, node.first + node.count):
        total += priors[edges[index].action]
    for index in range(node.first, node.first + node.count):
        edges[index].prior = priors[edges[index].action] / total if total else 1 / node.count
    node.value, node.status = value, EXPANDED


@kernel
def back_up(
    nodes: Records, edges: Records, parent: int, via: int, player: int, value: float, pending: int
) -> None:
    """Add `player`'s value to each edge from `via` to the root, for whoever moves there."""
    while parent != NONE:
        node, edge = nodes[parent], edges[via]
        own = value if node.player == player else -value
        if edge.visits == 0:
            node.explored += edge.prior
        edge.visits += 1
        edge.total += own
        edge.pending -= pending
        edge.picks += node.parent == NONE and not pending
        node.visits += 1
        node.total += own
        node.pending -= pending
        parent, via = node.parent, node.via


@generic
def exchange(game: Any, forest: Forest, rule: Rule, evaluated: int, width: int) -> int:
    """Take in the last batch's evaluations, and gather up to `width` new leaves from each tree.

    Returns the size of the new batch, or NONE when every tree has spent its budget.
    """
    priors, values = forest.priors, forest.values
    for slot in range(evaluated):
        leaf, value = forest.leaves[slot], np.float64(values[slot])
        if not abs(value) <= 2 or priors[slot, 0] != priors[slot, 0]:
            raise FloatingPointError("the evaluator gave a NaN, or a value outside -1 to 1")
        nodes, edges = forest.nodes[leaf.tree], forest.edges[leaf.tree]
        if leaf.node != NONE:
            expand(nodes[leaf.node], edges, priors[slot], value)
        back_up(nodes, edges, leaf.parent, leaf.via, leaf.player, value, 1)
    count, busy = 0, False
    for number in range(len(forest.trees) if width else 0):
        tree, full = forest.trees[number], count + width
        for _ in range(width + EXACT_PER_BATCH):
            if count == full or tree.started >= tree.budget:
                break
            busy, has_root = True, tree.nodes > 0
            result = select(game, forest, rule, number, count)
            if result == BLOCKED:
                break
            count += result == NEEDS_VALUE
            tree.started += has_root  # Evaluating the root is not a simulation.
    return count if busy else NONE


@generic
def move_roots(
    game: Any,
    states: Records,
    trees: Records,
    nodes: Records,
    edges: Records,
    actions: NDArray[np.int64],
    results: Floats,
) -> None:
    """Play each tree's action, if it is not NONE, and keep that subtree.

    Each root's result is set: the first player's value if the game is over, and NaN if not.
    """
    for number in range(len(actions)):
        state = states[number]
        if actions[number] != NONE:
            game.step(state, actions[number])
            trees[number].has_moves = False
            keep_subtree(trees[number], nodes[number], edges[number], actions[number])
        over, value = game.outcome(state)
        results[number] = value * (1 - 2 * game.to_play(state)) if over else np.nan


@kernel
def _copy(source: Any, target: Any) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def _add_virtual_loss(nodes: Records, edges: Records, parent: int, via: int) -> None:
    """Make the path look worse to each player on it, so that the next descent goes elsewhere."""
    while parent != NONE:
        node = nodes[parent]
        node.pending += 1
        edges[via].pending += 1
        edges[via].picks += node.parent == NONE
        parent, via = node.parent, node.via
