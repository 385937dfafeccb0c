"""Reviewing a game: the chance of winning after each move, and what would have been better."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from plywise.games.twoplayer import Position
from plywise.planning.search.analysis import Analysis, Edge, chance

SMALLEST_MISTAKE = 0.05
MISTAKES = 5


class Turn(NamedTuple):
    before: Position
    action: int


class MoveReview(NamedTuple):
    number: int
    """From 1."""
    turn: Turn
    chance: float
    """The first player's chance of winning after the move."""
    loss: float
    """The mover's chance after the search's choice, less their chance after this move."""
    better: list[Edge]
    """The search's choice, and the play that it expects after that."""

    @property
    def move(self) -> str:
        return self.turn.before.game.move_name(self.turn.action)


def review(
    turns: Sequence[Turn], end: Position, analyse: Callable[[list[Position]], Iterable[Analysis]]
) -> Iterable[MoveReview]:
    """Search each position once. The search after a move gives that move's value."""
    analyses = analyse([*(turn.before for turn in turns), end])
    for number, (turn, (here, following)) in enumerate(
        zip(turns, pairwise(analyses), strict=True), 1
    ):
        first = following.value * (1 - 2 * following.position.to_play)
        best, own = here.moves()[0], first * (1 - 2 * turn.before.to_play)
        loss = 0.0 if best.action == turn.action else max(0.0, chance(best.worth) - chance(own))
        yield MoveReview(number, turn, chance(first), loss, here.line(best))


def mistakes(reviews: Sequence[MoveReview]) -> list[MoveReview]:
    """The costliest moves, worst first."""
    worst = sorted(reviews, key=lambda reviewed: -reviewed.loss)[:MISTAKES]
    return [reviewed for reviewed in worst if reviewed.loss >= SMALLEST_MISTAKE]
