"""What a Block Blast agent is, and the ones that need no training."""

from collections.abc import Callable, Sequence

import numpy as np

from plywise.games.blockblast import Move, Points, Puzzle, Step
from plywise.games.blockblast.puzzle import MOVES
from plywise.planning.blockblast.lookahead import NO_ACTION, best_action, check_settings

HandPlayer = Callable[[Puzzle], Sequence[Move]]
"""Gives the next move, or the next few. It gives none only if none is legal."""


def lookahead_agent(depth: int, gamma: float = 1.0) -> HandPlayer:
    check_settings(depth, gamma)

    def next_move(position: Puzzle) -> list[Move]:
        action = best_action(position.board, position.hand, int(depth), float(gamma))
        return [] if action == NO_ACTION else [MOVES[action]]

    return next_move


def random_agent(seed: int) -> HandPlayer:
    rng = np.random.default_rng(seed)

    def next_move(position: Puzzle) -> list[Move]:
        moves = position.legal_moves()
        return [moves[rng.integers(len(moves))]] if moves else []

    return next_move


def play_hand(agent: HandPlayer, position: Puzzle, points: Points = Points()) -> list[Step]:
    """The agent's moves until the hand is down, or nothing fits."""
    steps: list[Step] = []
    while position.pieces_left and (moves := agent(position)):
        steps += position.replay(moves, points)
        position = steps[-1].after
    return steps
