"""A table's learner as a `Trainer`."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.formats.checkpoint import Checkpoint
from plywise.formats.qtable import table_weights
from plywise.formats.weights import Weights
from plywise.learning.tabular.rules import AVERAGE, VISITS, Recipe, new_table
from plywise.learning.tabular.settings import TableSettings
from plywise.learning.tabular.worlds import World
from plywise.learning.trainer import Budget, Progress, check_size
from plywise.views.animation import Frame

EPISODES_TO_A_ROW = 200
"""A row of metrics covers one episode at first, and later this share of those so far."""
MOST_EPISODES_AT_ONCE = 100_000

Values = NDArray[np.float64]


class TableTask(NamedTuple):
    world: World
    fingerprint: str
    """It tells this game from another of the same name."""
    exact: Values | None
    """(states,): the best values, where they can be solved for; NaN where none is to be learned."""
    frame: Callable[[Values], Frame]
    """Shows a table of action values beside those."""
    budget: Budget


class TableTrainer:
    def __init__(self, game: str, method: str, task: TableTask, settings: TableSettings) -> None:
        self.game, self.task, self.settings, self.default_budget = game, task, settings, task.budget
        figures = settings.model_dump(include=set(Recipe._fields))
        self._recipe, self._table = (
            Recipe(method == "sarsa", **figures),
            new_table(task.world.allowed),
        )
        self.figures = {"reward": "Episode reward", "length": "Episode length"}
        self.figures |= {} if task.exact is None else {"error": "Distance from the exact values"}
        self.episodes = self.steps = 0
        self._sums = np.zeros(3)
        """Of the episodes since the last row: their rewards, their steps, and how many."""

    def advance(self, progress: Progress) -> Mapping[str, float] | None:
        in_a_row = 1 + (self.episodes - int(self._sums[2])) // EPISODES_TO_A_ROW
        count = min(in_a_row - int(self._sums[2]), progress.episodes_left or in_a_row)
        results = np.zeros((min(count, MOST_EPISODES_AT_ONCE), 2))
        seed = self.settings.seed % 2**63
        played = self.task.world.play(
            self._table, self._recipe, seed, self.episodes, results, progress.steps_left or 2**62
        )
        rewards, steps = results[:played].sum(axis=0)
        self.episodes, self.steps = self.episodes + played, self.steps + int(steps)
        self._sums += rewards, steps, played
        if self._sums[2] < in_a_row and played != progress.episodes_left:
            return None
        row = dict(zip(("reward", "length"), self._sums[:2] / self._sums[2], strict=True))
        self._sums[:] = 0
        if (exact := self.task.exact) is not None and np.isfinite(exact).any():
            row["error"] = abs(self.learned().max(axis=1) - exact)[np.isfinite(exact)].mean()
        return row

    def learned(self) -> Values:
        return self._table[..., AVERAGE]

    def checkpoint(self) -> Checkpoint:
        values = {"counts": [self.episodes, self.steps], "game": self.task.fingerprint}
        return Checkpoint({"table": self._table, "sums": self._sums}, values)

    def restore(self, checkpoint: Checkpoint) -> None:
        if checkpoint.values["game"] != self.task.fingerprint:
            raise ValueError("the game that it names has changed")
        checkpoint.copy_into({"table": self._table, "sums": self._sums})
        self.episodes, self.steps = checkpoint.values["counts"]

    def start_from(self, weights: Weights) -> None:
        if weights.arrays["q"].shape != self.learned().shape:
            raise ValueError("they have other states or actions")
        known = np.isfinite(weights.arrays["q"]) & np.isfinite(self.learned())
        self._table[known, :VISITS] = weights.arrays["q"][known, None]

    def weights(self) -> Weights:
        config = self.settings.model_dump(mode="json")
        return table_weights(self.game, config, self.learned(), self.task.fingerprint)

    def check_health(self) -> None:
        check_size("a value", self.learned()[self.learned() != -np.inf])

    def demonstration(self) -> Iterator[Frame]:
        while True:
            yield self.task.frame(self.learned().copy())

    def close(self) -> None:
        self.task.world.close()
