"""A game's states and the steps between them, as arrays that grow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import wide
from plywise.compiled.scramble import scramble

Indices = NDArray[np.uint32]
Reals = NDArray[np.float64]
Words = NDArray[np.int64]
kernel = jit(_nrt=False, error_model="numpy")

ENDED = -2
"""In place of the player to move."""
FOUND, LISTED = range(2)
"""The `counts`: of the states that are known, and of those whose steps are."""


class Table(NamedTuple):
    """S states and N steps. A state's steps are in the order of its moves or its events."""

    counts: Words
    slots: Indices
    """A hash table of each state's number, plus one."""
    words: Words
    """(S, words): the states' bytes"""
    players: NDArray[np.int8]
    values: Reals
    """(S, values): for each player, or where that says it all for the first"""
    distances: Indices
    """(S,): the steps to an end, when whoever gains by one hurries and whoever loses stalls"""
    choices: NDArray[np.int16]
    """(S,): which of its steps is best"""
    first: Indices
    """(S + 1,): where each state's steps begin"""
    targets: Indices
    """(N,)"""
    chances: Reals
    """(N,), or empty in a game with no chance"""
    rewards: Reals
    """(N,), or empty unless there is one player"""


@kernel
def slot_of(table: Table, words: Words) -> int:
    """Where the state is in the hash table, or else where it would go."""
    key, mask = 0, len(table.slots) - 1
    for word in words:
        key = scramble(key ^ word)
    slot = key & mask
    while table.slots[slot]:
        known, differs = table.words[table.slots[slot] - 1], 0
        for index in range(len(words)):
            differs |= known[index] ^ words[index]
        if not differs:
            break
        slot = slot + 1 & mask
    return slot


@kernel
def number_of(table: Table, words: Words) -> int:
    """A new state is added."""
    slot = slot_of(table, words)
    if not table.slots[slot]:
        for index in range(len(words)):
            table.words[table.counts[FOUND], index] = words[index]
        table.counts[FOUND] += 1
        table.slots[slot] = table.counts[FOUND]
    return wide(table.slots[slot]) - 1


@kernel
def rehash(table: Table) -> None:
    for state in range(table.counts[FOUND]):
        table.slots[slot_of(table, table.words[state])] = state + 1


@kernel
def steps_of(table: Table, state: int) -> range:
    return range(wide(table.first[state]), wide(table.first[state + 1]))
