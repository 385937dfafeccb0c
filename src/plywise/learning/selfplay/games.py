"""Playing a batch of games against oneself. The same function runs here and on a cluster."""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.games.twoplayer import State, compiled, is_too_long
from plywise.inference.evaluator import NetworkEvaluator
from plywise.inference.model import Model
from plywise.inference.network import Arrays
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.selfplay.replay import USUAL_START, Games
from plywise.learning.selfplay.settings import SelfPlaySettings
from plywise.planning.search.search import Search
from plywise.planning.search.tree import NONE

HURRY_AFTER = 4
"""Moves in a row with a decided value."""
HURRIED_SIMULATIONS = 2
HURRIED_SHARE = 0.85
"""The other moves of a decided game are searched in full, so that the network learns endings."""
LOOK_AHEAD = 0.8
"""λ: each later search counts this much less towards a position's searched value."""


class Job(NamedTuple):
    """All that a worker needs to know."""

    parcel: Parcel
    settings: SelfPlaySettings
    weights: Arrays
    games: int
    seed: int


class Ply(NamedTuple):
    """One move in each game. A game that has ended has the action −1."""

    actions: NDArray[np.int64]
    policies: NDArray[np.float16]
    values: NDArray[np.float32]
    """For the first player."""
    searched: NDArray[np.bool_]


def play_games(job: Job) -> Games:
    """What a worker process runs. Each has a core of its own."""
    moves = play_by_moves(job)
    while True:
        try:
            next(moves)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def play_by_moves(job: Job) -> Generator[None, None, Games]:
    """Play the job's games side by side, pausing after each move."""
    game, settings = job.parcel.game, job.settings.search
    _, rows, columns = game.planes_shape()
    rng = np.random.default_rng(job.seed)
    model = Model(job.settings.network.network_for(game), job.weights)
    search = Search(
        game,
        NetworkEvaluator(model, int(rng.integers(2**62)), settings.lead_weight),
        settings.as_rule(rows * columns),
        games=job.games,
        simulations=settings.simulations,
        seed=int(rng.integers(2**62)),
    )
    starts = np.full(job.games, USUAL_START)
    if settings.varied_starts:
        starts = rng.integers(2**63, size=job.games)
        compiled(vary_all, game)(search.forest.states, starts)
        search.advance(NONE)  # A varied start may be over already.

    plies: list[Ply] = []
    decided_for = np.zeros(job.games, np.int64)
    while np.isnan(search.results).any() and not is_too_long(game, len(plies)):
        hurried = (decided_for >= HURRY_AFTER) & (rng.random(job.games) < HURRIED_SHARE)
        result = search.run(np.where(hurried, HURRIED_SIMULATIONS, settings.simulations))
        actions = result.sample(len(plies) < settings.sampled_moves(rows * columns), rng)
        values = result.values * (1 - 2 * search.forest.nodes["player"][:, 0])
        plies.append(Ply(actions, result.policies.astype(np.float16), values, ~hurried))
        decided_for = np.where(abs(values) > settings.decided, decided_for + 1, 0)
        search.advance(actions)
        yield
    results = np.nan_to_num(search.results)
    return _as_games(plies, starts, results, job.settings.learner.search_value)


def _as_games(
    plies: list[Ply], starts: NDArray[np.int64], results: NDArray[np.float32], share: float
) -> Games:
    actions, policies, values, searched = (np.stack(part, 1) for part in zip(*plies, strict=True))
    played = actions >= 0
    ahead = results
    for ply in reversed(range(len(plies))):
        ahead = np.where(
            played[:, ply], values[:, ply] + LOOK_AHEAD * (ahead - values[:, ply]), ahead
        )
        values[:, ply] = results + share * (ahead - results)
    return Games(
        starts,
        played.sum(axis=1),
        actions[played].astype(np.int16),
        policies[played],
        values[played],
        searched[played],
    )


@generic
def vary_all(game: Any, states: State, starts: NDArray[np.int64]) -> None:
    for index in range(len(states)):
        game.vary(states[index], starts[index])
