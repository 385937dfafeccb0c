"""A closer look at the leading plans, with more thought the more is at stake.

Each is valued under all 8 symmetries, and its risk is measured in place of the network's guess.
Those that are still close then play the same sampled next hands: a second ply.
"""

import math

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.matmul import BLOCK
from plywise.games.blockblast.game import mix
from plywise.games.blockblast.pieces import PieceSet
from plywise.planning.blockblast.features import Words
from plywise.planning.blockblast.goal import Stakes
from plywise.planning.blockblast.risk import attend, draw_tilted, next_cost
from plywise.planning.blockblast.symmetry import SYMMETRIES, turn
from plywise.planning.blockblast.value import BoardValue, Ranking, insert, log_costs, rank

FINALISTS = BLOCK // SYMMETRIES
HANDS_AT_USUAL_COST = 6
FEWEST_HANDS, MOST_HANDS = 16, 128
NETWORK_WORTH = 32
"""The network's own estimate counts for this many sampled hands."""
CLOSE = 1.3
TILT = 0.4


@jit
def deliberate(
    value: BoardValue,
    pieces: PieceSet,
    stakes: Stakes,
    ranking: Ranking,
    effort: float,
    close: float,
    worth: float,
) -> Ranking:
    """The first FINALISTS of a ranking, in a better order."""
    size = min(FINALISTS, ranking.boards.size)
    finalists = Ranking(ranking.boards[:size], ranking.plans[:size], ranking.costs[:size])
    if size < 2:
        return finalists
    boards, plans, costs = finalists
    soon, later = _mean_over_symmetries(value, boards)
    bar = math.inf
    for index in range(size):
        if soon[index] > 0.05 * later[index] and later[index] < bar:
            soon[index] = next_cost(boards[index], pieces, stakes, 512.0, 0.5)
        costs[index] = soon[index] + later[index]
        bar = min(bar, close * costs[index])
    hands = min(int(effort * bar / close / value.usual_cost), MOST_HANDS)
    rivals = 0
    for index in range(size):
        rivals += costs[index] <= bar
    if hands >= FEWEST_HANDS and rivals > 1:
        shift = 0.0
        for index in range(size):
            if costs[index] <= bar:
                sampled = _second_ply(value, pieces, stakes, boards[index], boards[0], hands)
                soon[index] = (sampled - later[index]) * hands / (hands + worth)
                shift += soon[index] / rivals
        # Only the rivals' differences are known, since the network counts from a baseline.
        for index in range(size):
            if costs[index] <= bar:
                costs[index] += soon[index] - shift
    for index in range(size):
        insert(finalists, index, boards[index], plans[index], costs[index])
    return finalists


@jit
def _mean_over_symmetries(value: BoardValue, boards: Words) -> NDArray[np.float64]:
    """The two parts of each board's cost."""
    turned = np.empty(SYMMETRIES * boards.size, np.int64)
    for index in range(turned.size):
        turned[index] = turn(boards[index // SYMMETRIES], index % SYMMETRIES)
    logs, means = log_costs(value, turned), np.zeros((2, boards.size))
    for part in range(2):
        for index in range(turned.size):
            means[part, index // SYMMETRIES] += math.exp(logs[part, index]) / SYMMETRIES
    return means


@jit
def _second_ply(
    value: BoardValue, pieces: PieceSet, stakes: Stakes, board: int, leader: int, hands: int
) -> float:
    """The mean cost after the next hand. Boards with the same `leader` meet the same hands."""
    dealer = attend(leader, pieces, TILT, 0.0)
    total = weights = 0.0
    for index in range(hands):
        hand, weight = draw_tilted(pieces, dealer, mix(leader, index))
        costs = rank(value, board, hand, BLOCK, stakes.lost_combo).costs
        total += weight * costs[0] if costs.size else 0.0  # A death is in the measured risk.
        weights += weight
    return total / weights
