"""Playing a batch of games against oneself. The same function runs here and on a cluster."""

from collections.abc import Generator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise import CHANCE
from plywise.compiled.binding import generic
from plywise.games.compiling import compiled
from plywise.games.position import is_too_long
from plywise.games.twoplayer import LONGEST_LIMIT, State, players_of
from plywise.inference.evaluator import evaluator_for
from plywise.inference.model import Model
from plywise.inference.network import Arrays
from plywise.learning.selfplay.alone import MOVES_IN_A_JOB, Underway
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.selfplay.replay import USUAL_START, Games
from plywise.learning.selfplay.settings import SelfPlaySettings
from plywise.planning.search.search import Search

HURRY_AFTER = 4
"""Moves in a row with a decided value."""
HURRIED_SIMULATIONS = 2
HURRIED_SHARE = 0.85
"""The other moves of a decided game are searched in full, so that the network learns endings."""


class Job(NamedTuple):
    """All that a worker needs to know."""

    parcel: Parcel
    settings: SelfPlaySettings
    weights: Arrays
    games: int
    seed: int
    underway: Underway | None = None
    """The first of those games, if they have begun."""


class Harvest(NamedTuple):
    """What a job brings back."""

    games: Games
    moves: int
    lengths: NDArray[np.int64]
    """Of the games that have ended."""
    returns: NDArray[np.float64]
    """Of those of a lone player's that were played with no random move."""
    underway: Underway | None


class Ply(NamedTuple):
    """One move or one event in each game. A game that has neither has the action −1."""

    actions: NDArray[np.int64]
    policies: NDArray[np.float16]
    values: NDArray[np.float64]
    """(games, values), by the search."""
    learned: NDArray[np.bool_]
    rewards: NDArray[np.float64]
    trace: NDArray[np.float64]
    """How far what follows counts towards the position's value, in place of this search's."""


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
    table = _Table(job)
    for moves in count():
        if moves == MOVES_IN_A_JOB and table.underway:
            break
        table.play_events()
        if not table.search.is_live.any() or is_too_long(job.parcel.game, moves):
            break
        table.play_moves(moves)
        yield
    return table.harvest()


class _Table:
    """The games of one job."""

    def __init__(self, job: Job) -> None:
        game, settings = job.parcel.game, job.settings.search
        _, rows, columns = game.planes_shape()
        self.settings, self.cells = job.settings, rows * columns
        self.rng = rng = np.random.default_rng(job.seed)
        is_alone, network = players_of(game) == 1, job.settings.network.network_for(game)
        model = Model(network, job.weights, quantise=not is_alone)
        self.search = Search(
            game,
            evaluator_for(model, int(rng.integers(2**62)), settings.lead_weight),
            settings.as_rule(self.cells),
            games=job.games,
            simulations=settings.simulations,
            seed=int(rng.integers(2**62)),
        )
        states, self.starts = self.search.forest.states, np.full(job.games, USUAL_START)
        if settings.varied_starts and hasattr(game, "vary"):
            self.starts = rng.integers(2**63, size=job.games)
            compiled(vary_all, game)(states, self.starts)
        self.underway = Underway.filled(game, job.underway, states, rng) if is_alone else None
        self.search.start_from(self.underway.states if self.underway else states)
        self.plies: list[Ply] = []
        self.lengths, self.decided_for = np.zeros((2, job.games), np.int64)
        self.has_just_moved = self.underway.moves > 0 if self.underway else self.lengths > 0

    def play_events(self) -> None:
        search = self.search
        for _ in range(LONGEST_LIMIT):
            if not (search.movers == CHANCE).any():
                return
            policies, values = np.zeros(search.forest.noise.shape), np.zeros_like(search.results)
            self._play(search.draw_events(self.rng), policies, values, np.False_, 1.0)
            self.has_just_moved = self.has_just_moved & (self.plies[-1].actions < 0)
        raise ValueError("chance never gives up its turn")

    def play_moves(self, number: int) -> None:
        search, settings, rng = self.search, self.settings.search, self.rng
        live, trace = search.is_live, self.settings.learner.trace
        hurried = (self.decided_for >= HURRY_AFTER) & (rng.random(len(live)) < HURRIED_SHARE)
        result = search.run(np.where(hurried, HURRIED_SIMULATIONS, settings.simulations))
        if self.underway:
            actions = self.underway.explore(result, search.forest.states, number, rng)
        else:
            actions = result.sample(number < settings.sampled_moves(self.cells), rng)
            is_decided = abs(result.all_values).min(axis=1) > settings.decided
            self.decided_for = np.where(is_decided, self.decided_for + 1, 0)
        strayed = bool(self.underway) & (actions != result.actions)
        self._play(actions, result.policies, result.all_values, ~hurried, trace * ~strayed)
        self.lengths += live
        self.has_just_moved = live

    def _play(self, actions: Any, policies: Any, values: Any, searched: Any, trace: Any) -> None:
        rewards, played = self.search.advance(actions), actions >= 0
        learned = self.has_just_moved if self.search.rule.afterstates else searched
        if self.underway:
            policies = policies[:, :0]
        else:
            rewards[:] = 0
        trace = np.where(played, trace, 1.0)
        self.plies.append(
            Ply(actions, policies.astype(np.float16), values, learned & played, rewards, trace)
        )

    def harvest(self) -> Harvest:
        search, moves = self.search, int(self.lengths.sum())
        if not self.plies:  # Each varied start was over already.
            self._play(*search.result()[:2], search.results, np.False_, 1.0)
        plies = Ply(*(np.stack(part, 1) for part in zip(*self.plies, strict=True)))
        share, origins = self.settings.learner.search_value, search.forest.states[:, :0]
        ended, returns, underway = self.lengths, np.zeros(0), None
        if self.underway:
            share, origins = 1.0, self.underway.states
            plies.trace[search.is_live, -1] = 0
            gained = plies.rewards.sum(axis=1) + search.results[:, 0]
            ended, returns, underway = self.underway.carried_on(search, self.lengths, gained)
        played = plies.actions >= 0
        games = Games(
            self.starts,
            origins,
            played.sum(axis=1),
            plies.actions[played].astype(np.int16),
            plies.policies[played],
            _targets(plies, search.results, share)[played].astype(np.float32),
            plies.learned[played],
        )
        return Harvest(games, moves, ended, returns, underway)


def _targets(plies: Ply, results: NDArray[np.float64], share: float) -> NDArray[np.float64]:
    """A `share` of the λ-return over the searches' values, and the rest from the result."""
    targets, ahead = np.empty_like(plies.values), results
    for ply in reversed(range(targets.shape[1])):
        searched, ahead = plies.values[:, ply], ahead + plies.rewards[:, ply, None]
        ahead = searched + plies.trace[:, ply, None] * (ahead - searched)
        targets[:, ply] = results + share * (ahead - results)
    return targets


@generic
def vary_all(game: Any, states: State, starts: NDArray[np.int64]) -> None:
    for index in range(len(states)):
        game.vary(states[index], starts[index])
