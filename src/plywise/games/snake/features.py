"""The rich observation: for each move, numbers that describe the board that it leaves.

They measure and do not judge. Which of them matter, and how, is for the learner to find.
"""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.games.snake.cover import left_over
from plywise.games.snake.doors import NO_DOOR, dead_ends, door
from plywise.games.snake.rules import (
    CLOCK,
    FOOD,
    GRID,
    HEADING,
    HUNGER,
    LENGTH,
    MOVES,
    SIZE,
    STRAIGHT,
    WALL,
    State,
    ahead,
    distance,
    hunger,
    hunger_limit,
    is_deadly,
    offset,
    stride,
)
from plywise.games.snake.surveys import Cells, arrivals, beside, paths, rooms

SHAPE = (MOVES, 68)
FULLNESS, HAS_HOLES, IS_CUT_OFF = range(3)
"""The first numbers. A hole is a free cell that the snake's shape leaves no way to fill. The head
is cut off if no shortest path meets the tail in time, or if new food could spoil the best one."""
Floats = NDArray[np.float32]


@jit
def observe(
    states: State,
    which: NDArray[np.bool_],
    out: Floats,
    allowed: NDArray[np.bool_],
    matchings: Cells,
) -> None:
    """A move that dies at once gets zeros, and is masked unless every move does."""
    scratch = np.empty((4, states.shape[1]), np.int64)
    for game in range(len(states)):
        if which[game]:
            state = states[game]
            is_doomed = is_deadly(state, 0) and is_deadly(state, 1) and is_deadly(state, 2)
            for move in range(MOVES):
                allowed[game, move] = is_doomed or not is_deadly(state, move)
                if is_deadly(state, move):
                    for index in range(SHAPE[1]):
                        out[game, move, index] = 0
                else:
                    _describe(state, move, out[game, move], matchings[game], scratch)


@jit(error_model="numpy")
def _squash(count: float, scale: float) -> float:
    """Between −1 and 1, and most sensitive where `count` is within `scale` of zero."""
    return count / (abs(count) + scale)


@jit(error_model="numpy", _nrt=False)
def _describe(state: State, move: int, out: Floats, matching: Cells, scratch: Cells) -> None:
    life, first, second, third = scratch[0], scratch[1], scratch[2], scratch[3]
    size, row, head, food = state[SIZE], stride(state[SIZE]), ahead(state, move), state[FOOD]
    cells, length = size * size, state[LENGTH] + (head == food)
    free, hungry = cells - length, 1.0 * (head != food)
    departed = state[CLOCK] + 1 - length
    for cell in range(len(life)):
        life[cell] = max(state[cell] - departed, 0) if cell >= GRID else WALL
    life[head] = length

    same, other = left_over(life, head, row, first, matching, second, third)
    room = rooms(life, head, food, row, first, second)
    path = paths(life, head, food, row, first, second)
    blind = dead_ends(life, head, row, first)
    food_door = door(life, food, row) if hungry else NO_DOOR
    time = arrivals(life, head, food, row, free, first, second, third)
    tail, mean_time = third[1], time.total / max(free, 1)
    food_time = time.food if hungry else mean_time
    hunger_at_food, limit = state[HUNGER] + food_time, hunger_limit(size)

    soonest = next_soonest = cells
    food_exits = 0
    for cell in beside(food, row):
        food_exits += life[cell] == 0
        soonest, next_soonest = (
            min(soonest, life[cell]),
            min(next_soonest, max(soonest, life[cell])),
        )

    heading = state[HEADING] + move - STRAIGHT
    forward, aside = head + offset(size, heading), offset(size, heading + 1)
    front, left, right = life[forward], life[head - aside], life[head + aside]

    board = (
        length / cells,
        1.0 * (same + other + blind.shut_off > 0),
        1.0 * (path.lead < 0 or (path.lead == 0 and path.exposed > 0)),
        _squash(free, 6),
        hungry * hunger(state),
        hungry * _squash(max(state[HUNGER] - length, 0), size),
        _squash(same, 1),
        _squash(other, 1),
        1.0 * (same + other == 0),
        _squash(same + other, 4),
        _squash(room.number, 3),
        _squash(room.odd - (free & 1), 2),
        _squash(room.dead_ends, 3),
        room.corridors / (free + size),
        _squash(room.edges, 6 * size),
        _squash(room.total_wait / max(free, 1), cells / 4),
        _squash(mean_time, size),
        # The head's room
        room.reach / max(free, 1),
        _squash(free - room.reach, 4),
        _squash(room.reach, 4),
        1.0 * (room.head_opens == 1),
        _squash(room.head_opens, size),
        1.0 * (room.head_slack >= 0),
        _squash(room.head_slack, 2),
        _squash(room.head_slack, size),
        _squash(time.tail, size),
        1.0 * (path.lead >= 0),
        _squash(path.lead, 2),
        _squash(path.lead, size),
        _squash(distance(size, head, tail), size),
    )
    meal = (
        1 - hungry,
        1.0 * (path.food > 0),
        _squash(path.food, size),
        _squash(room.food_cells, 3),
        hungry * room.food_opens / cells,
        hungry * _squash(room.food_cells + time.food - room.food_opens, 3),
        _squash(food_time, 3 * size),
        _squash(food_time, 3),
        hungry * _squash(time.food_slack, 3),
        distance(size, head, food) / (2 * size),
        hungry * food_exits / 4,
        1.0 * (path.lead == 0 and path.exposed > 0),
        (path.lead == 0) * _squash(path.exposed, 1 + free / 10),
        (path.lead == 1) * _squash(path.exposed, 1 + free / 10),
        hungry * _squash(next_soonest - time.food, 3),
        hungry * next_soonest / cells,
        hungry * soonest / cells,
        hungry * _squash(room.food_opens - time.food, size),
        _squash(limit - hunger_at_food, size) if hungry else 1.0,
        hungry * min(hunger_at_food / limit, 1.0),
        hungry * _squash(max(hunger_at_food + length - limit, 0), 3),  # No time for another lap.
    )
    around = (  # The same for a mirror image.
        1.0 * (move == STRAIGHT),
        1.0 * (state[CLOCK] - state[head] <= state[HUNGER]),  # Here before, since the last meal.
        1.0 * (front == 0),
        1.0 * (front > cells),
        min(front, cells) / cells,
        ((left == 0) + (right == 0)) / 2,
        1.0 * (max(left, right) > cells),
        min(left, right, cells) / cells,
        min(max(left, right), cells) / cells,
        ((life[forward - aside] == 0) + (life[forward + aside] == 0)) / 2,
    )
    doors = (
        _squash(blind.in_reach, 1),
        _squash(blind.shut_off, 1),
        _squash(blind.deep, 1),
        1.0 * (same + other + blind.shut_off + blind.in_reach == 0),
        1.0 * (food_door != NO_DOOR),
        food_door / cells,
        (food_door != NO_DOOR) * _squash(food_door - time.food, 3),
    )
    numbers = board + meal + around + doors
    for index in range(len(numbers)):
        out[index] = numbers[index]
