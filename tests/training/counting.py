"""A game and a method that only counts, each added as one entry. They need no torch."""

import sys

import numpy as np

from plywise import catalog
from plywise.catalog import training
from plywise.catalog.description import Description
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


class Counted(Description):
    counts = True


def settings(game, config, overrides):
    return load_settings(CountingSettings, {}, config, overrides)


def new_trainer(game, settings, resources):
    return CountingTrainer(settings)


def register(patch):
    game = catalog.Entry("counting", "", "", description=f"{__name__}:Counted")
    patch(catalog, "GAMES", (*catalog.GAMES, game))
    patch(
        training, "METHODS", (*training.METHODS, training.Method("count", "", __name__, "counts"))
    )


if __name__ == "__main__":
    from plywise.learning import driver

    register(setattr)
    driver.SECONDS_BETWEEN_SAVES = 0  # Nearly all of the time then goes into writing.
    training.resume(sys.argv[1], Budget(minutes=1))
