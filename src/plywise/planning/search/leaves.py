"""Where a descent leaves the tree: adding the new position, and asking for what it is worth."""

from typing import Any

import numpy as np

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.compiled.scramble import scramble
from plywise.games.compiling import as_reward
from plywise.games.playout import list_chances, list_payoffs, play_events
from plywise.planning.search.backup import add_virtual_loss, back_up, share_of
from plywise.planning.search.proofs import exact_value, prove
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import (
    EXPANDED,
    NONE,
    REWARD,
    ROOT,
    Forest,
    add_node,
    copy,
)

GOES_ON, BLOCKED, FINISHED = -2, -1, 0
"""A descent goes on, meets a leaf that is already waiting, or ends at an exact value. A number
above these is of the leaves that it has put in the batch."""
TRUST_IN_AFTERSTATES = 4.0
"""In visits: what a network's value of a chance node counts for, beside the events searched."""


@generic
def add_leaf(game: Any, forest: Forest, rule: Rule, slot: int) -> int:
    """Add the position in `slot` of the batch to its tree."""
    leaf, state, moves = forest.leaves[slot], forest.leaf_states[slot], forest.leaf_moves[slot]
    tree, nodes, edges = forest.trees[leaf.tree], forest.nodes[leaf.tree], forest.edges[leaf.tree]
    parent, via = leaf.parent, leaf.via
    if _add_chance(game, forest, rule, forest.chances, leaf, state):
        return GOES_ON
    player: Any = np.int64(game.to_play(state))
    is_exact, proof = exact_value(game, rule, state, parent == NONE, forest.gain)
    if is_exact:
        add_node(tree, nodes, edges, parent, via, player, moves[:0], share_of(forest.gain, player))
        back_up(forest, rule, leaf, 0)
        if proof:
            prove(nodes, edges, parent, via, player, proof)
        return FINISHED
    if parent == NONE and tree.has_moves:
        copy(forest.root_moves[leaf.tree], moves)
    elif rule.classic:
        game.legal(state, moves)
    else:
        game.candidates(state, moves)
    leaf.node, leaf.player = add_node(tree, nodes, edges, parent, via, player, moves, 0.0), player
    if rule.lookahead:
        return _try_every_move(game, forest, rule, forest.spare, slot)
    if leaf.node > ROOT and nodes[leaf.node].count == 1 and not rule.classic:
        nodes[leaf.node].status = EXPANDED  # A forced move needs no evaluation.
        return GOES_ON
    add_virtual_loss(nodes, edges, parent, via)
    return 1


@generic
def _add_chance(game: Any, forest: Forest, rule: Rule, chances: Any, leaf: Any, state: Any) -> bool:
    """Whether the position has become a chance node. With no room, the events are played out."""
    if chances is None or game.to_play(state) != CHANCE or game.outcome(state)[0]:
        return False
    tree, nodes, edges = forest.trees[leaf.tree], forest.nodes[leaf.tree], forest.edges[leaf.tree]
    list_chances(game, state, chances)
    leaf.node = add_node(tree, nodes, edges, leaf.parent, leaf.via, CHANCE, chances, 0.0)
    if leaf.node == NONE:
        tree.random = scramble(tree.random)
        leaf.reward = _play_events(game, state, chances, tree.random) * (rule.players == 1)
        tree.edges = len(edges)  # What follows is not this edge's child.
        return False
    node = nodes[leaf.node]
    # The moves of one position meet the same luck, which makes them easier to compare.
    node.status, node.luck = EXPANDED, scramble(tree.random + leaf.parent) * 2.0**-63
    if rule.lookahead and leaf.parent != NONE and edges[leaf.via].visits:
        above = edges[leaf.via]
        node.value = above.total / above.visits - forest.returns[leaf.tree, leaf.via, REWARD]
        node.trust = TRUST_IN_AFTERSTATES if rule.afterstates else 1.0
    return True


@generic
def _play_events(game: Any, state: Any, chances: Any, random: int) -> float:
    return 0.0 if chances is None else play_events(game, state, chances, random)


@generic
def _try_every_move(game: Any, forest: Forest, rule: Rule, spare: Any, first: int) -> int:
    """Put the position after each move in the batch, from the slot `first` on."""
    if spare is None:
        return FINISHED
    number, parent, slot = forest.leaves[first].tree, forest.leaves[first].node, first
    tree = forest.trees[number]
    if parent == NONE:
        tree.budget = 0  # It is full.
        return FINISHED
    node, edges = forest.nodes[number, parent], forest.edges[number]
    node.status, tree.random = EXPANDED, scramble(tree.random)
    copy(forest.leaf_states[first], spare)
    for via in range(node.first, node.first + node.count):
        leaf, state = forest.leaves[slot], forest.leaf_states[slot]
        leaf.tree, leaf.parent, leaf.via, leaf.node = number, parent, via, NONE
        leaf.player, leaf.reward, edges[via].prior = 0, 0.0, 1 / node.count
        copy(spare, state)
        forest.returns[number, via, REWARD] = as_reward(
            game.step(state, np.int64(edges[via].action))
        )
        if not rule.afterstates:
            leaf.reward = _play_events(game, state, forest.chances, tree.random)
        if game.outcome(state)[0]:
            list_payoffs(game, state, forest.gain)
            back_up(forest, rule, leaf, 0)
        else:
            slot += 1
    return slot - first
