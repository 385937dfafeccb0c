"""The one tree search: any two-player game, any evaluator, and one game or many at once."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plywise.compiled.binding import pin
from plywise.errors import InputError
from plywise.games.twoplayer import Game, Mask, Position, compiled
from plywise.planning.search import phases
from plywise.planning.search.conclusion import conclude
from plywise.planning.search.evaluators import Evaluate, Floats
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import EDGE, NODE, NONE, new_forest

MEMORY = 256 * 2**20
"""The most bytes that the trees of one search take. A full tree goes on refining its values."""
UNLIMITED = 2**62
WIDEST = 127
LOOK_BACK = 4


class SearchResult(NamedTuple):
    """What the search concluded, for each game."""

    actions: NDArray[np.int64]
    """The most visited move, or the one that Gumbel search kept; −1 in a finished game."""
    policies: Floats
    """(games, actions): the share of the visits, or Gumbel search's improved policy."""
    values: Floats
    """For the player to move."""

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
        self.game, self.evaluator, self.width = game, evaluator, width
        # Settings of other types, such as a whole number for c, would each be compiled anew.
        self.rule = Rule._make(
            (type(usual)(given) for usual, given in zip(Rule(), rule, strict=True))
        )
        self.rng = np.random.default_rng(seed)
        actions = game.num_actions()
        per_edge = EDGE.itemsize + NODE.itemsize / max(1, actions // 3)
        room = min(4 * (simulations + 1) * actions, int(MEMORY / per_edge / games))
        self.forest = new_forest(game.initial(), actions, games, games * width, max(room, actions))
        self._exchange = pin(compiled(phases.exchange, game), self.forest, self.rule, 0, 0)
        self._move_roots = compiled(phases.move_roots, game)
        self.results = np.full(games, np.nan, np.float32)
        """The first player's value in each finished game, and NaN in the others."""

    def advance(self, actions: ArrayLike) -> None:
        """Play a legal move in each game, or −1 for none, and keep the subtree below it."""
        forest, moves = self.forest, np.full(len(self.results), actions, np.int64)
        self._move_roots(
            forest.states, forest.trees, forest.nodes, forest.edges, moves, self.results
        )

    def set_position(self, position: Position, tree: int = 0, moves: Mask | None = None) -> None:
        """Move one tree to `position`, keeping what it knows if that is a few moves on.

        With `moves`, the tree starts afresh and its root gets just those moves.
        """
        forest = self.forest
        path = self._path_to(position, tree) if moves is None else None
        if path is None:
            forest.states[tree] = position.state
            forest.trees[["nodes", "edges", "has_moves"]][tree] = 0, 0, moves is not None
            self.results[tree] = position.result(0) if position.is_over else np.nan
        for action in path or ():
            self.advance(np.where(np.arange(len(self.results)) == tree, action, NONE))
        if moves is not None:
            forest.root_moves[tree] = moves

    def _path_to(self, position: Position, tree: int) -> tuple[int, ...] | None:
        for count in range(min(LOOK_BACK, len(position.moves)) + 1):
            path = position.moves[len(position.moves) - count :]
            reached = Position(self.game, self.forest.states[tree])
            for action in path:
                if not reached.legal()[action]:
                    break
                reached = reached.after(action)
            if len(reached.moves) == count and np.array_equal(reached.state, position.state):
                return path
        return None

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
        forest.trees["budget"] = np.where(np.isnan(self.results), simulations, 0)
        forest.trees["started"] = 0
        if rule.considered:
            forest.noise[:] = self.rng.gumbel(size=forest.noise.shape)
        elif rule.noise:
            forest.noise[:] = self.rng.gamma(rule.concentration, size=forest.noise.shape)

        count, width = 0, self.width
        while (count := self._exchange(forest, rule, count, width)) != NONE:
            if count:
                answer = self.evaluator(forest.leaf_states[:count])
                forest.priors[:count], forest.values[:count] = answer
            if time.perf_counter() > deadline or (stop and stop()):
                width = 0

    def result(self) -> SearchResult:
        forest = self.forest
        games, actions = forest.noise.shape
        out = SearchResult(
            np.full(games, NONE),
            np.zeros((games, actions), np.float32),
            np.zeros(games, np.float32),
        )
        conclude(forest.trees, forest.nodes, forest.edges, forest.noise, self.rule, out)
        return out
