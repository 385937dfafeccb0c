"""2048: slide the tiles, and merge equal ones. The reward is the sum of the merged tiles.

Try `plywise train examples/twenty48.py:Twenty48 --minutes 10`.

The state is the 16 cells, each as its tile's power of two or 0, and how many new tiles are due.
"""

from typing import NamedTuple

import numpy as np

import plywise

DUE = 16
MOVES = ("up", "right", "down", "left")
POWERS = 16
GRID = np.arange(16).reshape(4, 4)
LINES = np.array([GRID.T, GRID[:, ::-1], GRID.T[:, ::-1], GRID])
"""For each move, the four lines of cells, with the cell furthest ahead first."""


def can_slide(state, move):
    for line in range(4):
        for place in range(3):
            ahead, tile = state[LINES[move, line, place]], state[LINES[move, line, place + 1]]
            if tile != 0 and (ahead == 0 or ahead == tile):
                return True
    return False


def slide(state, move, line):
    """Returns the sum of the merged tiles."""
    reward = filled = waiting = 0  # `waiting` is the last tile laid, if it may still merge.
    for place in range(4):
        tile = int(state[LINES[move, line, place]])
        state[LINES[move, line, place]] = 0
        if tile != 0 and tile == waiting:
            state[LINES[move, line, filled - 1]] = tile + 1
            reward, waiting = reward + (2 << tile), 0
        elif tile != 0:
            state[LINES[move, line, filled]] = tile
            filled, waiting = filled + 1, tile
    return reward


class Twenty48(NamedTuple):
    def num_players(self):
        return 1

    def num_actions(self):
        return 4

    def num_events(self):
        """Event `2 * cell` is a 2 there, and the next a 4."""
        return 32

    def initial(self):
        return np.array([0] * 16 + [2], np.int8)

    def to_play(self, state):
        return plywise.CHANCE if state[DUE] else 0

    def legal(self, state, out):
        for move in range(4):
            out[move] = can_slide(state, move)

    def chances(self, state, out):
        free = 0
        for cell in range(16):
            free += state[cell] == 0
        for cell in range(16):
            if state[cell] == 0:
                out[2 * cell], out[2 * cell + 1] = 0.9 / free, 0.1 / free

    def step(self, state, action):
        if state[DUE]:
            state[action // 2] = 1 + action % 2
            state[DUE] -= 1
            return 0
        reward = 0
        for line in range(4):
            reward += slide(state, action, line)
        state[DUE] = 1
        return reward

    def outcome(self, state):
        for cell in range(16):
            if state[cell] == 0:
                return False, 0.0
        return not (can_slide(state, 0) or can_slide(state, 1)), 0.0

    def planes_shape(self):
        return POWERS + 6, 4, 4

    def observe(self, state, out):
        """A plane for each size of tile. Six more mark the tiles whose neighbour to the right, or
        below, is half, equal or double."""
        for cell in range(16):
            row, column, tile = cell // 4, cell % 4, state[cell]
            out[min(tile, POWERS - 1), row, column] = 1
            right = state[cell + 1] if column < 3 else 0
            below = state[cell + 4] if row < 3 else 0
            for plane, other in ((POWERS + 1, right), (POWERS + 4, below)):
                if tile != 0 and other != 0 and abs(other - tile) <= 1:
                    out[plane + other - tile, row, column] = 1

    def move_name(self, action):
        return MOVES[action]

    def event_name(self, event):
        """Such as `2@a4`, for a 2 at the top left."""
        cell = event // 2
        return f"{2 << event % 2}@{'abcd'[cell % 4]}{4 - cell // 4}"

    def draw(self, state):
        tiles = [f"{2 ** int(power) if power else '.':>6}" for power in state[:16]]
        return "\n".join("".join(tiles[first : first + 4]) for first in range(0, 16, 4))
