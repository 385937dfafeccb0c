"""Which stones are dead, from a guess at who will own each point."""

import numpy as np

from plywise.games.go.board import BLACK, EMPTY, WHITE
from plywise.games.go.positions import chains, count, stones_of, with_stones
from plywise.games.go.scoring import beside
from plywise.games.position import Position
from plywise.games.twoplayer import Mask, Planes

DEAD = -0.3
"""A chain is dead if its hold on its own points is below this. A hold runs from −1 to 1."""
FOR_A_NEUTRAL_POINT, SURELY_ALIVE = 0.1, 0.45


def dead_stones(position: Position, owners: Planes) -> Mask:
    """Players end a game once its borders are closed. So where doubtful stones are all that keeps
    an area from being territory, the players took them for dead, and the more surely so the larger
    the area."""
    stones, chain = stones_of(position), chains(position)
    hold = np.bincount(chain, owners * (1 - 2 * stones))[chain] / np.bincount(chain)[chain]
    dead: Mask = (stones != EMPTY) & (hold < DEAD)
    is_neutral = count(position, dead).owners == 0
    areas = chains(with_stones(position, np.where(is_neutral, BLACK, EMPTY)))
    for area in (areas == number for number in set(areas[is_neutral])):
        border = beside(area) & ~dead
        sides = (border & (stones == colour) for colour in (BLACK, WHITE))
        weak, strong = sorted(sides, key=lambda side: hold[side].max(initial=-1))
        needed = min(DEAD + FOR_A_NEUTRAL_POINT * area.sum(), SURELY_ALIVE)
        if weak.any() and hold[weak].max() < needed and hold[strong].mean() > SURELY_ALIVE:
            dead |= np.isin(chain, chain[weak])
    return dead
