"""Snake as a game for one in the search's protocol. Where the food appears is an event."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.chance import CHANCE
from plywise.compiled.scramble import below
from plywise.games.snake import rules
from plywise.games.snake.boards import Boards
from plywise.games.snake.rules import (
    FOOD,
    HEAD,
    HEADING,
    LENGTH,
    MOVE_NAMES,
    MOVES,
    NO_FOOD,
    OUTCOME,
    PLAYING,
    SEED,
    State,
    cell_at,
    coordinates,
    is_deadly,
    life,
)
from plywise.games.twoplayer import Mask, Planes


def unseeded(states: State) -> State:
    """Boards as the search may see them: with no word of where the next food will be."""
    states = states.copy()
    states[..., SEED] = 0
    return states


class SnakeGame(NamedTuple):
    """The reward is 1 for each food."""

    size: int = 10

    def num_players(self) -> int:
        return 1

    def num_actions(self) -> int:
        return MOVES

    def num_events(self) -> int:
        return self.size**2

    def initial(self) -> State:
        state = unseeded(Boards([0], self.size, None).states[0])
        state[FOOD] = NO_FOOD
        return state

    def to_play(self, state: State) -> int:
        return CHANCE if state[FOOD] == NO_FOOD else 0

    def legal(self, state: State, out: Mask) -> None:
        for move in range(MOVES):
            out[move] = True

    def chances(self, state: State, out: NDArray[np.float64]) -> None:
        for event in range(len(out)):
            is_free = life(state, self.cell_of(event)) <= 0
            out[event] = is_free / (len(out) - state[LENGTH])

    def step(self, state: State, action: int) -> float:
        if state[FOOD] == NO_FOOD:
            state[FOOD] = self.cell_of(action)
            return 0.0
        return 1.0 if rules.crawl(state, action) else 0.0

    def outcome(self, state: State) -> tuple[bool, float]:
        return state[OUTCOME] != PLAYING, 0.0

    def random_move(self, state: State, random: int) -> int:
        """One that does not die at once, if there is one."""
        first = below(random, MOVES)
        for move in range(first, first + MOVES):
            if not is_deadly(state, move % MOVES):
                return move % MOVES
        return first

    def planes_shape(self) -> tuple[int, int, int]:
        return 3, 2 * self.size - 1, 2 * self.size - 1

    def observe(self, state: State, out: Planes) -> None:
        """Around the head, which faces up: free cells, how long the body stays, and the food."""
        head_x, head_y = coordinates(self.size, state[HEAD])
        middle = self.size - 1
        for y in range(self.size):
            for x in range(self.size):
                cell, right, down = cell_at(self.size, x, y), x - head_x, y - head_y
                for _ in range(state[HEADING]):
                    right, down = down, -right
                stays = max(0, life(state, cell))
                out[0, middle + down, middle + right] = stays == 0
                out[1, middle + down, middle + right] = stays / state[LENGTH]
                out[2, middle + down, middle + right] = cell == state[FOOD]
        out[0, middle, middle] = state[LENGTH] / self.size**2
        out[2, middle, middle] = rules.hunger(state)

    def move_name(self, action: int) -> str:
        return MOVE_NAMES[action]

    def event_name(self, event: int) -> str:
        return f"food@{event // self.size + 1}:{event % self.size + 1}"

    def draw(self, state: State) -> str:
        def mark(cell: int) -> str:
            if cell == state[HEAD]:
                return "^>v<"[state[HEADING]]
            return "*" if cell == state[FOOD] else "o" if life(state, cell) > 0 else "."

        rows = np.reshape([mark(self.cell_of(n)) for n in range(self.size**2)], (self.size, -1))
        return "\n".join(map(" ".join, rows))

    def cell_of(self, event: int) -> int:
        return cell_at(self.size, event % self.size, event // self.size)
