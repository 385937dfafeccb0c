"""The one tree search: any game, any evaluator, and one game or many at once."""

import math
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plywise.chance import CHANCE
from plywise.compiled.binding import pin
from plywise.errors import InputError
from plywise.games.compiling import compiled
from plywise.games.position import Position
from plywise.games.twoplayer import LONGEST_LIMIT, Game, Mask, events_of, players_of, value_count
from plywise.planning.search import phases, roots
from plywise.planning.search.conclusion import conclude
from plywise.planning.search.evaluators import Evaluate, Floats, Rollouts
from plywise.planning.search.rule import LOOKAHEAD, Rule
from plywise.planning.search.tree import EMPTY_TREE, NONE, Reals, bytes_per_edge, new_forest

MEMORY = 256 * 2**20
"""The most bytes that the trees of one search take. A full tree goes on refining its values."""
UNLIMITED = 2**62
WIDEST = 127
SLICE_SECONDS = 0.0005
"""Rollouts run for about this long between two looks at the clock."""


class SearchResult(NamedTuple):
    """What the search concluded, for each game."""

    actions: NDArray[np.int64]
    """The move that the rule ranks first; −1 in a finished game."""
    policies: Floats
    """(games, actions): the share of the visits, or Gumbel search's improved policy."""
    values: Floats
    """For the player to move."""
    all_values: Reals
    """(games, values): for each player, or where that says it all for the first."""

    def sample(self, temperature: float, rng: np.random.Generator) -> NDArray[np.int64]:
        """Moves drawn from π ∝ N^(1/τ)."""
        if temperature == 0:
            return self.actions
        with np.errstate(divide="ignore"):
            scores = np.log(self.policies) / temperature + rng.gumbel(size=self.policies.shape)
        return np.where(self.actions == NONE, NONE, scores.argmax(axis=1))


class Search:
    """A tree for each of `games` games, all at the start until they are moved.

    The evaluator gets up to `width` leaves from each tree at once, spread by virtual loss.
    `simulations` is the most that one move will take, and only sizes the trees.
    """

    def __init__(
        self,
        game: Game,
        evaluator: Evaluate,
        rule: Rule = Rule(),  # noqa: B008
        *,
        games: int = 1,
        width: int = 1,
        simulations: int = UNLIMITED,
        seed: int = 0,
    ) -> None:
        if not 1 <= width <= WIDEST:
            raise InputError(f"the width must be from 1 to {WIDEST}, not {width}")
        self.game, self.evaluator = game, evaluator
        if hasattr(evaluator, "afterstates"):  # It gives only values.
            rule = LOOKAHEAD._replace(afterstates=evaluator.afterstates)
        self.width = 1 if rule.lookahead else width
        # Settings of other types, such as a whole number for c, would each be compiled anew.
        given = rule._replace(players=players_of(game))
        self.rule = Rule._make(type(usual)(own) for usual, own in zip(Rule(), given, strict=True))
        self.rng = np.random.default_rng(seed)
        widest = game.num_actions() + events_of(game)
        room = min(4 * (simulations + 1) * widest, int(MEMORY / bytes_per_edge(game) / games))
        self.forest = new_forest(game, games, width, max(room, 2 * widest), rule.lookahead)
        self._exchange: Any
        if isinstance(evaluator, Rollouts):
            fused = compiled(phases.exchange_with_rollouts, game)
            self._exchange = pin(fused, self.forest, self.rule, 0, 0, evaluator.room, 0)
            self.forest.priors[:], self._rounds = 1, 1
        else:
            self._exchange = pin(compiled(phases.exchange, game), self.forest, self.rule, 0, 0)
        self._move_roots, self._follow, self._draw_events = (
            compiled(kernel, game)
            for kernel in cast(Any, (roots.move_roots, roots.follow, roots.draw_events))
        )
        self.movers = np.full(games, Position.start(game).to_play)
        """At each root: a player, `CHANCE`, or `roots.FINISHED`."""
        self.results = np.zeros((games, value_count(game)))
        """The payoffs of each game that `advance` has finished."""
        self._steps = [0] * games
        """How long the history of each root is."""

    @property
    def is_live(self) -> NDArray[np.bool_]:
        return self.movers > roots.FINISHED

    def start_from(self, states: NDArray[Any]) -> None:
        """Begin each game anew, from one of these."""
        self.forest.trees[:] = EMPTY_TREE
        self.forest.states[:], self.movers[:] = states, roots.UNKNOWN
        self.advance(NONE)

    def advance(self, actions: ArrayLike) -> Reals:
        """Play a legal move or an event in each game, or −1 for none, and keep its subtree.

        Returns the rewards.
        """
        moves, rewards = np.full(len(self.movers), actions, np.int64), np.empty(len(self.movers))
        self._move_roots(self.forest, moves, rewards, self.results, self.movers)
        return rewards

    def play_events(self, rng: np.random.Generator) -> Iterator[tuple[NDArray[np.int64], Reals]]:
        """Let chance play for as long as it may. Gives each round's events, or −1, and rewards."""
        for _ in range(LONGEST_LIMIT):
            if not (self.movers == CHANCE).any():
                return
            events = rng.integers(2**63, size=len(self.movers))
            self._draw_events(self.forest, self.movers, events)
            yield events, self.advance(events)
        raise ValueError("chance never gives up its turn")

    def set_position(self, position: Position, tree: int = 0, moves: Mask | None = None) -> None:
        """Move one tree to `position`, keeping what it knows if that is a few moves on.

        With `moves`, the tree starts afresh and its root gets just those moves.
        """
        forest = self.forest
        if moves is None:
            path = [max(step, ~step) for step in position.history[self._steps[tree] :]]
            self._pinned_follow(forest, tree, np.array(path, np.int64), position.state)
        else:
            forest.states[tree], forest.root_moves[tree] = position.state, moves
            forest.trees[tree] = EMPTY_TREE
            forest.trees["has_moves"][tree] = True
        self.movers[tree] = roots.FINISHED if position.is_over else position.to_play
        self._steps[tree] = len(position.history)

    @cached_property
    def _pinned_follow(self) -> Any:
        follow = pin(self._follow, self.forest, 0, np.zeros(0, np.int64), self.forest.states[0])
        kind = self.forest.states.dtype
        return lambda *args: follow(*args[:3], np.ascontiguousarray(args[3], kind))

    def run(
        self,
        simulations: ArrayLike = UNLIMITED,
        seconds: float = math.inf,
        stop: Callable[[], bool] | None = None,
    ) -> SearchResult:
        self.think(simulations, seconds, stop)
        return self.result()

    def think(
        self,
        simulations: ArrayLike = UNLIMITED,
        seconds: float = math.inf,
        stop: Callable[[], bool] | None = None,
    ) -> None:
        """Add simulations to each tree, until they are done, time is up or `stop` says so.

        `simulations` is one number, or one for each game. Calling again thinks further.
        """
        forest, rule = self.forest, self.rule
        deadline = time.perf_counter() + seconds
        if np.max(simulations) >= UNLIMITED and (rule.considered or not (stop or seconds < 1e9)):
            raise InputError("this search needs a number of simulations")
        forest.trees["budget"] = np.where(self.is_live, simulations, 0)
        forest.trees["started"] = 0
        if forest.chances is not None:
            forest.trees["random"] = self.rng.integers(2**62, size=len(self.movers))
        if rule.considered:
            forest.noise[:] = self.rng.gumbel(size=forest.noise.shape)
        elif rule.noise:
            forest.noise[:] = self.rng.gamma(rule.concentration, size=forest.noise.shape)

        count, width, self._rounds = 0, self.width, 1
        while (count := self._turn(count, width)) != NONE:
            if time.perf_counter() > deadline or (stop and stop()):
                width = 0

    def _turn(self, evaluated: int, width: int) -> int:
        """Take in that many evaluations, and make the next batch's. Returns its size."""
        forest = self.forest
        if isinstance(self.evaluator, Rollouts):
            room, started = self.evaluator.room, time.perf_counter()
            count: int = self._exchange(forest, self.rule, evaluated, width, room, self._rounds)
            self._rounds *= 1 + (time.perf_counter() - started < SLICE_SECONDS)
        elif (count := self._exchange(forest, self.rule, evaluated, width)) > 0:
            priors, values = self.evaluator(forest.leaf_states[:count])
            forest.priors[:count], forest.values[:count] = priors, values.reshape(len(values), -1)
        return count

    def result(self) -> SearchResult:
        forest = self.forest
        games, actions = forest.noise.shape
        out = SearchResult(
            np.full(games, NONE),
            np.zeros((games, actions), np.float32),
            np.zeros(games, np.float32),
            np.zeros_like(self.results),
        )
        conclude(forest, self.rule, out)
        return out
