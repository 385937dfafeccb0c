"""The exact values of a game's positions. What is solved once is kept for the next position."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from plywise.errors import InputError
from plywise.games.position import Position
from plywise.games.twoplayer import Game, for_each_player, players_of
from plywise.planning.exact.components import solving_order
from plywise.planning.exact.listing import MEMORY, Listing, TooLargeError
from plywise.planning.exact.sweeps import PROGRESS, sweep
from plywise.planning.ranking import Ranked

Report = Callable[[str], object]

UPDATES_AT_ONCE = 2_000_000
DIGITS = 12


class Solver:
    def __init__(
        self,
        game: Game,
        gigabytes: float = MEMORY,
        reporting: Callable[[], AbstractContextManager[Report]] = lambda: nullcontext(len),
    ) -> None:
        """`reporting` gives what takes a line about the progress, for as long as there is work."""
        self.game, self._gigabytes, self._reporting = game, gigabytes, reporting
        self._listing, self._lock = Listing(game, gigabytes), threading.Lock()

    @property
    def state_count(self) -> int:
        return len(self._listing)

    def rank(self, position: Position) -> Ranked:
        with self._lock:
            state, table = self._number(position), self._listing.table
            values = for_each_player(self.game, table.values[state].round(DIGITS))
            if position.is_over or position.is_chance:
                return Ranked(values, [], np.zeros((0, len(values))))
            steps = slice(table.first[state], table.first[state + 1])
            after = table.values[table.targets[steps]]
            if len(table.rewards):
                after += table.rewards[steps, None]
            after, choice = for_each_player(self.game, after.round(DIGITS)), table.choices[state]
        order = np.lexsort((-after[:, position.to_play], np.arange(len(after)) != choice))
        return Ranked(values, np.array(position.options())[order].tolist(), after[order])

    def _number(self, position: Position) -> int:
        while (known := self._listing.find(position.state)) < 0:
            before = len(self._listing)
            try:
                with self._reporting() as report:
                    self._listing.add(position.state, report)
                    self._solve(before, report)
            except BaseException as error:  # Half of a table is no use.
                self._listing = Listing(self.game, self._gigabytes)
                if not (before and isinstance(error, TooLargeError)):
                    raise
        return known

    def _solve(self, root: int, report: Report) -> None:
        table = self._listing.table
        states, closes, has_cycle = solving_order(table, root)
        if players_of(self.game) == 1 and (has_cycle or np.isinf(table.values[:root]).any()):
            from plywise.planning.exact import alone  # SciPy is slow to import.

            if (
                alone.BYTES_PER_STEP * int(table.first[self.state_count])
                < self._listing.spare_bytes
            ):
                report(f"Solving {self.state_count:,} states")
                return alone.solve_as_mdp(table)
        progress = np.zeros(1, PROGRESS)
        while progress["place"][0] < len(states):
            if not sweep(table, states, closes, progress, UPDATES_AT_ONCE):
                raise InputError(
                    "the values do not settle, since on some cycle of play each best choice undoes "
                    "another; use rollout, or learn this game with `plywise train`"
                )
            done, sweeps = progress[["place", "sweeps"]][0]
            report(
                f"Solving: {done:,} of {len(states):,} states"
                + f", sweep {sweeps:,}" * bool(sweeps)
            )
        return None
