"""Which free cells a later lap could take in by a detour.

Two free cells that lie along two successive cells of the body have a door: the next time round,
the head can step out through them and back in line. A dead end with no door is hard to fill.
"""

from typing import NamedTuple

from plywise.compiled import jit
from plywise.games.snake.surveys import Cells, beside

NO_DOOR = 0


class DeadEnds(NamedTuple):
    """Counts of those that have no door, and lie beside neither the head nor the tail."""

    in_reach: int
    shut_off: int
    deep: int
    """Of both kinds, those at the end of a corridor."""


@jit(_nrt=False)
def door(life: Cells, cell: int, row: int) -> int:
    """The moves until the tail has left the soonest of a free cell's doors, or NO_DOOR."""
    soonest = NO_DOOR
    for other in beside(cell, row):
        if life[other] == 0:
            across = row + 1 - abs(other - cell)
            for side in (across, -across):
                one, two = life[cell + side], life[other + side]
                if abs(one - two) == 1 and min(one, two) > 0:
                    soonest = min(soonest or max(one, two), max(one, two))
    return soonest


@jit(_nrt=False)
def dead_ends(life: Cells, head: int, row: int, steps: Cells) -> DeadEnds:
    """`steps` is not 0 at the free cells that the head can reach."""
    in_reach = shut_off = deep = 0
    for cell in range(row, len(life) - row):
        up, right, down, left = life[cell - row], life[cell + 1], life[cell + row], life[cell - 1]
        exits = (up == 0) + (right == 0) + (down == 0) + (left == 0)
        if (life[cell] == 0) & (exits == 1) and door(life, cell, row) == NO_DOOR:
            is_at_an_end, onward = False, 0
            for other in beside(cell, row):
                is_at_an_end |= (life[other] == 1) | (other == head)
                if life[other] == 0:
                    across = row + 1 - abs(other - cell)
                    onward = (life[other + across] == 0) | (life[other - across] == 0)
            if not is_at_an_end:
                in_reach += steps[cell] != 0
                shut_off += steps[cell] == 0
                deep += onward == 0
    return DeadEnds(in_reach, shut_off, deep)
