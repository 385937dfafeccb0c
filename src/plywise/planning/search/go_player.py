"""Playing Go with good manners: when to pass, when to resign, and which stones are dead."""

from collections.abc import Callable

import numpy as np

from plywise.games.go import board
from plywise.games.go.board import BLACK, EMPTY, WHITE
from plywise.games.go.positions import (
    Count,
    chains,
    count,
    go_of,
    stones_of,
    with_stones,
    with_turn,
)
from plywise.games.position import Position
from plywise.games.twoplayer import Planes
from plywise.planning.search.evaluators import Evaluator, Rollouts
from plywise.planning.search.players import RESIGN, Effort, Positions
from plywise.planning.search.search import Search

SMALL_BOARD = 9
DEAD = 0.3
"""A chain is dead if its points are, on average, this much the opponent's."""
SETTLED = 0.5
NEARLY_ALL = 0.85
"""The share of the points that are settled in a finished game with a seki."""
LOST = -0.9
FULL_ENOUGH = 0.3
"""The share of the board that stones must cover before a game can be called lost."""
COSTLY = 0.5
"""Playing on is worse than a pass if it loses this much value, as in a seki."""
SECOND_THOUGHT = 0.25
"""The share of a move's time that is kept for a search without the pass."""


def ownership(position: Position, evaluator: Evaluator) -> Planes:
    """Each point, from 1 for Black's to −1. It rests on the stones and komi alone."""
    bare = with_stones(Position.start(position.game), stones_of(position))
    # On a large board, a small network misjudges long groups, which rollouts get right.
    evaluators = (
        [evaluator, Rollouts(position.game)] if go_of(position).size > SMALL_BOARD else [evaluator]
    )
    views = [
        each.ownership(with_turn(bare, colour).state) * (1 - 2 * colour)
        for each in evaluators
        for colour in (BLACK, WHITE)
    ]
    return np.mean(views, axis=0).ravel()  # type: ignore[no-any-return]


def final_count(position: Position, evaluator: Evaluator) -> Count:
    """The score once the dead stones are taken off."""
    return _count(position, ownership(position, evaluator))


def _count(position: Position, owners: Planes) -> Count:
    stones, chain = stones_of(position), chains(position)
    held = np.bincount(chain, owners * (1 - 2 * stones))[chain] / np.bincount(chain)[chain]
    return count(position, (stones != EMPTY) & (held < -DEAD))


def _passing_loses(position: Position) -> bool:
    answered = position.after(go_of(position).size ** 2)
    if answered.is_over:
        return answered.result(position.to_play) < 0
    return go_of(position).can_win(answered.state)


class GoPlayer:
    """Plays one game at a time.

    Programs count every stone on the board, so it captures dead stones before it passes. If it is
    `courteous`, as it is with a person, it passes once every point's owner is plain.
    """

    def __init__(
        self, search: Search, evaluator: Evaluator, effort: Effort, courteous: bool = False
    ) -> None:
        self.search, self.evaluator, self.effort, self.courteous = (
            search,
            evaluator,
            effort,
            courteous,
        )

    def choose(self, games: Positions) -> dict[int, int]:
        return {slot: self.move(position, self.effort) for slot, position in games.items()}

    def move(
        self, position: Position, effort: Effort, stop: Callable[[], bool] | None = None
    ) -> int:
        passing, sign = go_of(position).size ** 2, 1 - 2 * position.to_play
        self.search.set_position(position)
        seconds = effort.seconds * (1 - SECOND_THOUGHT)
        result = self.search.run(effort.simulations, seconds, stop)
        action, value = int(result.actions[0]), float(result.values[0])
        if action != passing and value > LOST and not self.courteous:
            return action

        owners, stones = ownership(position, self.evaluator), stones_of(position)
        final = _count(position, owners)
        settled = float((owners * final.owners > SETTLED).mean())
        behind = sign * (owners.sum() - go_of(position).komi) < 0
        winning, is_answer = sign * final.lead > 0, position.state[board.PASSES] > 0
        if self.courteous and settled == 1 and (winning or is_answer):
            return passing
        if value <= LOST and behind and (settled == 1 or (stones != EMPTY).mean() >= FULL_ENOUGH):
            return RESIGN
        if action != passing:
            return action

        if self.courteous:
            must_play, should_play = settled < NEARLY_ALL or not winning, True
        else:
            must_play = _passing_loses(position)
            should_play = bool((final.dead & (stones == 1 - position.to_play)).any())
        if not (must_play or should_play):
            return passing
        other, other_value = self._without_passing(position, effort)
        return other if must_play or other_value > value - COSTLY else passing

    def _without_passing(self, position: Position, effort: Effort) -> tuple[int, float]:
        moves = position.legal()
        position.game.candidates(position.state, moves)  # type: ignore[attr-defined]
        moves[-1] = not moves[:-1].any()
        self.search.set_position(position, moves=moves)
        result = self.search.run(effort.simulations, effort.seconds * SECOND_THOUGHT)
        return int(result.actions[0]), float(result.values[0])
