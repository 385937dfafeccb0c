"""Classic value iteration: from zeros, each sweep computed from the previous table only."""

from collections.abc import Iterator

import numpy as np

from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.model import EPSILON, Floats, Model, expectation, kernel, rows_of

SETTLED = 1e-10


def sweeps(model: Model, iterations: Iterations) -> Iterator[Floats]:
    """The table of zeros, then each sweep's, up to the first in which no value changes by 1e-10."""
    values, moving = np.zeros(len(model.ends)), True
    yield values
    while moving:
        iterations.spend()
        previous, values = values, np.zeros_like(values)
        moving = _sweep(model, previous, values)
        yield values


@kernel
def _sweep(model: Model, previous: Floats, values: Floats) -> bool:
    moving = False
    for state in range(len(values)):
        if model.ends[state]:
            continue
        best = -np.inf
        for row in rows_of(model, state):
            best = max(best, model.rewards[row] + model.gamma * expectation(model, row, previous))
        values[state] = best
        # Above about a million, a value's last digit is itself worth more than 1e-10.
        moving |= abs(best - previous[state]) >= max(SETTLED, 2 * EPSILON * abs(best))
    return moving
