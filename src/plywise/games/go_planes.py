"""What a network sees of a Go position, and what it learns to predict of the end."""

import numpy as np
from numpy.typing import NDArray

from plywise.games import go_board as board
from plywise.games.go_board import ACTION, BORDER, COLOUR, EMPTY, HEAD, State, neighbours, rule

# A pair is the mover's plane, then the opponent's.
STONES = 0  # A pair.
LIBERTIES = 2  # Three planes: stones whose chain has 1, 2 or 3 liberties.
WOULD_HAVE = 5  # Two pairs: a stone played here would have at most 1, or exactly 2, liberties.
FORBIDDEN, LAST_MOVE, MOVE_BEFORE, AREA, PASSED, KOMI, ON_BOARD = range(9, 16)
PLANES = 16

COUNTED = 4
"""Liberties are counted up to this many. A list holds its length, then its points."""
WIDE_LEAD = 0.25
"""A lead of this share of the board counts as 1, so that komi means the same on any size."""


@rule
def _note(lists: State, row: int, point: int) -> None:
    count = lists[row, 0]
    for index in range(1, count + 1):
        if lists[row, index] == point:
            return
    if count < COUNTED:
        lists[row, 0], lists[row, count + 1] = count + 1, point


@rule
def _liberties_after(state: State, lists: State, point: int, colour: int) -> int:
    """The liberties of a stone played at `point`; each captured neighbour counts as one."""
    own = len(lists) - 1
    lists[own, 0], lists[own, 1] = 1, point
    for near in neighbours(state, point):
        if state[near + COLOUR] == EMPTY:
            _note(lists, own, near)
        elif state[near + COLOUR] != BORDER:
            chain = state[state[near + HEAD] + ACTION]
            if state[near + COLOUR] == colour:
                for index in range(1, lists[chain, 0] + 1):
                    _note(lists, own, lists[chain, index])
            elif lists[chain, 0] == 1:
                _note(lists, own, near)
    return lists[own, 0] - 1  # type: ignore[no-any-return]


@board.allocating
def observe(state: State, out: NDArray[np.float32]) -> None:
    size, mover = state[board.SIZE], state[board.TURN]
    sign = 1 - 2 * mover
    lists = np.zeros((size * size + 1, COUNTED + 1), np.int64)
    for slot in range(state[board.EMPTY_LIST], state[board.EMPTY_LIST] + state[board.EMPTIES]):
        for near in neighbours(state, state[slot]):
            if state[near + COLOUR] < EMPTY:
                _note(lists, state[state[near + HEAD] + ACTION], state[slot])
    owners = board.owners(state)
    komi = -sign * state[board.KOMI] / board.KOMI_UNITS / (WIDE_LEAD * size * size)
    for row in range(size):
        for column in range(size):
            point = board.point_of(state, row * size + column)
            if state[point + COLOUR] == EMPTY:
                out[FORBIDDEN, row, column] = not board.is_legal(state, point)
                for side in range(2):
                    count = _liberties_after(state, lists, point, mover ^ side)
                    out[WOULD_HAVE + side, row, column] = count <= 1
                    out[WOULD_HAVE + 2 + side, row, column] = count == 2
            else:
                out[STONES + (state[point + COLOUR] ^ mover), row, column] = 1
                count = lists[state[state[point + HEAD] + ACTION], 0]
                if 0 < count < COUNTED:
                    out[LIBERTIES + count - 1, row, column] = 1
            out[LAST_MOVE, row, column] = point == state[board.LAST]
            out[MOVE_BEFORE, row, column] = point == state[board.BEFORE_LAST]
            out[AREA, row, column] = sign * owners[row * size + column]
            out[PASSED, row, column] = state[board.PASSES] > 0
            out[KOMI, row, column] = min(max(komi, -4.0), 4.0)
            out[ON_BOARD, row, column] = 1


@board.allocating
def territory(state: State, out: NDArray[np.float32]) -> float:
    size, owners = state[board.SIZE], board.owners(state)
    for action in range(size * size):
        out[action // size, action % size] = owners[action] * (1 - 2 * state[board.TURN])
    return board.lead(state) / (WIDE_LEAD * size * size)  # type: ignore[no-any-return]
