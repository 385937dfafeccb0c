"""The surveys behind the rich observation, against SciPy and plain Python."""

import itertools

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from snake import reference

from plywise.games.snake import Boards, Observation, rules
from plywise.games.snake.cover import left_over
from plywise.games.snake.doors import dead_ends, door
from plywise.games.snake.surveys import arrivals, paths, rooms
from plywise.planning.snake import YARDSTICKS


@pytest.fixture(scope="module")
def boards():
    """Snakes of every length, in tidy and in tangled shapes: (size, body, food)."""
    found, rng = [], np.random.default_rng(0)
    for size, seed in itertools.product((4, 5, 6), range(12)):
        game, tidy_for = Boards([seed], size), rng.integers(size**4 // 4)
        while (position := game.position()).outcome == "playing":
            found.append((size, position.body, position.food))
            safe = np.flatnonzero(game.observations[0, 8:11] == 0)
            move = np.array([rng.choice(safe) if safe.size else 0])
            game.step(YARDSTICKS["cycle"].moves(game) if position.steps < tidy_for else move)
    return found[::17]


def surveyed(size, body, food):
    life = np.full(rules.state_length(size), rules.WALL)
    for point in np.ndindex(size, size):
        life[rules.cell_at(size, *point)] = len(body) - body.index(point) if point in body else 0
    return life, rules.cell_at(size, *body[0]), rules.cell_at(size, *food), rules.stride(size)


def scratch(life, count):
    return [np.zeros_like(life) for _ in range(count)]


def test_left_over_cells_are_those_of_a_largest_matching_from_any_start(boards):
    kept, seen = {}, set()
    for size, body, food in boards:
        free = [point for point in np.ndindex(size, size) if point not in body]
        sources, targets = [body[0], *free], [body[-1], *free]
        edges = [[t in reference.neighbours(s, size) for t in targets] for s in sources]
        unmatched = maximum_bipartite_matching(csr_array(edges), "column") < 0
        is_unlike = (np.sum(sources, axis=1) + sum(body[0])) % 2 == 1
        expected = (unmatched & ~is_unlike).sum(), (unmatched & is_unlike).sum()
        life, head, _, row = surveyed(size, body, food)
        before, fresh, parent, queue = scratch(life, 4)
        for after in (fresh, kept.setdefault(size, np.zeros_like(life))):
            assert left_over(life, head, row, before, after, parent, queue) == expected
        seen.add(expected)
    assert len(seen) > 3


def test_rooms_are_the_connected_free_cells(boards):
    for size, body, food in boards:
        free = np.array([[(x, y) not in body for y in range(size)] for x in range(size)])
        labels, number = ndimage.label(free)
        cells = np.bincount(labels[free], minlength=1)
        life, *places = surveyed(size, body, food)
        found = rooms(life, *places, *scratch(life, 2))
        assert (found.number, found.odd) == (number, (cells % 2).sum())
        assert found.food_cells == cells[labels[food]]
        beside_head = {labels[point] for point in reference.neighbours(body[0], size)}
        assert found.reach == cells[list(beside_head)].sum()
        opens = [
            len(body) - age
            for age, point in enumerate(body)
            if any(labels[other] == labels[food] for other in reference.neighbours(point, size))
        ]
        assert found.food_opens == min(opens)


def first_times(size, start, blocked_at):
    times = {start: 0}
    for time in range(1, 2 * size * size):
        around = {other for point in times for other in reference.neighbours(point, size)}
        times = dict.fromkeys(around - set(blocked_at(time)), time) | times
    return times


def test_paths_and_arrivals_are_shortest(boards):
    for board in boards:
        check_paths_and_arrivals(*board)


def check_paths_and_arrivals(size, body, food):
    life, *places = surveyed(size, body, food)
    still = first_times(size, body[0], lambda time: body)
    moving = first_times(size, body[0], lambda time: body[: max(0, len(body) - time)])
    usable = first_times(size, body[0], lambda time: [*body, food])
    since_meal = {}
    if food in still:  # The tail waits a move, which is as if the head came a move sooner.
        since_meal = first_times(size, food, lambda time: [*body, *usable])
        usable |= {point: still[food] + time - 1 for point, time in since_meal.items()}
    path = paths(life, *places, *scratch(life, 2))
    assert path.food == still.get(food, 0)
    assert (path.lead, -path.exposed) == max(
        (time + 1 - (len(body) - body.index(other)), -since_meal.get(point, 0))
        for point, time in usable.items()
        for other in reference.neighbours(point, size)
        if other in body
    )
    time = arrivals(life, *places, size * size - len(body), *scratch(life, 3))
    assert time.food == moving[food]
    assert time.tail == min(moving[point] for point in body[1:])
    assert time.total == sum(time for point, time in moving.items() if point not in body)


def plain_door(size, body, point):
    """The moves until the tail has left a link of the body that has two free cells along it."""
    times = [
        len(body) - age
        for age, link in enumerate(itertools.pairwise(body))
        for shift in ((0, 1), (0, -1), (1, 0), (-1, 0))
        if point in (pair := [tuple(np.add(end, shift)) for end in link])
        and all(0 <= min(end) <= max(end) < size and end not in body for end in pair)
    ]
    return min(times, default=0)


def test_doors_and_dead_ends_match_a_walk_along_the_body(boards):
    counts = set()
    for size, body, food in boards:
        life, head, food_cell, row = surveyed(size, body, food)
        assert door(life, food_cell, row) == plain_door(size, body, food)
        reached, expected = first_times(size, body[0], lambda _, body=body: body), [0, 0]
        for point in set(np.ndindex(size, size)) - set(body):
            around = set(reference.neighbours(point, size))
            if len(around - set(body)) == 1 and not around & {body[0], body[-1]}:
                expected[point not in reached] += not plain_door(size, body, point)
        steps, queue = scratch(life, 2)
        paths(life, head, food_cell, row, steps, queue)
        assert list(dead_ends(life, head, row, steps)[:2]) == expected
        counts.add(tuple(expected))
    assert len(counts) > 2


def observe(size, body, food):
    game = reference.set_up(size, body, food, Observation.RICH)
    return game.position(), game.observations[0], game.allowed[0]


def test_only_moves_that_die_at_once_are_masked(boards):
    for board in boards:
        position, observation, allowed = observe(*board)
        survives = [reference.body_after(position, move) is not None for move in range(3)]
        assert allowed.tolist() == (survives if any(survives) else [True] * 3)
        assert observation.any(axis=1).tolist() == survives
        assert np.abs(observation).max() <= 1


def test_a_mirror_image_swaps_left_and_right(boards):
    for size, body, food in boards:
        mirrored = observe(size, [point[::-1] for point in body], food[::-1])[1]
        assert mirrored[::-1] == pytest.approx(observe(size, body, food)[1])
