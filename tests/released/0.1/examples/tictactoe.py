"""Tic-tac-toe. Try `plywise check examples/tictactoe.py:TicTacToe`, then solve, play or train.

The state is the nine cells (0 empty, 1 X, 2 O), and then the number of moves made.
"""

from typing import NamedTuple

import numpy as np

from plywise.games.twoplayer import square_symmetries

MOVES = 9
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class TicTacToe(NamedTuple):
    def num_actions(self):
        return 9

    def initial(self):
        return np.zeros(10, np.int64)

    def to_play(self, state):
        return state[MOVES] % 2

    def legal(self, state, out):
        for cell in range(9):
            out[cell] = state[cell] == 0

    def step(self, state, action):
        state[action] = 1 + self.to_play(state)
        state[MOVES] += 1

    def outcome(self, state):
        for a, b, c in LINES:
            if state[a] != 0 and state[a] == state[b] == state[c]:
                return True, -1.0  # The last mover made this line, so the player to move has lost.
        return state[MOVES] == 9, 0.0

    def planes_shape(self):
        return 3, 3, 3

    def observe(self, state, out):
        """The mover's marks, the opponent's, and the empty cells."""
        for cell in range(9):
            plane = 2 if state[cell] == 0 else (state[cell] - 1) ^ self.to_play(state)
            out[plane, cell // 3, cell % 3] = 1

    def move_name(self, action):
        return "abc"[action % 3] + str(3 - action // 3)

    def draw(self, state):
        marks = [".XO"[mark] for mark in state[:9]]
        rows = [f"{3 - row} {' '.join(marks[3 * row : 3 * row + 3])}" for row in range(3)]
        return "\n".join([*rows, "  a b c"])

    def symmetries(self):
        return square_symmetries(3)
