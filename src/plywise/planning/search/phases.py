"""One simulation, in its three phases: select a leaf, expand it, and back its value up.

The evaluator runs between the first phase and the second, on a batch of leaves from many trees.
These kernels serve any game: `plywise.games.compiling.compiled` binds them to one.
"""

from typing import Any

import numpy as np

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.games.compiling import as_reward
from plywise.games.playout import list_payoffs
from plywise.planning.search.backup import back_up
from plywise.planning.search.chance import next_event
from plywise.planning.search.evaluators import roll_out
from plywise.planning.search.leaves import BLOCKED, FINISHED, GOES_ON, add_leaf
from plywise.planning.search.rule import Rule
from plywise.planning.search.selection import choose_at_root, choose_below_root
from plywise.planning.search.tree import (
    DECIDED,
    EXPANDED,
    NONE,
    REWARD,
    ROOT,
    WAITING,
    Floats,
    Forest,
    Records,
    copy,
    kernel,
)

EXACT_PER_BATCH = 32


@generic
def select(game: Any, forest: Forest, rule: Rule, number: int, slot: int) -> int:
    """Descend tree `number` to a new position, and put that in `slot` of the batch."""
    tree, nodes, edges = forest.trees[number], forest.nodes[number], forest.edges[number]
    leaf, state, noise = forest.leaves[slot], forest.leaf_states[slot], forest.noise[number]
    copy(forest.states[number], state)
    leaf.tree, leaf.parent, leaf.via, leaf.node = number, NONE, NONE, ROOT if tree.nodes else NONE
    leaf.reward = 0.0
    while True:
        if leaf.node == NONE:
            ending = add_leaf(game, forest, rule, slot)
            if ending != GOES_ON:
                return ending
        here = nodes[leaf.node]
        if here.status == WAITING:
            return BLOCKED
        if here.status == DECIDED:
            if len(forest.gain) > 1:
                list_payoffs(game, state, forest.gain)
            else:
                forest.gain[0] = -here.value if here.player == 1 else here.value
            back_up(forest, rule, leaf, 0)
            return FINISHED
        if here.player == CHANCE:
            via = next_event(here, edges)
        elif leaf.node == ROOT:
            via = choose_at_root(tree, here, edges, rule, noise)
        else:
            via = choose_below_root(tree, here, edges, rule, noise)
        reward = as_reward(game.step(state, np.int64(edges[via].action)))
        if rule.players == 1:
            forest.returns[number, via, REWARD] = reward
        leaf.parent, leaf.via, leaf.node = leaf.node, via, edges[via].child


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
def take_in(forest: Forest, rule: Rule, slot: int) -> None:
    """Expand a leaf that has been evaluated, and back its values up."""
    leaf, values, gain = forest.leaves[slot], forest.values[slot], forest.gain
    value = np.float64(values[0])
    if not abs(value) <= (1e37 if rule.players == 1 else 2) or np.isnan(forest.priors[slot, 0]):
        raise FloatingPointError("the evaluator gave a NaN, or a value out of range")
    if leaf.node != NONE:
        node = forest.nodes[leaf.tree, leaf.node]
        expand(node, forest.edges[leaf.tree], forest.priors[slot], value)
    if len(gain) == 1:
        gain[0] = -value if leaf.player == 1 else value
    else:
        for later in range(len(gain)):
            gain[(leaf.player + later) % len(gain)] = values[later]
    back_up(forest, rule, leaf, 0 if rule.lookahead else 1)


@generic
def exchange(game: Any, forest: Forest, rule: Rule, evaluated: int, width: int) -> int:
    """Take in the last batch's evaluations, and gather up to `width` new leaves from each tree.

    Returns the size of the new batch, or NONE when every tree has spent its budget.
    """
    for slot in range(evaluated):
        take_in(forest, rule, slot)
    count, busy = 0, False
    for number in range(len(forest.trees) if width else 0):
        tree, full = forest.trees[number], count + width
        for _ in range(width + EXACT_PER_BATCH):
            if count >= full or tree.started >= tree.budget:
                break
            busy = True
            added = select(game, forest, rule, number, count)
            if added == BLOCKED:
                break
            count += added
            is_root = added == 1 and forest.leaves[count - 1].parent == NONE
            tree.started += 0 if is_root else max(1, added)  # That one is not a simulation.
    return count if busy else NONE


@generic
def exchange_with_rollouts(
    game: Any, forest: Forest, rule: Rule, evaluated: int, width: int, room: Any, rounds: int
) -> int:
    """`exchange` and the evaluator in turn, with no call from Python between them."""
    for _ in range(rounds):
        evaluated = exchange(game, forest, rule, evaluated, width)
        if evaluated == NONE:
            break
        roll_out(game, forest.leaf_states[:evaluated], room, forest.values)
    return evaluated
