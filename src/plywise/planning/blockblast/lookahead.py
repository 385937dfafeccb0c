"""Bellman look-ahead inside one hand.

    V_d(s) = max over actions of lines + γ·V_{d−1}(next), and 0 at depth 0 or with no move.

The search gives exactly this recursion's answer, ties included, and skips most of its tree:

- A branch is dropped when the lines still in reach cannot beat the best so far.
- After the first move, one that touches no line in reach is never better than leaving it out.
- Two moves that clear nothing apart reach one board in either order, so one order is searched.
"""

from typing import NamedTuple

from numpy.typing import ArrayLike

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit
from plywise.errors import InputError
from plywise.games.blockblast import Move, Puzzle
from plywise.games.blockblast.board import HAND_SIZE, SIZE, Cells, Hand, fits, others, pack, place
from plywise.games.blockblast.puzzle import MOVES, HandLike, board_cells, hand_words
from plywise.planning.blockblast.lines import (
    Reach,
    clearing_anchors,
    lines_in_reach,
    reach_of,
    together,
    touching,
)

DEPTHS = {"greedy": 1, "dp2": 2, "dp3": 3}
NO_ACTION = -1
ALL_ANCHORS = -1


class Branch(NamedTuple):
    """One action at the root, with the best play that follows it."""

    moves: list[Move]
    rewards: list[int]
    value: float


def choose_action(
    board: ArrayLike, hand: HandLike, depth: int = 3, gamma: float = 1.0
) -> Move | None:
    """The (slot, row, col) with the most discounted lines over `depth` moves; None if none fits.

    `board` is 8×8. `hand` holds three indices into `PIECES`, negative when used, or 2-D shapes.
    Ties go to the first action in (slot, row, col) order.
    """
    check_settings(depth, gamma)
    action = _best_on_cells(board_cells(board), *hand_words(hand), int(depth), float(gamma))
    return None if action == NO_ACTION else MOVES[action]


@jit(_nrt=False)
def _best_on_cells(
    cells: Cells, first: int, second: int, third: int, depth: int, gamma: float
) -> int:
    """On a crowded board, a second call from Python would take as long as the search."""
    return best_action(pack(cells), (first, second, third), depth, gamma)


def check_settings(depth: int, gamma: float) -> None:
    if depth not in (1, 2, 3):
        raise InputError(f"depth must be 1, 2 or 3, not {depth!r}")
    if not 0 <= gamma <= 1:
        raise InputError(f"gamma must be from 0 to 1, not {gamma!r}")


def branches(position: Puzzle, depth: int, gamma: float = 1.0) -> list[Branch]:
    """Every legal action with its backed-up value, best first."""
    check_settings(depth, gamma)
    found = [_follow(position, move, depth, float(gamma)) for move in position.legal_moves()]
    return sorted(found, key=lambda branch: -branch.value)


def _follow(position: Puzzle, move: Move, depth: int, gamma: float) -> Branch:
    step = position.play(move)
    board, hand, _ = step.after
    action = best_action(board, hand, depth - 1, gamma) if depth > 1 else NO_ACTION
    if action == NO_ACTION:
        return Branch([move], [step.lines], float(step.lines))
    moves, rewards, value = _follow(step.after, MOVES[action], depth - 1, gamma)
    return Branch([move, *moves], [step.lines, *rewards], step.lines + gamma * value)


@jit
def best_action(board: int, hand: Hand, depth: int, gamma: float) -> int:
    """`choose_action` on words: the action as one number, or NO_ACTION."""
    room = fits(board, hand[0]), fits(board, hand[1]), fits(board, hand[2])
    reach = reach_of(hand[0]), reach_of(hand[1]), reach_of(hand[2])
    clearing = (  # The last slot is never an earlier one.
        clearing_anchors(board, hand[0], reach[0]) if room[0] else 0,
        clearing_anchors(board, hand[1], reach[1]) if room[1] else 0,
    )
    best, choice = -1.0, NO_ACTION
    for slot in range(HAND_SIZE):
        left, right = others(slot)
        if (left < slot and hand[left] == hand[slot]) or (right < slot and hand[1] == hand[2]):
            continue
        anchors = room[slot]
        while anchors:
            anchor = lowest_bit(anchors)
            anchors &= anchors - 1
            after, lines = place(board, hand[slot], anchor)
            value = max(best, lines)
            for second, third in ((left, right), (right, left)):
                if depth == 2:
                    gaps = lines_in_reach(after, reach[second])[1]
                    value = max(value, lines + gamma * _most(after, hand[second], gaps))
                elif depth == 3:
                    # An earlier slot has been the first move already, with this one second.
                    allowed = clearing[second] if second < slot else room[second]
                    allowed = ALL_ANCHORS if lines else allowed
                    pieces, reaches = (hand[second], hand[third]), (reach[second], reach[third])
                    value = _two_more(after, pieces, reaches, allowed, lines, gamma, value)
            if value > best:
                best, choice = value, slot * SIZE * SIZE + anchor
    return choice


@jit
def _two_more(
    board: int,
    pieces: tuple[int, int],
    reach: tuple[Reach, Reach],
    allowed: int,
    so_far: int,
    gamma: float,
    best: float,
) -> float:
    """The larger of `best` and the root's value when `pieces` follow in this order."""
    if allowed == 0:
        return best
    most, gaps = lines_in_reach(board, together(reach[0], reach[1]))
    if max(reach[1].across, reach[1].down) == SIZE:
        most *= 2  # A piece as long as the board can clear the same line again.
    if so_far + gamma * most <= best:
        return best
    anchors = fits(board, pieces[0]) & touching(gaps, pieces[0]) & allowed
    while anchors:
        after, lines = place(board, pieces[0], lowest_bit(anchors))
        anchors &= anchors - 1
        most, gaps = lines_in_reach(after, reach[1])
        if so_far + gamma * (lines + gamma * most) > best:
            best = max(best, so_far + gamma * (lines + gamma * _most(after, pieces[1], gaps)))
    return best


@jit
def _most(board: int, piece: int, gaps: int) -> int:
    """The most lines that one piece can clear, which it must do by filling some of the `gaps`."""
    anchors = fits(board, piece) if gaps else 0
    anchors &= touching(gaps, piece) if anchors & anchors - 1 else ALL_ANCHORS
    most = 0
    while anchors:
        most = max(most, place(board, piece, lowest_bit(anchors))[1])
        anchors &= anchors - 1
    return most
