"""Players of two-player games. One player may sit at several tables, to batch their leaves."""

import math
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from plywise.games.twoplayer import Position
from plywise.planning.search import UNLIMITED, Search

RESIGN = -2

Tables = Mapping[int, Position]
"""The unfinished positions in which it is a player's turn, by the number of their table."""


class Effort(NamedTuple):
    """What one move may cost. The search stops at whichever limit comes first."""

    simulations: int = UNLIMITED
    seconds: float = math.inf


class Player(Protocol):
    def choose(self, tables: Tables) -> dict[int, int]:
        """A legal action, or `RESIGN`, for each table."""


class RandomPlayer:
    def __init__(self, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)

    def choose(self, tables: Tables) -> dict[int, int]:
        moves = {table: np.flatnonzero(position.legal()) for table, position in tables.items()}
        return {table: int(self._rng.choice(legal)) for table, legal in moves.items()}


class SearchPlayer:
    """Plays the search's choice, and keeps the subtree for its next move. Table n is tree n."""

    def __init__(self, search: Search, effort: Effort, temperature: float = 0.0) -> None:
        self.search, self.effort, self.temperature = search, effort, temperature

    def choose(self, tables: Tables) -> dict[int, int]:
        search = self.search
        simulations = np.zeros(len(search.results), np.int64)
        for table, position in tables.items():
            search.set_position(position, table)
            simulations[table] = self.effort.simulations
        verdict = search.run(simulations, self.effort.seconds * len(tables))
        actions = verdict.sample(self.temperature, search.rng)
        return {table: int(actions[table]) for table in tables}
