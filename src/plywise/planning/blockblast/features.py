"""What the value networks see of a board. Every loop here runs on many boards at once."""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit, popcount, shift_right, signed
from plywise.compiled.matmul import BLOCK, Floats, set_lane
from plywise.games.blockblast.board import SIZE, covering
from plywise.games.blockblast.pieces import STANDARD
from plywise.planning.blockblast.lines import at_least, row_counts, transpose

Words = NDArray[np.int64]

PROBES = STANDARD.words
"""The room for each standard piece describes a board well, whichever pieces are dealt."""
COUNTS = 20
FREE_PAIRS = 4
"""Which of the counts is the number of places for a domino."""
FEATURES = COUNTS + SIZE * SIZE + 2 * SIZE + 2 * PROBES.size

_RIM = signed(0xFF818181818181FF)
_CORNERS = signed(0x8100000000000081)
_CENTRE = 0x00003C3C3C3C0000


@jit(forceinline=True)
def _counts(board: int) -> tuple[int, ...]:
    """COUNTS figures that take a few instructions each. `free_RxC` holds a block's anchors."""
    free = ~board
    free_1x2, free_2x1 = free & covering(free, 1), free & shift_right(free, 8)
    free_1x3, free_3x1 = free_1x2 & free_1x2 >> 1, free_2x1 & free_2x1 >> 8
    free_1x5, free_5x1 = free_1x3 & free_1x3 >> 2, free_3x1 & free_3x1 >> 16
    free_2x2 = free_1x2 & free_1x2 >> 8
    free_2x3, free_3x2 = free_2x2 & free_2x2 >> 1, free_2x2 & free_2x2 >> 8
    free_3x3 = free_2x3 & free_2x3 >> 8
    in_pairs = free_1x2 | free_1x2 << 1 | free_2x1 | free_2x1 << 8
    in_2x2 = free_2x2 | free_2x2 << 1
    in_3x3 = free_3x3 | free_3x3 << 1 | free_3x3 << 2
    rows, columns = row_counts(board), row_counts(transpose(board))
    return (
        popcount(board),
        popcount(board & _RIM),
        popcount(board & _CORNERS),
        popcount(board & _CENTRE),
        popcount(free_1x2) + popcount(free_2x1),
        popcount(free_1x3) + popcount(free_3x1),
        popcount(free_1x5) + popcount(free_5x1),
        min(popcount(free_1x5), 3) + min(popcount(free_5x1), 3),
        popcount(free_2x2),
        popcount(free_2x3) + popcount(free_3x2),
        popcount(free_3x3),
        min(popcount(free_3x3), 1),
        popcount(in_pairs),
        popcount(in_2x2 | in_2x2 << 8),
        popcount(in_3x3 | in_3x3 << 8 | in_3x3 << 16),
        _lines_with(rows, columns, 1),
        _lines_with(rows, columns, 3),
        _lines_with(rows, columns, 5),
        _lines_with(rows, columns, 6),
        min(_lines_with(rows, columns, 6), 1),
    )


@jit(forceinline=True)
def _lines_with(rows: int, columns: int, least: int) -> int:
    return popcount(at_least(rows, least) | at_least(columns, least) << 1)


@jit
def count_block(boards: Words, out: Floats) -> None:
    """Fill the first COUNTS rows of `out`, for BLOCK boards."""
    for lane in range(BLOCK):
        set_lane(out, lane, _counts(boards[lane]))


@jit
def describe_block(boards: Words, out: Floats) -> None:
    """Fill `out`, of shape (FEATURES, BLOCK), for BLOCK boards."""
    count_block(boards, out)
    row = COUNTS
    for cell in range(SIZE * SIZE):
        for lane in range(BLOCK):
            out[row + cell, lane] = boards[lane] >> cell & 1
    row += SIZE * SIZE
    for line in range(SIZE):
        for lane in range(BLOCK):
            out[row + line, lane] = popcount(boards[lane] >> SIZE * line & 0xFF)
        for lane in range(BLOCK):
            out[row + SIZE + line, lane] = popcount(boards[lane] >> line & 0x0101010101010101)
    _describe_room(boards, out[row + 2 * SIZE :])


@jit(fastmath=True)
def _describe_room(boards: Words, out: Floats) -> None:
    """For each probe, the places where it fits and the cells that those places cover."""
    anchors, covered = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int64)
    for probe in range(PROBES.size):
        for lane in range(BLOCK):
            anchors[lane], covered[lane] = -1, 0
        piece = PROBES[probe]
        while piece:
            for lane in range(BLOCK):
                anchors[lane] &= covering(~boards[lane], lowest_bit(piece))
            piece &= piece - 1
        piece = PROBES[probe]
        while piece:
            for lane in range(BLOCK):
                covered[lane] |= anchors[lane] << lowest_bit(piece)
            piece &= piece - 1
        for lane in range(BLOCK):
            out[2 * probe, lane] = np.sqrt(np.float32(popcount(anchors[lane])))
        for lane in range(BLOCK):
            out[2 * probe + 1, lane] = popcount(covered[lane])


@jit
def describe(boards: Words) -> Floats:
    """The features, of shape (boards, FEATURES), for a multiple of BLOCK boards."""
    features = np.empty((boards.size, FEATURES), np.float32)
    block = np.empty((FEATURES, BLOCK), np.float32)
    for start in range(0, boards.size, BLOCK):
        describe_block(boards[start : start + BLOCK], block)
        for lane in range(BLOCK):
            for index in range(FEATURES):
                features[start + lane, index] = block[index, lane]
    return features
