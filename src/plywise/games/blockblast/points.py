"""Points and combos, as players have worked them out. Versions of the game differ."""

from typing import NamedTuple

from plywise.compiled import jit
from plywise.compiled.bits import popcount


class Points(NamedTuple):
    per_cell: int = 1
    per_clear: tuple[int, int, int, int, int, int] = (10, 20, 60, 120, 200, 300)
    """For 1 to 6 or more lines at once, multiplied by the combo."""
    empty_board: int = 300
    combo_moves: int = 3
    """A clear sets the combo's counter to this plus the pieces left in the hand."""


class Combo(NamedTuple):
    length: int = 0
    counter: int = 0
    """Each move that clears nothing lowers it, and at 0 the combo is lost."""


@jit
def score_move(
    points: Points, combo: Combo, piece: int, lines: int, board_after: int, pieces_left: int
) -> tuple[int, Combo]:
    """The points for a move, and the combo after it."""
    earned = points.per_cell * popcount(piece)
    if lines == 0:
        return earned, Combo(combo.length, combo.counter - 1) if combo.counter > 1 else Combo(0, 0)
    length = combo.length + 1
    earned += length * points.per_clear[min(lines, len(points.per_clear)) - 1]
    if board_after == 0:
        earned += points.empty_board
    return earned, Combo(length, points.combo_moves + pieces_left)
