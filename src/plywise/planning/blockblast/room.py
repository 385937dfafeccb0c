"""The room that a board has for each standard piece, on BLOCK boards at once.

That describes a board well, whichever pieces are dealt. Counts of places go under a square root,
since the difference between none and one matters most.
"""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit, popcount
from plywise.compiled.matmul import BLOCK, Floats
from plywise.games.blockblast.board import LEFT_COLUMN, SIZE, TOP_ROW, covering, fits, place
from plywise.games.blockblast.pieces import STANDARD
from plywise.planning.blockblast.lines import at_least, columns_at_least, row_counts

Words = NDArray[np.int64]

PROBES = STANDARD.words
LONGEST_PROBE = 5
LARGEST_PROBE = 0x070707
FULL = -1


@jit(fastmath=True)
def describe_room(boards: Words, now: Floats, more: Floats) -> None:
    """Each has two rows for a probe. `now` gets its places, and the cells that they cover.

    `more` gets its places that clear a line, and its places once the 3×3 square has had its own.
    """
    work = np.empty((4, BLOCK), np.int64)
    anchors, other, early, late = work[0], work[1], work[2], work[3]
    rows, columns = _lines_lacking(boards)
    _place_largest(boards, early, late)
    for probe in range(PROBES.size):
        piece = PROBES[probe]
        _find_anchors(boards, piece, anchors)
        _count_places(anchors, now[2 * probe])
        _find_covered(anchors, piece, other)
        for lane in range(BLOCK):
            now[2 * probe + 1, lane] = popcount(other[lane])
        _find_clearing(anchors, piece, rows, columns, other)
        _count_places(other, more[2 * probe])
        _find_anchors(early, piece, anchors)
        _find_anchors(late, piece, other)
        for lane in range(BLOCK):
            most = max(np.float32(popcount(anchors[lane])), np.float32(popcount(other[lane])))
            more[2 * probe + 1, lane] = np.sqrt(most)


@jit(forceinline=True, fastmath=True)
def _count_places(anchors: Words, out: Floats) -> None:
    for lane in range(BLOCK):
        out[lane] = np.sqrt(np.float32(popcount(anchors[lane])))


@jit(forceinline=True)
def _find_anchors(boards: Words, piece: int, anchors: Words) -> None:
    for lane in range(BLOCK):
        anchors[lane] = -1
    while piece:
        for lane in range(BLOCK):
            anchors[lane] &= covering(~boards[lane], lowest_bit(piece))
        piece &= piece - 1


@jit(forceinline=True)
def _find_covered(anchors: Words, piece: int, covered: Words) -> None:
    for lane in range(BLOCK):
        covered[lane] = 0
    while piece:
        for lane in range(BLOCK):
            covered[lane] |= anchors[lane] << lowest_bit(piece)
        piece &= piece - 1


@jit(forceinline=True)
def _find_clearing(anchors: Words, piece: int, rows: Words, columns: Words, out: Words) -> None:
    """A piece that fits completes each line to which it brings as many cells as that lacks."""
    for lane in range(BLOCK):
        out[lane] = 0
    left = piece
    while left:
        cell = lowest_bit(left)
        across = rows[popcount(piece & TOP_ROW << (cell & -SIZE))]
        down = columns[popcount(piece & LEFT_COLUMN << cell % SIZE)]
        for lane in range(BLOCK):
            out[lane] |= anchors[lane] & covering(across[lane] | down[lane], cell)
        left &= left - 1


@jit
def _lines_lacking(boards: Words) -> tuple[Words, Words]:
    """By the most cells that they lack: the cells of such rows, and of such columns."""
    lines = np.empty((2, LONGEST_PROBE + 1, BLOCK), np.int64)
    for lacking in range(1, LONGEST_PROBE + 1):
        for lane in range(BLOCK):
            board, least = boards[lane], SIZE - lacking
            lines[0, lacking, lane] = at_least(row_counts(board), least) * TOP_ROW
            lines[1, lacking, lane] = columns_at_least(board, least) * LEFT_COLUMN
    return lines[0], lines[1]


@jit
def _place_largest(boards: Words, early: Words, late: Words) -> None:
    """At its first place and at its last, which between them leave most of the room."""
    for lane in range(BLOCK):
        board = boards[lane]
        early[lane] = late[lane] = FULL
        anchors = fits(board, LARGEST_PROBE)
        if anchors:
            early[lane] = place(board, LARGEST_PROBE, lowest_bit(anchors))[0]
            while anchors & anchors - 1:
                anchors &= anchors - 1
            late[lane] = place(board, LARGEST_PROBE, lowest_bit(anchors))[0]
