"""What the value networks see of a board. Every loop here runs on many boards at once."""

import numpy as np

from plywise.compiled import jit
from plywise.compiled.bits import popcount, shift_right, signed
from plywise.compiled.matmul import BLOCK, Floats, set_lane
from plywise.games.blockblast.board import LEFT_COLUMN, SIZE, TOP_ROW, covering
from plywise.planning.blockblast.lines import at_least, row_counts, transpose
from plywise.planning.blockblast.room import PROBES, Words, describe_room

COUNTS = 20
FREE_PAIRS = 4
"""Which of the counts is the number of places for a domino."""
FIRST_FEATURES = COUNTS + SIZE * SIZE + 2 * SIZE + 2 * PROBES.size
"""Those that the weights of release 0.1 have."""
FEATURES = FIRST_FEATURES + 2 * SIZE + 2 * PROBES.size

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
    _count_by_line(boards, boards, out[row:])
    starts = np.empty((2, BLOCK), np.int64)  # Of the gaps in each row, and in each column.
    for lane in range(BLOCK):
        board = boards[lane]
        starts[0, lane] = ~board & (board << 1 | LEFT_COLUMN)
        starts[1, lane] = ~board & (board << SIZE | TOP_ROW)
    _count_by_line(starts[0], starts[1], out[FIRST_FEATURES:])
    describe_room(boards, out[row + 2 * SIZE :], out[FIRST_FEATURES + 2 * SIZE :])


@jit
def _count_by_line(across: Words, down: Words, out: Floats) -> None:
    """The cells of `across` in each row, and then those of `down` in each column."""
    for line in range(SIZE):
        for lane in range(BLOCK):
            out[line, lane] = popcount(across[lane] >> SIZE * line & TOP_ROW)
        for lane in range(BLOCK):
            out[SIZE + line, lane] = popcount(down[lane] >> line & LEFT_COLUMN)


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
