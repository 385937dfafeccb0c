"""Players. One player may play several games, to batch their leaves."""

import math
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from plywise.games.position import Position
from plywise.planning.search.search import UNLIMITED, Search

RESIGN = -2

Positions = Mapping[int, Position]
"""The unfinished positions in which it is a player's turn, by their slot."""


class Effort(NamedTuple):
    """What one move may cost. The search stops at whichever limit comes first."""

    simulations: int = UNLIMITED
    seconds: float = math.inf


class Player(Protocol):
    def choose(self, games: Positions) -> dict[int, int]:
        """A legal action, or `RESIGN`, for each game."""


class RandomPlayer:
    def __init__(self, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)

    def choose(self, games: Positions) -> dict[int, int]:
        return {slot: position.draw_one(self._rng) for slot, position in games.items()}


class SearchPlayer:
    """Plays the search's choice, and keeps the subtree for its next move. Slot n is tree n."""

    def __init__(self, search: Search, effort: Effort, temperature: float = 0.0) -> None:
        self.search, self.effort, self.temperature = search, effort, temperature

    def choose(self, games: Positions) -> dict[int, int]:
        search = self.search
        simulations = np.zeros(len(search.movers), np.int64)
        for slot, position in games.items():
            search.set_position(position, slot)
            simulations[slot] = self.effort.simulations
        result = search.run(simulations, self.effort.seconds * len(games))
        actions = result.sample(self.temperature, search.rng)
        return {slot: int(actions[slot]) for slot in games}
