"""The replay, which keeps each step's target beside it.

A target changes only when the target network does. So it is computed once for each copy of
that network, and not each time it is sampled. That also lets it be a λ-return along the episode.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.learning.dqn.kernels import Actions, Flags, Floats, lambda_returns
from plywise.learning.dqn.settings import QSettings
from plywise.planning.qfunction import QFunction, best_actions

MAX_BYTES = 2**31
CHUNK = 512
"""Steps that are valued at once: few enough to stay in the processor's cache."""


class Replay:
    """Rings that hold step `n` at `n % size`. Each round of the games adds `envs` steps."""

    def __init__(self, settings: QSettings, shape: tuple[int, ...], actions: int) -> None:
        self.settings, self.row_for_each_action = settings, len(shape) == 2
        self.size = size = -(-settings.replay_size // settings.envs) * settings.envs
        if size * (4 * (shape[-1] + int(np.prod(shape))) + actions) > MAX_BYTES:
            raise InputError(f"replay_size: {size:,} of these observations take more than 2 GB")
        self.inputs = np.zeros((size, shape[-1]), np.float32)
        self.outputs = np.zeros(size, np.int64)
        """What the network was given, and which of its outputs valued the action taken."""
        self.continues = np.zeros(size, bool)
        self.rewards = np.zeros(size, np.float32)
        self.terminated = np.zeros(size, bool)
        self.next_observations = np.zeros((size, *shape), np.float32)
        self.next_allowed = np.zeros((size, actions), bool)
        self.targets = np.zeros(size, np.float32)
        self.added = 0
        self.valued = 0
        """The steps before this one have their targets from the present target network."""

    def __len__(self) -> int:
        return min(self.added, self.size)

    def add_choices(self, observations: Floats, actions: Actions, continues: Flags) -> None:
        slots = self._next_slots()
        if self.row_for_each_action:
            self.inputs[slots] = observations[np.arange(len(actions)), actions]
        else:
            self.inputs[slots], self.outputs[slots] = observations, actions
        self.continues[slots] = continues

    def add_results(
        self, rewards: NDArray[np.float64], terminated: Flags, observations: Floats, allowed: Flags
    ) -> None:
        """At a truncation `observations` are the episode's last, and the target builds on them."""
        slots = self._next_slots()
        self.rewards[slots], self.terminated[slots] = rewards, terminated
        self.next_observations[slots], self.next_allowed[slots] = observations, allowed
        self.added += self.settings.envs

    def forget_targets(self) -> None:
        self.valued = 0

    def sample(self, rng: np.random.Generator, target: QFunction) -> tuple[Floats, Actions, Floats]:
        """A uniform batch: inputs, outputs and targets."""
        steps = self.added - 1 - (rng.random(self.settings.batch_size) * len(self)).astype(int)
        if steps.max() >= self.valued:
            self._value(target)
        slots = steps % self.size
        return self.inputs.take(slots, axis=0), self.outputs[slots], self.targets[slots]

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        """Views of the filled part of each ring."""
        rings = {name: ring for name, ring in vars(self).items() if isinstance(ring, np.ndarray)}
        return {f"replay.{name}": ring[: len(self)] for name, ring in rings.items()}

    def _next_slots(self) -> slice:
        start = self.added % self.size
        return slice(start, start + self.settings.envs)

    def _value(self, target: QFunction) -> None:
        first = step = max(self.valued, self.added - self.size)
        while step < self.added:
            start = step % self.size
            slots = slice(start, start + min(CHUNK, self.added - step, self.size - start))
            values = target(self.next_observations[slots])
            best = best_actions(values, self.next_allowed[slots])
            self.targets[slots] = values[np.arange(len(best)), best]
            step += len(best)
        s, rings = self.settings, (self.targets, self.rewards, self.terminated, self.continues)
        lambda_returns(*rings, first, self.added, s.envs, s.gamma, s.trace)
        self.valued = self.added
