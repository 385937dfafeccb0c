"""Connect Four on 7 columns of 6, as a two-player game.

The state is the mover's discs and all the discs, as bits, and the number of moves made. Each
column takes 7 bits from the bottom up. The seventh stays clear, so that no line wraps round.
"""

from typing import NamedTuple

import numpy as np

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble
from plywise.games.twoplayer import Appearance, Mask, Planes, State, Symmetry

ROWS, COLUMNS = 6, 7
OWN, TAKEN, MOVES = range(3)
PLANES = 16
COLUMN = (1 << ROWS) - 1
BOTTOM: int = sum(1 << 7 * column for column in range(COLUMNS))
BOARD = BOTTOM * COLUMN
ODD_ROWS = BOTTOM * 0b010101
STEPS = (1, 6, 7, 8)
"""From one cell of a line to the next: up, the two diagonals, and across."""


@jit
def _has_four(discs: int) -> bool:
    found = 0
    for step in STEPS:
        pairs = discs & discs >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


@jit
def _threats(discs: int, taken: int) -> int:
    """The empty cells that would complete a line of `discs`."""
    cells = 0
    for step in STEPS:
        before, after = discs << step, discs >> step
        cells |= before & discs << 2 * step & (discs << 3 * step | after)
        cells |= after & discs >> 2 * step & (discs >> 3 * step | before)
    return cells & BOARD & ~taken


@jit
def _playable(taken: int) -> int:
    return taken + BOTTOM & BOARD


@jit
def _sensible(own: int, taken: int) -> int:
    """A winning move; or else the moves that do not lose at once; or else a block; or any."""
    playable, threats = _playable(taken), _threats(own ^ taken, taken)
    if playable & _threats(own, taken):
        return playable & _threats(own, taken)
    moves = playable & threats or playable
    return moves & ~(threats >> 1) or moves


@jit
def _on_lines(room: int, discs: int) -> int:
    """The cells of each line of four that lies in `room` and holds at least two of `discs`."""
    cells = 0
    for step in STEPS:
        a, b, c, d = discs, discs >> step, discs >> 2 * step, discs >> 3 * step
        pairs = room & room >> step
        starts = pairs & pairs >> 2 * step & (a & b | c & d | (a | b) & (c | d))
        halves = starts | starts << step
        cells |= halves | halves << 2 * step
    return cells


@jit
def _prospects(own: int, taken: int, rows: int) -> tuple[int, int, int, int, int, int]:
    """One side's discs and threats; its open lines, those with two discs, and those that need
    only its own `rows` or only the others.

    When a column fills by turns, the first player gets the odd rows and the second the even. So
    no line is open above an opponent's threat in their rows, or above a threat that both share.
    """
    threats = _threats(own, taken)
    roof, free = _threats(own ^ taken, taken) & (~rows | threats), BOARD & ~taken
    for _ in range(ROWS - 1):
        roof = roof << 1 & BOARD
        free &= ~roof
    return (
        own,
        threats,
        _on_lines(own | free, -1),
        _on_lines(own | free, own) & free,
        _on_lines(own | free & rows, -1),
        _on_lines(own | free & ~rows, -1),
    )


class ConnectFour(NamedTuple):
    def num_actions(self) -> int:
        return COLUMNS

    def initial(self) -> State:
        return np.zeros(3, np.int64)

    def legal(self, state: State, out: Mask) -> None:
        self.mark_columns(_playable(state[TAKEN]), out)

    def step(self, state: State, action: int) -> None:
        state[OWN] ^= state[TAKEN]
        state[TAKEN] |= state[TAKEN] + (1 << 7 * action)
        state[MOVES] += 1

    def to_play(self, state: State) -> int:
        return int(state[MOVES] & 1)

    def outcome(self, state: State) -> tuple[bool, float]:
        if _has_four(state[OWN] ^ state[TAKEN]):
            return True, -1.0
        return state[MOVES] == ROWS * COLUMNS, 0.0

    def planes_shape(self) -> tuple[int, int, int]:
        return PLANES, ROWS, COLUMNS

    def observe(self, state: State, out: Planes) -> None:
        """The mover's prospects and the opponent's, the mover's rows, the moves, and ones."""
        own, taken, rows = state[OWN], state[TAKEN], ODD_ROWS << (state[MOVES] & 1)
        planes = (
            _prospects(own, taken, rows)
            + _prospects(own ^ taken, taken, ~rows)
            + (rows, _playable(taken), _sensible(own, taken), BOARD + 0)
        )
        for plane in range(PLANES):
            cells = planes[plane]
            for row in range(ROWS):
                for column in range(COLUMNS):
                    out[plane, row, column] = cells >> 7 * column + ROWS - 1 - row & 1

    def move_name(self, action: int) -> str:
        return str(action + 1)

    def draw(self, state: State) -> str:
        return "\n".join(" ".join(row) for row in [*self.rows(state), "1234567"])

    def symmetries(self) -> list[Symmetry]:
        cells = np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS)
        return [(cells[:, ::-1].ravel(), np.arange(COLUMNS)[::-1])]

    def random_move(self, state: State, random: int) -> int:
        while state[TAKEN] >> 7 * below(random, COLUMNS) + ROWS - 1 & 1:
            random = scramble(random)
        return below(random, COLUMNS)

    def candidates(self, state: State, out: Mask) -> None:
        self.mark_columns(_sensible(state[OWN], state[TAKEN]), out)

    def can_win(self, state: State) -> bool:
        return _playable(state[TAKEN]) & _threats(state[OWN], state[TAKEN]) != 0

    def vary(self, state: State, random: int) -> None:
        """Begin with random moves, so that self-play meets unusual positions too."""
        for _ in range(below(random, 12 if random & 3 else 24)):
            if self.can_win(state):
                break
            moves, column = _sensible(state[OWN], state[TAKEN]), COLUMNS
            while not moves >> 7 * column & COLUMN:
                random = scramble(random)
                column = below(random, COLUMNS)
            self.step(state, column)

    def appearance(self) -> Appearance:
        return Appearance("discs", ("Red (X)", "Yellow (O)"), self.rows, self.fours)

    def fours(self, state: State) -> list[int]:
        marks, cells = "".join(self.rows(state)), np.arange(ROWS * COLUMNS).reshape(ROWS, -1)
        slopes = [
            board.diagonal(k) for board in (cells, cells[::-1]) for k in range(1 - ROWS, COLUMNS)
        ]
        runs = [
            line[n : n + 4] for line in (*cells, *cells.T, *slopes) for n in range(len(line) - 3)
        ]
        won = (run for run in runs if "".join(marks[cell] for cell in run) in ("XXXX", "OOOO"))
        return sorted({int(cell) for run in won for cell in run})

    def mark_columns(self, cells: int, out: Mask) -> None:
        for column in range(COLUMNS):
            out[column] = cells >> 7 * column & COLUMN != 0

    def rows(self, state: State) -> list[str]:
        """The board from the top, with `X` for the first player and `O` for the second."""
        bits = 7 * np.arange(COLUMNS) + np.arange(ROWS)[::-1, None]
        marks = np.array(list(".XO" if self.to_play(state) else ".OX"))
        discs = (state[TAKEN] >> bits & 1) + (state[OWN] >> bits & 1)
        return ["".join(row) for row in marks[discs]]
