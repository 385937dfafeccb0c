"""A closer look at the leading plans, with more thought the more is at stake.

Each is valued under all 8 symmetries, and its risk is measured in place of the network's guess.
Those that are still close then play the same sampled next hands: a second ply.
"""

import math

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.matmul import BLOCK
from plywise.compiled.scramble import mix
from plywise.games.blockblast.board import Hand
from plywise.games.blockblast.pieces import PieceSet
from plywise.planning.blockblast.goal import Stakes
from plywise.planning.blockblast.risk import attend, draw_tilted, next_cost
from plywise.planning.blockblast.room import Words
from plywise.planning.blockblast.symmetry import SYMMETRIES, turn
from plywise.planning.blockblast.value import BoardValue, Ranking, insert, log_costs, rank

WIDTH, FINALISTS = 64, 8
RISK_HANDS = 512.0
WORTH_MEASURING = 0.05
"""The next hand's risk is measured if it is guessed at this share of the later cost or more."""
HANDS_AT_USUAL_COST = 6
FEWEST_HANDS, MOST_HANDS = 16, 128
NETWORK_WORTH = 32
"""The network's own estimate counts for this many sampled hands."""
CLOSE = 1.3
TILT = 0.4


@jit
def deliberate(
    value: BoardValue, pieces: PieceSet, stakes: Stakes, board: int, hand: Hand, combo_worth: float
) -> Ranking:
    """The network's first FINALISTS, in a better order."""
    ranking = rank(value, board, hand, WIDTH, combo_worth)
    size = min(FINALISTS, ranking.boards.size)
    finalists = Ranking(ranking.boards[:size], ranking.plans[:size], ranking.costs[:size])
    if size < 2:
        return finalists
    boards, plans, costs = finalists
    soon, later = _mean_over_symmetries(value, boards)
    best = math.inf
    for index in range(size):
        if soon[index] > WORTH_MEASURING * later[index] and later[index] < CLOSE * best:
            soon[index] = next_cost(boards[index], pieces, stakes, RISK_HANDS, 0.5)
        costs[index] = soon[index] + later[index]
        best = min(best, costs[index])

    hands = int(min(HANDS_AT_USUAL_COST * best / value.usual_cost, MOST_HANDS))
    rivals = [index for index in range(size) if costs[index] <= CLOSE * best]
    if hands >= FEWEST_HANDS and len(rivals) > 1:
        trust, mean_change = hands / (hands + NETWORK_WORTH), 0.0
        for index in rivals:
            sampled = _second_ply(value, pieces, stakes, boards[index], boards[0], hands)
            costs[index] += trust * (sampled - later[index])
            mean_change += trust * (sampled - later[index]) / len(rivals)
        for index in rivals:  # Only their differences count: the network's costs have a baseline.
            costs[index] -= mean_change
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
