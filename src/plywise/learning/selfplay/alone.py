"""A lone player's games in training.

They may last for thousands of moves, so each job plays a few moves of many games and hands them on.
There is no opponent to bring up new positions, so some games have a random move now and then.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.position import move_limit
from plywise.games.twoplayer import State, events_of
from plywise.learning.selfplay.job import Harvest, Job
from plywise.planning.search.search import Search, SearchResult

Indices = NDArray[np.int64]
Reals = NDArray[np.float64]
Flags = NDArray[np.bool_]

MOVES_IN_A_JOB = 16
GREEDY_SHARE, GREEDY_SHARE_WITH_CHANCE = 0.25, 0.6
LEAST_WHIM, MOST_WHIM = 0.2, 3.0
MOST_EPSILON = 0.5
FORKED_SHARE = 0.7
"""Of new games, which branch off from one under way. Late positions would else be rare."""


class Trail(NamedTuple):
    """The positions that the network values, one for each move, and what lies between them."""

    states: State
    """(moves + 1, games, state size)"""
    learned: Flags
    """(moves, games)"""
    gains: Reals
    """(moves, games): the rewards up to the next position, or if that does not count, all"""
    links: Flags
    """(moves, games): whether the next counts: the move was the best, and the game goes on"""


class Underway(NamedTuple):
    states: State
    moves: Indices
    scores: Reals
    whims: Reals
    """Move n is random with the chance whim / n, so that a long game is seldom thrown away."""


def play_alone(job: Job) -> Generator[None, None, Harvest]:
    search, _, rng = job.prepare()
    games, afterstates = _filled(job.underway, search, rng), search.rule.afterstates
    search.start_from(games.states)

    def play_events() -> Reals:
        return sum((rewards for _, rewards in search.play_events(rng)), np.zeros(job.games))

    scores, moves = games.scores + (0 if afterstates else play_events()), games.moves.copy()
    states, steps = [search.forest.states.copy()], list[tuple[Flags, Reals, Flags]]()
    while len(steps) < MOVES_IN_A_JOB and (began := search.is_live).any():
        learned = began & (moves >= afterstates)
        before, was_live = play_events(), search.is_live
        result = search.run(job.settings.search.simulations)
        actions = _explore(result, np.minimum(games.whims / (1 + moves), MOST_EPSILON), rng)
        after = search.advance(actions) + (0 if afterstates else play_events())
        scores, moves, strayed = (
            scores + before + after,
            moves + was_live,
            actions != result.actions,
        )
        gains = before + np.where(strayed, result.values, after + search.results[:, 0])
        steps.append((learned, gains, search.is_live & ~strayed))
        states.append(search.forest.states.copy())
        # A game that has come round in a circle would go on doing so.
        games.whims[search.is_live & (states[-1] == states[0]).all(axis=1)] = np.inf
        yield

    parts = map(np.array, zip(*steps, strict=True)) if steps else np.zeros((3, 0, job.games), bool)
    now = Underway(states[-1], moves, scores + search.results[:, 0], games.whims)
    goes_on = search.is_live & (moves < move_limit(search.game))
    return Harvest(
        Trail(np.array(states), *parts),
        int((moves - games.moves).sum()),
        moves[~goes_on],
        now.scores[~goes_on & (now.whims == 0) & ~np.isnan(now.scores)],
        Underway._make(part[goes_on] for part in now),
    )


def _filled(begun: Underway | None, search: Search, rng: np.random.Generator) -> Underway:
    """A game for each tree: first those that have begun, and then new ones."""
    count = len(search.movers)
    greedy = GREEDY_SHARE_WITH_CHANCE if events_of(search.game) else GREEDY_SHARE
    whims = np.exp(rng.uniform(np.log(LEAST_WHIM), np.log(MOST_WHIM), count)) * (
        rng.random(count) >= greedy
    )
    games = Underway(search.forest.states.copy(), np.zeros(count, np.int64), np.zeros(count), whims)
    if begun and (known := len(begun.moves)):
        forked = known + np.flatnonzero(rng.random(count - known) < FORKED_SHARE)
        parents = rng.integers(known, size=len(forked))
        for part, old in zip(games, begun, strict=True):
            part[:known] = old
        games.states[forked], games.moves[forked] = begun.states[parents], begun.moves[parents]
        games.scores[forked] = np.nan  # Theirs is no fair sample.
    return games


def _explore(result: SearchResult, epsilons: Reals, rng: np.random.Generator) -> Indices:
    actions = result.actions.copy()
    straying = np.flatnonzero((rng.random(len(actions)) < epsilons) & (actions >= 0))
    tried = result.policies[straying] > 0
    actions[straying] = (tried * (1 + rng.random(tried.shape))).argmax(axis=1)
    return actions
