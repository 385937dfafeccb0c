"""Playing below full strength, by thinking less and by misjudging a little.

A weak level's moves are those that the network finds natural, so its mistakes are plausible.
"""

from typing import NamedTuple

import numpy as np

from plywise.games.twoplayer import Game, Planes, State, players_of
from plywise.planning.search.evaluators import Evaluator, Floats


class Level(NamedTuple):
    simulations: int
    rollouts: int
    """In their place, for a search with no network."""
    whim: float = 0.0
    """Each of the network's choices is played this many times as often as the one before it."""
    territory_whim: float = 0.0
    """In its place for a game such as Go, where one point is often nearly as good as the next."""

    @property
    def is_naive(self) -> bool:
        """Its search is classic, and so has no eye for a win or a loss one move away."""
        return self.whim > 0

    def whim_in(self, game: Game) -> float:
        if players_of(game) == 1:
            return 0.0
        return self.territory_whim if hasattr(game, "territory") else self.whim


LEVELS = (
    Level(1, 4, 0.8, 0.78),
    Level(1, 12, 0.62, 0.68),
    Level(1, 35, 0.41, 0.57),
    Level(1, 100, 0.21, 0.44),
    Level(1, 280, 0.08, 0.26),
    Level(1, 450),
    Level(6, 1400),
    Level(16, 4000),
    Level(45, 10_000),
    Level(140, 25_000),
    Level(450, 50_000),
    Level(1600, 100_000),
)


class Whimsical:
    """An evaluator whose highest prior may fall on its second choice, or a later one.

    It goes by their order alone, since one network is far surer of itself than another.
    """

    def __init__(self, evaluator: Evaluator, whim: float, seed: int) -> None:
        self._evaluator, self._whim, self._rng = evaluator, whim, np.random.default_rng(seed)

    def __call__(self, states: State) -> tuple[Floats, Floats]:
        priors, values = self._evaluator(states)
        places = (-priors).argsort(axis=1).argsort(axis=1)
        drawn = self._whim**places * np.exp(self._rng.gumbel(size=priors.shape))
        return (drawn / drawn.sum(axis=1, keepdims=True)).astype(np.float32), values

    def reseed(self, seed: int) -> None:
        self._evaluator.reseed(seed)

    def ownership(self, state: State) -> Planes:
        return self._evaluator.ownership(state)
