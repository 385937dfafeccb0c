"""Evaluators: what gives the search its priors and values. A network is one; see `inference`."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.compiled.scramble import below, scramble
from plywise.games.twoplayer import LONGEST_LIMIT, Game, Mask, Planes, State, compiled

Floats = NDArray[np.float32]

OWNERSHIP_ROLLOUTS = 400


class Evaluate(Protocol):
    def __call__(self, states: State) -> tuple[Floats, Floats]:
        """Priors (positions, actions) and values (positions,) for unfinished positions.

        A value is the mover's, from −1 to 1. The search keeps the priors of the moves that it
        searches, and scales them to sum to 1. One row of priors may stand for all the positions.
        The evaluator may overwrite `states`.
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
        self._roll_out = compiled(roll_out, game)
        self._mask = np.zeros(game.num_actions(), np.bool_)
        self._priors = np.ones((1, game.num_actions()), np.float32)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self._random = np.array([scramble(seed % 2**63)])

    def __call__(self, states: State) -> tuple[Floats, Floats]:
        values = np.empty(len(states), np.float32)
        self._roll_out(states, self._mask, self._random, values)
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
def roll_out(game: Any, states: State, mask: Mask, random: State, values: Floats) -> None:
    """Play each position to its end, in place. One that does not end is a draw."""
    bits = random[0]
    for index in range(len(states)):
        state = states[index]
        player, value = game.to_play(state), 0.0
        for _ in range(LONGEST_LIMIT):
            over, result = game.outcome(state)
            if over:
                value = result
                break
            bits = scramble(bits)
            action = game.random_move(state, bits)
            if action < 0:
                game.legal(state, mask)
                action = pick(mask, bits)
            game.step(state, action)
        values[index] = value if game.to_play(state) == player else -value
    random[0] = bits


@generic
def pick(mask: Mask, random: int) -> int:
    """One of the true entries, each as likely as the next."""
    count = 0
    for allowed in mask:
        count += allowed
    skip = below(random, count)
    for action in range(len(mask)):
        skip -= mask[action]
        if skip < 0:
            return action
    raise ValueError("the game is not over, but no move is legal")
