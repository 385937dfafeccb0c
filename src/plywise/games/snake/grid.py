"""The bare board, as the snake sees it: turned so that it heads up, with its head in the middle.

Each cell says whether it is free, how long the body stays there, and which way the body runs on.
"""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.games.snake.rules import (
    FOOD,
    HEAD,
    HEADING,
    LENGTH,
    SIZE,
    State,
    cell_at,
    coordinates,
    hunger,
    life,
    offset,
)

Floats = NDArray[np.float32]

FREE, STAY, RUNS_RIGHT, RUNS_AHEAD = range(4)
PLANES = 4
REACH = 2
NEAR = 2 * REACH + 1


def shape(size: int) -> tuple[int]:
    """The cells near the head; all cells; the places of the head, food and tail; and 8 more."""
    return (PLANES * (NEAR**2 + (size + 1) ** 2) + 2 * size + 4 * (2 * size - 1) + 8,)


@jit
def observe(states: State, which: NDArray[np.bool_], out: Floats) -> None:
    for game in range(len(states)):
        if which[game]:
            _observe(states[game], out[game])


@jit(_nrt=False, error_model="numpy")
def _observe(state: State, out: Floats) -> None:
    size, heading, length = state[SIZE], state[HEADING], state[LENGTH]
    ahead, right, last = offset(size, heading), offset(size, heading + 1), size - 1
    corner = cell_at(size, last * (0 < heading < 3), last * (heading > 1))
    head_row, head_column = _place(size, corner, heading, state[HEAD])
    tail = state[HEAD]
    for index in range(len(out)):
        out[index] = 0

    # The whole board wraps round, with one line of wall, which takes a third of the room.
    side, middle = size + 1, size // 2
    for row in range(size):
        for column in range(size):
            cell, down, across = (
                corner - row * ahead + column * right,
                row - head_row,
                column - head_column,
            )
            far = NEAR**2 + _wrapped(down + middle, side) * side + _wrapped(across + middle, side)
            stays = life(state, cell)
            _write(state, cell, ahead, right, stays / length, out[PLANES * far :])
            if abs(down) <= REACH and abs(across) <= REACH:
                near = (down + REACH) * NEAR + across + REACH
                _write(state, cell, ahead, right, 4 / (3 + max(stays, 1)), out[PLANES * near :])
            tail = cell if stays == 1 else tail

    rest = out[PLANES * (NEAR**2 + side**2) :]
    rest[head_row] = rest[size + head_column] = 1
    rest = rest[2 * size :]
    for cell in (state[FOOD], tail):
        row, column = _place(size, corner, heading, cell)
        rest[row - head_row + last] = rest[column - head_column + 3 * last + 1] = 1
        rest = rest[2 * (2 * size - 1) :]
    rest[2 * (head_row % 2) + head_column % 2] = 1
    rest[4], rest[5] = length / size**2, hunger(state)
    rest[6], rest[7] = 1 / (size**2 + 1 - length), 3 / length


@jit(_nrt=False, error_model="numpy")
def _write(state: State, cell: int, ahead: int, right: int, stay: float, out: Floats) -> None:
    if life(state, cell) <= 0:
        out[FREE] = 1
        return
    following = state[cell] + 1
    out[STAY] = stay
    out[RUNS_RIGHT] = int(state[cell + right] == following) - int(state[cell - right] == following)
    out[RUNS_AHEAD] = int(state[cell + ahead] == following) - int(state[cell - ahead] == following)


@jit
def _wrapped(index: int, side: int) -> int:
    return index + side * (int(index < 0) - int(index >= side))


@jit(error_model="numpy")
def _place(size: int, corner: int, heading: int, cell: int) -> tuple[int, int]:
    """A cell's row and column in the turned board, whose top left is `corner`."""
    (x, y), (corner_x, corner_y) = coordinates(size, cell), coordinates(size, corner)
    across, down = abs(x - corner_x), abs(y - corner_y)
    return (down, across) if heading % 2 == 0 else (across, down)
