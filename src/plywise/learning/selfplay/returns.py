"""A lone player's lessons: each position once, towards its λ-return.

The returns rest on the learner's own latest values. Those of the worker are a few jobs old, and
learning from them goes round in circles.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from plywise.games.twoplayer import Game, Planes
from plywise.inference.values import boards_of
from plywise.learning.selfplay.alone import Trail
from plywise.learning.selfplay.replay import Batch
from plywise.learning.selfplay.settings import LearnerSettings


def lessons(
    game: Game,
    trail: Trail,
    value: Callable[[Planes], NDArray[np.float32]],
    settings: LearnerSettings,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    learned = np.pad(trail.learned, ((0, 1), (0, 0)))
    if not learned.any():
        return
    seen = learned | np.pad(trail.links, ((1, 0), (0, 0)))
    boards, values = boards_of(game)(trail.states[seen]), np.zeros(seen.shape)
    values[seen] = value(boards)
    returns = values.copy()
    for move in reversed(range(len(trail.gains))):
        ahead = values[move + 1] + settings.trace * (returns[move + 1] - values[move + 1])
        returns[move] = trail.gains[move] + trail.links[move] * ahead

    targets, rows = returns[seen].astype(np.float32), np.flatnonzero(learned[seen])
    drawn = np.resize(rng.permutation(rows), max(1, round(settings.reuse * len(rows))))
    for part in np.array_split(drawn, max(1, round(len(drawn) / settings.batch))):
        nothing = np.zeros((len(part), 0), np.float32)
        yield Batch(boards[part], nothing, nothing, targets[part, None], nothing, nothing)
