"""What random play shows of a game for one: the size of its values, and what its planes tell."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from plywise.games.position import SHORTEST_LIMIT, Position, random_game
from plywise.games.setup import GameKey

GAMES, MOST_POSITIONS = 64, 1500
COMPARED_POSITIONS, COMPARED_MOVES = 150, 16


class Survey(NamedTuple):
    value_unit: float
    """About the size of a random game's return."""
    afterstates: bool
    """Whether `observe` tells all about a position that chance has yet to answer."""


@lru_cache(maxsize=8)
def survey(key: GameKey) -> Survey:
    rng, ends, positions = np.random.default_rng(0), list[Position](), list[Position]()
    while len(ends) < GAMES and len(positions) < MOST_POSITIONS:
        *line, end = islice(random_game(key.game, rng), SHORTEST_LIMIT)
        positions += line
        ends.append(end)
    size = fmean(abs(end.total) for end in ends)
    shown = False
    with suppress(ArithmeticError, AssertionError, LookupError, ValueError):  # It need not work.
        shown = _planes_tell_all(positions[:: 1 + len(positions) // COMPARED_POSITIONS])
    return Survey(float(f"{size or 1:.2g}"), shown)


def _planes_tell_all(positions: list[Position]) -> bool:
    """Positions that look alike after a move must have the same future."""
    futures: dict[bytes, object] = {}
    for position in positions:
        for following in (position, *map(position.after, position.options()[:COMPARED_MOVES])):
            if not following.is_over:
                if not np.isfinite(planes := following.planes()).all():
                    return False
                if futures.setdefault(planes.tobytes(), future := _future(following)) != future:
                    return False
    return True


def _future(position: Position) -> object:
    if not position.is_chance:
        return None
    ends = (position.after_events(np.random.default_rng(seed)) for seed in range(2))
    return [(end.score - position.score, end.is_over or end.planes().tobytes()) for end in ends]
