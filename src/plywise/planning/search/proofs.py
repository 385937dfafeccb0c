"""Exact values: finished games, wins in one move, and the forced wins and losses above them."""

from typing import Any

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.games.playout import list_payoffs
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import DECIDED, NONE, Reals, Records, kernel

SOONEST = 127
"""The proof of a game that is won already. Each move further off takes one away."""


@generic
def exact_value(game: Any, rule: Rule, state: Any, is_root: bool, out: Reals) -> tuple[bool, int]:
    """Whether the values are known, which are then in `out`, and the mover's proof if there is one.

    Only where one player's win is the other's loss does a win settle a position.
    """
    proves = rule.players == 2 and len(out) == 1 and not rule.classic
    sign = -1 if game.to_play(state) == 1 else 1
    if game.outcome(state)[0]:
        list_payoffs(game, state, out)
        return True, sign * int(out[0]) * SOONEST if proves else 0
    if proves and not is_root and game.can_win(state):
        out[0] = sign
        return True, SOONEST - 1
    return False, 0


@kernel
def prove(nodes: Records, edges: Records, parent: int, via: int, player: int, proof: int) -> None:
    """Carry a win or a loss upwards. A node is won if any move wins, and lost if all lose."""
    while parent != NONE and nodes[parent].player != CHANCE:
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
