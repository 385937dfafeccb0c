"""`train blockblast`: play a round of episodes, while learning from the rounds before it."""

import math
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import torch

from plywise.compiled.matmul import BLOCK
from plywise.compiled.scramble import mix
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.weights import Weights
from plywise.games.blockblast import Dealer, Game
from plywise.learning.blockblast.experience import Hands, Recipe, play_episode
from plywise.learning.blockblast.learner import Learner
from plywise.learning.blockblast.migration import migrated
from plywise.learning.blockblast.settings import ValueSettings
from plywise.learning.state import load_arrays, to_arrays
from plywise.learning.trainer import Budget, Progress, check_size
from plywise.planning.blockblast.goal import STAKES
from plywise.planning.blockblast.planner import Planner
from plywise.planning.blockblast.symmetry import turn_each
from plywise.planning.blockblast.value import BoardValue
from plywise.views.animation import Frame
from plywise.views.blockblast_frames import game_frames

EPISODES_PER_ROUND = 16
"""The first is played fairly and in earnest, to show how good the agent is."""
LARGEST_LOG_COST = 700
"""Beyond this, a cost overflows."""
FIGURES = {"hands_per_failure": "Hands per failure", "loss": "Loss", "glance_loss": "Glance loss"}


class ValueTrainer:
    figures = FIGURES
    default_budget = Budget(minutes=10)

    def __init__(self, settings: ValueSettings, workers: int | None = None) -> None:
        self._threads_before = torch.get_num_threads()
        torch.set_num_threads(1)  # The other cores play.
        self.settings, self.rules = settings, settings.rules(Dealer.UNIFORM)
        self.recipe = Recipe(STAKES[settings.goal], settings.exploration, settings.tilt)
        self.learner = Learner(settings)
        self.replay = Hands.empty(settings.replay_size)
        self.pool = ThreadPoolExecutor(workers or os.cpu_count())
        self.episodes = self.steps = 0
        self.risk = 1.0
        """The recent chance of failure in one hand of fair play."""

    def advance(self, progress: Progress) -> Mapping[str, float] | None:
        self.check_health()
        value = self._value()
        size = min(EPISODES_PER_ROUND, progress.episodes_left or EPISODES_PER_ROUND)
        learning = self.pool.submit(self._learn, value, progress.used)
        played = list(self.pool.map(self._play, [value] * size, range(size)))
        figures = learning.result()
        share = max(0.005, min(1.0, 8 * EPISODES_PER_ROUND / (self.episodes + 1)))
        settled = played[0].next_cost[self.settings.hands_per_episode // 16 :]  # It began empty.
        self.risk += share * (float(settled.mean()) - self.risk)
        for hands in played:
            places = (self.steps + np.arange(hands.board.size)) % self.settings.replay_size
            for name, column in self.replay._asdict().items():
                column[places] = getattr(hands, name)
            self.episodes += 1
            self.steps += hands.board.size
        return {"hands_per_failure": 1 / max(self.risk, 1 / self.steps), **figures}

    def _value(self) -> BoardValue:
        return BoardValue.from_arrays(self.learner.average.arrays())

    def _play(self, value: BoardValue, index: int) -> Hands:
        hands = Hands.empty(self.settings.hands_per_episode)
        recipe = self.recipe if index else self.recipe._replace(exploration=0.0, tilt=0.0)
        seed = mix(self.settings.seed, self.episodes + index)
        play_episode(value, self.rules.table.pieces, recipe, seed, hands)
        return hands

    def _learn(self, target: BoardValue, used: float) -> dict[str, float]:
        settings, learner = self.settings, self.learner
        rate = settings.learning_rate * (1 - 0.97 * used)
        window = min(math.ceil(self.steps * settings.recent), settings.replay_size)
        figures = {}
        while learner.updates * settings.batch_size < self.steps * settings.reuse:
            rng = np.random.default_rng([settings.seed, learner.updates])
            ages = rng.integers(window, size=settings.batch_size)
            picks = (self.steps - 1 - ages) % settings.replay_size
            batch = Hands._make(column[picks] for column in self.replay)
            turn_each(batch.board, rng.integers(8, size=settings.batch_size))
            figures = learner.update(batch, target, rate)
        return figures

    def checkpoint(self) -> Checkpoint:
        replay = {
            f"replay.{k}": column[: self.steps] for k, column in self.replay._asdict().items()
        }
        counters = self.episodes, self.steps, self.learner.updates, self.risk
        return Checkpoint(to_arrays(self.learner.parts) | replay, {"counters": counters})

    def restore(self, checkpoint: Checkpoint) -> None:
        load_arrays(self.learner.parts, migrated(checkpoint.arrays, self.learner.networks))
        self.episodes, self.steps, self.learner.updates, self.risk = checkpoint.values["counters"]
        for name, column in self.replay._asdict().items():
            column[: self.steps] = checkpoint.arrays[f"replay.{name}"]

    def start_from(self, weights: Weights) -> None:
        for networks in (self.learner.networks, self.learner.average):
            networks.load(weights.arrays)

    def weights(self) -> Weights:
        config = self.settings.model_dump(mode="json")
        return Weights("blockblast", config, self.learner.average.arrays())

    def check_health(self) -> None:
        boards = np.resize(self.replay.board[:BLOCK], BLOCK)
        for networks in (self.learner.networks, self.learner.average):
            check_size("a log cost", networks(boards)[0].detach().numpy(), LARGEST_LOG_COST)

    def demonstration(self) -> Iterator[Frame]:
        for seed in count():
            planner = Planner(self._value(), self.settings.goal, self.rules)
            yield from game_frames(Game(self.rules, seed), planner, max_moves=90)

    def close(self) -> None:
        self.pool.shutdown()
        torch.set_num_threads(self._threads_before)
