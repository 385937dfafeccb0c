from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare
from snake import reference

from plywise.errors import InputError
from plywise.games.snake import Boards, Rewards
from plywise.games.snake.rules import STRAIGHT, TURN_RIGHT
from plywise.planning.snake import YARDSTICKS

SQUARE = [(1, 1), (1, 2), (2, 2), (2, 1)]


def step(boards, move):
    return tuple(result.item() for result in boards.step(np.array([move])))


@pytest.mark.parametrize("size", [4, 5, 10, 32])
def test_play_follows_the_written_rules(size):
    rng, boards = np.random.default_rng(size), Boards([size], size)
    for _ in range(1200):
        before = boards.position()
        assert before.food not in before.body
        assert boards.observations[0] == pytest.approx(reference.classic_observation(before))
        move = rng.integers(3) if rng.random() < 0.05 else YARDSTICKS["greedy"].moves(boards)[0]
        reward, terminated, truncated = step(boards, move)
        body = reference.body_after(before, move)
        assert reward == pytest.approx(reference.reward(before, move))
        assert boards.position().body == (body or before.body)
        assert terminated == (body is None or len(body) == size * size)
        boards.restart(np.array([terminated or truncated]))


def test_a_snake_of_four_circles_a_square_until_hunger_truncates_the_game():
    boards = reference.set_up(6, SQUARE, food=(5, 5))
    ends = [step(boards, TURN_RIGHT)[1:] for _ in range(72)]
    assert ends == [(False, False)] * 71 + [(False, True)]
    assert (boards.position().outcome, set(boards.position().body)) == ("starved", set(SQUARE))


def test_hunger_costs_more_with_each_step():
    boards = Boards([0], 4, rewards=Rewards(0, 0, -1, 0, 0, hunger=-1024))
    boards.states[:] = reference.set_up(4, SQUARE, food=(3, 3)).states
    assert [step(boards, TURN_RIGHT)[0] for _ in range(32)] == [-1 - n * n for n in range(1, 33)]


def test_eating_the_last_free_cell_wins():
    tour = [(x if y % 2 == 0 else 3 - x, y) for y in range(4) for x in range(4)]
    boards = reference.set_up(4, tour[1:], food=tour[0])
    assert step(boards, STRAIGHT) == (10, True, False)
    position = boards.position()
    assert (position.outcome, position.score, position.food) == ("won", 13, None)
    assert step(boards, STRAIGHT) == (0, False, False)
    assert boards.position() == position


def test_food_is_uniform_over_the_free_cells():
    boards = Boards(range(4000), 4)
    counts = Counter(boards.position(game).food for game in range(4000))
    assert len(counts) == 13
    assert not counts.keys() & set(boards.position().body)
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("size", [3, 33, 6.5, "10"])
def test_a_size_outside_the_limits_is_refused(size):
    with pytest.raises(InputError, match="from 4 to 32"):
        Boards([0], size)
