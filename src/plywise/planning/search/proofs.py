"""Exact values: finished games, wins in one move, and the forced wins and losses above them."""

from typing import Any

from plywise.compiled.binding import generic
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import DECIDED, NONE, Records, kernel

SOONEST = 127
"""The proof of a game that is won already. Each move further off takes one away."""


@generic
def exact_value(game: Any, rule: Rule, state: Any, is_root: bool) -> tuple[bool, float, int]:
    """Whether the mover's value is known, that value, and its proof if it is a win or a loss."""
    over, value = game.outcome(state)
    if over:
        return True, float(value), int(value) * SOONEST * (not rule.classic)
    if not (rule.classic or is_root) and game.can_win(state):
        return True, 1.0, SOONEST - 1
    return False, 0.0, 0


@kernel
def prove(nodes: Records, edges: Records, parent: int, via: int, player: int, proof: int) -> None:
    """Carry a win or a loss upwards. A node is won if any move wins, and lost if all lose."""
    while parent != NONE:
        node = nodes[parent]
        edges[via].proof = best = proof if node.player == player else -proof
        for index in range(node.first, node.first + node.count):
            best = max(best, edges[index].proof)
        if best == 0 or node.parent == NONE:
            return
        sign = 1 if best > 0 else -1
        node.status, node.value = DECIDED, sign
        proof, player = sign * max(1, abs(best) - 1), node.player
        parent, via = node.parent, node.via
