"""Matches: an agent takes each seat in turn, from one random opening, against its opponent in all
the other seats."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from plywise.arena.report import GameRecord, Measure
from plywise.arena.statistics import Estimate, mean, rate, total
from plywise.games.position import Position, random_game, winners
from plywise.games.twoplayer import Game, events_of, players_of
from plywise.planning.search.players import RESIGN, Player

ENOUGH_OPENINGS = 1000


@dataclass
class MatchGame:
    """One game, as the first of the match's two players sees it."""

    number: int
    seat: int
    position: Position
    dice: np.random.Generator
    payoffs: NDArray[np.float64] | None = None
    """All 0 in a game that is stopped for its length."""
    resigned: bool = False
    moves: int = 0
    seconds: float = 0.0

    def as_record(self) -> GameRecord:
        assert self.payoffs is not None
        if len(self.payoffs) == 1:
            alone = {"return": self.position.total, "length": self.position.length}
            return GameRecord(alone, self.moves, self.seconds)
        own, won = self.payoffs[self.seat], self.seat in winners(self.payoffs)
        drew = not won and own == self.payoffs.max() and (own == 0 or own > self.payoffs.min())
        score = (1 + np.sign(own - np.delete(self.payoffs, self.seat)).mean()) / 2
        figures = {"wins": won, "losses": not (won or drew), "draws": drew, "elo": float(score)}
        return GameRecord(figures | {f"seat_wins {self.seat + 1}": won}, self.moves, self.seconds)


def elo(scores: Sequence[float]) -> Estimate:
    """The rating difference that scores from 0 to 1 imply. An added draw keeps it finite."""
    share, interval = rate([*scores, 0.5])
    value, low, high = (400 * math.log10(p / (1 - p)) for p in (share, *(interval or ())))
    return Estimate(value, (low, high))


def measures_for(game: Game) -> Mapping[str, Measure]:
    if players_of(game) == 1:
        return {"return": mean, "length": mean}
    seats = {f"seat_wins {seat + 1}": rate for seat in range(players_of(game))}
    return {"elo": elo, "wins": total, "losses": total, "draws": total, **seats}


def dice_for(seed: int) -> np.random.Generator:
    """What chance does in a game. An agent that has the same seed can tell nothing from it."""
    return np.random.default_rng([seed, 1])


def play_match(
    start: Position,
    players: tuple[Player, Player],
    seeds: Sequence[int],
    at_once: int = 1,
    opening: int | None = None,
    max_moves: int | None = None,
) -> Iterator[MatchGame]:
    """Play a game for each seed, `at_once` at a time, and yield each as it ends."""
    game = start.game
    plies, seats = opening_length(game) if opening is None else opening, players_of(game)
    waiting, live = enumerate(seeds), dict[int, MatchGame]()

    def fill(slot: int) -> Iterator[MatchGame]:
        for number, seed in waiting:
            opened = _opening(start, plies, seeds[number - number % seats])
            played = MatchGame(number, number % seats, opened, dice_for(seed))
            _go_on(played, opened, max_moves)
            if played.payoffs is None:
                live[slot] = played
                return
            yield played  # Chance has ended it.

    for slot in range(at_once):
        yield from fill(slot)
    while live:
        for side, player in enumerate(players):
            due = {t: g.position for t, g in live.items() if (g.position.to_play != g.seat) == side}
            started = time.perf_counter()
            actions = player.choose(due) if due else {}
            seconds = time.perf_counter() - started
            for slot, action in actions.items():
                played = live[slot]
                if side == 0:
                    played.moves += 1
                    played.seconds += seconds / len(actions)
                if action == RESIGN:
                    played.resigned = True
                    played.payoffs = np.where(np.arange(seats) == played.position.to_play, -1.0, 1)
                else:
                    _go_on(played, played.position.after(action), max_moves)
                if played.payoffs is not None:
                    yield live.pop(slot)
                    yield from fill(slot)


def opening_length(game: Game) -> int:
    """Random moves enough for many different openings, but under an eighth of a game."""
    if events_of(game) or players_of(game) == 1:
        return 0
    choices = max(2, len(Position.start(game).options()))
    enough = math.ceil(math.log(ENOUGH_OPENINGS, choices))
    *_, last = islice(random_game(game, np.random.default_rng(0)), 8 * enough + 1)
    return max(1, last.length // 8)


def _opening(position: Position, plies: int, seed: int) -> Position:
    game, rng = position.game, np.random.default_rng(seed)
    for _ in range(plies):
        position = position.after_events(rng)
        moves = [action for action in position.options() if game.move_name(action) != "pass"]
        if not moves or (following := position.after(rng.choice(moves))).is_over:
            break
        position = following
    return position


def _go_on(played: MatchGame, position: Position, max_moves: int | None) -> None:
    played.position = position = position.after_events(played.dice)
    if position.is_over:
        played.payoffs = position.payoffs()
    elif position.length >= max_moves if max_moves else position.is_too_long:
        played.payoffs = np.zeros(players_of(position.game))
