"""How many free cells the snake's shape leaves over, however it goes on.

To fill the board, each free cell and the head need a neighbour of their own to lead to, among
the free cells and the tail. That is a bipartite matching, and what a largest one leaves out is
a finer measure than counting holes: it also sees forks, and rooms with too many cells of one
colour.
"""

from plywise.compiled import jit
from plywise.games.snake.surveys import Cells, beside

NONE = 0
"""Not a cell of the board. Its life is a wall's."""


@jit(_nrt=False)
def left_over(
    life: Cells, head: int, row: int, before: Cells, after: Cells, parent: Cells, queue: Cells
) -> tuple[int, int]:
    """The cells with nowhere to lead, of the head's colour and of the other.

    `after` holds any earlier matching, and is repaired in place. That only saves time: the
    counts are the same from any start.
    """
    for cell in range(len(life)):
        before[cell] = parent[cell] = NONE
    for cell in range(len(life)):
        is_kept = ((life[cell] == 0) | (cell == head)) & (life[after[cell]] <= 1)
        after[cell] = after[cell] if is_kept else NONE
        before[after[cell]] = cell
    same = other = 0
    for cell in range(len(life)):
        is_unmatched = (after[cell] == NONE) & ((life[cell] == 0) | (cell == head))
        if is_unmatched and not _augment(life, cell, row, before, after, parent, queue):
            same += (cell ^ head) & 1 == 0
            other += (cell ^ head) & 1
    return same, other


@jit(_nrt=False)
def _augment(
    life: Cells, first: int, row: int, before: Cells, after: Cells, parent: Cells, queue: Cells
) -> bool:
    """Match `first`, by moving others along. Cells that a failed search saw stay marked."""
    queue[0], taken, count = first, 0, 1
    while taken < count:
        cell = queue[taken]
        taken += 1
        for target in beside(cell, row):
            if life[target] > 1 or parent[target] != NONE:
                continue
            parent[target] = cell
            if before[target] != NONE:
                queue[count] = before[target]
                count += 1
                continue
            end = target
            while target != NONE:
                cell = parent[target]
                before[target], after[cell], target = cell, target, after[cell]
            parent[end] = NONE
            for index in range(count):
                parent[after[queue[index]]] = NONE
            return True
    return False
