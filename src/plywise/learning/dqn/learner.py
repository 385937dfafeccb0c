"""The one Q-learner. The classic DQN recipe and the default Q(λ) are both settings of it."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plywise.formats.checkpoint import Checkpoint
from plywise.learning.dqn.kernels import Actions, Flags, Floats, explore
from plywise.learning.dqn.network import Network
from plywise.learning.dqn.replay import Replay
from plywise.learning.dqn.settings import QSettings
from plywise.planning.qfunction import QFunction, best_actions, layer_widths, split_layers


class World(Protocol):
    """`envs` games side by side."""

    @property
    def observations(self) -> Floats:
        """(envs, inputs), or (envs, actions, inputs) where each action has its own row."""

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
        widths = layer_widths(shape, settings.network.hidden_layers, actions)
        self.network = Network(widths, settings.network, settings.batch_size, self.rng)
        self.replay = Replay(settings, shape, actions)
        self._online = self.network.parameters
        self._target, self._average = self._online.copy(), self._online.copy()
        self.online, self.target, self.average = (
            QFunction(split_layers(flat, widths), settings.network.activation)
            for flat in (self._online, self._target, self._average)
        )
        self.episodes = 0
        self.ended = np.zeros(settings.envs, bool)
        """The games whose episode ended in the last round."""

    @property
    def steps(self) -> int:
        return self.replay.added

    @property
    def epsilon(self) -> float:
        return self.settings.epsilon(self.steps, self.episodes)

    def play_round(self) -> tuple[NDArray[np.float64], float | None]:
        """One step in every game, and the learning that is then due. Gives rewards and loss."""
        settings, world, replay = self.settings, self.world, self.replay

        # Act: ε-greedily, in a new episode where the last has ended.
        if np.count_nonzero(self.ended):
            world.restart(self.ended)
        greedy = best_actions(self.online(world.observations), world.allowed)
        actions = greedy.copy()
        draws = self.rng.random(settings.envs)
        explore(actions, world.allowed, self.epsilon, settings.epsilon_spread, draws)

        # Store.
        replay.add_choices(world.observations, actions, (actions == greedy) & ~self.ended)
        rewards, terminated, truncated = world.step(actions)
        replay.add_results(rewards, terminated, world.observations, world.allowed)
        self.ended = terminated | truncated
        self.episodes += int(np.count_nonzero(self.ended))

        # Copy the target network.
        if self._times_due(settings.target_every):
            self._target[:] = self._online
            replay.forget_targets()

        # Sample and update.
        updates = settings.updates * self._times_due(settings.update_every)
        if not updates or len(replay) < settings.batch_size:
            return rewards, None
        rate, loss = settings.rate(self.steps), 0.0
        for _ in range(updates):
            loss += self.network.update(*replay.sample(self.rng, self.target), rate)
        if settings.averaging:
            # Early on the average is short, so that a brief run saves what it has learned.
            share = max(1 - settings.averaging, min(1, 10 * settings.update_every / self.steps))
            self._average += share * (self._online - self._average)
        return rewards, loss / updates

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
        checkpoint.copy_into(self._arrays())

    def _arrays(self) -> Mapping[str, NDArray[Any]]:
        return {
            "online": self._online,
            "target": self._target,
            "average": self._average,
            "adam.moments": self.network.moments,
            "adam.updates": self.network.updates,
            "ended": self.ended,
            **self.replay.arrays(),
        }

    def _times_due(self, interval: int) -> int:
        """How many multiples of `interval` the step count passed in the last round."""
        return self.steps // interval - (self.steps - self.settings.envs) // interval
