"""Matches between two players: pairs of games from one random opening, with colours swapped."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from plywise.arena.report import GameRecord
from plywise.arena.statistics import Estimate, rate, total
from plywise.games.twoplayer import Game, Position
from plywise.planning.search.players import RESIGN, Player, RandomPlayer

ENOUGH_OPENINGS = 1000


@dataclass
class MatchGame:
    """One game, as the first of the match's two players sees it."""

    number: int
    colour: int
    position: Position
    result: float | None = None
    """Above 0 for a win. A game that is stopped for its length is a draw."""
    resigned: bool = False
    moves: int = 0
    seconds: float = 0.0

    def as_record(self) -> GameRecord:
        sign = float(np.sign(self.result or 0))
        figures = {"wins": sign > 0, "losses": sign < 0, "draws": sign == 0, "elo": (1 + sign) / 2}
        return GameRecord(figures, self.moves, self.seconds)


def elo(scores: Sequence[float]) -> Estimate:
    """The rating difference that scores of 0, ½ and 1 imply. An added draw keeps it finite."""
    share, interval = rate([*scores, 0.5])
    value, low, high = (400 * math.log10(p / (1 - p)) for p in (share, *(interval or ())))
    return Estimate(value, (low, high))


MEASURES = {"elo": elo, "wins": total, "losses": total, "draws": total}


def play_match(
    game: Game,
    players: tuple[Player, Player],
    seeds: Sequence[int],
    at_once: int = 1,
    opening: int | None = None,
    max_moves: int | None = None,
) -> Iterator[MatchGame]:
    """Play a game for each seed, `at_once` at a time, and yield each as it ends."""
    plies = opening_length(game) if opening is None else opening
    waiting = (
        MatchGame(number, number % 2, _opening(game, plies, seeds[number - number % 2]))
        for number in range(len(seeds))
    )
    live = dict(zip(range(at_once), waiting, strict=False))
    while live:
        for seat, player in enumerate(players):
            due = {t: g.position for t, g in live.items() if g.position.to_play == g.colour ^ seat}
            started = time.perf_counter()
            actions = player.choose(due) if due else {}
            seconds = time.perf_counter() - started
            for slot, action in actions.items():
                played = live[slot]
                if seat == 0:
                    played.moves += 1
                    played.seconds += seconds / len(actions)
                _apply(played, seat, action, max_moves)
                if played.result is not None:
                    yield live.pop(slot)
                    if following := next(waiting, None):
                        live[slot] = following


def opening_length(game: Game) -> int:
    """Random moves enough for many different openings, but under an eighth of a game."""
    position, player = Position.start(game), RandomPlayer()
    choices = max(2, int(position.legal().sum()))
    enough = math.ceil(math.log(ENOUGH_OPENINGS, choices))
    while not position.is_over and len(position.moves) < 8 * enough:
        position = position.after(player.choose({0: position})[0])
    return max(1, len(position.moves) // 8)


def _opening(game: Game, plies: int, seed: int) -> Position:
    position, rng = Position.start(game), np.random.default_rng(seed)
    for _ in range(plies):
        moves = [
            a for a in np.flatnonzero(position.legal()).tolist() if game.move_name(a) != "pass"
        ]
        if not moves or (following := position.after(rng.choice(moves))).is_over:
            break
        position = following
    return position


def _apply(played: MatchGame, seat: int, action: int, max_moves: int | None) -> None:
    if action == RESIGN:
        played.result, played.resigned = 1.0 if seat else -1.0, True
        return
    played.position = played.position.after(action)
    if played.position.is_over:
        played.result = played.position.result(played.colour)
    elif len(played.position.moves) >= max_moves if max_moves else played.position.is_too_long:
        played.result = 0.0
