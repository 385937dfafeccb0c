"""Reading ladders: whether a chain can be kept in atari until it is captured.

A ladder runs further than a small network can see. It is read on a scratch board of bare colours,
whose moves can be taken back. A cell is a point's place among the points of the state.
"""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.bits import wide
from plywise.games.go import board
from plywise.games.go.board import COLOUR, EMPTY, FIELDS, POINTS, State, allocating, rule

Scratch = NDArray[np.int32]

MOST_CELLS = 432
MOST_PLIES, MOST_TRIES, MOST_REPLIES = 96, 400, 6
"""A chain that lasts longer than these allow counts as safe."""
NO_CELL = 0
SAFE = 3
"""A chain with this many liberties is out of the ladder."""

# The scratch array begins with each cell's colour. These follow.
MARKS, CHAIN, VICTIMS = MOST_CELLS, 2 * MOST_CELLS, 3 * MOST_CELLS
ROW, MARK, STONES, LOGGED, LIBERTIES = range(4 * MOST_CELLS, 4 * MOST_CELLS + 5)
PLIES = LIBERTIES + 8
BEFORE, UNTRIED, REPLIES = range(3)  # A ply: the log's length, and the moves still to try.
PLY = REPLIES + MOST_REPLIES
LOG = PLIES + PLY * MOST_PLIES


@allocating
def new_scratch(state: State) -> Scratch:
    scratch = np.empty(LOG + MOST_CELLS + 2 * MOST_PLIES + 8, np.int32)
    for cell in range((state[board.EMPTY_LIST] - POINTS) // FIELDS):
        scratch[cell], scratch[MARKS + cell] = state[POINTS + FIELDS * cell + COLOUR], 0
    scratch[ROW], scratch[MARK], scratch[LOGGED] = state[board.ROW] // FIELDS, 0, 0
    return scratch


@rule
def _beside(scratch: Scratch, cell: int) -> tuple[int, int, int, int]:
    return cell - scratch[ROW], cell - 1, cell + 1, cell + scratch[ROW]


@rule
def _flood(scratch: Scratch, start: int, enough: int) -> int:
    """List a chain's stones and liberties, and count those, until there are `enough`."""
    scratch[MARK] += 1
    mark, colour, stones, liberties, done = scratch[MARK], scratch[start], 1, 0, 0
    scratch[MARKS + start], scratch[CHAIN] = mark, start
    while done < stones and liberties < enough:
        for near in _beside(scratch, wide(scratch[CHAIN + done])):
            if scratch[MARKS + near] != mark:
                scratch[MARKS + near] = mark
                if scratch[near] == EMPTY:
                    scratch[LIBERTIES + liberties] = near
                    liberties += 1
                elif scratch[near] == colour:
                    scratch[CHAIN + stones] = near
                    stones += 1
        done += 1
    scratch[STONES] = stones
    return min(liberties, enough)


@rule
def _change(scratch: Scratch, cell: int, colour: int) -> None:
    scratch[LOG + scratch[LOGGED]] = 4 * cell + scratch[cell]
    scratch[LOGGED] += 1
    scratch[cell] = colour


@rule
def _take_back(scratch: Scratch, logged: int) -> None:
    while scratch[LOGGED] > logged:
        scratch[LOGGED] -= 1
        entry = scratch[LOG + scratch[LOGGED]]
        scratch[entry >> 2] = entry & 3


@rule
def _place(scratch: Scratch, cell: int, colour: int) -> int:
    """Returns the new chain's liberties, up to 2."""
    _change(scratch, cell, colour)
    for near in _beside(scratch, cell):
        if scratch[near] == 1 - colour and not _flood(scratch, near, 1):
            for index in range(scratch[STONES]):
                _change(scratch, wide(scratch[CHAIN + index]), EMPTY)
    return _flood(scratch, cell, 2)


@rule
def _offer(scratch: Scratch, ply: int, cell: int) -> None:
    count = scratch[ply + UNTRIED]
    for index in range(count):
        if scratch[ply + REPLIES + index] == cell:
            return
    if count < MOST_REPLIES:
        scratch[ply + REPLIES + count], scratch[ply + UNTRIED] = cell, count + 1


@rule
def _open(scratch: Scratch, ply: int, target: int) -> int:
    """List the ataris on a chain with 2 liberties, or its ways out if it has 1. Returns those."""
    liberties = _flood(scratch, target, SAFE)
    scratch[ply + BEFORE], scratch[ply + UNTRIED] = scratch[LOGGED], 0
    for index in range(liberties if liberties < SAFE else 0):
        _offer(scratch, ply, wide(scratch[LIBERTIES + index]))
    if liberties == 1:
        stones = scratch[STONES]
        for index in range(stones):
            scratch[VICTIMS + index] = scratch[CHAIN + index]
        for index in range(stones):
            for near in _beside(scratch, wide(scratch[VICTIMS + index])):
                if scratch[near] == 1 - scratch[target] and _flood(scratch, near, 2) == 1:
                    _offer(scratch, ply, wide(scratch[LIBERTIES]))
    return liberties


@rule
def _is_caught_after(scratch: Scratch, target: int, cell: int, colour: int) -> bool:
    """Whether the chain at `target` is lost in a ladder once `colour` has played at `cell`."""
    runner, depth, caught = scratch[target], 0, False
    scratch[PLIES + BEFORE], scratch[PLIES + UNTRIED], scratch[PLIES + REPLIES] = 0, 1, cell
    for _ in range(MOST_TRIES):
        ply, mover = PLIES + PLY * depth, colour ^ depth & 1
        runs = mover == runner
        scratch[ply + UNTRIED] -= 1
        breaths = _place(scratch, wide(scratch[ply + REPLIES + scratch[ply + UNTRIED]]), mover)
        takes_ko = breaths == scratch[STONES] == scratch[LOGGED] - scratch[ply + BEFORE] - 1 == 1
        if not breaths:
            caught = runs
        elif (runs and takes_ko) or depth + 2 == MOST_PLIES:
            caught = False
        else:
            liberties = _open(scratch, ply + PLY, target)
            if liberties == 1 + runs:
                depth += 1
                continue
            caught = liberties == 1
        # Go back to the last ply whose mover has failed, and has another move to try.
        while depth >= 0 and (caught != runs or not scratch[PLIES + PLY * depth + UNTRIED]):
            depth, runs = depth - 1, not runs
        if depth < 0:
            break
        _take_back(scratch, wide(scratch[PLIES + PLY * depth + BEFORE]))
    _take_back(scratch, 0)
    return caught and depth < 0


@rule
def deciding_moves(scratch: Scratch, target: int) -> tuple[int, int]:
    """Up to two cells: the ataris that catch a chain with 2 liberties, or the moves that save one
    with 1. NO_CELL stands for each that is missing."""
    ply = PLIES + PLY * (MOST_PLIES - 1)  # No reading goes this deep.
    runs = _open(scratch, ply, target) == 1
    first = second = NO_CELL
    for index in range(scratch[ply + UNTRIED]):
        cell, colour = wide(scratch[ply + REPLIES + index]), scratch[target] ^ (not runs)
        if _is_caught_after(scratch, target, cell, colour) != runs:
            first, second = cell, first
    return first, second
