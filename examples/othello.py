"""Othello: place a disc so that it closes lines of the opponent's, and turn those over.

Try `plywise play examples/othello.py:Othello`, or `--set size=6` for a shorter game.

The state is the cells row by row (0 empty, 1 Black, 2 White), and then whose turn it is.
"""

from typing import NamedTuple

import numpy as np

from plywise.games.twoplayer import Appearance, square_symmetries

TURN = -1
DIRECTIONS = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))


class Othello(NamedTuple):
    size: int = 8

    def num_actions(self):
        """The cells, and then a pass."""
        return self.size**2 + 1

    def initial(self):
        if self.size not in range(4, 27, 2):
            raise ValueError("the size must be even, from 4 to 26")
        board, middle = np.zeros((self.size, self.size), np.int8), self.size // 2
        board[middle - 1 : middle + 1, middle - 1 : middle + 1] = ((2, 1), (1, 2))
        return np.append(board, np.int8(0))

    def to_play(self, state):
        return state[TURN]

    def closed(self, state, cell, player, down, across):
        """How many discs a move at `cell` would turn over in one direction."""
        row, column, count = cell // self.size + down, cell % self.size + across, 0
        while 0 <= row < self.size and 0 <= column < self.size:
            disc = state[row * self.size + column]
            if disc != 2 - player:
                return count if disc != 0 else 0
            row, column, count = row + down, column + across, count + 1
        return 0

    def can_place(self, state, cell, player):
        if state[cell] == 0:
            for down, across in DIRECTIONS:
                if self.closed(state, cell, player, down, across):
                    return True
        return False

    def legal(self, state, out):
        out[-1] = True
        for cell in range(self.size**2):
            out[cell] = self.can_place(state, cell, state[TURN])
            out[-1] &= not out[cell]

    def step(self, state, action):
        player = state[TURN]
        if action < self.size**2:
            for down, across in DIRECTIONS:
                for distance in range(self.closed(state, action, player, down, across) + 1):
                    state[action + distance * (down * self.size + across)] = 1 + player
        state[TURN] = 1 - player

    def outcome(self, state):
        lead = 0
        for cell in range(self.size**2):
            if self.can_place(state, cell, 0) or self.can_place(state, cell, 1):
                return False, 0.0
            if state[cell] != 0:
                lead += 1 if state[cell] == 1 + state[TURN] else -1
        return True, float(np.sign(lead))

    def planes_shape(self):
        return 5, self.size, self.size

    def observe(self, state, out):
        """The mover's discs and the opponent's, where each could play, and the board itself."""
        for cell in range(self.size**2):
            row, column = divmod(cell, self.size)
            for side in range(2):
                player = state[TURN] ^ side
                out[side, row, column] = state[cell] == 1 + player
                out[2 + side, row, column] = self.can_place(state, cell, player)
            out[4, row, column] = 1

    def move_name(self, action):
        row, column = divmod(action, self.size)
        return "pass" if row == self.size else f"{chr(ord('a') + column)}{row + 1}"

    def rows(self, state):
        board = state[:TURN].reshape(self.size, self.size)
        return ["".join(".XO"[disc] for disc in row) for row in board]

    def draw(self, state):
        letters = "   " + " ".join(chr(ord("a") + column) for column in range(self.size))
        rows = (f"{n:2} {' '.join(row)}" for n, row in enumerate(self.rows(state), 1))
        return "\n".join([letters, *rows])

    def appearance(self):
        return Appearance("stones", ("Black (X)", "White (O)"), self.rows)

    def symmetries(self):
        return square_symmetries(self.size, 1)
