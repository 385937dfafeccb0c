"""The agent `best`: a search over the whole hand, guided by the learned cost of what it leaves."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import safetensors.numpy
from numpy.typing import ArrayLike

from plywise.compiled import jit
from plywise.games.blockblast import Combo, Move, Points, Puzzle, Rules
from plywise.games.blockblast.board import HAND_SIZE, USED, Hand, fits, others, place
from plywise.games.blockblast.points import score_move
from plywise.games.blockblast.puzzle import MOVES, HandLike
from plywise.models import shipped
from plywise.planning.blockblast.deliberation import deliberate
from plywise.planning.blockblast.goal import STAKES, Goal
from plywise.planning.blockblast.value import BoardValue


class Option(NamedTuple):
    moves: list[Move]
    cost: float | None
    """Of the board that the moves leave; None if they do not place the whole hand."""


@dataclass(frozen=True)
class Planner:
    value: BoardValue
    goal: Goal = Goal.SURVIVE
    rules: Rules = Rules()

    def __call__(self, position: Puzzle) -> list[Move]:
        return self.options(position, 1)[0].moves

    def options(self, position: Puzzle, count: int) -> list[Option]:
        """Up to `count` plans that leave different boards, the best first."""
        board, hand, combo = position
        left = position.pieces_left
        stakes, at_risk = STAKES[self.goal], combo.length > 0 and combo.counter <= left
        pieces, combo_worth = self.rules.table.pieces, stakes.lost_combo * at_risk
        boards, plans, costs = deliberate(self.value, pieces, stakes, board, hand, combo_worth)
        options = []
        for index in range(min(count, boards.size)):
            plan = _best_order(board, hand, combo, self.rules.points, plans[index], boards[index])
            actions = plan.to_bytes(HAND_SIZE, "little")[:left]
            options.append(Option([MOVES[action] for action in actions], float(costs[index])))
        return options or [Option(_longest_plan(position, self.rules.points)[-1], None)]


def plan_hand(
    board: ArrayLike, hand: HandLike, goal: str = "survive", combo: int = 0
) -> list[Move]:
    """The best (slot, row, col) for each piece, in the order to play them.

    `board` is 8×8. `hand` holds three indices into `PIECES`, negative when used, or 2-D shapes.
    If no order places them all, the plan places as many as can be, for the most lines.
    The goal `score` keeps a `combo` of that length going.
    """
    position = Puzzle.from_arrays(board, hand).with_combo(combo)
    return shipped_planner(Goal(goal))(position)


@cache
def shipped_planner(goal: Goal) -> Planner:
    return Planner(shipped_value(goal), goal)


@cache
def shipped_value(goal: Goal) -> BoardValue:
    return BoardValue.from_arrays(safetensors.numpy.load_file(shipped(f"blockblast-{goal}")))


def _longest_plan(position: Puzzle, points: Points) -> tuple[int, int, int, list[Move]]:
    """The most pieces, then lines, then points, and the first moves that get them."""
    best: tuple[int, int, int, list[Move]] = 0, 0, 0, []
    for move in position.legal_moves():
        step = position.play(move, points)
        pieces, lines, earned, moves = _longest_plan(step.after, points)
        plan = pieces + 1, lines + step.lines, earned + step.points, [move, *moves]
        best = max(best, plan, key=lambda found: found[:3])
    return best


@jit
def _best_order(board: int, hand: Hand, combo: Combo, points: Points, plan: int, end: int) -> int:
    """The order of the plan's placements that scores most and still leaves the board `end`."""
    actions = plan & 255, plan >> 8 & 255, plan >> 16
    most = _points_for(board, hand, combo, points, plan, end)
    for first in range(HAND_SIZE):
        left, right = others(first)
        for second, third in ((left, right), (right, left)):
            reordered = actions[first] | actions[second] << 8 | actions[third] << 16
            earned = _points_for(board, hand, combo, points, reordered, end)
            if earned > most:
                most, plan = earned, reordered
    return plan


@jit
def _points_for(board: int, hand: Hand, combo: Combo, points: Points, plan: int, end: int) -> int:
    """The plan's points; −1 unless it is legal and leaves `end`."""
    total = 0
    for left in range((hand[0] != USED) + (hand[1] != USED) + (hand[2] != USED) - 1, -1, -1):
        piece, anchor = hand[plan >> 6 & 3], plan & 63
        if not fits(board, piece) >> anchor & 1:
            return -1
        board, lines = place(board, piece, anchor)
        earned, combo = score_move(points, combo, piece, lines, board, left)
        total += earned
        plan >>= 8
    return total if board == end else -1
