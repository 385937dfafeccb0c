import numpy as np
import pytest
from blockblast.reference import EXAMPLE, cells, generated_positions, hand_cells, shape
from textbook.lookahead import bellman

from plywise.errors import InputError
from plywise.formats.blockblast import parse_position
from plywise.planning import choose_action
from plywise.planning.blockblast.agents import lookahead_agent, play_hand
from plywise.planning.blockblast.lookahead import branches

EMPTY = np.zeros((8, 8), bool)


@pytest.mark.parametrize("gamma", [1.0, 0.9, 0.5, 0.0])
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_it_equals_the_plain_recursion(depth, gamma):
    for board, hand in generated_positions(120, seed=[depth, int(10 * gamma)]):
        expected = bellman(cells(board), hand_cells(hand), depth, gamma)[1]
        assert choose_action(board, hand, depth, gamma) == expected


def test_one_line_can_be_cleared_twice():
    board = EMPTY.copy()
    board[5, :7] = True
    for hand in ([shape("#"), shape("####"), shape("####")], [shape("#" * 8)] * 2 + [shape("#")]):
        assert choose_action(board, hand) == bellman(cells(board), hand_cells(hand), 3, 1.0)[1]


@pytest.mark.parametrize(
    ("depth", "moves", "lines"),
    [
        (3, [(0, 3, 2), (2, 6, 1), (1, 2, 1)], [0, 0, 3]),
        (1, [(1, 2, 1), (0, 3, 2), (2, 3, 0)], [1, 1, 0]),
    ],
)
def test_looking_ahead_pays(depth, moves, lines):
    position = parse_position(EXAMPLE.read_text())
    steps = play_hand(lookahead_agent(depth), position)
    assert len(position.legal_moves()) == 10
    assert ([step.move for step in steps], [step.lines for step in steps]) == (moves, lines)


def test_each_branch_has_its_bellman_value():
    position = parse_position(EXAMPLE.read_text())
    found = branches(position, 3, 0.9)
    for branch in found:
        step = position.play(branch.moves[0])
        hand = tuple(cells(word) or None for word in step.after.hand)
        assert branch.value == step.lines + 0.9 * bellman(cells(step.after.board), hand, 2, 0.9)[0]
    assert found[0].value == max(branch.value for branch in found)


def test_boards_and_hands_come_in_any_usual_form():
    board, hand = next(generated_positions(1, seed=5))[0], [1, -1, 0]
    expected = choose_action(board, hand)
    for other in (board.tolist(), 7 * board, board.astype(np.float32), np.asfortranarray(board)):
        assert choose_action(other, np.array(hand, np.int8)) == expected


@pytest.mark.parametrize(
    "change",
    [
        {"depth": 0},
        {"depth": 4},
        {"gamma": 1.5},
        {"gamma": float("nan")},
        {"hand": [0, 1]},
        {"hand": [0, 1, 41]},
        {"hand": [0, 1, 2.0]},
        {"board": EMPTY[:7]},
        {"board": [list("........")] * 8},
    ],
)
def test_bad_arguments_are_value_errors(change):
    assert issubclass(InputError, ValueError)
    with pytest.raises(InputError):
        choose_action(**{"board": EMPTY, "hand": [0, 1, 2], **change})
