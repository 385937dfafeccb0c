"""The one Q-learner. The classic DQN recipe and the default Q(λ) are both settings of it."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plywise.formats.checkpoint import Checkpoint
from plywise.learning.dqn.kernels import GREEDY, Actions, Flags, Floats, explore
from plywise.learning.dqn.network import Network
from plywise.learning.dqn.replay import Replay
from plywise.learning.dqn.settings import QSettings
from plywise.planning.qfunction import QFunction, best_actions


class World(Protocol):
    """`envs` games side by side."""

    @property
    def observations(self) -> Floats:
        """For each game a vector, a row for each action, or a picture."""

    @property
    def allowed(self) -> Flags:
        """(envs, actions), with at least one in each row."""

    def step(self, actions: Actions, /) -> tuple[NDArray[np.float64], Flags, Flags]:
        """The rewards, the true ends and the truncations. An ended game stays as it ended."""

    def restart(self, which: Flags, /) -> None: ...


class Learner:
    def __init__(self, settings: QSettings, world: World) -> None:
        self.settings, self.world = settings, world
        self.rng = np.random.default_rng(settings.seed)
        shape, actions = world.observations.shape[1:], world.allowed.shape[1]
        self.replay = Replay(settings, shape, actions)
        self.network = Network(settings, shape, actions, self.rng)
        self._online = self.network.parameters
        self._target, self._average = self._online.copy(), self._online.copy()
        self.online, self.target, self.average = map(
            self.network.q_function, (self._online, self._target, self._average)
        )
        self.episodes = 0
        self.ended = np.zeros(settings.envs, bool)
        """The games whose episode ended in the last round."""
        self._held = np.full(settings.envs, GREEDY, np.int64)
        self._copy_every = settings.copy_every
        self._acts_as_target = self._copy_every == settings.update_every and not settings.double
        """Each burst of updates begins with a copy, so acting has found most targets' values."""

    @property
    def steps(self) -> int:
        return self.replay.added

    @property
    def epsilon(self) -> float:
        return self.settings.epsilon(self.steps, self.episodes)

    def play_round(self, budget_used: float = 0.0) -> tuple[NDArray[np.float64], float | None]:
        """One step in every game, and the learning that is then due. Gives rewards and loss."""
        settings, world, replay = self.settings, self.world, self.replay

        # Act: ε-greedily, in a new episode where the last has ended.
        if np.count_nonzero(self.ended):
            world.restart(self.ended)
        values = self.online(world.observations)
        greedy = best_actions(values, world.allowed)
        chances = self.epsilon, settings.epsilon_spread, settings.epsilon_hold
        explore(self._held, world.allowed, *chances, self.rng.random(settings.envs))
        actions = np.where(self._held == GREEDY, greedy, self._held)

        # Store.
        if self._acts_as_target:
            replay.add_next_values(_chosen(values, greedy), ~self.ended)
        replay.add_choices(world.observations, actions, (actions == greedy) & ~self.ended)
        rewards, terminated, truncated = world.step(actions)
        replay.add_results(rewards, terminated, world.observations, world.allowed)
        self.ended = terminated | truncated
        self.episodes += int(np.count_nonzero(self.ended))

        # Copy the target network.
        if self._times_due(self._copy_every):
            replay.forget_targets()
            if settings.double:  # While the two networks still differ.
                replay.refresh(self.next_values)
            self._target[:] = self._online

        # Sample and update.
        updates = settings.updates * self._times_due(settings.update_every)
        if not updates or len(replay) < settings.batch_size:
            return rewards, None
        rate, loss = settings.rate(self.steps, budget_used), 0.0
        for batch in replay.batches(self.rng, updates, self.next_values):
            loss += self.network.update(*batch, rate)
        if settings.averaging:
            # Early on the average is short, so that a brief run saves what it has learned.
            share = max(1 - settings.averaging, min(1, 10 * settings.update_every / self.steps))
            self._average += share * (self._online - self._average)
        return rewards, loss / updates

    def next_values(self, observations: Floats, allowed: Flags) -> Floats:
        """max Q(s′, ·), the second term of the Bellman target."""
        values = self.target(observations)
        picker = self.online(observations) if self.settings.double else values
        return _chosen(values, best_actions(picker, allowed))

    def policy(self) -> QFunction:
        """The Q-function to play with."""
        return self.average if self.settings.averaging else self.online

    def checkpoint(self) -> Checkpoint:
        counters = self.episodes, self.replay.added, self.replay.valued
        return Checkpoint(
            self._arrays(), {"counters": counters, "rng": self.rng.bit_generator.state}
        )

    def restore(self, checkpoint: Checkpoint) -> None:
        self.episodes, self.replay.added, self.replay.valued = checkpoint.values["counters"]
        self.rng.bit_generator.state = checkpoint.values["rng"]
        arrays = self._arrays()
        if "held" not in checkpoint.arrays:  # Format 1, for which new ones are right.
            del arrays["held"], arrays["replay.next_values"]
        checkpoint.copy_into(arrays)

    def _arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "online": self._online,
            "target": self._target,
            "average": self._average,
            "ended": self.ended,
            "held": self._held,
            **self.network.state(),
            **self.replay.arrays(),
        }

    def _times_due(self, interval: int) -> int:
        """How many multiples of `interval` the step count passed in the last round."""
        return self.steps // interval - (self.steps - self.settings.envs) // interval


def _chosen(values: Floats, actions: Actions) -> Floats:
    return values[np.arange(len(actions)), actions]
