"""The bare board, against a picture that NumPy turns and rolls."""

import numpy as np
import pytest

from plywise.games.snake import Boards, Observation
from plywise.planning.snake import YARDSTICKS


def expected(position):
    size, body = position.size, position.body

    def turned(points):
        marks = np.full((size, size), -1)
        for number, (x, y) in enumerate(points):
            marks[y, x] = number
        marks = np.rot90(marks, position.heading)
        return [np.argwhere(marks == number)[0] for number in range(len(points))]

    cells, (food,) = turned(body), turned([position.food])
    board, soon = np.zeros((size, size, 4)), np.zeros((size, size))
    board[..., 0] = 1
    for number, (row, column) in enumerate(cells):
        down, across = cells[max(number - 1, 0)] - (row, column)
        stay = len(body) - number
        board[row, column], soon[row, column] = (0, stay / len(body), across, -down), 4 / (3 + stay)
    row, column = head = cells[0]
    whole = np.roll(np.pad(board, [(0, 1), (0, 1), (0, 0)]), size // 2 - head, (0, 1))
    board[..., 1] = soon
    near = np.pad(board, [(2, 2), (2, 2), (0, 0)])[row : row + 5, column : column + 5]
    apart = np.eye(2 * size - 1)[[*(food - head + size - 1), *(cells[-1] - head + size - 1)]]
    parts = near, whole, np.eye(size)[head], apart, np.eye(4)[row % 2 * 2 + column % 2]
    return np.concatenate([part.ravel() for part in parts])


@pytest.mark.parametrize("size", [4, 7, 10])
def test_it_is_the_board_turned_and_centred_and_masks_nothing(size):
    boards = Boards([size], size, Observation.GRID)
    while (position := boards.position()).outcome == "playing" and position.steps < 600:
        np.testing.assert_allclose(boards.observations[0, :-4], expected(position), atol=1e-6)
        assert boards.observations[0, -4] == pytest.approx(len(position.body) / size**2)
        assert boards.allowed.all()
        boards.step(YARDSTICKS["cycle"].moves(boards))
    assert position.score > 5
