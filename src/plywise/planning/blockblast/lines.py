"""Which lines a piece could still complete. The searches prune with this."""

from typing import NamedTuple

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit, popcount, shift_right
from plywise.games.blockblast.board import LEFT_COLUMN, SIZE, TOP_ROW, covering, fits, place


class Reach(NamedTuple):
    """The most cells that a piece, or several, can add to one row and to one column."""

    across: int
    down: int


@jit
def transpose(board: int) -> int:
    swap = (board ^ board >> 7) & 0x00AA00AA00AA00AA
    board ^= swap | swap << 7
    swap = (board ^ board >> 14) & 0x0000CCCC0000CCCC
    board ^= swap | swap << 14
    swap = (board ^ board >> 28) & 0x00000000F0F0F0F0
    return board ^ (swap | swap << 28)


@jit
def row_counts(board: int) -> int:
    """The cells taken in each row, one row to a byte."""
    board -= board >> 1 & 0x55 * LEFT_COLUMN
    board = (board & 0x33 * LEFT_COLUMN) + (board >> 2 & 0x33 * LEFT_COLUMN)
    return board + (board >> 4) & 0x0F * LEFT_COLUMN


@jit
def at_least(counts: int, least: int) -> int:
    """The low bit of each byte of `counts` that holds `least` or more."""
    return counts + (64 - least) * LEFT_COLUMN >> 6 & LEFT_COLUMN


@jit
def columns_at_least(board: int, least: int) -> int:
    """The top cell of each column that holds `least` or more."""
    flags = at_least(row_counts(transpose(board)), least)
    return shift_right(flags * 0x0102040810204080, 56)  # One bit from each byte.


@jit
def reach_of(piece: int) -> Reach:
    rows, columns = row_counts(piece), row_counts(transpose(piece))
    across = down = 0
    for least in range(1, SIZE + 1):
        across += at_least(rows, least) != 0
        down += at_least(columns, least) != 0
    return Reach(across, down)


@jit
def together(first: Reach, second: Reach) -> Reach:
    return Reach(first.across + second.across, first.down + second.down)


@jit
def lines_in_reach(board: int, reach: Reach) -> tuple[int, int]:
    """How many lines lack no more cells than `reach`, and the cells that they lack."""
    rows = at_least(row_counts(board), SIZE - reach.across)
    columns = columns_at_least(board, SIZE - reach.down)
    return popcount(rows) + popcount(columns), ~board & (rows * TOP_ROW | columns * LEFT_COLUMN)


@jit
def touching(cells: int, piece: int) -> int:
    """The anchors at which `piece` covers one of `cells`."""
    anchors = 0
    while piece:
        anchors |= covering(cells, lowest_bit(piece))
        piece &= piece - 1
    return anchors


@jit
def clearing_anchors(board: int, piece: int, reach: Reach) -> int:
    """The anchors at which `piece` fits and clears a line."""
    lines, gaps = lines_in_reach(board, reach)
    if lines == 0:
        return 0
    anchors, clearing = fits(board, piece), 0
    if place(board, 0, 0)[1] == 0:  # A line that is full already goes with any move.
        anchors &= touching(gaps, piece)
    while anchors:
        if place(board, piece, lowest_bit(anchors))[1]:
            clearing |= anchors & -anchors
        anchors &= anchors - 1
    return clearing
