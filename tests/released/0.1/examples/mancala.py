"""Mancala, by the rules of Kalah. A last seed in your own store earns another turn.

The state is the first player's six pits and store, the second player's, and whose turn it is.
"""

from typing import NamedTuple

import numpy as np

PITS = 6
SIDE = PITS + 1
TURN = 2 * SIDE


def seeds_in_pits(state, player):
    return state[player * SIDE : player * SIDE + PITS].sum()


class Mancala(NamedTuple):
    seeds: int = 4
    """In each pit at the start. `--set seeds=3` changes it."""

    def num_actions(self):
        return PITS

    def initial(self):
        return np.array(([self.seeds] * PITS + [0]) * 2 + [0])

    def to_play(self, state):
        return state[TURN]

    def legal(self, state, out):
        for pit in range(PITS):
            out[pit] = state[state[TURN] * SIDE + pit] > 0

    def step(self, state, action):
        player = state[TURN]
        store, their_store = player * SIDE + PITS, (1 - player) * SIDE + PITS
        place = player * SIDE + action
        in_hand, state[place] = state[place], 0
        while in_hand > 0:
            place = (place + 1) % TURN
            if place != their_store:
                state[place] += 1
                in_hand -= 1
        if place == store:
            return
        opposite = 2 * PITS - place
        if place // SIDE == player and state[place] == 1 and state[opposite] > 0:
            state[store] += 1 + state[opposite]
            state[place] = state[opposite] = 0
        state[TURN] = 1 - player

    def outcome(self, state):
        """When either side is empty, each player keeps the seeds on their own side."""
        if seeds_in_pits(state, 0) > 0 and seeds_in_pits(state, 1) > 0:
            return False, 0.0
        own = seeds_in_pits(state, state[TURN]) + state[state[TURN] * SIDE + PITS]
        return True, float(np.sign(own - self.seeds * PITS))

    def planes_shape(self):
        return 2, 2, SIDE

    def observe(self, state, out):
        """The mover's side above the opponent's: the seeds, and where sowing ends in the store."""
        for row in range(2):
            for pit in range(SIDE):
                seeds = state[(state[TURN] ^ row) * SIDE + pit]
                out[0, row, pit] = seeds / (2 * self.seeds)
                out[1, row, pit] = pit < PITS and seeds % (TURN - 1) == PITS - pit

    def move_name(self, action):
        return str(action + 1)

    def draw(self, state):
        """Each player's pits are numbered from 1, towards that player's store."""
        far = " ".join(f"{seeds:2}" for seeds in state[SIDE : SIDE + PITS][::-1])
        near = " ".join(f"{seeds:2}" for seeds in state[:PITS])
        return f"second [{state[TURN - 1]:2}] {far}\n first      {near} [{state[PITS]:2}]"
