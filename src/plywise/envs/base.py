"""Gymnasium's single and vector interfaces, both over one batch of compiled games.

A game writes a `Batch`, whose constructor takes the number of games and then its own options:

    class SnakeEnv(SingleEnv):
        batch_type = SnakeBatch

    class SnakeVectorEnv(VectorEnv):
        batch_type = SnakeBatch
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar, NamedTuple, Protocol

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, Space
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from rich.console import Console

from plywise.errors import InputError
from plywise.views.animation import Frame

Flags = NDArray[np.bool_]
Info = dict[str, Any]
METADATA: Info = {"render_modes": ["rgb_array", "ansi"], "render_fps": 10}


class Step(NamedTuple):
    """New arrays with a row for each game. Callers keep them, so none may be used again."""

    observations: NDArray[Any]
    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    info: dict[str, NDArray[Any]]


class Batch(Protocol):
    @property
    def observation_space(self) -> Space[Any]:
        """Of one game."""

    @property
    def action_space(self) -> Discrete[np.int64]: ...

    def seed(self, rng: np.random.Generator) -> None:
        """Take all later chance from `rng`. It is called before each reset."""

    def advance(self, actions: NDArray[np.int64], restart: Flags) -> Step:
        """Start anew the games marked `restart`, with no reward, and play one move in the others.

        The actions lie in the action space, and a game that has ended is always marked.
        """

    def frame(self, game: int) -> Frame: ...


class SingleEnv(gymnasium.Env[Any, Any]):
    metadata = METADATA
    batch_type: ClassVar[Callable[..., Batch]]

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.batch = type(self).batch_type(1, **options)
        self.render_mode = _checked_mode(render_mode)
        self.observation_space = self.batch.observation_space
        self.action_space = self.batch.action_space
        self._choices = range(self.batch.action_space.n)
        self._action, self._carry_on = np.zeros(1, np.int64), np.zeros(1, bool)
        self._last: Step | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        self.batch.seed(self.np_random)
        self._last = self.batch.advance(self._action, ~self._carry_on)
        return self._last.observations[0], _first(self._last.info)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        step = self.last_step()
        if (move := int(action)) != action or move not in self._choices:
            raise InputError(f"the action {action} is not in {self.action_space}")
        if step.terminated[0] or step.truncated[0]:  # A game that has ended stays so.
            step, reward = deepcopy(step), 0.0
        else:
            self._action[0] = move
            step = self._last = self.batch.advance(self._action, self._carry_on)
            reward = step.rewards.item()
        ends = step.terminated.item(), step.truncated.item()
        return step.observations[0], reward, *ends, _first(step.info)

    def last_step(self) -> Step:
        if self._last is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._last

    def render(self) -> Any:
        return _draw(self.batch.frame(0), self.render_mode)


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """As in Gymnasium's own, a game that has ended starts again at the next step."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    batch_type: ClassVar[Callable[..., Batch]]

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        if num_envs < 1:
            raise InputError(f"num_envs must be at least 1, not {num_envs}")
        self.batch = type(self).batch_type(num_envs, **options)
        self.num_envs, self.max_episode_steps = num_envs, max_episode_steps
        self.render_mode = _checked_mode(render_mode)
        self.single_observation_space = self.batch.observation_space
        self.single_action_space = self.batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ages = np.zeros(num_envs, np.int64)
        self._ended: Flags | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if options and "reset_mask" in options:
            raise InputError('reset_mask needs make_vec(..., vectorization_mode="sync")')
        super().reset(seed=seed)
        self.batch.seed(self.np_random)
        self._ended = np.ones(self.num_envs, bool)
        observations, *_, info = self.step(np.zeros(self.num_envs, np.int64))
        return observations, info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        actions = np.ascontiguousarray(actions)
        if not (
            actions.shape == self._ended.shape
            and actions.dtype.kind in "iu"
            and 0 <= actions.min() <= actions.max() < self.batch.action_space.n
        ):
            raise InputError(f"give {self.num_envs} actions, each in {self.single_action_space}")
        step = self.batch.advance(actions.astype(np.int64, copy=False), self._ended)
        truncated = step.truncated
        if self.max_episode_steps is not None:
            self._ages = np.where(self._ended, 0, self._ages + 1)
            truncated = truncated | (self._ages >= self.max_episode_steps)
        self._ended = step.terminated | truncated
        present = {f"_{key}": np.ones(self.num_envs, bool) for key in step.info}
        return step.observations, step.rewards, step.terminated, truncated, step.info | present

    def render(self) -> tuple[Any, ...] | None:
        frames = map(self.batch.frame, range(self.num_envs))
        return tuple(_draw(f, self.render_mode) for f in frames) if self.render_mode else None


def _first(info: dict[str, NDArray[Any]]) -> Info:
    return {key: rows.item() if rows.ndim == 1 else rows[0] for key, rows in info.items()}


def _checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(f"render_mode must be rgb_array or ansi, not {mode!r}")
    return mode


def _draw(frame: Frame, mode: str | None) -> NDArray[np.uint8] | str | None:
    if mode == "ansi":
        console = Console(color_system="256", force_terminal=True, force_jupyter=False, width=400)
        with console.capture() as capture:
            console.print(frame.as_text(), highlight=False, markup=False)
        return capture.get()
    return np.array(frame.as_picture().convert("RGB")) if mode else None
