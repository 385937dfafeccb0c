"""Many games at once, with what a network sees of them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import scramble
from plywise.games.blockblast.board import HAND_SIZE, SIZE, fits
from plywise.games.blockblast.game import (
    ACTIONS,
    BOARD,
    HAND,
    ILLEGAL,
    SEED,
    STATE_SIZE,
    CompiledRules,
    Rules,
    State,
    is_over,
    reset,
    step,
)
from plywise.games.blockblast.pieces import PieceSet
from plywise.games.blockblast.points import Points

Flags = NDArray[np.bool_]
CELLS = SIZE * SIZE
OBSERVATION_SIZE = (1 + HAND_SIZE) * CELLS


class Results(NamedTuple):
    observations: NDArray[np.float32]
    """Four 8×8 planes, flat: the board, then each piece in the top-left corner."""
    legal: NDArray[np.int8]
    lines: NDArray[np.float64]
    over: Flags
    illegal: Flags
    """An illegal action changes nothing and ends the game, so that no agent can repeat it."""


class Games:
    def __init__(self, count: int, rules: Rules) -> None:
        self.states = np.zeros((count, STATE_SIZE), np.int64)
        # Numba takes arrays and plain tuples from Python many times faster than named tuples.
        table = rules.table
        self._table: tuple[Any, Any, int, Any] = (*table.pieces, table.redraws, tuple(table.points))

    def step(self, actions: NDArray[np.int64], restart: Flags) -> Results:
        """Play an action in each game, or begin a new game from the last one's seed."""
        count = len(self.states)
        results = Results(
            np.empty((count, OBSERVATION_SIZE), np.float32),
            np.empty((count, ACTIONS), np.int8),
            np.zeros(count),
            np.empty(count, bool),
            np.empty(count, bool),
        )
        words, chances, redraws, points = self._table
        _step_all(words, chances, redraws, points, self.states, actions, restart, *results)
        return results


@jit
def _step_all(
    words: NDArray[np.int64],
    chances: NDArray[np.float64],
    redraws: int,
    points: Points,
    states: State,
    actions: NDArray[np.int64],
    restart: Flags,
    observations: NDArray[np.float32],
    legal: NDArray[np.int8],
    lines: NDArray[np.float64],
    over: Flags,
    illegal: Flags,
) -> None:
    table = CompiledRules(PieceSet(words, chances), redraws, Points(*points))
    for game in range(len(states)):
        state, cleared = states[game], 0
        if restart[game]:
            reset(table, state, scramble(state[SEED]))
        else:
            cleared = step(table, state, actions[game])
        lines[game], illegal[game] = max(cleared, 0), cleared == ILLEGAL
        over[game] = illegal[game] or is_over(state)
        _spread(state[BOARD], observations[game, :CELLS])
        for slot in range(HAND_SIZE):
            _spread(state[HAND + slot], observations[game, (slot + 1) * CELLS :])
            _spread(fits(state[BOARD], state[HAND + slot]), legal[game, slot * CELLS :])


@jit(inline="always")
def _spread(word: int, out: NDArray[np.float32] | NDArray[np.int8]) -> None:
    for bit in range(CELLS):
        out[bit] = word >> bit & 1
