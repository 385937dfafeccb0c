"""Reviewing a game: the chance of winning after each move, and what would have been better."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from plywise.games.position import Position
from plywise.games.twoplayer import events_of, players_of
from plywise.planning.ranking import Appraisal
from plywise.planning.search.analysis import Edge, chance

SMALLEST_MISTAKE = 0.05
MISTAKES = 5
POINTS_IN_A_GAME = 0.6
"""The share of the board whose loss ranks with that of a won game."""


class Turn(NamedTuple):
    before: Position
    action: int


class MoveReview(NamedTuple):
    number: int
    """From 1."""
    turn: Turn
    chance: float
    """The first player's chance of winning after the move; a lone player's expected total."""
    loss: float
    """The mover's chance after the search's choice, less their chance after this move."""
    better: list[Edge]
    """The search's choice, and the play that it expects after that."""
    lead: float | None = None
    """In a game of territory: the first player's expected lead after the move, in points."""
    points: float | None = None
    """What the move lost of that."""

    @property
    def cost(self) -> float:
        """Points count too, so that a mistake shows in a game that is decided already."""
        _, rows, columns = self.turn.before.game.planes_shape()
        return self.loss + (self.points or 0) / (POINTS_IN_A_GAME * rows * columns)

    @property
    def move(self) -> str:
        return self.turn.before.game.move_name(self.turn.action)


def review(
    turns: Sequence[Turn],
    end: Position,
    analyse: Callable[[list[Position]], Iterable[Appraisal]],
    lead_in: Callable[[Appraisal], float | None],
) -> Iterable[MoveReview]:
    """The search after a move gives that move's value. The luck that follows is no part of it."""
    if events_of(end.game):
        positions = [each for before, action in turns for each in (before, before.after(action))]
    else:
        positions = [*(turn.before for turn in turns), end]
    found = pairwise((analysis, lead_in(analysis)) for analysis in analyse(positions))
    pairs = islice(found, 0, None, 2 if events_of(end.game) else 1)
    for number, (turn, ((here, before), (following, lead))) in enumerate(
        zip(turns, pairs, strict=True), 1
    ):
        best, values = here.moves()[0], following.values
        if len(values) == 1:
            first = following.position.score + float(values[0])
            loss = turn.before.score + best.worth - first
        else:
            first = chance(float(values[0]))
            loss = chance(best.worth) - chance(float(values[turn.before.to_play]))
        loss = loss if best.action != turn.action and loss > 0 else 0.0
        points = None
        if before is not None and lead is not None:
            points = max(0.0, (before - lead) * (1 - 2 * best.player)) * (
                best.action != turn.action
            )
        yield MoveReview(number, turn, first, loss, here.line(best), lead, points)


def mistakes(reviews: Sequence[MoveReview]) -> list[MoveReview]:
    """The costliest moves, worst first."""
    worst = sorted(reviews, key=lambda reviewed: -reviewed.cost)[:MISTAKES]
    is_alone = bool(reviews) and players_of(reviews[0].turn.before.game) == 1
    scale = abs(reviews[0].chance) if is_alone else 1
    return [each for each in worst if each.cost > 0 and each.cost >= SMALLEST_MISTAKE * scale]
