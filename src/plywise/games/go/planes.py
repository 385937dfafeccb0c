"""What a network sees of a Go position, and what it learns to predict of the end."""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.bits import popcount
from plywise.games.go import board, ladders
from plywise.games.go.board import (
    ACTION,
    COLOUR,
    EMPTY,
    FIELDS,
    HEAD,
    NO_POINT,
    SIZE,
    State,
    neighbours,
    rule,
)

# A pair is the mover's plane, then the opponent's.
STONES = 0  # A pair.
LIBERTIES = 2  # Three planes: stones whose chain has 1, 2 or 3 liberties.
WOULD_HAVE = 5  # Two pairs: a stone played here would have at most 1, or exactly 2, liberties.
FORBIDDEN, LAST_MOVE, MOVE_BEFORE, AREA, PASSED, KOMI, ON_BOARD = range(9, 16)
LADDERED = 16  # A pair: stones that a ladder captures.
CATCHES, ESCAPES = 18, 19  # The mover's moves that win a ladder, or get out of one.
PLANES = 20

WIDE_LEAD = 0.25
"""A lead of this share of the board counts as 1, so that komi means the same on any size."""


@rule
def _find_liberties(state: State, liberties: State) -> None:
    """Each chain's liberties as bits, in the row of its head. An empty point's row has itself."""
    for slot in range(state[board.EMPTY_LIST], state[board.EMPTY_LIST] + state[board.EMPTIES]):
        point = state[slot]
        word, bit = state[point + ACTION] >> 6, 1 << (state[point + ACTION] & 63)
        liberties[point // FIELDS, word] = bit
        for near in neighbours(state, point):
            head = state[near + HEAD] * (state[near + COLOUR] < EMPTY)
            liberties[head // FIELDS, word] |= bit
    for word in range(liberties.shape[1]):
        liberties[NO_POINT, word] = 0  # It took the bits that belong to no chain.


@rule
def _liberties_after(state: State, liberties: State, point: int, colour: int) -> int:
    """The liberties of a stone played at `point`; each captured neighbour counts as one."""
    up, left, right, down = neighbours(state, point)
    sources = (
        _source(state, up, colour),
        _source(state, left, colour),
        _source(state, right, colour),
        _source(state, down, colour),
    )
    count = 0
    for word in range(liberties.shape[1]):
        joined = 0
        for source in sources:
            joined |= liberties[source, word]
        count += popcount(joined & ~liberties[point // FIELDS, word])
    for near in (up, left, right, down):
        count += (state[near + COLOUR] == 1 - colour) & board.in_atari(state, state[near + HEAD])
    return count


@rule
def _source(state: State, near: int, colour: int) -> int:
    """The row of the liberties that a new stone gains from a neighbour. It has no branches,
    which would be mispredicted half the time."""
    kind = state[near + COLOUR]
    return (near * (kind == EMPTY) + state[near + HEAD] * (kind == colour)) // FIELDS  # type: ignore[no-any-return]


@board.allocating
def observe(state: State, out: NDArray[np.float32]) -> None:
    liberties = np.zeros((state[board.EMPTY_LIST] // FIELDS, state[SIZE] ** 2 // 64 + 1), np.int64)
    _find_liberties(state, liberties)
    _fill(state, liberties, board.owners(state), out)
    _fill_ladders(state, ladders.new_scratch(state), out)


@rule
def _fill(
    state: State, liberties: State, owners: NDArray[np.int8], out: NDArray[np.float32]
) -> None:
    size, mover = state[SIZE], state[board.TURN]
    sign, passed = 1 - 2 * mover, state[board.PASSES] > 0
    komi = min(max(-sign * state[board.KOMI] / board.KOMI_UNITS / (WIDE_LEAD * size * size), -4), 4)
    for row in range(size):
        first = board.point_of(state, row * size)
        for column in range(size):
            point, planes = first + FIELDS * column, out[:, row, column]
            if state[point + COLOUR] == EMPTY:
                planes[FORBIDDEN] = not board.is_legal(state, point)
                for side in range(2):
                    count = _liberties_after(state, liberties, point, mover ^ side)
                    planes[WOULD_HAVE + side], planes[WOULD_HAVE + 2 + side] = (
                        count <= 1,
                        count == 2,
                    )
            else:
                planes[STONES + (state[point + COLOUR] ^ mover)], count = 1, 0
                for word in liberties[state[point + HEAD] // FIELDS]:
                    count += popcount(word)
                for plane in range(3):
                    planes[LIBERTIES + plane] = count == plane + 1
            planes[LAST_MOVE] = point == state[board.LAST]
            planes[MOVE_BEFORE] = point == state[board.BEFORE_LAST]
            planes[AREA] = sign * owners[row * size + column]
            planes[PASSED], planes[KOMI], planes[ON_BOARD] = passed, komi, 1


@rule
def _fill_ladders(state: State, scratch: ladders.Scratch, out: NDArray[np.float32]) -> None:
    """From the other planes."""
    size, mover = state[SIZE], state[board.TURN]
    for row in range(size):
        first = board.point_of(state, row * size)
        for column in range(size):
            point, planes = first + FIELDS * column, out[:, row, column]
            if (planes[LIBERTIES] or planes[LIBERTIES + 1]) and state[point + HEAD] == point:
                in_atari, side = planes[LIBERTIES] > 0, state[point + COLOUR] ^ mover
                moves = ladders.deciding_moves(scratch, (point - board.POINTS) // FIELDS)
                if in_atari == (moves[0] == ladders.NO_CELL):
                    for _ in range(state[point + board.STONES]):
                        _mark(state, out, LADDERED + side, point)
                        point = state[point + board.NEXT]
                for move in moves:
                    if move != ladders.NO_CELL and in_atari != side:
                        _mark(state, out, CATCHES + in_atari, board.POINTS + FIELDS * move)


@rule
def _mark(state: State, out: NDArray[np.float32], plane: int, point: int) -> None:
    out[plane, state[point + ACTION] // state[SIZE], state[point + ACTION] % state[SIZE]] = 1


@board.allocating
def territory(state: State, out: NDArray[np.float32]) -> float:
    size, owners = state[SIZE], board.owners(state)
    for action in range(size * size):
        out[action // size, action % size] = owners[action] * (1 - 2 * state[board.TURN])
    return board.lead(state) / (WIDE_LEAD * size * size)  # type: ignore[no-any-return]
