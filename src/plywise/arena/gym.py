"""Any Gymnasium environment in the arena."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.arena.report import Contestant, GameRecord
from plywise.arena.statistics import mean
from plywise.envs.outside import Env, allowed_by

MEASURES = {"return": mean, "length": mean}

Valuer = Callable[[Any, np.random.Generator], NDArray[Any]]
"""A number for each action, from an observation. The highest that is allowed is played."""


class Moment(NamedTuple):
    observation: Any
    total: float
    """The rewards so far."""
    seconds: float
    """The agent's time so far."""


def episode(env: Any, valuer: Valuer, seed: int, max_moves: int | None) -> Iterator[Moment]:
    """The start, and the moment after each step."""
    observation, info = env.reset(seed=seed % 2**32)
    rng, total, moves, seconds, ended = np.random.default_rng(seed), 0.0, 0, 0.0, False
    yield Moment(observation, total, seconds)
    while not ended:
        start = time.perf_counter()
        action = np.where(allowed_by(info), valuer(observation, rng), -np.inf).argmax()
        seconds += time.perf_counter() - start
        observation, reward, terminated, truncated, info = env.step(
            int(action + env.action_space.start)
        )
        total, moves = total + float(reward), moves + 1
        ended = terminated or truncated or moves == max_moves
        yield Moment(observation, total, seconds)


def contestant(valuer: Valuer, new_env: Callable[[], Env], max_moves: int | None) -> Contestant:
    def play(seeds: Sequence[int]) -> Iterator[GameRecord]:
        with closing(new_env()) as env:
            for seed in seeds:
                ((moves, last),) = deque(enumerate(episode(env, valuer, seed, max_moves)), maxlen=1)
                yield GameRecord({"return": last.total, "length": moves}, moves, last.seconds)

    return play
