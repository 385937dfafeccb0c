"""A board with a hand, and what each move does to it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plywise.compiled.bits import signed
from plywise.errors import InputError
from plywise.games.blockblast.board import (
    HAND_SIZE,
    SIZE,
    USED,
    Cells,
    Hand,
    fits,
    pack,
    place,
    unpack,
)
from plywise.games.blockblast.pieces import STANDARD, piece_word
from plywise.games.blockblast.points import Combo, Points, score_move

HandLike = Sequence[ArrayLike | None]
"""Three slots. Each is an index into `PIECES` or a 2-D shape; negative or None when used."""

MAX_COMBO = 1_000_000_000

_STANDARD_WORDS: list[int] = STANDARD.words.tolist()
_BOOLEANS, _SHAPE = np.dtype(bool), (SIZE, SIZE)
_INTEGERS = (int, np.integer)


class Move(NamedTuple):
    slot: int
    row: int
    col: int

    @property
    def anchor(self) -> int:
        return self.row * SIZE + self.col

    @property
    def action(self) -> int:
        """The move as one number from 0 to 191, in (slot, row, col) order."""
        return self.slot * SIZE * SIZE + self.anchor

    @staticmethod
    def from_action(action: int) -> "Move":
        return MOVES[action]


MOVES = tuple(Move(*move) for move in np.ndindex(HAND_SIZE, SIZE, SIZE))


class Step(NamedTuple):
    before: "Puzzle"
    move: Move
    lines: int
    points: int
    after: "Puzzle"

    @property
    def placed(self) -> int:
        """The cells that the piece covered."""
        return signed(self.before.hand[self.move.slot] << self.move.anchor)

    @property
    def cleared(self) -> int:
        """The cells of the lines that went."""
        return (self.before.board | self.placed) & ~self.after.board


def earnings(steps: Sequence[Step]) -> tuple[int, int]:
    """The lines and the points of them all."""
    return sum(step.lines for step in steps), sum(step.points for step in steps)


class Puzzle(NamedTuple):
    board: int
    hand: Hand
    combo: Combo = Combo()

    @staticmethod
    def from_arrays(board: ArrayLike, hand: HandLike) -> "Puzzle":
        return Puzzle(pack(board_cells(board)), hand_words(hand))

    @property
    def pieces_left(self) -> int:
        return HAND_SIZE - self.hand.count(USED)

    def with_combo(self, length: int, counter: int | None = None) -> "Puzzle":
        """Unless a `counter` says otherwise, the combo needs a clear before this hand ends."""
        if not 0 <= length <= MAX_COMBO:
            raise InputError(f"the combo must be from 0 to {MAX_COMBO:,}, not {length}")
        combo = Combo(int(length), counter or self.pieces_left) if length else Combo()
        return self._replace(combo=combo)

    def legal_moves(self) -> list[Move]:
        anchors = [unpack(fits(self.board, piece)) for piece in self.hand]
        return [MOVES[action] for action in np.flatnonzero(anchors)]

    def has_full_plan(self) -> bool:
        """Whether some order places every piece that is left."""
        following = (self.play(move).after for move in self.legal_moves())
        return not self.pieces_left or any(position.has_full_plan() for position in following)

    def play(self, move: tuple[int, int, int], points: Points = Points()) -> Step:
        slot, row, col = move = Move(*map(int, move))
        if not (0 <= slot < HAND_SIZE and self.hand[slot] != USED):
            raise InputError("there is no piece in that slot")
        piece = self.hand[slot]
        if not (0 <= row < SIZE and 0 <= col < SIZE and fits(self.board, piece) >> move.anchor & 1):
            raise InputError("the piece does not fit there")
        board, lines = place(self.board, piece, move.anchor)
        earned, combo = score_move(points, self.combo, piece, lines, board, self.pieces_left - 1)
        first, second, third = (USED if i == slot else word for i, word in enumerate(self.hand))
        return Step(self, move, lines, earned, Puzzle(board, (first, second, third), combo))

    def replay(self, moves: Iterable[Move], points: Points = Points()) -> list[Step]:
        steps: list[Step] = []
        for move in moves:
            steps.append((steps[-1].after if steps else self).play(move, points))
        return steps


def board_cells(board: ArrayLike) -> Cells:
    cells = np.asarray(board)
    if cells.dtype is _BOOLEANS and cells.shape == _SHAPE:
        return cells
    if cells.shape != _SHAPE or cells.dtype.kind not in "biuf":
        raise InputError(
            f"a board must be 8×8 booleans or numbers, not {cells.shape} {cells.dtype}"
        )
    return cells.astype(bool)


def hand_words(hand: HandLike) -> Hand:
    if len(hand) != HAND_SIZE:
        raise InputError(f"a hand has {HAND_SIZE} slots, not {len(hand)}")
    # NumPy's scalars are several times slower than Python's.
    first, second, third = hand.tolist() if isinstance(hand, np.ndarray) else hand
    return _slot_word(first), _slot_word(second), _slot_word(third)


def _slot_word(slot: ArrayLike | None) -> int:
    if not isinstance(slot, _INTEGERS):
        return USED if slot is None else piece_word(slot)
    if slot >= len(_STANDARD_WORDS):
        raise InputError(f"there is no piece {slot}; the last is {len(_STANDARD_WORDS) - 1}")
    return USED if slot < 0 else _STANDARD_WORDS[slot]
