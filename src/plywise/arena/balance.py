"""What games between equal players tell a game's designer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.arena.match import MatchGame
from plywise.arena.report import GameRecord, Measure
from plywise.arena.statistics import mean, rate
from plywise.compiled.binding import generic
from plywise.games.compiling import compiled
from plywise.games.position import Position, winners
from plywise.games.twoplayer import Game, Mask, State, players_of


def measures_for(game: Game) -> Mapping[str, Measure]:
    seats = {f"seat_wins {seat + 1}": rate for seat in range(players_of(game))}
    alone = {"return": mean} if players_of(game) == 1 else {}
    return {**seats, "draws": rate, **alone, "length": mean, "choices": mean}


def as_record(start: Position, played: MatchGame) -> GameRecord:
    """Winners who tie share one win."""
    assert played.payoffs is not None
    end, won = played.position, winners(played.payoffs)
    seats = range(len(played.payoffs))
    figures = {f"seat_wins {seat + 1}": (seat in won) / max(1, len(won)) for seat in seats}
    is_drawn = not won and (len(seats) > 1 or played.payoffs[0] == 0)
    figures |= {"draws": is_drawn, "return": end.total, "length": end.length}
    figures |= {"choices": _choices(start, end) / end.length} if end.length else {}
    return GameRecord(figures, played.moves, played.seconds)


def _choices(start: Position, end: Position) -> int:
    game, mask = end.game, np.zeros(end.game.num_actions(), np.bool_)
    return compiled(_count_choices, game)(start.state.copy(), np.array(end.history, np.int64), mask)


@generic
def _count_choices(game: Any, state: State, history: NDArray[np.int64], mask: Mask) -> int:
    count = 0
    for step in history:
        if step >= 0:
            game.legal(state, mask)
            for allowed in mask:
                count += allowed
        game.step(state, max(step, ~step))
    return count
