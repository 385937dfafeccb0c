"""A lone player's games in training.

They may last for thousands of moves, so each job plays a few moves of many games and hands them on.
There is no opponent to bring up new positions, so some games have a random move now and then.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.position import move_limit
from plywise.games.twoplayer import Game, State, events_of
from plywise.planning.search.search import Search, SearchResult

Indices = NDArray[np.int64]
Reals = NDArray[np.float64]

MOVES_IN_A_JOB = 16
GREEDY_SHARE, GREEDY_SHARE_WITH_CHANCE = 0.25, 0.6
WHIMS = (0.2, 3.0)
MOST_EPSILON = 0.5
FORKED_SHARE = 0.5
"""Of new games, which branch off from one under way. Late positions would else be rare."""


class Underway(NamedTuple):
    states: State
    moves: Indices
    scores: Reals
    whims: Reals
    """Move n is random with the chance whim / n, so that a long game is seldom thrown away."""

    @classmethod
    def filled(
        cls, game: Game, begun: "Underway | None", starts: State, rng: np.random.Generator
    ) -> "Underway":
        """As many games as there are `starts`: first those that have begun, and then new ones."""
        count = len(starts)
        whims = np.exp(rng.uniform(*np.log(WHIMS), count))
        whims *= rng.random(count) >= (
            GREEDY_SHARE_WITH_CHANCE if events_of(game) else GREEDY_SHARE
        )
        games = cls(starts.copy(), np.zeros(count, np.int64), np.zeros(count), whims)
        if begun and (known := len(begun.moves)):
            forked = known + np.flatnonzero(rng.random(count - known) < FORKED_SHARE)
            parents = rng.integers(known, size=len(forked))
            for part, old in zip(games, begun, strict=True):
                part[:known] = old
            games.states[forked], games.moves[forked] = begun.states[parents], begun.moves[parents]
            games.scores[forked] = np.nan  # Theirs is no fair sample.
        return games

    def explore(
        self, result: SearchResult, states: State, number: int, rng: np.random.Generator
    ) -> Indices:
        """The actions for the job's move `number`, which is played in `states`."""
        if number:  # A game that has come round in a circle would go on doing so.
            self.whims[(states == self.states).all(axis=1)] = np.inf
        actions = result.actions.copy()
        epsilons = np.minimum(self.whims / (1 + self.moves + number), MOST_EPSILON)
        straying = np.flatnonzero((rng.random(len(actions)) < epsilons) & (actions >= 0))
        tried = result.policies[straying] > 0
        actions[straying] = (tried * (1 + rng.random(tried.shape))).argmax(axis=1)
        return actions

    def carried_on(
        self, search: Search, moves: Indices, gained: Reals
    ) -> tuple[Indices, Reals, "Underway"]:
        """The lengths of the games that have ended, the greedy ones' returns, and the others."""
        now = Underway(search.forest.states, self.moves + moves, self.scores + gained, self.whims)
        goes_on = search.is_live & (now.moves < move_limit(search.game))
        returns = now.scores[~goes_on & (now.whims == 0) & ~np.isnan(now.scores)]
        return now.moves[~goes_on], returns, Underway._make(part[goes_on] for part in now)
