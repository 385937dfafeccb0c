"""Pig: roll a die as often as you dare. A 1 loses the turn's points, and holding banks them.

Try `plywise solve examples/pig.py:Pig roll,6,roll,5 --agent exact`.

The state is each player's bank, the turn's points, whose turn it is, and whether the die is in
the air.
"""

from typing import NamedTuple

import numpy as np

import plywise

POINTS, TURN, ROLLING = 2, 3, 4
ROLL, HOLD = 0, 1
FACES = 6


class Pig(NamedTuple):
    goal: int = 100

    def num_actions(self):
        return 2

    def num_events(self):
        return FACES

    def initial(self):
        return np.zeros(5, np.int32)

    def to_play(self, state):
        return plywise.CHANCE if state[ROLLING] else state[TURN]

    def legal(self, state, out):
        out[ROLL] = out[HOLD] = True

    def chances(self, state, out):
        for face in range(FACES):
            out[face] = 1 / FACES

    def step(self, state, action):
        """`action` is the face less one while the die is in the air, and otherwise a move."""
        if state[ROLLING]:
            state[ROLLING] = 0
            state[POINTS] += action + 1
            if action == 0:
                state[POINTS], state[TURN] = 0, 1 - state[TURN]
        elif action == ROLL:
            state[ROLLING] = 1
        else:
            state[state[TURN]] += state[POINTS]
            state[POINTS], state[TURN] = 0, 1 - state[TURN]

    def outcome(self, state):
        return state[state[TURN]] + state[POINTS] >= self.goal, 1.0

    def planes_shape(self):
        return 4, 1, 1

    def observe(self, state, out):
        own, other = state[state[TURN]], state[1 - state[TURN]]
        out[0, 0, 0] = own / self.goal
        out[1, 0, 0] = other / self.goal
        out[2, 0, 0] = (own + state[POINTS]) / self.goal
        out[3, 0, 0] = state[POINTS] / 20

    def move_name(self, action):
        return ("roll", "hold")[action]

    def event_name(self, event):
        return str(event + 1)

    def draw(self, state):
        lines = [f"first  {state[0]:3}", f"second {state[1]:3}"]
        lines[state[TURN]] += f" + {state[POINTS]}"
        return "\n".join(lines)
