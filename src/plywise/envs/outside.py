"""Any Gymnasium environment with discrete actions, for Q-learning."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from plywise.compiled.scramble import scramble
from plywise.envs.base import Flags
from plywise.envs.encoding import Encoding
from plywise.errors import InputError, PlywiseError

MAX_STEPS = 10_000
"""For an environment that has no time limit of its own."""

Env = gymnasium.Env[Any, Any]


class GymGames:
    """One environment for each seed. A game is known by its seed and its actions so far."""

    def __init__(self, new_env: Callable[[], Env], seeds: Sequence[int]) -> None:
        self.envs = [new_env() for _ in seeds]
        first: Any = self.envs[0]
        self._first_action = int(first.action_space.start)
        self._encoding = Encoding(first.observation_space)
        self.observations = np.zeros((len(seeds), *self._encoding.shape), np.float32)
        self.allowed = np.ones((len(seeds), first.action_space.n), bool)
        self.seeds = [int(seed) for seed in seeds]
        self.histories: list[list[int]] = [[] for _ in seeds]
        for game, seed in enumerate(self.seeds):
            self.begin(game, seed)

    def begin(self, game: int, seed: int) -> None:
        self.seeds[game], self.histories[game] = seed, []
        self._see(game, *self.envs[game].reset(seed=seed % 2**32))

    def play(self, game: int, action: int) -> tuple[float, bool, bool]:
        seen, reward, terminated, truncated, info = self.envs[game].step(
            action + self._first_action
        )
        self.histories[game].append(action)
        self._see(game, seen, info)
        return float(reward), bool(terminated), bool(truncated)

    def restart(self, which: Flags) -> None:
        for game in np.flatnonzero(which).tolist():
            self.begin(game, scramble(self.seeds[game]))

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray[np.float64], Flags, Flags]:
        results = np.array(list(map(self.play, range(len(actions)), actions.tolist())))
        if not (np.isfinite(results).all() and np.isfinite(self.observations).all()):
            raise PlywiseError("the environment gave an observation or a reward that is not finite")
        return results[:, 0].copy(), results[:, 1] > 0, results[:, 2] > 0

    def close(self) -> None:
        for env in self.envs:
            env.close()

    def _see(self, game: int, observation: Any, info: Mapping[str, Any]) -> None:
        self._encoding.write(observation, self.observations[game])
        if "action_mask" in info:
            self.allowed[game] = allowed_by(info)


def allowed_by(info: Mapping[str, Any]) -> Any:
    """The mask of actions that an environment gave, or True for all."""
    return info["action_mask"] if np.any(info.get("action_mask")) else True


def check_actions(env: Env, name: str) -> Env:
    if not isinstance(env.action_space, Discrete):
        env.close()
        found = _kind(env.action_space)
        raise InputError(f"{name}: Plywise needs discrete actions, and its actions are {found}")
    return env


def is_observation(value: Any, space: gymnasium.Space[Any]) -> bool:
    """An array may be of any type of number, and out of bounds."""
    if not isinstance(space, Box):
        return space.contains(value)
    try:
        return np.asarray(value, float).shape == space.shape
    except (TypeError, ValueError):
        return False


def with_time_limit(env: Env) -> Env:
    is_limited = env.spec and env.spec.max_episode_steps
    return env if is_limited else gymnasium.wrappers.TimeLimit(env, MAX_STEPS)


def _kind(space: gymnasium.Space[Any]) -> str:
    return f"a {type(space).__name__} space" + (f" of shape {space.shape}" if space.shape else "")
