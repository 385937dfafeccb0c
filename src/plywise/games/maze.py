"""The maze: a grid of walls, free cells and goals, where every move costs 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ACTIONS = ("up", "right", "down", "left")
ROW_STEPS = (-1, 0, 1, 0)
COLUMN_STEPS = (0, 1, 0, -1)
MOVE_REWARD = -1.0
NO_ACTION = -1
WALL = -1
MAX_SIDE = 2001
MAX_MOVES = 10_000
DEFAULT_SIZE = 15
DEFAULT_LOOPS = 0.1

Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Maze:
    """Its states are its free cells, numbered from 0 in reading order."""

    walls: NDArray[np.bool_]
    goals: NDArray[np.bool_]
    start: Cell | None
    slip: float = 0.0
    """The chance that a move goes to one side or the other."""

    def __post_init__(self) -> None:
        if not 0 <= self.slip <= 1:
            raise InputError(f"slip must be from 0 to 1, not {self.slip}")

    @cached_property
    def cells(self) -> NDArray[np.intp]:
        """(S, 2): each state's row and column."""
        return np.argwhere(~self.walls)

    @cached_property
    def states(self) -> NDArray[np.int32]:
        """Each cell's state, or WALL."""
        return self.as_grid(np.arange(len(self.cells), dtype=np.int32), WALL)

    @cached_property
    def is_goal(self) -> NDArray[np.bool_]:
        """(S,)"""
        return self.goals[~self.walls]

    @cached_property
    def moves(self) -> NDArray[np.int32]:
        """(S, 4): where a step in each direction leads. A wall, the edge and a goal hold it."""
        here = np.arange(len(self.cells), dtype=np.int32)[:, None]
        rows, columns = self.cells.T[:, :, None] + 1
        there = np.pad(self.states, 1, constant_values=WALL)[
            rows + ROW_STEPS, columns + COLUMN_STEPS
        ]
        return np.where((there == WALL) | self.is_goal[:, None], here, there)

    @cached_property
    def veers(self) -> NDArray[np.float64]:
        """(4, 4): for each action, the chance of a step in each direction."""
        ahead = np.array([1 - self.slip, self.slip / 2, 0, self.slip / 2])
        return np.array([np.roll(ahead, action) for action in range(len(ACTIONS))])

    def start_state(self) -> int:
        if self.start is None:
            raise InputError("the maze has no start; mark one cell with S")
        return self.state_at(self.start)

    def state_at(self, cell: Cell) -> int:
        inside = all(0 <= at < side for at, side in zip(cell, self.walls.shape, strict=True))
        if not inside or self.walls[cell]:
            raise InputError(f"that cell is {'a wall' if inside else 'outside the maze'}")
        return int(self.states[cell])

    def as_grid(self, per_state: NDArray[Any], at_walls: float) -> NDArray[Any]:
        """Lay one number for each state out as the maze is."""
        grid = np.full(self.walls.shape, at_walls, per_state.dtype)
        grid[~self.walls] = per_state
        return grid

    def model(self) -> tuple["csr_array", NDArray[np.float64]]:
        """The transitions and the rewards, as `solve_mdp` takes them."""
        from scipy.sparse import csr_array  # Slow to import, and an environment never needs it.

        count, actions = self.moves.shape
        possible = np.nonzero(self.veers)
        targets = self.moves[:, possible[1]].ravel()
        starts = np.arange(0, targets.size + 1, len(possible[1]) // actions, dtype=np.int32)
        chances = np.tile(self.veers[possible], count)
        transitions = csr_array((chances, targets, starts), shape=(count * actions, count))
        transitions.sum_duplicates()
        return transitions, np.where(self.is_goal, 0.0, MOVE_REWARD)[:, None].repeat(actions, 1)


@jit
def step(
    moves: NDArray[np.int32], veers: NDArray[np.float64], state: int, action: int, luck: float
) -> int:
    """The state after one move, where `luck` is uniform on [0, 1)."""
    direction = action
    for candidate in range(len(ACTIONS)):
        if veers[action, candidate] > 0 and luck >= 0:
            direction = candidate
            luck -= veers[action, candidate]
    return int(moves[state, direction])


@jit
def step_all(
    moves: NDArray[np.int32],
    veers: NDArray[np.float64],
    states: NDArray[np.int64],
    actions: NDArray[np.int64],
    luck: NDArray[np.float64],
) -> None:
    for game in range(len(states)):
        states[game] = step(moves, veers, states[game], actions[game], luck[game])


def generate_maze(
    size: int = DEFAULT_SIZE, seed: int = 0, loops: float = DEFAULT_LOOPS, slip: float = 0.0
) -> Maze:
    """A square maze from one corner to the other, with the share `loops` of inner walls opened."""
    if not 3 <= size <= MAX_SIDE:
        raise InputError(f"a maze's size must be from 3 to {MAX_SIDE}, not {size}")
    if not 0 <= loops <= 1:
        raise InputError(f"loops must be from 0 to 1, not {loops}")
    random = np.random.default_rng(seed)
    walls = np.ones((size, size), bool)
    rooms = ((size + 1) // 2) ** 2
    _dig(walls, random.random(2 * rooms), np.zeros(rooms, np.int64))
    between_rooms = np.indices(walls.shape).sum(axis=0) % 2 == 1
    walls[between_rooms & (random.random(walls.shape) < loops)] = False
    goals = np.zeros_like(walls)
    goals[-1, -1] = True
    walls[-1, -2:] = False  # At an even size, the corner lies beyond the last room.
    return Maze(walls, goals, (0, 0), slip)


@jit
def _dig(walls: NDArray[np.bool_], luck: NDArray[np.float64], trail: NDArray[np.int64]) -> None:
    """Join the rooms, which are the cells at even rows and columns, by depth-first search."""
    size, depth = len(walls), 0
    walls[0, 0] = False
    for draw in luck:
        row, column = divmod(trail[depth], size)
        for turn in range(4):
            direction = (int(4 * draw) + turn) % 4
            down, right = ROW_STEPS[direction], COLUMN_STEPS[direction]
            to_row, to_column = row + 2 * down, column + 2 * right
            if 0 <= to_row < size and 0 <= to_column < size and walls[to_row, to_column]:
                walls[to_row, to_column] = walls[row + down, column + right] = False
                depth += 1
                trail[depth] = to_row * size + to_column
                break
        else:
            depth = max(depth - 1, 0)
