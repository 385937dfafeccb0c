"""A finite horizon, by backward induction."""

from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.planning.mdp.model import MISSING, Floats, Model, expectation, kernel, rows_of

MOST_ENTRIES = 200_000_000

Actions = NDArray[np.intp]


def backward_induction(model: Model, horizon: int) -> tuple[Floats, Actions, int, float]:
    """Values (horizon + 1, S), actions (horizon, S), the sweeps made, and a bound on the error."""
    states = len(model.ends)
    if not (isinstance(horizon, Integral) and 1 <= horizon <= MOST_ENTRIES // states):
        most = MOST_ENTRIES // states
        raise InputError(f"the horizon must be a whole number from 1 to {most:,}, not {horizon!r}")
    values, actions = np.empty((horizon + 1, states)), np.empty((horizon, states), np.intp)
    values[horizon] = 0
    return values, actions, *_induce(model, values, actions)


@kernel
def look_ahead(
    model: Model, later: Floats, values: Floats, actions: Actions
) -> tuple[float, float, float]:
    """One sweep. Returns the least and the greatest change, and the largest value's size."""
    least, greatest, size = np.inf, -np.inf, 0.0
    for state in range(len(values)):
        rows, best, choice = rows_of(model, state), MISSING, 0
        for row in rows:
            worth = model.rewards[row] + model.gamma * expectation(model, row, later)
            choice = row - rows.start if worth > best else choice
            best = max(best, worth)
        values[state], actions[state] = best, choice
        least, greatest = min(least, best - later[state]), max(greatest, best - later[state])
        size = max(size, abs(best))
    return least, greatest, size


@kernel
def _induce(model: Model, values: Floats, actions: Actions) -> tuple[int, float]:
    """Once a sweep changes every value alike, so does each after it, and no choice changes."""
    bound, size, sweeps, change, spread = 0.0, 0.0, 0, 0.0, np.inf
    for step in range(len(actions) - 1, -1, -1):
        if spread > 4 * model.rounding * size:
            least, greatest, size = look_ahead(model, values[step + 1], values[step], actions[step])
            change, spread, sweeps = (least + greatest) / 2, greatest - least, sweeps + 1
            bound = model.gamma * bound + 2 * model.rounding * (size + abs(change) + spread)
            continue
        change *= model.gamma
        for state in range(values.shape[1]):
            values[step, state] = values[step + 1, state] + change
            actions[step, state] = actions[step + 1, state]
        size += abs(change)
        bound += spread + 4 * model.rounding * size
    return sweeps, bound
