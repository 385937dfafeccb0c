"""The classic observation: 12 numbers that see one cell ahead."""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.games.snake.rules import (
    FOOD,
    HEAD,
    HEADING,
    LENGTH,
    MOVES,
    SIZE,
    State,
    coordinates,
    is_deadly,
)

SHAPE = (12,)


@jit
def observe(
    states: State, which: NDArray[np.bool_], out: NDArray[np.float32], allowed: NDArray[np.bool_]
) -> None:
    """Head x, y; heading; food dx, dy; danger left, front, right; length. No move is masked."""
    for game in range(len(states)):
        if which[game]:
            state, size = states[game], states[game, SIZE]
            x, y = coordinates(size, state[HEAD])
            food_x, food_y = coordinates(size, state[FOOD])
            out[game, 0], out[game, 1] = x / (size - 1), y / (size - 1)
            for heading in range(4):
                out[game, 2 + heading] = heading == state[HEADING]
            out[game, 6], out[game, 7] = (food_x - x) / size, (food_y - y) / size
            for move in range(MOVES):
                out[game, 8 + move], allowed[game, move] = is_deadly(state, move), True
            out[game, 11] = state[LENGTH] / (size * size)
