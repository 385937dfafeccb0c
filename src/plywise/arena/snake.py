"""Snake in the arena: many boards at once."""

import time
from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from plywise.arena.report import Contestant, GameRecord
from plywise.arena.statistics import mean, rate
from plywise.games.snake import Boards
from plywise.planning.snake import Steering

MEASURES = {"score": mean, "win_rate": rate, "steps_to_win": mean}
BOARDS_AT_ONCE = 256


def contestant(agent: Steering, size: int = 10, max_moves: int | None = None) -> Contestant:
    def play(seeds: Sequence[int]) -> Iterator[GameRecord]:
        warm_up = Boards([0], size, agent.observation)
        warm_up.step(agent.moves(warm_up))
        with threadpool_limits(1):  # Products this small are slower on several threads.
            for first in range(0, len(seeds), BOARDS_AT_ONCE):
                boards = Boards(seeds[first : first + BOARDS_AT_ONCE], size, agent.observation)
                yield from _play_out(agent, boards, max_moves)

    return play


def _play_out(agent: Steering, boards: Boards, max_moves: int | None) -> Iterator[GameRecord]:
    steps, seconds = 0, 0.0
    while playing := len(boards.states):
        start = time.perf_counter()
        _, terminated, truncated = boards.step(agent.moves(boards))
        seconds += (time.perf_counter() - start) / playing
        steps += 1
        ended = terminated | truncated | (steps == max_moves)
        if np.count_nonzero(ended):
            for score, won in zip(boards.scores[ended], boards.won[ended], strict=True):
                figures = {"score": float(score), "win_rate": float(won)}
                yield GameRecord(figures | ({"steps_to_win": steps} if won else {}), steps, seconds)
            boards.keep(~ended)
