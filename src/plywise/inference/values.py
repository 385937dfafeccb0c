"""A lone player's network, which gives only values. Rewards have any scale, so it works in a unit
of the game's own, and large values are squeezed to about their square root."""

from collections.abc import Callable
from typing import Any

import numpy as np

from plywise.games.compiling import compiled, observe_all
from plywise.games.twoplayer import Game, Planes, State
from plywise.inference.model import Floats, Model


def value_of(output: Any, unit: float) -> Any:
    return unit * output * (1 + abs(output) / 4)


def slope_at(output: Any, unit: float) -> Any:
    """Of `value_of`."""
    return unit * (1 + abs(output) / 2)


def boards_of(game: Game) -> Callable[[State], Floats]:
    """From states to (positions, rows, columns, planes)."""
    observe, shape = compiled(observe_all, game), game.planes_shape()

    def boards(states: State) -> Floats:
        observe(states, planes := np.zeros((len(states), *shape), np.float32))
        return np.ascontiguousarray(planes.transpose(0, 2, 3, 1))

    return boards


class ValueEvaluator:
    """A search that is given one looks ahead, as its `Rule` describes."""

    def __init__(self, model: Model) -> None:
        self.model, game = model, model.network.game
        self.afterstates = model.network.afterstates
        self._boards, self._shape = boards_of(game), game.planes_shape()
        self._priors = np.ones((1, game.num_actions()), np.float32)

    def __call__(self, states: State) -> tuple[Floats, Floats]:
        outputs = self.model(self._boards(states)).value
        return self._priors, value_of(outputs, self.model.network.value_unit)

    def reseed(self, seed: int) -> None:
        """It has no chance in it."""

    def ownership(self, state: State) -> Planes:
        return np.zeros(self._shape[1:], np.float32)
