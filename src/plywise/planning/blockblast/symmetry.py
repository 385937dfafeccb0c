"""The square's 8 symmetries. Every piece set has them all, so they leave a board's cost alone."""

from plywise.compiled import jit
from plywise.compiled.bits import shift_right
from plywise.games.blockblast.board import LEFT_COLUMN
from plywise.planning.blockblast.lines import transpose
from plywise.planning.blockblast.room import Words

SYMMETRIES = 8


@jit
def turn(board: int, symmetry: int) -> int:
    for _ in range(symmetry >> 1):
        board = _mirror(transpose(board))
    return _mirror(board) if symmetry & 1 else board


@jit
def turn_each(boards: Words, symmetries: Words) -> None:
    for index in range(boards.size):
        boards[index] = turn(boards[index], symmetries[index])


@jit
def _mirror(board: int) -> int:
    for places, row in ((1, 0x55), (2, 0x33), (4, 0x0F)):
        mask = row * LEFT_COLUMN
        board = shift_right(board, places) & mask | (board & mask) << places
    return board
