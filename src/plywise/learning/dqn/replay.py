"""The replay, which keeps each step's target beside it.

A target changes only when the target network does. So it is computed once for each copy of
that network, and not each time it is sampled. That also lets it be a λ-return along the episode.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.learning.dqn.kernels import Actions, Flags, Floats, lambda_returns
from plywise.learning.dqn.settings import QSettings

MAX_BYTES = 2**31
CHUNK = 512
"""Steps that are valued at once: few enough to stay in the processor's cache."""

NextValues = Callable[[Floats, Flags], Floats]
"""What states are worth, from their observations and their allowed actions."""


class Replay:
    """Rings that hold step `n` at `n % size`. Each round of the games adds `envs` steps."""

    def __init__(self, settings: QSettings, shape: tuple[int, ...], actions: int) -> None:
        self.settings, self.row_for_each_action = settings, len(shape) == 2
        self.size = size = -(-settings.replay_size // settings.envs) * settings.envs
        given = shape[self.row_for_each_action :]
        if size * (4 * (math.prod(given) + math.prod(shape)) + actions) > MAX_BYTES:
            raise InputError(f"replay_size: {size:,} of these observations take more than 2 GB")
        self.inputs = np.zeros((size, *given), np.float32)
        self.outputs = np.zeros(size, np.int64)
        """What the network was given, and which of its outputs valued the action taken."""
        self.continues = np.zeros(size, bool)
        self.rewards = np.zeros(size, np.float32)
        self.terminated = np.zeros(size, bool)
        self.next_observations = np.zeros((size, *shape), np.float32)
        self.next_allowed = np.zeros((size, actions), bool)
        self.next_values = np.full(size, np.nan, np.float32)
        """Those that are known without asking the target network, until the next `refresh`."""
        self.targets = np.zeros(size, np.float32)
        self.added = 0
        self.valued = 0
        """The steps before this one have their targets from the present target network."""

    def __len__(self) -> int:
        return min(self.added, self.size)

    def add_choices(self, observations: Floats, actions: Actions, continues: Flags) -> None:
        slots = self._round_at(self.added)
        if self.row_for_each_action:
            self.inputs[slots] = observations[np.arange(len(actions)), actions]
        else:
            self.inputs[slots], self.outputs[slots] = observations, actions
        self.continues[slots] = continues

    def add_results(
        self, rewards: NDArray[np.float64], terminated: Flags, observations: Floats, allowed: Flags
    ) -> None:
        """At a truncation `observations` are the episode's last, and the target builds on them."""
        slots = self._round_at(self.added)
        self.rewards[slots], self.terminated[slots] = rewards, terminated
        self.next_observations[slots], self.next_allowed[slots] = observations, allowed
        self.next_values[slots] = np.nan
        self.added += self.settings.envs

    def add_next_values(self, values: Floats, which: Flags) -> None:
        """Of the states that the last round led to."""
        np.copyto(self.next_values[self._round_at(self.added - len(values))], values, where=which)

    def forget_targets(self) -> None:
        self.valued = 0

    def refresh(self, value: NextValues) -> None:
        """Give their targets to the steps that have none."""
        if not self.settings.keeps_targets:
            return
        first = max(self.valued, self.added - self.size)
        for step in range(first, self.added, CHUNK):
            slots = np.arange(step, min(step + CHUNK, self.added)) % self.size
            self.targets[slots], self.next_values[slots] = self.next_values[slots], np.nan
            if len(slots := slots[np.isnan(self.targets[slots])]):
                self.targets[slots] = self._valued(slots, value)
        s, rings = self.settings, (self.targets, self.rewards, self.terminated, self.continues)
        lambda_returns(*rings, first, self.added, s.envs, s.gamma, s.trace)
        self.valued = self.added

    def batches(
        self, rng: np.random.Generator, count: int, value: NextValues
    ) -> Iterator[tuple[Floats, Actions, Floats]]:
        """Uniform draws of inputs, outputs and targets. If there are enough, no step is missed."""
        shape = count, self.settings.batch_size
        if math.prod(shape) >= self.size:
            ages = rng.permutation(math.prod(shape)).reshape(shape) + rng.integers(len(self))
        else:
            ages = (rng.random(shape) * len(self)).astype(int)
        steps = self.added - 1 - ages % len(self)
        if steps.max() >= self.valued:
            self.refresh(value)
        for slots in steps % self.size:
            if not self.settings.keeps_targets:
                future = self._valued(slots, value) * ~self.terminated[slots]
                self.targets[slots] = self.rewards[slots] + self.settings.gamma * future
            yield self.inputs.take(slots, axis=0), self.outputs[slots], self.targets[slots]

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        """Views of the filled part of each ring."""
        rings = {name: ring for name, ring in vars(self).items() if isinstance(ring, np.ndarray)}
        return {f"replay.{name}": ring[: len(self)] for name, ring in rings.items()}

    def _round_at(self, step: int) -> slice:
        return slice(step % self.size, step % self.size + self.settings.envs)

    def _valued(self, slots: Actions, value: NextValues) -> Floats:
        return value(self.next_observations.take(slots, axis=0), self.next_allowed[slots])
