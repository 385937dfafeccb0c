"""The Q-learner as a `Trainer`: it counts episodes, and gathers the figures."""

import math
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from statistics import fmean
from typing import Protocol

import numpy as np
import torch
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from plywise.formats.checkpoint import Checkpoint
from plywise.formats.qtable import FINGERPRINT, marked
from plywise.formats.weights import Weights
from plywise.learning.dqn.learner import Learner, World
from plywise.learning.dqn.settings import QSettings
from plywise.learning.trainer import Budget, Progress, check_size
from plywise.planning.qfunction import QFunction
from plywise.views.animation import Frame

RECENT_EPISODES = 100
SECONDS_PER_ADVANCE = 0.04
FIGURES = {
    "score": "Recent average score",
    "reward": "Episode reward",
    "length": "Episode length",
    "loss": "Loss",
    "epsilon": "ε",
}


class TrainingWorld(World, Protocol):
    @property
    def fingerprint(self) -> str | None:
        """For a game whose weights mean nothing in another of the same name and shape."""

    def score(self, game: int, reward: float) -> float:
        """Of the episode that has just ended, with that total reward."""

    def checkpoint(self) -> Checkpoint: ...

    def restore(self, checkpoint: Checkpoint) -> None: ...

    def demonstration(self, q: QFunction) -> Iterator[Frame]: ...

    def close(self) -> None: ...


class QTrainer:
    def __init__(
        self, game: str, settings: QSettings, world: TrainingWorld, budget: Budget
    ) -> None:
        self.game, self.world, self.default_budget = game, world, budget
        self.learner = Learner(settings, world)
        self.figures = FIGURES
        self.episodes = 0
        """Several may end at once. Those beyond a budget count towards the next one, so that
        20 episodes and 20 more stop just where 40 do."""
        self._rewards, self._began = np.zeros(settings.envs), np.zeros(settings.envs, np.int64)
        self._recent: deque[float] = deque(maxlen=RECENT_EPISODES)
        self._sums = dict.fromkeys(("steps", "episodes", "reward", "length", "losses", "loss"), 0.0)
        """Since the last row of metrics."""
        # Products this small are slower on several threads, and their sums would vary.
        self._cleanup = ExitStack()
        self._cleanup.callback(world.close)
        self._cleanup.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
        self._cleanup.enter_context(threadpool_limits(1, "blas"))

    @property
    def steps(self) -> int:
        return self.learner.steps

    def advance(self, progress: Progress) -> Mapping[str, float] | None:
        learner, sums = self.learner, self._sums
        goal = self.episodes + (progress.episodes_left or 2**62)
        deadline, is_due = time.perf_counter() + SECONDS_PER_ADVANCE, False
        follows = progress.seconds_left is not None or not learner.settings.learning_rate_steps
        last_step = self.steps + (progress.steps_left or 2**62)
        with torch.inference_mode():
            while learner.episodes < goal and not is_due and time.perf_counter() < deadline:
                is_due = self._play_round(progress.used * follows) or self.steps >= last_step
        self.episodes = min(learner.episodes, goal)
        if not (is_due or self.episodes == goal):
            return None
        row = {"score": fmean(self._recent)} if self._recent else {}
        if sums["episodes"]:
            row |= {key: sums[key] / sums["episodes"] for key in ("reward", "length")}
        if sums["losses"]:
            row["loss"] = sums["loss"] / sums["losses"]
        sums.update(dict.fromkeys(sums, 0.0))
        return row | {"epsilon": learner.epsilon}

    def _play_round(self, budget_used: float) -> bool:
        """Gives whether a row of metrics is due."""
        learner, sums, envs = self.learner, self._sums, self.learner.settings.envs
        before = learner.episodes
        rewards, loss = learner.play_round(budget_used)
        self._rewards += rewards
        sums["steps"] += envs
        if loss is not None:
            sums["losses"] += 1
            sums["loss"] += loss
        if learner.episodes == before:
            return not math.isfinite(sums["loss"])
        for game in np.flatnonzero(learner.ended).tolist():
            self._recent.append(self.world.score(game, self._rewards.item(game)))
            sums["episodes"] += 1
            sums["reward"] += self._rewards.item(game)
            sums["length"] += (learner.steps - self._began.item(game)) // envs
            self._rewards[game], self._began[game] = 0, learner.steps
        return sums["steps"] >= learner.settings.metrics_every or not math.isfinite(sums["loss"])

    def checkpoint(self) -> Checkpoint:
        learner, world = self.learner.checkpoint(), self.world.checkpoint()
        return Checkpoint(
            {**learner.arrays, **world.arrays, "rewards": self._rewards, "began": self._began},
            {
                **learner.values,
                **world.values,
                "episodes": self.episodes,
                "recent": list(self._recent),
                "sums": self._sums,
            },
        )

    def restore(self, checkpoint: Checkpoint) -> None:
        self.learner.restore(checkpoint)
        self.world.restore(checkpoint)
        checkpoint.copy_into({"rewards": self._rewards, "began": self._began})
        self.episodes = checkpoint.values["episodes"]
        self._recent.extend(checkpoint.values["recent"])
        self._sums.update(checkpoint.values["sums"])

    def start_from(self, weights: Weights) -> None:
        learner = self.learner
        for q in (learner.online, learner.target, learner.average):
            if q.as_arrays().keys() != weights.arrays.keys() - {FINGERPRINT}:
                raise ValueError("they have other layers")
            Checkpoint(weights.arrays, {}).copy_into(q.as_arrays())
        learner.network.keep_scaling()

    def weights(self) -> Weights:
        config = self.learner.settings.model_dump(mode="json")
        weights = Weights(self.game, config, self.learner.policy().as_arrays())
        return marked(weights, self.world.fingerprint) if self.world.fingerprint else weights

    def check_health(self) -> None:
        with np.errstate(all="ignore"):
            check_size("a Q-value", self.learner.policy()(self.world.observations))

    def demonstration(self) -> Iterator[Frame]:
        return self.world.demonstration(self.learner.policy())

    def close(self) -> None:
        self._cleanup.close()
