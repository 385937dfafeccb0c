"""Playing below full strength, by thinking less and by misjudging a little.

A weak level's moves are those that the network finds natural, so its mistakes are plausible.
"""

from typing import NamedTuple

import numpy as np

from plywise.games.twoplayer import Planes, State
from plywise.planning.search.evaluators import Evaluator, Floats


class Level(NamedTuple):
    simulations: int
    rollouts: int
    """In their place, for a search with no network."""
    whim: float = 0.0
    """Each of the network's choices is played this many times as often as the one before it."""
    is_naive: bool = False
    """Its search is classic, and so has no eye for a win or a loss one move away."""


LEVELS = (
    Level(1, 8, 0.8, is_naive=True),
    Level(1, 14, 0.66, is_naive=True),
    Level(1, 25, 0.5, is_naive=True),
    Level(1, 50, 0.36, is_naive=True),
    Level(1, 100, 0.23, is_naive=True),
    Level(1, 250, 0.11, is_naive=True),
    Level(1, 600),
    Level(32, 1600),
    Level(200, 5000),
    Level(1600, 20_000),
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
