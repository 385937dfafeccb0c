"""Playing hands to learn from, compiled.

A good agent dies once in thousands of hands, which is too seldom to learn from. So each board's
risk is measured on hundreds of hands, awkward pieces are dealt more often than is fair (and
weighted back), and some hands are played badly on purpose.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import popcount
from plywise.compiled.matmul import BLOCK
from plywise.compiled.scramble import fraction, mix
from plywise.games.blockblast.game import draw_hand
from plywise.games.blockblast.pieces import STANDARD, PieceSet
from plywise.planning.blockblast.features import COUNTS, FREE_PAIRS
from plywise.planning.blockblast.goal import Stakes
from plywise.planning.blockblast.plans import shortlist
from plywise.planning.blockblast.risk import attend, can_clear, draw_tilted, next_cost
from plywise.planning.blockblast.room import Words
from plywise.planning.blockblast.symmetry import SYMMETRIES, turn_each
from plywise.planning.blockblast.value import BoardValue, rank

DEAD = -1
"""In place of the next board. No move leaves a full one."""


class Recipe(NamedTuple):
    stakes: Stakes
    exploration: float
    tilt: float


class Hands(NamedTuple):
    """One entry for each hand played."""

    board: Words
    next_cost: NDArray[np.float32]
    """The board's expected cost from the next hand alone."""
    best_board: Words
    """What the best plan for one dealt hand leaves, or DEAD."""
    extra_cost: NDArray[np.float32]
    """The cost of a combo that this plan gave up, and that could have been kept."""
    weight: NDArray[np.float32]
    """The hand's fair chance, over the chance with which it was dealt."""

    @staticmethod
    def empty(size: int) -> "Hands":
        words, numbers = np.zeros((2, size), np.int64), np.zeros((3, size), np.float32)
        return Hands(words[0], numbers[0], words[1], numbers[1], numbers[2])


@jit
def play_episode(
    value: BoardValue, pieces: PieceSet, recipe: Recipe, seed: int, out: Hands
) -> None:
    """Fill `out` with hands played on from an empty board, and from another after a death."""
    board = 0
    for index in range(out.board.size):
        luck = mix(seed, index)
        dealer = attend(board, pieces, recipe.tilt, 0.0)
        hand, out.weight[index] = draw_tilted(pieces, dealer, mix(luck, 0))
        out.board[index] = board
        out.next_cost[index] = next_cost(
            board, pieces, recipe.stakes, 256.0, fraction(mix(luck, 3))
        )
        options = rank(value, board, hand, BLOCK, recipe.stakes.lost_combo).boards
        out.best_board[index], out.extra_cost[index] = DEAD, 0
        if options.size == 0:
            board = 0
            continue
        out.best_board[index] = options[0]
        placed = popcount(hand[0]) + popcount(hand[1]) + popcount(hand[2])
        cleared = popcount(options[0]) < popcount(board) + placed
        if recipe.stakes.lost_combo and not cleared and can_clear(board, hand):
            out.extra_cost[index] = recipe.stakes.lost_combo
        explore = fraction(mix(luck, 4)) < recipe.exploration
        board = options[int(fraction(mix(luck, 5)) * options.size) if explore else 0]


def typical_boards(seed: int) -> Words:
    """Boards that a player who only keeps the free cells together would leave."""
    glance, boards = np.zeros(COUNTS, np.float32), [0]
    glance[FREE_PAIRS] = -1
    for index in range(4095):
        found = shortlist(boards[-1], draw_hand(STANDARD, mix(seed, index)), glance, 1, False)[0]
        boards.append(int(found[0]) if found.size else 0)
    words = np.array(boards)
    turn_each(words, np.arange(words.size) % SYMMETRIES)
    return words
