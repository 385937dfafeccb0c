"""Three surveys of a board: its rooms, the head's paths, and how soon it could be anywhere.

`life` gives for each cell the moves until the tail has left it: 0 if it is free, and more than
any snake's length for a wall. `row` is the step from a cell to the one below.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.games.snake.rules import WALL

Cells = NDArray[np.int64]


class Rooms(NamedTuple):
    """A room is a connected set of free cells. It opens when the tail leaves a cell beside it."""

    number: int
    odd: int
    dead_ends: int
    corridors: int
    edges: int
    """Sides of free cells that face the body or a wall."""
    total_wait: int
    """Over all free cells, the moves until their room opens."""
    reach: int
    """Cells in the rooms beside the head."""
    head_opens: int
    head_slack: int
    """The most cells that a room beside the head has to spare when it opens."""
    food_cells: int
    food_opens: int


class Paths(NamedTuple):
    """Shortest paths from the head through cells that are free now, round the food if they can."""

    food: int
    """0 if there is none."""
    lead: int
    """The most moves by which the tail has left a cell when such a path runs into it."""
    exposed: int
    """The cells of that path after a meal. New food on one would hold the tail back again."""


class Arrivals(NamedTuple):
    """Times at which the head could first arrive, if it might also wait."""

    food: int
    tail: int
    """At a cell that the tail has left."""
    total: int
    """Summed over all free cells."""
    food_slack: int
    """The fewest cells that the head has to spare on its way to the food."""


@jit
def beside(cell: int, row: int) -> tuple[int, int, int, int]:
    return cell - row, cell + 1, cell + row, cell - 1


@jit(_nrt=False)
def rooms(life: Cells, head: int, food: int, row: int, seen: Cells, queue: Cells) -> Rooms:
    length = life[head]
    for cell in range(len(life)):
        seen[cell] = life[cell] > 0
    number = odd = dead_ends = corridors = edges = total_wait = reach = food_cells = 0
    head_opens = food_opens = length
    head_slack = -length
    for first in range(len(life)):
        if seen[first]:
            continue
        queue[0], seen[first], taken, cells = first, 1, 0, 1
        opens, has_head = length, False
        while taken < cells:
            cell, exits = queue[taken], 0
            taken += 1
            for other in beside(cell, row):
                queue[cells] = other  # Kept only if it is new: a branch here would be slower.
                cells += seen[other] == 0
                seen[other] = 1
                exits += life[other] == 0
                opens = min(opens, life[other] if life[other] else length)
                has_head |= other == head
            dead_ends += exits == 1
            corridors += exits == 2
            edges += 4 - exits
        number += 1
        odd += cells & 1
        total_wait += cells * opens
        if has_head:
            reach += cells
            head_opens, head_slack = min(head_opens, opens), max(head_slack, cells + 1 - opens)
        if seen[food] and food != head and food_cells == 0:
            food_cells, food_opens = cells, opens
    for other in beside(head, row):
        if life[other] == 1:
            head_opens, head_slack = 1, max(head_slack, 0)
    return Rooms(
        number,
        odd,
        dead_ends,
        corridors,
        edges,
        total_wait,
        reach,
        head_opens,
        head_slack,
        food_cells,
        food_opens,
    )


@jit(_nrt=False)
def paths(life: Cells, head: int, food: int, row: int, steps: Cells, queue: Cells) -> Paths:
    for cell in range(len(life)):
        steps[cell] = life[cell] > 0
    queue[0], taken, cells, lead, eaten = head, 0, 1, -life[head], 0
    exposed = 0
    while taken < cells or (steps[food] > 1 and not eaten):
        if taken == cells:  # What is left lies beyond the food, and eating holds the tail back.
            cell, eaten = food, 1
        else:
            cell = queue[taken]
            taken += 1
        soonest = WALL
        for other in beside(cell, row):
            is_new = steps[other] == 0
            queue[cells] = other
            cells += is_new & (other != food)
            steps[other] += is_new * (steps[cell] + 1)
            soonest = min(soonest, life[other] if life[other] else soonest)
        early = steps[cell] - soonest - eaten
        since_meal = steps[cell] - steps[food] if eaten or food == head else 0
        if early > lead or (early == lead and since_meal < exposed):
            lead, exposed = early, since_meal
    return Paths(max(steps[food] - 1, 0), lead, exposed)


@jit(_nrt=False)
def arrivals(
    life: Cells, head: int, food: int, row: int, free: int, seen: Cells, queue: Cells, body: Cells
) -> Arrivals:
    """Spread out from the head, a step at a time, while the tail gives up its cells."""
    length = life[head]
    for cell in range(len(life)):
        seen[cell] = 0
        body[life[cell] if life[cell] < length else 0] = cell
    queue[0], seen[head], taken, cells = head, 1, 0, 1
    time = food_time = tail_time = total = 0
    food_slack = free
    while free > 0 or (tail_time == 0 and time < length):
        time += 1
        wave = cells
        if time < length and seen[body[time]]:
            queue[cells] = body[time]
            cells += 1
        while taken < wave:
            cell = queue[taken]
            taken += 1
            for other in beside(cell, row):
                queue[cells] = other
                cells += (seen[other] == 0) & (life[other] <= time)
                seen[other] = 1
        were_free = 0
        for index in range(wave, cells):
            were_free += life[queue[index]] == 0
        free -= were_free
        total += were_free * time
        if tail_time == 0 and were_free < cells - wave:
            tail_time = time
        if food_time == 0 and food != head:
            food_slack = min(food_slack, cells - 1 - time)
            food_time = time * seen[food]
    return Arrivals(food_time, tail_time, total, food_slack)
