"""Moving the trees' roots as their games go on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.games.compiling import as_reward
from plywise.games.playout import draw_event, list_payoffs
from plywise.planning.search.tree import NONE, Forest, Reals, clear, copy, keep_subtree

Indices = NDArray[np.int64]
FINISHED, UNKNOWN = -2, -3
"""In place of the player to move."""


@generic
def move_roots(
    game: Any, forest: Forest, actions: Indices, rewards: Reals, results: Reals, movers: Indices
) -> None:
    """Play each tree's move or event, if it is not NONE, and keep that subtree.

    Then give each its mover, and each finished game its result.
    """
    for number in range(len(actions)):
        state, rewards[number] = forest.states[number], 0.0
        if actions[number] != NONE:
            rewards[number] = as_reward(game.step(state, actions[number]))
            keep_subtree(forest, number, actions[number])
        elif movers[number] != UNKNOWN:
            continue
        movers[number] = game.to_play(state)
        if game.outcome(state)[0]:
            list_payoffs(game, state, results[number])
            movers[number] = FINISHED


@generic
def draw_events(game: Any, forest: Any, movers: Indices, out: Indices) -> None:
    """`out` brings random bits, and gets an event for each root where it is chance's turn."""
    for number in range(len(movers)):
        if movers[number] == CHANCE:
            out[number] = draw_event(game, forest.states[number], forest.chances, out[number])
        else:
            out[number] = NONE


@generic
def follow(game: Any, forest: Forest, number: int, path: Indices, state: Any) -> None:
    """Put a root at `state`. Its tree stays if the moves and events of `path` lead there in it."""
    tree, root = forest.trees[number], forest.states[number]
    if _are_equal(root, state):  # Play has come round in a circle, or has not moved.
        return
    for action in path:
        keep_subtree(forest, number, action)
        if tree.nodes:  # So the action was legal.
            game.step(root, action)
    if not _are_equal(root, state):
        clear(tree)
        copy(state, root)


@generic
def _are_equal(one: Any, other: Any) -> bool:
    differences = 0
    for index in range(len(one)):
        differences += one[index] != other[index]
    return differences == 0
