"""Steering Snake by the tree search."""

import numpy as np

from plywise.games.snake import Boards
from plywise.games.snake.protocol import SnakeGame, unseeded
from plywise.planning.search.evaluators import Evaluate
from plywise.planning.search.search import Search
from plywise.planning.snake import Moves


class Searching:
    observation = None

    def __init__(self, game: SnakeGame, evaluator: Evaluate, simulations: int, seed: int) -> None:
        self._game, self._evaluator, self._simulations = game, evaluator, simulations
        self._seed = seed
        self._search: Search | None = None

    def moves(self, boards: Boards) -> Moves:
        count, search = len(boards.states), self._search
        if search is None or len(search.movers) < count:
            search = self._search = Search(
                self._game,
                self._evaluator,
                games=count,
                simulations=self._simulations,
                seed=self._seed,
            )
        search.start_from(np.resize(unseeded(boards.states), search.forest.states.shape))
        return search.run(self._simulations * (np.arange(len(search.movers)) < count)).actions[
            :count
        ]
