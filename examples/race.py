"""A race with a die, for three or four: Ludo with two runners each, on one straight track.

Roll, and move either runner that far. A runner that lands on a rival's lone runner sends it back
to the start. Passing the last square is home, and the first with both runners home wins.

Try `plywise balance examples/race.py:Race --vary players=3,4`.

The state is each player's two runners, the rear one first; then whose turn it is, and the roll,
which is 0 while the die is in the air.
"""

from typing import NamedTuple

import numpy as np

import plywise

TURN, ROLL = -2, -1
FACES = 6


class Race(NamedTuple):
    players: int = 3
    squares: int = 12

    def num_players(self):
        return self.players

    def num_actions(self):
        return 2

    def num_events(self):
        return FACES

    def initial(self):
        return np.zeros(2 * self.players + 2, np.int8)

    def to_play(self, state):
        return state[TURN] if state[ROLL] else plywise.CHANCE

    def chances(self, state, out):
        for face in range(FACES):
            out[face] = 1 / FACES

    def legal(self, state, out):
        rear, front = state[2 * state[TURN]], state[2 * state[TURN] + 1]
        out[0], out[1] = True, rear < front <= self.squares

    def step(self, state, action):
        if state[ROLL] == 0:
            state[ROLL] = action + 1
            return
        runner = 2 * state[TURN] + action
        state[runner] = square = min(state[runner] + state[ROLL], self.squares + 1)
        for player in range(self.players):
            rear, front = state[2 * player], state[2 * player + 1]
            if player != state[TURN] and square <= self.squares and rear != front:
                rear, front = (0 if rear == square else rear), (0 if front == square else front)
            state[2 * player], state[2 * player + 1] = min(rear, front), max(rear, front)
        if not self.outcome(state)[0]:
            state[TURN], state[ROLL] = (state[TURN] + 1) % self.players, 0

    def outcome(self, state):
        return state[2 * state[TURN]] > self.squares, 0.0

    def payoffs(self, state, out):
        for player in range(self.players):
            out[player] = 1 if player == state[TURN] else -1

    def planes_shape(self):
        """A row for each player, the mover's first, and a column for each square."""
        return 2, self.players, self.squares + 2

    def observe(self, state, out):
        """The runners, and where the roll takes the mover's."""
        for row in range(self.players):
            for runner in range(2):
                square = state[2 * ((state[TURN] + row) % self.players) + runner]
                out[0, row, square] += 1
                if row == 0:
                    out[1, runner, min(square + state[ROLL], self.squares + 1)] = 1

    def move_name(self, action):
        return ("rear", "front")[action]

    def event_name(self, event):
        return str(event + 1)

    def draw(self, state):
        lines = []
        for player in range(self.players):
            counts = np.bincount(state[2 * player : 2 * player + 2], minlength=self.squares + 2)
            start, *track, home = (".o8"[count] for count in counts)
            lines.append(f"{player + 1}  {start} | {' '.join(track)} | {home}")
        if state[ROLL] and not self.outcome(state)[0]:
            lines[state[TURN]] += f"  rolled {state[ROLL]}"
        return "\n".join(lines)
