"""Classic value iteration: from zeros, each sweep computed from the previous table only."""

from collections.abc import Iterator

import numpy as np

from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.model import EPSILON, Floats, Model, expectation, kernel, rows_of

SETTLED = 1e-10
SWEEPS_OF_TRAPS_ALONE = 10


def sweeps(model: Model, iterations: Iterations) -> Iterator[Floats]:
    """The table of zeros, then each sweep's, up to the first in which no value changes by 1e-10."""
    values, moving = np.zeros(len(model.ends)), True
    yield values
    while moving:
        iterations.spend()
        previous, values = values, np.zeros_like(values)
        moving = _sweep(model, previous, values)
        yield values


def sweeps_beside_traps(model: Model, safe: Model, iterations: Iterations) -> Iterator[Floats]:
    """The same where some states never settle, up to the sweep in which the others have.

    `safe` has those states as ends, and lacks the actions that risk them. If the others start out
    settled, a few sweeps show the fall.
    """
    values, scratch = np.zeros((2, len(model.ends)))
    others_moved = False
    yield values
    while True:
        iterations.spend()
        previous, values = values, np.zeros_like(values)
        _sweep(model, previous, values)
        yield values
        changes = np.abs(values - previous) >= np.maximum(SETTLED, 2 * EPSILON * np.abs(values))
        # A trap may look best for a while, so the safe actions alone must give this table too.
        if changes[~safe.ends].any() or _sweep(safe, previous, scratch):
            others_moved = True
        elif others_moved or iterations.count >= SWEEPS_OF_TRAPS_ALONE:
            return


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
