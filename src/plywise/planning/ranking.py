"""Agents that value a position's moves with no search: the exact solver, and a Q-function."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from plywise.games.position import Position
from plywise.planning.qfunction import QFunction
from plywise.planning.search.analysis import LONGEST_LINE, Analysis, Edge
from plywise.planning.search.players import Positions
from plywise.planning.search.tree import NONE, ROOT

Reals = NDArray[np.float64]
EXPECTED_OVER = 64
"""Draws of chance, over which a Q-function's values are averaged."""


class Ranked(NamedTuple):
    values: Reals
    """(players,)"""
    actions: list[int]
    """The legal ones, best first."""
    after: Reals
    """(actions, players): the values that each of those gives."""


@runtime_checkable
class Ranker(Protocol):
    def rank(self, position: Position) -> Ranked: ...


class QRanker:
    """For a lone player. Its values are discounted, as it learned them."""

    def __init__(self, q: QFunction) -> None:
        self._q = q

    def rank(self, position: Position) -> Ranked:
        if position.is_over:
            return Ranked(position.payoffs(), [], np.zeros((0, 1)))
        if position.is_chance:
            rng = np.random.default_rng(0)
            ends = [position.after_events(rng) for _ in range(EXPECTED_OVER)]
            values = [self.rank(end).values + end.score - position.score for end in ends]
            return Ranked(np.mean(values, axis=0), [], np.zeros((0, 1)))
        actions = np.array(position.options())
        found = self._q(position.planes().reshape(1, -1))[0, actions].astype(np.float64)
        order = np.argsort(-found, kind="stable")
        return Ranked(found[order[:1]], actions[order].tolist(), found[order, None])


class Ranking:
    """What a `Ranker` says of a position, in the terms of a search's `Analysis`."""

    simulations = 0

    def __init__(self, position: Position, ranker: Ranker) -> None:
        self.position, self.ranker = position, ranker
        self._ranked = ranker.rank(position)
        self.values = self._ranked.values
        self.value = float(self.values[max(position.to_play, 0)])

    def moves(self, node: int = ROOT) -> list[Edge]:
        player, name = self.position.to_play, self.position.game.move_name
        pairs = zip(self._ranked.actions, self._ranked.after[:, player].tolist(), strict=True)
        edges = [Edge(a, name(a), player, 0, 0.0, q, 0.0, NONE, 0, True) for a, q in pairs]
        return edges if node == ROOT else []

    def line(self, edge: Edge) -> list[Edge]:
        """As far as the first event."""
        line, position = [edge], self.position.after(edge.action)
        while len(line) < LONGEST_LINE and not (position.is_over or position.is_chance):
            line.append(Ranking(position, self.ranker).moves()[0])
            position = position.after(line[-1].action)
        return line

    def ownership(self) -> None:
        return None


Appraisal = Analysis | Ranking


class RankingPlayer:
    def __init__(self, ranker: Ranker, rng: np.random.Generator | None = None) -> None:
        """With `rng` it draws among the moves that are as good as the best for every player."""
        self._ranker, self._rng = ranker, rng

    def choose(self, games: Positions) -> dict[int, int]:
        return {slot: self._move(self._ranker.rank(position)) for slot, position in games.items()}

    def _move(self, ranked: Ranked) -> int:
        if self._rng is None:
            return ranked.actions[0]
        equals = np.flatnonzero((ranked.after == ranked.after[0]).all(axis=1))
        return ranked.actions[int(self._rng.choice(equals))]
