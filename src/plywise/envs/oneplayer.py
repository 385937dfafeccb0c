"""Any game for one player as a Gymnasium environment."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.envs.base import Flags, SingleEnv, Step, VectorEnv
from plywise.errors import InputError
from plywise.games.callouts import Buffers, buffers_for
from plywise.games.compiling import as_reward, compiled
from plywise.games.playout import list_payoffs, play_events
from plywise.games.position import Position, move_limit
from plywise.games.setup import rules_of
from plywise.games.twoplayer import Game, Planes, State, players_of
from plywise.views.animation import Frame
from plywise.views.twoplayer import frame

Indices = NDArray[np.int64]
Reals = NDArray[np.float64]


class OnePlayerBatch:
    """An observation is the game's planes, flat. A step includes the events that follow it."""

    def __init__(self, count: int, game: object) -> None:
        self.game = rules = rules_of(game)
        if players_of(rules) != 1:
            raise InputError("Gymnasium is for one player; use plywise.envs.twoplayer.TwoPlayerEnv")
        self._given, self._advance = buffers_for(rules), compiled(_advance, rules)
        self._states, self._limit = np.tile(self._given.state, (count, 1)), move_limit(rules)
        self._owed, self._moves = np.zeros(count), np.zeros(count, np.int64)
        largest = np.finfo(np.float32).max
        self.observation_space = Box(-largest, largest, (self._given.planes.size,), np.float32)
        self.action_space = Discrete(rules.num_actions())

    def seed(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def advance(self, actions: Indices, restart: Flags) -> Step:
        count, given = len(actions), self._given
        planes = np.zeros((count, *given.planes.shape), np.float32)
        masks, flags = np.ones((count, len(given.mask)), np.bool_), np.zeros((2, count), np.bool_)
        randoms, moves = self._rng.integers(2**63, size=count), np.where(restart, -1, actions)
        self._advance(given, self._states, moves, randoms, self._owed, planes, masks, flags)
        # What chance gives before the first move is paid with that move.
        rewards, self._owed = self._owed * ~restart, self._owed * restart
        self._moves = (self._moves + 1) * ~restart
        info = {"action_mask": masks.astype(np.int8), "illegal": flags[1]}
        return Step(planes.reshape(count, -1), rewards, flags[0], self._moves >= self._limit, info)

    def frame(self, game: int) -> Frame:
        return frame(Position(self.game, self._states[game].copy()))


@generic
def _advance(
    game: Any,
    given: Buffers,
    states: State,
    actions: Indices,
    randoms: Indices,
    rewards: Reals,
    planes: Planes,
    masks: Flags,
    flags: Flags,
) -> None:
    """The action −1 starts a game anew. The rows of `flags` become: ended, and illegal."""
    for number in range(len(states)):
        state, action = states[number], actions[number]
        if action < 0:
            rewards[number] = 0.0
            for index in range(len(state)):
                state[index] = given.state[index]
        elif not game.outcome(state)[0]:
            game.legal(state, given.mask)
            if given.mask[action]:
                rewards[number] += as_reward(game.step(state, action))
            flags[1, number] = not given.mask[action]
        rewards[number] += play_events(game, state, given.chances, randoms[number])
        is_over = game.outcome(state)[0]
        if not is_over:
            game.observe(state, planes[number])
            game.legal(state, masks[number])
        elif action >= 0:
            list_payoffs(game, state, given.payoffs)
            rewards[number] += given.payoffs[0]
        flags[0, number] = action >= 0 and (is_over or flags[1, number])


class OnePlayerEnv(SingleEnv):
    batch_type = OnePlayerBatch

    def __init__(self, game: Game | type, render_mode: str | None = None) -> None:
        super().__init__(render_mode, game=game)


class OnePlayerVectorEnv(VectorEnv):
    batch_type = OnePlayerBatch
