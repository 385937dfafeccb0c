"""Who owns each point, which stones are dead, and by how much a side leads."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from plywise.games.go import board
from plywise.games.go.board import BLACK, WHITE
from plywise.games.go.planes import WIDE_LEAD
from plywise.games.go.positions import (
    count,
    go_of,
    stones_of,
    with_agreed_lead,
    with_stones,
    with_turn,
)
from plywise.games.go.scoring import Count
from plywise.games.position import Position
from plywise.games.twoplayer import Planes
from plywise.inference.evaluator import NetworkEvaluator
from plywise.planning.go.dead_stones import dead_stones
from plywise.planning.search.analysis import Edge
from plywise.planning.search.evaluators import Evaluator, Rollouts

LARGEST_SMALL_BOARD = 10
SETTLED = 0.5
NEARLY_ALL = 0.85
"""The share of the points that are settled in a finished game with a seki."""
FOLLOWED_MOVES = 6


class Referee:
    """It judges by the shipped network, whoever plays, so that a game has one result."""

    def __init__(self, network: NetworkEvaluator) -> None:
        self._network = network

    def ownership(self, position: Position) -> Planes:
        """Each point, from 1 for Black's to −1. It rests on the stones and komi alone."""
        bare = with_stones(Position.start(position.game), stones_of(position))
        # On a large board, a small network misjudges long groups, which rollouts get right.
        is_large = go_of(position).size > LARGEST_SMALL_BOARD
        judges: list[Evaluator] = [self._network, *([Rollouts(position.game)] if is_large else [])]
        views = [
            each.ownership(with_turn(bare, colour).state) * (1 - 2 * colour)
            for each in judges
            for colour in (BLACK, WHITE)
        ]
        return np.mean(views, axis=0).ravel()  # type: ignore[no-any-return]

    def expected_owners(self, position: Position) -> Planes:
        """The same by the network alone, in a game that goes on."""
        return self._network.ownership(position.state).ravel() * (1 - 2 * position.to_play)

    def count(self, position: Position, owners: Planes | None = None) -> Count:
        """The score once the dead stones are taken off."""
        owners = self.ownership(position) if owners is None else owners
        return count(position, dead_stones(position, owners))

    def between_people(self, position: Position, is_last_word: bool = False) -> Position:
        """The position as people play it: if both now pass, the dead stones come off.

        If the referee has the last word, nothing but a pass is left where every point is settled.
        """
        is_settled = abs(self.expected_owners(position)) > SETTLED
        if is_settled.mean() < NEARLY_ALL and not position.state[board.PASSES]:
            return position
        return with_agreed_lead(
            position, self.count(position).lead, is_last_word and bool(is_settled.all())
        )

    def lead(self, position: Position, line: Sequence[Edge] = ()) -> float:
        """Black's expected lead in points. Along a searched line, each position counts by the
        simulations that ended there."""
        line = line[:FOLLOWED_MOVES]
        ahead = list(accumulate((edge.action for edge in line), Position.after, initial=position))
        visits = [max(1, edge.visits) for edge in line]
        weights = [0, *(max(0, a - b) for a, b in pairwise([*visits, 0]))] if line else [1]
        states = np.stack([each.state for each in ahead])
        leads = self._network.leads(states) * WIDE_LEAD * go_of(position).size ** 2
        for index, each in enumerate(ahead):
            leads[index] = board.lead(each.state) if each.is_over else leads[index]
        return float(np.average(leads * (1 - 2 * states[:, board.TURN]), weights=weights))
