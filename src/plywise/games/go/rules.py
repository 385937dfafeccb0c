"""Go with area scoring, positional superko and no suicide, as a two-player game.

Action `row * size + column` counts from the top left, and `size * size` is the pass.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble
from plywise.errors import InputError
from plywise.games.go import board, planes
from plywise.games.twoplayer import Appearance, Mask, Planes, State, Symmetry, square_symmetries

SIZES = range(5, 20)
MAX_KOMI = 400
COLUMNS = "ABCDEFGHJKLMNOPQRST"
COLOURS = ("Black", "White")


class Go(NamedTuple):
    size: int = 9
    komi: float = 7.5

    def num_actions(self) -> int:
        return self.size * self.size + 1

    def initial(self) -> State:
        if self.size not in SIZES:
            raise InputError(f"the size must be from 5 to 19, not {self.size}")
        if not abs(self.komi) <= MAX_KOMI:
            raise InputError(f"komi must be from -{MAX_KOMI} to {MAX_KOMI}, not {self.komi}")
        return board.new_state(self.size, self.komi)

    def legal(self, state: State, out: Mask) -> None:
        board.list_moves(state, out, np.bool_(False))  # type: ignore[arg-type]

    def step(self, state: State, action: int) -> None:
        board.play(state, action)

    def to_play(self, state: State) -> int:
        return int(state[board.TURN])

    def outcome(self, state: State) -> tuple[bool, float]:
        if not board.is_over(state):
            return False, 0.0
        return True, float(np.sign(board.lead(state)))

    def planes_shape(self) -> tuple[int, int, int]:
        return planes.PLANES, self.size, self.size

    def observe(self, state: State, out: Planes) -> None:
        planes.observe(state, out)

    def move_name(self, action: int) -> str:
        row, column = divmod(action, self.size)
        return "pass" if row == self.size else f"{COLUMNS[column]}{self.size - row}"

    def draw(self, state: State) -> str:
        letters = "   " + " ".join(COLUMNS[: self.size])
        rows = (f"{self.size - n:2} {' '.join(row)}" for n, row in enumerate(self.rows(state)))
        return "\n".join([letters, *rows])

    def symmetries(self) -> list[Symmetry]:
        return square_symmetries(self.size, other_actions=1)

    def random_move(self, state: State, random: int) -> int:
        return board.random_move(state, random)

    def candidates(self, state: State, out: Mask) -> None:
        board.list_moves(state, out, np.bool_(True))  # type: ignore[arg-type]

    def can_win(self, state: State) -> bool:
        """Whether answering a pass with a pass wins."""
        return bool(state[board.PASSES] == 1 and board.lead(state) > 0)

    def vary(self, state: State, random: int) -> None:
        _vary(state, random)

    def territory(self, state: State, out: Planes) -> float:
        return planes.territory(state, out)

    def appearance(self) -> Appearance:
        return Appearance("stones", COLOURS, self.rows)

    def stones(self, state: State) -> NDArray[np.int64]:
        """Each point's colour, row by row: `BLACK`, `WHITE` or `EMPTY`."""
        colours = state[board.POINTS : state[board.EMPTY_LIST] : board.FIELDS]
        return colours.compress(colours != board.BORDER)

    def rows(self, state: State) -> list[str]:
        """The board from the top, with `X` for Black and `O` for White."""
        grid = self.stones(state).reshape(self.size, self.size)
        return ["".join("XO."[colour] for colour in row) for row in grid]


@jit
def _vary(state: State, random: int) -> None:
    """Give 3 games in 10 another komi, and 1 in 10 free moves for Black with komi to match."""
    kind, points = below(random, 10), state[board.SIZE] ** 2
    if kind < 4:
        random = scramble(random)
        state[board.KOMI] += (below(random, 33) - 16) * board.KOMI_UNITS // 2
    if kind == 0:
        random = scramble(random)
        for _ in range(1 + below(random, 1 + points // 30)):
            random = scramble(random)
            board.play(state, board.random_move(state, random))
            state[board.TURN] = board.BLACK
            state[board.KOMI] += below(scramble(random + 1), 12) * board.KOMI_UNITS
