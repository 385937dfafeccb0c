"""The learned cost of a board, and the search that it guides.

A glance, which is a weighted sum of counts, scores every board that a hand can leave. The
network then ranks the few dozen that look best.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.matmul import BLOCK, UNITS_AT_ONCE, Floats, dense
from plywise.errors import InputError
from plywise.games.blockblast.board import Hand
from plywise.planning.blockblast.features import COUNTS, FEATURES, FIRST_FEATURES, describe_block
from plywise.planning.blockblast.plans import shortlist
from plywise.planning.blockblast.room import Words


class BoardValue(NamedTuple):
    glance: Floats
    """Weights on the counts, for the log of the cost."""
    weights: tuple[Floats, Floats, Floats]
    """Two hidden ReLU layers and the output, each of shape (outputs, inputs)."""
    biases: tuple[Floats, Floats, Floats]
    usual_cost: float
    """The median over the boards met in training."""

    @staticmethod
    def from_arrays(arrays: Mapping[str, NDArray[Any]]) -> "BoardValue":
        """Compiled code checks no bounds, so anything of another shape is refused here."""
        if (first := arrays.get("layers.0.weight")) is not None:
            arrays = {**arrays, "layers.0.weight": with_all_features(first)}
        weights, biases, inputs = [], [], FEATURES
        for layer in range(3):
            units = np.size(arrays.get(f"layers.{layer}.bias", ()))
            units = max(units - units % UNITS_AT_ONCE, UNITS_AT_ONCE)
            weights.append(_checked(arrays, f"layers.{layer}.weight", (units, inputs)))
            biases.append(_checked(arrays, f"layers.{layer}.bias", (units,)))
            inputs = units
        return BoardValue(
            _checked(arrays, "glance", (COUNTS,)),
            (weights[0], weights[1], weights[2]),
            (biases[0], biases[1], biases[2]),
            max(float(_checked(arrays, "usual_cost", (1,))[0]), 1e-12),
        )


class Ranking(NamedTuple):
    """Ways to place a hand, each leaving another board, the best first."""

    boards: Words
    plans: Words
    costs: NDArray[np.float64]


def with_all_features(first_layer: Floats) -> Floats:
    """Those that a stored network lacks get no weight."""
    if first_layer.shape[1:] != (FIRST_FEATURES,):
        return first_layer
    return np.pad(first_layer, ((0, 0), (0, FEATURES - FIRST_FEATURES)))


def _checked(arrays: Mapping[str, NDArray[Any]], name: str, shape: tuple[int, ...]) -> Floats:
    array = arrays.get(name)
    if array is None or array.shape != shape or not np.isfinite(array).all():
        raise InputError(f"the weights' array {name} is missing or damaged")
    return np.array(array, np.float32, order="C")


@jit
def log_costs(value: BoardValue, boards: Words) -> Floats:
    """Of shape (2, boards): the logs of the next hand's cost, and of all later hands'."""
    weights, biases = value.weights, value.biases
    block, features = np.zeros(BLOCK, np.int64), np.empty((FEATURES, BLOCK), np.float32)
    first = np.empty((biases[0].size, BLOCK), np.float32)
    second = np.empty((biases[1].size, BLOCK), np.float32)
    last = np.empty((biases[2].size, BLOCK), np.float32)
    result = np.empty((2, boards.size), np.float32)
    for start in range(0, boards.size, BLOCK):
        lanes = min(BLOCK, boards.size - start)
        for lane in range(lanes):
            block[lane] = boards[start + lane]
        describe_block(block, features)
        dense(weights[0], biases[0], features, first, 0.0)
        dense(weights[1], biases[1], first, second, 0.0)
        dense(weights[2], biases[2], second, last, -np.inf)
        for lane in range(lanes):
            result[0, start + lane], result[1, start + lane] = last[0, lane], last[1, lane]
    return result


@jit
def rank(value: BoardValue, board: int, hand: Hand, width: int, combo_worth: float) -> Ranking:
    """Up to `width` plans for a hand; none if it cannot be placed.

    They clear a line to keep the combo, unless that costs more than `combo_worth`.
    """
    keep_combo = combo_worth > 0
    ranking = _rank(value, board, hand, width, keep_combo)
    if keep_combo and not (ranking.costs.size and ranking.costs[0] < combo_worth):
        free = _rank(value, board, hand, width, not keep_combo)
        if not ranking.costs.size or free.costs[0] + combo_worth < ranking.costs[0]:
            return free
    return ranking


@jit
def _rank(value: BoardValue, board: int, hand: Hand, width: int, must_clear: bool) -> Ranking:
    boards, plans = shortlist(board, hand, value.glance, width, must_clear)
    logs, size = log_costs(value, boards), 0
    ranking = Ranking(boards, plans, np.empty(boards.size))
    for index in range(boards.size):
        cost = np.float64(math.exp(logs[0, index]) + math.exp(logs[1, index]))
        size = insert(ranking, size, boards[index], plans[index], cost)
    return Ranking(boards[:size], plans[:size], ranking.costs[:size])


@jit
def insert(ranking: Ranking, size: int, board: int, plan: int, cost: float) -> int:
    """Add a new board to the first `size` entries, which are in order. Gives their new number."""
    boards, plans, costs = ranking
    for index in range(size):
        if boards[index] == board:
            return size
    at = size
    while at and costs[at - 1] > cost:
        boards[at], plans[at], costs[at] = boards[at - 1], plans[at - 1], costs[at - 1]
        at -= 1
    boards[at], plans[at], costs[at] = board, plan, cost
    return size + 1
