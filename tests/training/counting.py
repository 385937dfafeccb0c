"""A family whose trainer only counts, so that the shell can be tested without torch."""

import sys

import numpy as np

from plywise.catalog import training
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.settings import Settings, load_settings
from plywise.formats.weights import Weights
from plywise.learning.trainer import Budget, check_size


class CountingSettings(Settings):
    cells: int = 4
    diverge_at: int = 0
    limit: float = 1e300


class CountingTrainer:
    default_budget = Budget(episodes=7)

    def __init__(self, settings):
        self.settings, self.figures = settings, {"total": "Total"}
        self.episodes = self.steps = 0
        self.cells = np.zeros(settings.cells)
        self.seen, self.closed = [], False

    def advance(self, progress):
        self.seen.append(progress)
        self.episodes += 1
        self.steps += 10
        self.cells += self.episodes
        return {"total": np.nan if self.episodes == self.settings.diverge_at else self.cells[-1]}

    def checkpoint(self):
        return Checkpoint({"cells": self.cells}, {"episodes": self.episodes})

    def restore(self, checkpoint):
        self.cells[:] = checkpoint.arrays["cells"]
        self.episodes = checkpoint.values["episodes"]
        self.steps = 10 * self.episodes

    def weights(self):
        return Weights("counting", {}, {"last": self.cells[-1:]})

    def check_health(self):
        check_size("a cell", self.cells, self.settings.limit)

    def demonstration(self):
        return iter(())

    def close(self):
        self.closed = True


def training_settings(game, config, overrides):
    return load_settings(CountingSettings, {}, config, overrides)


def new_trainer(game, settings, resources):
    return CountingTrainer(settings)


if __name__ == "__main__":
    from plywise.learning import driver

    training._family = lambda game: sys.modules[__name__]
    driver.SECONDS_BETWEEN_SAVES = 0  # Nearly all of the time then goes into writing.
    training.resume(sys.argv[1], Budget(minutes=1))
