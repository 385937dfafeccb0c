"""A closer look at the leading plans, with more thought the more is at stake.

Each is valued under all 8 symmetries, and its risk is measured in place of the network's guess.
Those that are still close then play the same sampled next hands: a second ply.
"""

import math

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import mix
from plywise.games.blockblast.board import Hand
from plywise.games.blockblast.pieces import PieceSet
from plywise.planning.blockblast.goal import Stakes
from plywise.planning.blockblast.plans import shortlist
from plywise.planning.blockblast.risk import Chances, attend, draw_tilted, next_cost
from plywise.planning.blockblast.room import Words
from plywise.planning.blockblast.symmetry import SYMMETRIES, turn
from plywise.planning.blockblast.value import BoardValue, Ranking, insert, log_costs, rank

Costs = NDArray[np.float64]

WIDTH, FINALISTS = 64, 12
RISK_HANDS = 512.0
WORTH_MEASURING = 0.02
"""The next hand's risk is measured if it is guessed at this share of the later cost or more."""
CLOSE = 1.3
HANDS_AT_USUAL_COST, MOST_HANDS = 16, 128
HANDS_IN_A_ROUND, REPLIES = 16, 10
NETWORK_WORTH = 32
"""The network's own estimate counts for this many sampled hands."""
DOUBT = 0.2
"""The share by which a second ply of any length might plausibly change a plan's cost."""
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
    _race(value, pieces, stakes, finalists, later, hands)
    for index in range(size):
        insert(finalists, index, boards[index], plans[index], costs[index])
    return finalists


@jit
def _mean_over_symmetries(value: BoardValue, boards: Words) -> Costs:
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
def _race(
    value: BoardValue, pieces: PieceSet, stakes: Stakes, plans: Ranking, later: Costs, hands: int
) -> None:
    """Correct the costs, round by round, of the plans that the rounds to come could put first."""
    boards, _, costs = plans
    dealer, guessed = attend(boards[0], pieces, TILT, 0.0), costs.copy()
    found, now = np.zeros(boards.size), np.zeros(boards.size)
    for done in range(0, hands - HANDS_IN_A_ROUND + 1, HANDS_IN_A_ROUND):
        unsettled = NETWORK_WORTH / (NETWORK_WORTH + done) - NETWORK_WORTH / (NETWORK_WORTH + hands)
        bar = min(costs) * (1 + DOUBT * math.sqrt(unsettled))
        rivals = [index for index in range(boards.size) if costs[index] <= bar]
        if len(rivals) < 2:
            return
        seed, mean = mix(boards[0], done), 0.0
        for index in rivals:
            now[index] = _surprise(value, pieces, stakes, boards[index], later[index], dealer, seed)
            mean += now[index] / len(rivals)
        for index in rivals:  # Only their differences count: the network's costs have a baseline.
            found[index] += now[index] - mean
            costs[index] = guessed[index] + found[index] / (NETWORK_WORTH + done + HANDS_IN_A_ROUND)


@jit
def _surprise(
    value: BoardValue,
    pieces: PieceSet,
    stakes: Stakes,
    board: int,
    expected: float,
    dealer: Chances,
    seed: int,
) -> float:
    """By how much the cost after the next hand is above the `expected`, summed over a round."""
    replies, weights = np.empty(HANDS_IN_A_ROUND * REPLIES, np.int64), np.empty(HANDS_IN_A_ROUND)
    starts, keeps_combo = np.zeros(HANDS_IN_A_ROUND + 1, np.int64), stakes.lost_combo > 0
    for index in range(HANDS_IN_A_ROUND):
        hand, weights[index] = draw_tilted(pieces, dealer, mix(seed, index))
        ends = shortlist(board, hand, value.glance, REPLIES, keeps_combo)[0]
        if keeps_combo and not ends.size:
            ends = shortlist(board, hand, value.glance, REPLIES, not keeps_combo)[0]
        starts[index + 1] = starts[index] + ends.size
        for end in range(ends.size):
            replies[starts[index] + end] = ends[end]
    logs, total = log_costs(value, replies[: starts[-1]]), 0.0
    for index in range(HANDS_IN_A_ROUND):
        least = math.inf if starts[index + 1] > starts[index] else 0.0  # A death is in the risk.
        for end in range(starts[index], starts[index + 1]):
            least = min(least, math.exp(logs[0, end]) + math.exp(logs[1, end]))
        total += weights[index] * (least - expected)
    return total
