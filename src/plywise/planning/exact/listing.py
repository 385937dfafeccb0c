"""Finding every state that can follow a position, breadth first, within a limit of memory."""

from collections.abc import Callable
from typing import Any

import numpy as np

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.compiled.bits import wide
from plywise.errors import PlywiseError
from plywise.games.callouts import Buffers, buffers_for
from plywise.games.compiling import as_reward, compiled, slow_methods
from plywise.games.playout import list_chances, list_payoffs
from plywise.games.twoplayer import Game, State, events_of, players_of, value_count
from plywise.planning.exact.table import (
    ENDED,
    FOUND,
    LISTED,
    Table,
    Words,
    number_of,
    rehash,
    slot_of,
)

MEMORY = 3.5
"""In gigabytes. With Python itself, that fits in 4."""
SOLVING_BYTES = 20
"""For each state, beyond the table."""
FULLEST = 0.7
FIRST_STATES, STATES_AT_ONCE, SLOW_STATES_AT_ONCE = 4096, 500_000, 2_000
MOST_INDEX = 2**31 - 2


class TooLargeError(PlywiseError):
    """The states do not fit."""


class Listing:
    def __init__(self, game: Game, gigabytes: float) -> None:
        self.game, self.limit = game, gigabytes * 1e9
        given = buffers_for(game)
        # The rules work on a state that shares its bytes with whole words.
        self._words = np.zeros(-(-given.state.nbytes // 8), np.int64)
        self._given = given._replace(state=self._words.view(given.state.dtype)[: len(given.state)])
        self._list = compiled(_list, game)
        self._widest = max(game.num_actions(), events_of(game))
        self._per_step = (1, bool(events_of(game)), players_of(game) == 1)
        self.table = Table(
            np.zeros(2, np.int64),
            np.zeros(1, np.uint32),
            np.zeros((0, len(self._words)), np.int64),
            np.zeros(0, np.int8),
            np.zeros((0, value_count(game))),
            np.zeros(0, np.uint32),
            np.zeros(0, np.int16),
            np.zeros(1, np.uint32),
            np.zeros(0, np.uint32),
            np.zeros(0),
            np.zeros(0),
        )

    def __len__(self) -> int:
        return int(self.table.counts[FOUND])

    @property
    def spare_bytes(self) -> float:
        return self.limit - sum(array.nbytes for array in self.table)

    def find(self, state: State) -> int:
        """Its number, or −1."""
        self._given.state[:] = state
        return int(self.table.slots[slot_of(self.table, self._words)]) - 1

    def add(self, state: State, report: Callable[[str], object]) -> None:
        """List it, and all that can follow."""
        self._make_room()
        self._given.state[:] = state
        number_of(self.table, self._words)
        at_once = SLOW_STATES_AT_ONCE if slow_methods(self.game) else STATES_AT_ONCE
        while (listed := int(self.table.counts[LISTED])) < len(self):
            self._make_room()
            self._list(self.table, self._given, self._words, self._widest, listed + at_once)
            used = sum(array.nbytes for array in self.table)
            report(f"Listing the states: {len(self):,}, in {used / 1e9:.1f} GB")

    def _make_room(self) -> None:
        table = self.table
        needs = len(self) + self._widest, int(table.first[table.counts[LISTED]]) + self._widest
        has = len(table.players), len(table.targets)
        state_bytes = 11 + table.words.shape[1] * 8 + table.values.shape[1] * 8 + SOLVING_BYTES
        step_bytes = int(np.dot(self._per_step, (4, 8, 8)))
        for growth in (1.0, 0.25, 0.05, 0.01):
            if growth == 1 and max(has) > 2**20:
                continue
            states, steps = (
                now if now >= need else int(need * (1 + growth)) + FIRST_STATES * (growth == 1)
                for now, need in zip(has, needs, strict=True)
            )
            slots = 1 << int(states / FULLEST).bit_length()
            size = states * state_bytes + steps * step_bytes + 4 * slots
            if size <= self.limit and max(states, steps) < MOST_INDEX:
                try:
                    return self._resize(states, steps, slots)
                except MemoryError:
                    break
        raise TooLargeError(
            f"exact stopped at {len(self):,} states, with more to come: they do not fit in the "
            f"limit of {self.limit / 1e9:g} GB (--memory). "
            "Learn this game with `plywise train` instead"
        )

    def _resize(self, states: int, steps: int, slots: int) -> None:
        """In place, so that no array is ever held twice."""
        table: Any = self.table
        sizes = slots, *[states] * 5, states + 1, *(steps * kept for kept in self._per_step)
        is_rehashed = slots != len(table.slots)
        for array, size in zip(table[1:], sizes, strict=True):
            array.resize((size, *array.shape[1:]), refcheck=False)
        if is_rehashed:
            table.slots.fill(0)
            rehash(table)


@generic
def _list(game: Any, table: Table, given: Buffers, words: Words, widest: int, until: int) -> None:
    """List the steps of the states before `until`, for as long as there is room."""
    state, counts = given.state, table.counts
    while counts[LISTED] < min(counts[FOUND], until):
        number = counts[LISTED]
        step = wide(table.first[number])
        if counts[FOUND] + widest > len(table.players) or step + widest > len(table.targets):
            return
        _load(table, number, words)
        player, options, total = wide(game.to_play(state)), 0, 0.0
        if game.outcome(state)[0]:
            player = ENDED
            list_payoffs(game, state, table.values[number])
        elif player == CHANCE:
            list_chances(game, state, given.chances)
            options = len(given.chances)
            for chance in given.chances:
                total += chance
        else:
            game.legal(state, given.mask)
            options = len(given.mask)
        for action in range(options):
            if given.chances[action] > 0 if player == CHANCE else given.mask[action]:
                _load(table, number, words)
                reward = as_reward(game.step(state, action))
                table.targets[step] = number_of(table, words)
                if len(table.chances):
                    table.chances[step] = given.chances[action] / total if total else 1.0
                if len(table.rewards):
                    table.rewards[step] = reward
                step += 1
        if player != ENDED and step == table.first[number]:
            raise ValueError("the game is not over, but no move is legal")
        table.players[number], table.first[number + 1] = player, step
        counts[LISTED] += 1


@generic
def _load(table: Table, number: int, words: Words) -> None:
    for index in range(len(words)):
        words[index] = table.words[number, index]
