"""Snake's agents: a learned Q-function, and the handwritten yardsticks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble
from plywise.errors import InputError
from plywise.games.snake import Boards, Observation
from plywise.games.snake.rules import (
    CLOCK,
    DOWN,
    FOOD,
    HEAD,
    HEADING,
    LEFT,
    MOVES,
    RIGHT,
    SEED,
    SIZE,
    STRAIGHT,
    TURN_LEFT,
    TURN_RIGHT,
    UP,
    State,
    ahead,
    cell_at,
    coordinates,
    distance,
    is_deadly,
)
from plywise.planning.qfunction import Floats, QFunction, best_actions

Moves = NDArray[np.int64]


class Steering(Protocol):
    @property
    def observation(self) -> Observation | None:
        """What the boards must compute for it."""

    def moves(self, boards: Boards) -> Moves: ...


@dataclass(frozen=True)
class QAgent:
    """Plays the allowed move of the highest learned value, and does nothing else."""

    q: QFunction
    observation: Observation
    size: int
    """Of the board that it was trained on. It plays on any, unless it sees the bare board."""

    def on(self, size: int) -> "QAgent":
        if self.observation is Observation.GRID and size != self.size:
            raise InputError(
                f"this agent sees the bare board, and plays only on {self.size}×{self.size}"
            )
        return self

    def values(self, boards: Boards) -> Floats:
        return self.q(boards.observations)

    def moves(self, boards: Boards) -> Moves:
        return best_actions(self.values(boards), boards.allowed)


@dataclass(frozen=True)
class Yardstick:
    choose: Callable[[State], Moves]
    observation: None = None

    def moves(self, boards: Boards) -> Moves:
        return self.choose(boards.states)


@jit
def _random(states: State) -> Moves:
    moves = np.empty(len(states), np.int64)
    for game in range(len(states)):
        moves[game] = below(scramble(states[game, SEED] + states[game, CLOCK] + 1), MOVES)
    return moves


@jit
def _greedy(states: State) -> Moves:
    """Towards the food, by any move that does not die at once."""
    moves = np.empty(len(states), np.int64)
    for game in range(len(states)):
        state, moves[game], nearest = states[game], STRAIGHT, 2 * states[game, SIZE]
        for move in (STRAIGHT, TURN_LEFT, TURN_RIGHT):
            away = distance(state[SIZE], ahead(state, move), state[FOOD])
            if away < nearest and not is_deadly(state, move):
                moves[game], nearest = move, away
    return moves


@jit
def _cycle(states: State) -> Moves:
    """Round and round a tour of the whole board."""
    moves = np.empty(len(states), np.int64)
    for game in range(len(states)):
        move = (_tour_heading(states[game]) - states[game, HEADING] + STRAIGHT) & 3
        moves[game] = min(move, TURN_RIGHT)  # It may start by facing against the tour.
    return moves


@jit
def _tour_heading(state: State) -> int:
    """To and fro along the rows, and back up the first column."""
    size = state[SIZE]
    x, y = coordinates(size, state[HEAD])
    if x == 0:
        return UP if y else RIGHT
    if size % 2 and y >= size - 2:
        # An odd board has no tour. This one takes the last two rows by columns, and leaves out
        # the corner or the cell diagonal to it, whichever has no food.
        if y == size - 2:
            return LEFT if x % 2 else DOWN
        takes_corner = x == 1 and state[FOOD] == cell_at(size, 0, y)
        return UP if x % 2 and not takes_corner else LEFT
    if y % 2 == 0:
        return RIGHT if x < size - 1 else DOWN
    return LEFT if x > 1 or y == size - 1 else DOWN


YARDSTICKS = {
    "greedy": Yardstick(_greedy),
    "cycle": Yardstick(_cycle),
    "random": Yardstick(_random),
}
