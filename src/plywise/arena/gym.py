"""Any Gymnasium environment in the arena."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import numpy as np

from plywise.arena.report import Contestant, GameRecord
from plywise.arena.statistics import mean
from plywise.envs.outside import GymGames
from plywise.planning.qfunction import QFunction, best_actions

MEASURES = {"return": mean, "length": mean}


def contestant(
    q: QFunction | None, new_games: Callable[[], GymGames], max_moves: int | None = None
) -> Contestant:
    """Without a Q-function the agent moves at random."""

    def play(seeds: Sequence[int]) -> Iterator[GameRecord]:
        with closing(new_games()) as games:
            best_actions(np.zeros(games.allowed.shape, np.float32), games.allowed)  # Load it.
            for seed in seeds:
                yield _play_one(q, games, seed, max_moves)

    return play


def _play_one(q: QFunction | None, games: GymGames, seed: int, max_moves: int | None) -> GameRecord:
    games.begin(0, seed)
    rng, total, moves, seconds, ended = np.random.default_rng(seed), 0.0, 0, 0.0, False
    while not ended:
        start = time.perf_counter()
        values = q(games.observations) if q else rng.random((1, games.allowed.size), np.float32)
        action = best_actions(values, games.allowed).item()
        seconds += time.perf_counter() - start
        reward, terminated, truncated = games.play(0, action)
        total, moves = total + reward, moves + 1
        ended = terminated or truncated or moves == max_moves
    return GameRecord({"return": total, "length": moves}, moves, seconds)
