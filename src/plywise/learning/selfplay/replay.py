"""The recent games, and batches drawn from them.

A game is kept as its moves. Replaying it to a position costs far less than learning from that
position, and makes messages and checkpoints small.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.games.compiling import compiled
from plywise.games.twoplayer import (
    Game,
    Planes,
    State,
    all_symmetries,
    start_of,
    value_count,
)

Indices = NDArray[np.int64]

USUAL_START = -1


class Games(NamedTuple):
    """Finished games, with their positions laid end to end."""

    starts: Indices
    """(games,): what the game's `vary` was given, or USUAL_START"""
    lengths: Indices
    """(games,)"""
    actions: NDArray[np.int16]
    """(positions,): moves and events"""
    policies: NDArray[np.float16]
    """(positions, actions)"""
    values: NDArray[np.float32]
    """(positions, values): the targets, from the first player's on"""
    searched: NDArray[np.bool_]
    """(positions,): whether it is a move that had a full search, and so is learned from"""


class Batch(NamedTuple):
    """Positions and their targets, all for the player to move."""

    boards: Planes
    """(batch, rows, columns, planes)"""
    policy: NDArray[np.float32]
    reply: NDArray[np.float32]
    """The next position's policy, or zeros after the last move."""
    value: NDArray[np.float32]
    """(batch, values), from the mover's on"""
    lead: NDArray[np.float32]
    ownership: NDArray[np.float32]


class Replay:
    def __init__(self, game: Game, symmetries: bool) -> None:
        self._start, self._shape = start_of(game), game.planes_shape()
        self._has_territory = hasattr(game, "territory")
        self._rebuild = compiled(rebuild, game)
        self._cells, self._moves = (
            table if symmetries else table[:1] for table in all_symmetries(game)
        )
        self.games = Games(
            np.zeros(0, np.int64),
            np.zeros(0, np.int64),
            np.zeros(0, np.int16),
            np.zeros((0, game.num_actions()), np.float16),
            np.zeros((0, value_count(game)), np.float32),
            np.zeros(0, np.bool_),
        )
        self._ends = self._searched = self.games.lengths

    def add(self, new: Games, window: int) -> None:
        """Add games, and drop the oldest until about `window` positions are left."""
        old = self.games
        surplus = len(old.actions) + len(new.actions) - window
        games = int(np.searchsorted(self._ends, surplus, side="right"))
        positions = int(old.lengths[:games].sum())
        cuts = (games, games, positions, positions, positions, positions)
        parts: Any = zip(old, new, cuts, strict=True)
        self.games = Games(*(np.concatenate([kept[cut:], added]) for kept, added, cut in parts))
        self._ends, self._searched = (
            self.games.lengths.cumsum(),
            np.flatnonzero(self.games.searched),
        )

    def batches(self, count: int, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """No position comes twice, unless there are too few."""
        if len(self._searched):
            chosen = rng.choice(self._searched, min(count * size, len(self._searched)), False)
            for part in np.resize(chosen, (count, size)):
                yield self._batch(part, rng)

    def _batch(self, chosen: Indices, rng: np.random.Generator) -> Batch:
        games, size = self.games, len(chosen)
        which = np.searchsorted(self._ends, chosen, side="right")
        ends = self._ends[which]
        last = ends if self._has_territory else chosen
        spans = np.stack([games.starts[which], ends - games.lengths[which], chosen, last], 1)
        planes = np.zeros((size, *self._shape), np.float32)
        owners = np.zeros((size, *self._shape[1:]), np.float32)
        movers, leads = np.zeros(size, np.int64), np.zeros(size, np.float32)
        states = np.tile(self._start, (size, 1))
        self._rebuild(states, games.actions, spans, planes, movers, owners, leads)

        symmetry = rng.integers(len(self._cells), size=size)
        rows, cells = np.arange(size)[:, None], self._cells[symmetry]
        moves = self._moves[symmetry]
        by_cell = planes.reshape(size, len(planes[0]), -1).transpose(0, 2, 1)
        by_cell = by_cell[rows, cells] if len(self._cells) > 1 else by_cell.copy()
        following, count = np.minimum(chosen + 1, ends - 1), games.values.shape[1]
        values = games.values[chosen[:, None], (movers[:, None] + np.arange(count)) % count]
        values[(movers == 1) & (count == 1)] *= -1
        return Batch(
            by_cell.reshape(size, *self._shape[1:], -1),
            games.policies[chosen[:, None], moves].astype(np.float32),
            games.policies[following[:, None], moves] * np.float32(following > chosen)[:, None],  # type: ignore[index]
            values,
            leads,
            owners.reshape(size, -1)[rows, cells],
        )


@generic
def rebuild(
    game: Any,
    states: State,
    actions: NDArray[np.int16],
    spans: Indices,
    planes: Planes,
    movers: Indices,
    owners: Planes,
    leads: Planes,
) -> None:
    """Replay each game to its chosen position for the planes, then to its end for the territory."""
    for index in range(len(states)):
        state, start = states[index], spans[index, 0]
        if start != USUAL_START:
            game.vary(state, start)
        for position in range(spans[index, 1], spans[index, 2]):
            game.step(state, np.int64(actions[position]))
        game.observe(state, planes[index])
        movers[index] = game.to_play(state)
        if spans[index, 3] > spans[index, 2]:
            for position in range(spans[index, 2], spans[index, 3]):
                game.step(state, np.int64(actions[position]))
            side = 1 if game.to_play(state) == movers[index] else -1
            leads[index] = side * game.territory(state, owners[index])
            for row in range(owners.shape[1]):
                for column in range(owners.shape[2]):
                    owners[index, row, column] *= side
