"""A lone player's games in training.

They may last for thousands of moves, so each job plays a few moves of many games and hands them on.
There is no opponent to bring up new positions, so some games have a random move now and then.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.position import move_limit
from plywise.games.twoplayer import State
from plywise.planning.search.search import Search, SearchResult

Indices = NDArray[np.int64]
Reals = NDArray[np.float64]

MOVES_IN_A_JOB = 16
GREEDY_SHARE = 0.25
LEAST_EPSILON, MOST_EPSILON = 1e-4, 0.5
"""Each game draws its own. Where a slip is fatal, those that explore much soon make room."""


class Underway(NamedTuple):
    states: State
    moves: Indices
    scores: Reals
    epsilons: Reals
    """The chance of a random move."""

    @classmethod
    def filled(
        cls, begun: "Underway | None", starts: State, rng: np.random.Generator
    ) -> "Underway":
        """As many games as there are `starts`: first those that have begun, and then new ones."""
        count = len(starts)
        epsilons = np.exp(rng.uniform(np.log(LEAST_EPSILON), np.log(MOST_EPSILON), count))
        epsilons *= rng.random(count) >= GREEDY_SHARE
        games = cls(starts.copy(), np.zeros(count, np.int64), np.zeros(count), epsilons)
        for part, old in zip(games, begun or (), strict=False):
            part[: len(old)] = old
        return games

    def explore(
        self, result: SearchResult, states: State, number: int, rng: np.random.Generator
    ) -> Indices:
        """The actions for the job's move `number`, which is played in `states`."""
        if number:  # A game that has come round in a circle would go on doing so.
            self.epsilons[(states == self.states).all(axis=1)] = MOST_EPSILON
        actions = result.actions.copy()
        straying = np.flatnonzero((rng.random(len(actions)) < self.epsilons) & (actions >= 0))
        tried = result.policies[straying] > 0
        actions[straying] = (tried * (1 + rng.random(tried.shape))).argmax(axis=1)
        return actions

    def carried_on(
        self, search: Search, moves: Indices, gained: Reals
    ) -> tuple[Indices, Reals, "Underway"]:
        """The lengths of the games that have ended, the greedy ones' returns, and the others."""
        now = Underway(
            search.forest.states, self.moves + moves, self.scores + gained, self.epsilons
        )
        goes_on = search.is_live & (now.moves < move_limit(search.game))
        returns = now.scores[~goes_on & (now.epsilons == 0)]
        return now.moves[~goes_on], returns, Underway._make(part[goes_on] for part in now)
