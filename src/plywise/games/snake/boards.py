"""Many games at once, for environments, trainers and the arena."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import scramble
from plywise.errors import InputError
from plywise.games.snake import classic, features, grid, rules
from plywise.games.snake.rules import (
    CLOCK,
    DIED,
    FOOD,
    GRID,
    HEAD,
    HEADING,
    LENGTH,
    MAX_SIZE,
    MIN_SIZE,
    MOVES,
    OUTCOME,
    PLAYING,
    SEED,
    SIZE,
    START_LENGTH,
    STARVED,
    WON,
    Rewards,
    State,
    coordinates,
)

Flags = NDArray[np.bool_]
Point = tuple[int, int]


class Observation(StrEnum):
    CLASSIC = "classic"
    RICH = "rich"
    GRID = "grid"

    def shape(self, size: int) -> tuple[int, ...]:
        if self is Observation.GRID:
            return grid.shape(size)
        return classic.SHAPE if self is Observation.CLASSIC else features.SHAPE


class Snapshot(NamedTuple):
    """One game in plain Python. A point is (x, y), from the top left."""

    size: int
    body: list[Point]
    """From the head to the tail."""
    heading: int
    """0 to 3: up, right, down, left."""
    food: Point | None
    steps: int
    outcome: str
    """`playing`, `died`, `won` or `starved`."""

    @property
    def score(self) -> int:
        return len(self.body) - START_LENGTH


class Boards:
    """One game for each seed. `observations` and `allowed` are kept up to date, in place.

    Without an `observation` they are not computed, which suits agents that read `states`.
    """

    def __init__(
        self,
        seeds: Sequence[int] | NDArray[np.int64],
        size: int = 10,
        observation: Observation | None = Observation.CLASSIC,
        rewards: Rewards | None = None,
    ) -> None:
        if size not in range(MIN_SIZE, MAX_SIZE + 1):
            raise InputError(f"the size must be from {MIN_SIZE} to {MAX_SIZE}, not {size!r}")
        count, shape = len(seeds), observation.shape(int(size)) if observation else (0,)
        self.size, self.observation = int(size), observation
        self._rewards = np.array(rewards or Rewards(), float)
        self.states = np.zeros((count, rules.state_length(self.size)), np.int64)
        self.states[:, SIZE] = size
        self.states[:, SEED] = [int(seed) % 2**63 for seed in seeds]
        self.observations = np.zeros((count, *shape), np.float32)
        self.allowed = np.ones((count, MOVES), bool)
        self._matchings = np.zeros(self.states.shape, np.int64)
        self.restart(np.ones(count, bool))

    @property
    def scores(self) -> NDArray[np.int64]:
        return self.states[:, LENGTH] - START_LENGTH

    @property
    def won(self) -> Flags:
        return np.asarray(self.states[:, OUTCOME] == WON)

    def restart(self, which: Flags) -> None:
        """Begin new games. Each board's seed leads to its next."""
        _restart(self.states, which)
        self.observe(which)

    def step(
        self, moves: NDArray[np.int64], restart: Flags | None = None
    ) -> tuple[NDArray[np.float64], Flags, Flags]:
        """The rewards, the true ends and the truncations.

        Games marked `restart` begin anew instead of moving. Others that have ended wait.
        """
        rewards, flags = np.zeros(len(moves)), np.zeros((3, len(moves)), bool)
        restart = np.zeros(len(moves), bool) if restart is None else restart
        _step(self.states, moves, restart, self._rewards, rewards, flags)
        self.observe(flags[0])
        return rewards, flags[1], flags[2]

    def seen_as(self, observation: Observation | None) -> "Boards":
        """A copy of these games, for an agent that observes them in that way."""
        boards = Boards(self.states[:, SEED], self.size, observation)
        boards.states[:] = self.states
        boards.observe(np.ones(len(self.states), bool))
        return boards

    def keep(self, which: Flags) -> None:
        """Drop the other games."""
        self.states, self._matchings = self.states[which], self._matchings[which]
        self.observations, self.allowed = self.observations[which], self.allowed[which]

    def observe(self, which: Flags) -> None:
        if self.observation is Observation.CLASSIC:
            classic.observe(self.states, which, self.observations, self.allowed)
        elif self.observation is Observation.RICH:
            features.observe(self.states, which, self.observations, self.allowed, self._matchings)
        elif self.observation is Observation.GRID:
            grid.observe(self.states, which, self.observations)

    def position(self, game: int = 0) -> Snapshot:
        state, size = self.states[game], self.size
        cells = GRID + np.flatnonzero(state[GRID:] <= state[CLOCK])
        body = cells[np.argsort(-state[cells])[: state[LENGTH]]]
        ys, xs = np.divmod(body - rules.cell_at(size, 0, 0), rules.stride(size))
        return self.head_only(game)._replace(body=list(zip(xs.tolist(), ys.tolist(), strict=True)))

    def head_only(self, game: int = 0) -> Snapshot:
        """The position without the rest of the body, which takes time in step with its length."""
        fields, size = self.states[game, :GRID].tolist(), self.size
        head, food = coordinates(size, fields[HEAD]), coordinates(size, fields[FOOD])
        outcome = ("playing", "died", "won", "starved")[fields[OUTCOME]]
        uneaten = None if food == head else food
        return Snapshot(size, [head], fields[HEADING], uneaten, fields[CLOCK], outcome)


@jit
def _restart(states: State, which: Flags) -> None:
    for game in range(len(states)):
        if which[game]:
            rules.start(states[game], states[game, SIZE], scramble(states[game, SEED]))


@jit
def _step(
    states: State,
    moves: NDArray[np.int64],
    restart: Flags,
    amounts: NDArray[np.float64],
    rewards: NDArray[np.float64],
    flags: Flags,
) -> None:
    """The rows of `flags` become: changed, terminated, truncated."""
    # Numba takes an array from Python many times faster than a named tuple.
    table = Rewards(amounts[0], amounts[1], amounts[2], amounts[3], amounts[4], amounts[5])
    _restart(states, restart)
    for game in range(len(states)):
        state = states[game]
        if restart[game]:
            flags[0, game] = True
        elif state[OUTCOME] == PLAYING:
            rewards[game], flags[0, game] = rules.step(state, moves[game], table), True
            flags[1, game] = state[OUTCOME] == DIED or state[OUTCOME] == WON
            flags[2, game] = state[OUTCOME] == STARVED
