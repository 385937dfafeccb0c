"""The chance that the next hand, from the uniform dealer, cannot be placed or cannot clear."""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit, popcount
from plywise.games.blockblast.board import (
    HAND_SIZE,
    LEFT_COLUMN,
    SIZE,
    TOP_ROW,
    Hand,
    can_place_all,
    fits,
    others,
)
from plywise.games.blockblast.game import draw_three
from plywise.games.blockblast.pieces import PieceSet
from plywise.planning.blockblast.goal import Stakes
from plywise.planning.blockblast.lines import touching

Chances = NDArray[np.float64]


def death_risk(board: int, pieces: PieceSet) -> float:
    """The exact chance that no order places the next hand."""
    return sampled_risk(board, pieces, pieces.chances, 1e30, 0.0, False)


@jit
def next_cost(board: int, pieces: PieceSet, stakes: Stakes, hands: float, phase: float) -> float:
    """The expected cost of the next hand alone, from a sample of `hands`."""
    cost = 0.0
    for failure in range(2 if stakes.lost_combo else 1):
        of_break = failure == 1
        # Pieces with no room end the game. Small pieces clear no line.
        attention = attend(board, pieces, 0.0 if of_break else 1.3, 1.0 if of_break else 0.0)
        risk = sampled_risk(board, pieces, attention, hands, phase, of_break)
        cost += risk * (stakes.lost_combo if of_break else stakes.death)
    return cost


@jit
def sampled_risk(
    board: int, pieces: PieceSet, attention: Chances, hands: float, phase: float, of_break: bool
) -> float:
    """The chance of a hand that cannot be placed or, if `of_break`, of one that cannot clear.

    It tries about `hands` of the possible hands, evenly spaced by `attention`, which is
    a distribution over the pieces. That is unbiased for a `phase` drawn from 0 to 1.
    """
    words, chances = pieces
    risk = 0.0
    for i in range(words.size):
        thirds = 0.0
        for j in range(i + 1):
            pair = 6 * hands * attention[i] * attention[j]
            thirds += attention[j]
            if phase + pair * thirds < 1:  # No hand with this pair is due.
                phase += pair * thirds
                continue
            for k in range(j + 1):
                tried = min(1.0, pair * attention[k])
                phase += tried
                if phase >= 1:
                    phase -= 1
                    hand = words[i], words[j], words[k]
                    if not (can_clear(board, hand) if of_break else can_place_all(board, hand)):
                        orders = 1 if i == k else 3 if i == j or j == k else 6
                        risk += orders * chances[i] * chances[j] * chances[k] / tried
    return min(risk, 1.0)


@jit
def attend(board: int, pieces: PieceSet, to_tight: float, to_small: float) -> Chances:
    """The dealer's chances, tilted towards pieces with little room, and those with few cells."""
    attention = np.empty(pieces.words.size)
    total = 0.0
    for index, piece in enumerate(pieces.words):
        room, cells = 1.0 + popcount(fits(board, piece)), float(popcount(piece))
        attention[index] = pieces.chances[index] * room**-to_tight * cells**-to_small
        total += attention[index]
    for index in range(attention.size):
        attention[index] /= total
    return attention


@jit
def draw_tilted(pieces: PieceSet, attention: Chances, seed: int) -> tuple[Hand, float]:
    """A hand drawn by `attention`, and its fair chance over the chance that it had."""
    words, chances = pieces
    i, j, k = draw_three(attention, seed)
    weight = chances[i] * chances[j] * chances[k] / (attention[i] * attention[j] * attention[k])
    return (words[i], words[j], words[k]), weight


@jit
def can_clear(board: int, hand: Hand) -> bool:
    """Whether some of the hand's pieces can complete a line."""
    for lacking in range(1, SIZE + 1):  # The fullest lines are the likeliest.
        for index in range(SIZE):
            for line in (TOP_ROW << SIZE * index, LEFT_COLUMN << index):
                if popcount(line & ~board) == lacking and _can_fill(board, line, hand):
                    return True
    return False


@jit
def _can_fill(board: int, line: int, hand: Hand) -> bool:
    for slot in range(HAND_SIZE):
        left, right = others(slot)
        anchors = _over_first_gap(board, line, hand[slot])
        while anchors:
            after = board | hand[slot] << lowest_bit(anchors)
            anchors &= anchors - 1
            if not line & ~after or _can_fill_in_turn(after, line, hand[left], hand[right]):
                return True
            if _can_fill_in_turn(after, line, hand[right], hand[left]):
                return True
    return False


@jit
def _can_fill_in_turn(board: int, line: int, first: int, second: int) -> bool:
    anchors = _over_first_gap(board, line, first)
    while anchors:
        after = board | first << lowest_bit(anchors)
        anchors &= anchors - 1
        if not line & ~after:
            return True
        finishes = _over_first_gap(after, line, second)
        while finishes:
            if not line & ~(after | second << lowest_bit(finishes)):
                return True
            finishes &= finishes - 1
    return False


@jit
def _over_first_gap(board: int, line: int, piece: int) -> int:
    """Some piece must cover the line's first gap, so no other placement need be tried."""
    gaps = line & ~board
    return fits(board, piece) & touching(gaps & -gaps, piece)
