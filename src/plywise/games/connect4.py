"""Connect Four on 7 columns of 6, as a two-player game.

The state is the mover's discs and all the discs, as bits, and the number of moves made. Each
column takes 7 bits from the bottom up. The seventh stays clear, so that no line wraps round.
"""

from typing import NamedTuple

import numpy as np

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble
from plywise.games.twoplayer import Mask, Planes, State, Symmetry

ROWS, COLUMNS = 6, 7
OWN, TAKEN, MOVES = range(3)
COLUMN = (1 << ROWS) - 1
BOTTOM: int = sum(1 << 7 * column for column in range(COLUMNS))
BOARD = BOTTOM * COLUMN


@jit
def _has_four(discs: int) -> bool:
    found = 0
    for step in (1, 6, 7, 8):
        pairs = discs & discs >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


@jit
def _threats(discs: int, taken: int) -> int:
    """The empty cells that would complete a line of `discs`."""
    cells = 0
    for step in (1, 6, 7, 8):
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
        return 8, ROWS, COLUMNS

    def observe(self, state: State, out: Planes) -> None:
        """Each side's discs and threats, the playable cells, odd rows, the mover, and ones."""
        own, taken = state[OWN], state[TAKEN]
        planes = (
            own,
            own ^ taken,
            _threats(own, taken),
            _threats(own ^ taken, taken),
            _playable(taken),
            BOTTOM * 0b010101,
            BOARD * (state[MOVES] & 1),
            BOARD + 0,
        )
        for plane in range(len(planes)):
            for row in range(ROWS):
                for column in range(COLUMNS):
                    out[plane, row, column] = planes[plane] >> 7 * column + ROWS - 1 - row & 1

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
        """Begin with up to 11 random moves, so that self-play meets unusual positions too."""
        for _ in range(below(random, 12)):
            random = scramble(random)
            if not self.can_win(state):
                self.step(state, self.random_move(state, random))

    def mark_columns(self, cells: int, out: Mask) -> None:
        for column in range(COLUMNS):
            out[column] = cells >> 7 * column & COLUMN != 0

    def rows(self, state: State) -> list[str]:
        """The board from the top, with `X` for the first player and `O` for the second."""
        planes = np.zeros(self.planes_shape(), np.float32)
        self.observe(state, planes)
        marks = np.array(list(".OX" if self.to_play(state) else ".XO"))
        return ["".join(row) for row in marks[(planes[0] + 2 * planes[1]).astype(int)]]
