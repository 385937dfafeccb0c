"""Placing and clearing, on bitboards.

A board is one signed 64-bit word, with the bit `8 * row + col` set for a taken cell. A piece is
the same, pushed to the top-left corner, and 0 is a used slot. An anchor is the bit at which a
piece's corner lands, so a placed piece is `piece << anchor`.
"""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit, popcount, shift_right

SIZE = 8
HAND_SIZE = 3
USED = 0
TOP_ROW = 0xFF
LEFT_COLUMN = 0x0101010101010101

Cells = NDArray[np.bool_]
Hand = tuple[int, int, int]


@jit
def pack(cells: Cells) -> int:
    """The word for an 8×8 array."""
    word = 0
    for row in range(SIZE):
        for col in range(SIZE):
            word |= (cells[row, col] != 0) << SIZE * row + col
    return word


def unpack(word: int) -> Cells:
    """The 8×8 array for a word."""
    rows = np.array([word], "<i8").view(np.uint8)
    return np.unpackbits(rows, bitorder="little").reshape(SIZE, SIZE).astype(bool)


@jit
def covering(cells: int, cell: int) -> int:
    """The anchors at which the bit `cell` of a piece lands on one of `cells`."""
    return shift_right(cells, cell) & (TOP_ROW >> (cell & 7)) * LEFT_COLUMN


@jit
def fits(board: int, piece: int) -> int:
    """The anchors at which `piece` fits. A used slot fits nowhere."""
    anchors = -1 if piece else 0
    while piece:
        anchors &= covering(~board, lowest_bit(piece))
        piece &= piece - 1
    return anchors


@jit
def clear(board: int) -> tuple[int, int]:
    """Remove all full rows and columns together. Gives the board, and how many there were."""
    rows = board & board >> 1
    rows &= rows >> 2
    rows &= rows >> 4 & LEFT_COLUMN
    columns = board & board >> 32
    columns &= columns >> 16
    columns &= columns >> 8 & TOP_ROW
    return board & ~(rows * TOP_ROW | columns * LEFT_COLUMN), popcount(rows) + popcount(columns)


@jit
def place(board: int, piece: int, anchor: int) -> tuple[int, int]:
    """The board after a legal placement, and the lines that it clears."""
    return clear(board | piece << anchor)


@jit
def others(slot: int) -> tuple[int, int]:
    """The other two slots, in order."""
    return (1 if slot == 0 else 0), (1 if slot == 2 else 2)


@jit
def can_place_all(board: int, hand: Hand) -> bool:
    """Whether some order places a whole hand of three."""
    for slot in range(HAND_SIZE):
        left, right = others(slot)
        anchors = fits(board, hand[slot])
        while anchors:
            after = place(board, hand[slot], lowest_bit(anchors))[0]
            if _can_place_in_turn(after, hand[left], hand[right]):
                return True
            if _can_place_in_turn(after, hand[right], hand[left]):
                return True
            anchors &= anchors - 1
    return False


@jit
def _can_place_in_turn(board: int, first: int, second: int) -> bool:
    anchors = fits(board, first)
    while anchors:
        if fits(place(board, first, lowest_bit(anchors))[0], second):
            return True
        anchors &= anchors - 1
    return False
