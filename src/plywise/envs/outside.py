"""Any Gymnasium environment with discrete actions and vector observations, for Q-learning."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete
from numpy.typing import NDArray

from plywise.compiled.scramble import scramble
from plywise.envs.base import Flags
from plywise.envs.making import make_env
from plywise.errors import InputError, PlywiseError

MAX_STEPS = 10_000
"""For an environment that has no time limit of its own."""


class GymGames:
    """One environment for each seed. A game is known by its seed and its actions so far."""

    def __init__(self, env_id: str, options: Mapping[str, Any], seeds: Sequence[int]) -> None:
        self.envs = [make(env_id, options) for _ in seeds]
        first: Any = self.envs[0]
        self._first_action = int(first.action_space.start)
        self.observations = np.zeros((len(seeds), *first.observation_space.shape), np.float32)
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
        self.observations[game] = observation
        if "action_mask" in info:
            self.allowed[game] = info["action_mask"] if np.any(info["action_mask"]) else True


def make(env_id: str, options: Mapping[str, Any]) -> gymnasium.Env[Any, Any]:
    try:
        env = make_env(env_id, disable_env_checker=True, **options)
    except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
        raise InputError(f"gym:{env_id}: {str(error).splitlines()[0]}") from error
    seen, fault = env.observation_space, ""
    if not isinstance(env.action_space, Discrete):
        fault = f"discrete actions, and its actions are {_kind(env.action_space)}"
    elif not (isinstance(seen, Box | MultiBinary | MultiDiscrete) and len(seen.shape) == 1):
        fault = f"observations that are vectors of numbers, and its observations are {_kind(seen)}"
    if fault:
        env.close()
        raise InputError(f"gym:{env_id}: Q-learning here needs {fault}")
    is_limited = env.spec and env.spec.max_episode_steps
    return env if is_limited else gymnasium.wrappers.TimeLimit(env, MAX_STEPS)


def _kind(space: gymnasium.Space[Any]) -> str:
    return f"a {type(space).__name__} space" + (f" of shape {space.shape}" if space.shape else "")
