"""The rules, over a flat state array: a few fields, then the board inside a ring of wall.

A cell is named by its index in that array, and holds the time at which the head last entered
it. So a move writes one cell, and the body is the cells that were entered recently enough.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble

State = NDArray[np.int64]

SIZE, HEAD, HEADING, FOOD, LENGTH, CLOCK, HUNGER, OUTCOME, SEED, GRID = range(10)
PLAYING, DIED, WON, STARVED = range(4)
UP, RIGHT, DOWN, LEFT = range(4)
TURN_LEFT, STRAIGHT, TURN_RIGHT = range(3)
MOVE_NAMES = ("left", "straight", "right")
MOVES = len(MOVE_NAMES)

MIN_SIZE, MAX_SIZE = 4, 32
START_LENGTH = 3
NO_FOOD = 0
WALL = 2**30
"""As if entered so far in the future that the tail never leaves it."""


class Rewards(NamedTuple):
    eat_food: float = 10.0
    die: float = -10.0
    step: float = -0.01
    move_towards_food: float = 0.1
    move_away_food: float = -0.1
    hunger: float = 0.0
    """Added to each step without food, times the square of the share of the limit that is used."""


@jit
def stride(size: int) -> int:
    """From row to row. It is odd, so that a cell's parity is its colour on a chessboard."""
    return (size + 1) | 1


def state_length(size: int) -> int:
    return GRID + (size + 2) * stride(size) + 1


@jit
def cell_at(size: int, x: int, y: int) -> int:
    return GRID + (y + 1) * stride(size) + x + 1


@jit
def coordinates(size: int, cell: int) -> tuple[int, int]:
    """x from the left and y from the top."""
    return (cell - GRID) % stride(size) - 1, (cell - GRID) // stride(size) - 1


@jit
def distance(size: int, cell: int, other: int) -> int:
    (x, y), (other_x, other_y) = coordinates(size, cell), coordinates(size, other)
    return abs(x - other_x) + abs(y - other_y)


@jit
def offset(size: int, heading: int) -> int:
    """What one step along `heading`, modulo 4, adds to a cell."""
    return (-stride(size), 1, stride(size), -1)[heading & 3]


@jit
def ahead(state: State, move: int) -> int:
    """The cell that `move` leads to."""
    return int(state[HEAD] + offset(state[SIZE], state[HEADING] + move - STRAIGHT))


@jit
def life(state: State, cell: int) -> int:
    """The moves until the tail has left `cell`: 1 for the tail, and 0 or less for a free cell."""
    return int(state[cell] - state[CLOCK] + state[LENGTH])


@jit
def is_deadly(state: State, move: int) -> bool:
    return life(state, ahead(state, move)) > 1


@jit
def hunger_limit(size: int) -> int:
    return 2 * size * size


@jit
def hunger(state: State) -> float:
    """From 0 after a meal to 1, where the game is cut short."""
    return float(state[HUNGER] / hunger_limit(state[SIZE]))


@jit
def start(state: State, size: int, seed: int) -> None:
    """A snake in the middle, heading right."""
    for cell in range(GRID, state.size):
        state[cell] = WALL
    for y in range(size):
        for x in range(size):
            state[cell_at(size, x, y)] = -WALL
    state[SIZE], state[SEED], state[OUTCOME] = size, seed, PLAYING
    state[HEAD], state[HEADING] = cell_at(size, size // 2, size // 2), RIGHT
    state[LENGTH], state[CLOCK], state[HUNGER] = START_LENGTH, 0, 0
    for age in range(START_LENGTH):
        state[state[HEAD] - age] = -age
    _place_food(state)


@jit
def crawl(state: State, move: int) -> bool:
    """Play a move in a game that has not ended, and say whether it ate. New food is then due.

    A snake that dies stays where it was.
    """
    cell = ahead(state, move)
    if is_deadly(state, move):
        state[OUTCOME] = DIED
        return False
    state[CLOCK] += 1
    state[HEAD], state[cell] = cell, state[CLOCK]
    state[HEADING] = (state[HEADING] + move - STRAIGHT) & 3
    if cell == state[FOOD]:
        state[LENGTH] += 1
        state[HUNGER] = 0
        if state[LENGTH] == state[SIZE] ** 2:
            state[OUTCOME] = WON
        else:
            state[FOOD] = NO_FOOD
        return True
    state[HUNGER] += 1
    if hunger(state) >= 1:
        state[OUTCOME] = STARVED
    return False


@jit
def step(state: State, move: int, rewards: Rewards) -> float:
    """A whole step: the move, new food by the state's seed, and the reward."""
    size, before = state[SIZE], state[HEAD]
    if crawl(state, move):
        if state[FOOD] == NO_FOOD:
            _place_food(state)
        return rewards.eat_food
    if state[OUTCOME] == DIED:
        return rewards.die
    cell = state[HEAD]
    is_nearer = distance(size, cell, state[FOOD]) < distance(size, before, state[FOOD])
    shaping = rewards.move_towards_food if is_nearer else rewards.move_away_food
    return rewards.step + shaping + rewards.hunger * hunger(state) ** 2


@jit
def _place_food(state: State) -> None:
    free = state[SIZE] ** 2 - state[LENGTH]
    to_skip = below(scramble(scramble(state[SEED]) + state[LENGTH]), free)
    for cell in range(GRID, state.size):
        to_skip -= life(state, cell) <= 0
        if to_skip < 0:
            state[FOOD] = cell
            return
