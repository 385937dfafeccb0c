"""Snake in plain Python, from the written rules, and boards set up by hand."""

import numpy as np

from plywise.games.snake import Boards, Observation, rules

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def neighbours(point, size):
    around = [(point[0] + dx, point[1] + dy) for dx, dy in STEPS]
    return [(x, y) for x, y in around if 0 <= x < size and 0 <= y < size]


def body_after(position, move):
    """None if the move dies."""
    dx, dy = STEPS[(position.heading + move - 1) % 4]
    head = position.body[0][0] + dx, position.body[0][1] + dy
    if head not in neighbours(position.body[0], position.size) or head in position.body[:-1]:
        return None
    return [head, *(position.body if head == position.food else position.body[:-1])]


def reward(position, move):
    body = body_after(position, move)
    if body is None or body[0] == position.food:
        return 10 if body else -10
    before, after = (np.abs(np.subtract(b[0], position.food)).sum() for b in (position.body, body))
    return -0.01 + (0.1 if after < before else -0.1)


def classic_observation(position):
    (x, y), (food_x, food_y), size = position.body[0], position.food, position.size
    return [
        *(x / (size - 1), y / (size - 1)),
        *np.eye(4)[position.heading],
        *((food_x - x) / size, (food_y - y) / size),
        *(int(body_after(position, move) is None) for move in range(3)),
        len(position.body) / size**2,
    ]


def set_up(size, body, food, observation=Observation.CLASSIC):
    boards = Boards([0], size, observation)
    state = boards.states[0]
    for point in boards.position().body:
        state[rules.cell_at(size, *point)] = -rules.WALL
    for age, point in enumerate(body):
        state[rules.cell_at(size, *point)] = -age
    state[rules.HEAD], state[rules.FOOD] = (rules.cell_at(size, *p) for p in (body[0], food))
    state[rules.HEADING] = STEPS.index((body[0][0] - body[1][0], body[0][1] - body[1][1]))
    state[rules.LENGTH] = len(body)
    boards.observe(np.ones(1, bool))
    return boards
