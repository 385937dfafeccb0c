"""Evaluators: what gives the search its priors and values. A network is one; see `inference`."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.compiled.lengths import sized, with_length
from plywise.compiled.scramble import scramble
from plywise.games.callouts import buffers_for
from plywise.games.compiling import as_reward, compiled
from plywise.games.playout import draw_event, draw_move
from plywise.games.twoplayer import LONGEST_LIMIT, Game, Planes, State, events_of, players_of

Floats = NDArray[np.float32]

OWNERSHIP_ROLLOUTS = 400


class Evaluate(Protocol):
    def __call__(self, states: State) -> tuple[Floats, Floats]:
        """Priors (positions, actions) and values (positions, values) for unfinished positions.

        The first value is the mover's. In a game with `payoffs` the next players' follow, in turn.
        The search keeps the priors of the moves that it searches, and scales them to sum to 1. One
        row of priors may stand for all the positions. The evaluator may overwrite `states`.
        """


class Evaluator(Evaluate, Protocol):
    """What players and analysts need, beyond what the search does."""

    def reseed(self, seed: int) -> None: ...

    def ownership(self, state: State) -> Planes:
        """For a game with territory: (rows, columns), from −1 to 1 for the mover's cells."""


class Rollouts:
    """Equal priors, and the result of one game of random moves."""

    def __init__(self, game: Game, seed: int = 0) -> None:
        self._game = game
        given, random = buffers_for(game), np.zeros(1, np.int64)
        chances = with_length(given.chances) if events_of(game) else None
        self.room = with_length(given.mask), chances, given.payoffs, players_of(game) == 1, random
        """What `roll_out` needs beside the positions and their values."""
        self._priors = np.ones((1, game.num_actions()), np.float32)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self.room[-1][0] = scramble(seed % 2**63)

    def __call__(self, states: State) -> tuple[Floats, Floats]:
        values = np.empty((len(states), len(self.room[2])), np.float32)
        compiled(roll_out, self._game)(states, self.room, values)
        return self._priors, values

    def ownership(self, state: State) -> Planes:
        """The mean over many rollouts. They have their own seed, so asking twice agrees."""
        game: Any = self._game
        ends = np.tile(state, (OWNERSHIP_ROLLOUTS, 1))
        Rollouts(game)(ends)
        owners = np.zeros((len(ends), *game.planes_shape()[1:]), np.float32)
        for end, owner in zip(ends, owners, strict=True):
            game.territory(end, owner)
            owner *= 1 if game.to_play(end) == game.to_play(state) else -1
        return owners.mean(axis=0)  # type: ignore[no-any-return]


@generic
def roll_out(game: Any, states: State, room: Any, values: Floats) -> None:
    """Play each position to its end, in place. One that does not end has no payoff."""
    mask, chances, payoffs, is_alone, random = room
    bits, count = random[0], len(payoffs)
    for index in range(len(states)):
        state, rewards = states[index], 0.0
        mover = game.to_play(state)
        for player in range(count):
            payoffs[player] = 0.0
        for _ in range(LONGEST_LIMIT):
            if game.outcome(state)[0]:
                game.payoffs(state, payoffs)
                break
            now, bits = bits, scramble(bits)  # A step ahead, so that no branch waits for it.
            action = _draw(game, state, mask, chances, now)
            rewards += as_reward(game.step(state, action))
        if count == 1:
            values[index, 0] = (-payoffs[0] if mover == 1 else payoffs[0]) + is_alone * rewards
        for later in range(count if count > 1 else 0):
            values[index, later] = payoffs[(mover + later) % count]
    random[0] = bits


@generic
def _draw(game: Any, state: State, mask: Any, chances: Any, bits: int) -> int:
    if chances is not None and game.to_play(state) == CHANCE:
        return draw_event(game, state, sized(chances), bits)
    return draw_move(game, state, sized(mask), bits)
