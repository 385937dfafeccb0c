"""Playing a batch of games against oneself. The same function runs here and on a cluster."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.position import is_too_long
from plywise.games.twoplayer import players_of
from plywise.learning.selfplay.alone import play_alone
from plywise.learning.selfplay.job import Harvest, Job
from plywise.learning.selfplay.replay import Games
from plywise.learning.selfplay.settings import LearnerSettings

HURRY_AFTER = 4
"""Moves in a row with a decided value."""
HURRIED_SIMULATIONS = 2
HURRIED_SHARE = 0.85
"""The other moves of a decided game are searched in full, so that the network learns endings."""


class Ply(NamedTuple):
    """One move or one event in each game. A game that has neither has the action −1."""

    actions: NDArray[np.int64]
    policies: NDArray[np.float16]
    values: NDArray[np.float64]
    """(games, values), by the search; NaN at an event."""
    searched: NDArray[np.bool_]


def play_games(job: Job) -> Harvest:
    """What a worker process runs. Each has a core of its own."""
    moves = play_by_moves(job)
    while True:
        try:
            next(moves)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def play_by_moves(job: Job) -> Generator[None, None, Harvest]:
    """Play the job's games side by side, pausing after each move."""
    return play_alone(job) if players_of(job.parcel.game) == 1 else _play_to_the_end(job)


def _play_to_the_end(job: Job) -> Generator[None, None, Harvest]:
    game, settings = job.parcel.game, job.settings.search
    _, rows, columns = game.planes_shape()
    search, starts, rng = job.prepare()
    lengths, decided_for = np.zeros((2, job.games), np.int64)
    unsearched = (
        np.zeros(search.forest.noise.shape, np.float16),
        search.results + np.nan,
        lengths > 0,
    )
    plies = [Ply(lengths - 1, *unsearched)]
    while True:
        plies += (Ply(events, *unsearched) for events, _ in search.play_events(rng))
        if not search.is_live.any() or is_too_long(game, moves := int(lengths.max())):
            return Harvest(
                _as_games(plies, starts, search.results, job.settings.learner),
                int(lengths.sum()),
                lengths,
            )
        hurried = (decided_for >= HURRY_AFTER) & (rng.random(job.games) < HURRIED_SHARE)
        result = search.run(np.where(hurried, HURRIED_SIMULATIONS, settings.simulations))
        actions = result.sample(moves < settings.sampled_moves(rows * columns), rng)
        plies.append(Ply(actions, result.policies.astype(np.float16), result.all_values, ~hurried))
        is_decided = abs(result.all_values).min(axis=1) > settings.decided
        decided_for = np.where(is_decided, decided_for + 1, 0)
        lengths += search.is_live
        search.advance(actions)
        yield


def _as_games(
    plies: list[Ply],
    starts: NDArray[np.int64],
    results: NDArray[np.float64],
    settings: LearnerSettings,
) -> Games:
    """A value's target is partly the λ-return over the searches' values, and partly the result."""
    actions, policies, values, searched = (np.stack(part, 1) for part in zip(*plies, strict=True))
    played, ahead = actions >= 0, results
    for ply in reversed(range(len(plies))):
        own = values[:, ply]
        is_move = played[:, ply, None] & ~np.isnan(own)
        ahead = np.where(is_move, own + settings.trace * (ahead - own), ahead)
        values[:, ply] = results + settings.search_value * (ahead - results)
    return Games(
        starts,
        played.sum(axis=1),
        actions[played].astype(np.int16),
        policies[played],
        values[played].astype(np.float32),
        searched[played],
    )
