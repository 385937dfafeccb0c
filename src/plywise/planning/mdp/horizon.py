"""A finite horizon, by backward induction."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.errors import InputError
from plywise.planning.mdp.model import MISSING, Floats, Model, expectation, kernel, rows_of

MOST_ENTRIES = 200_000_000

Actions = NDArray[np.int32]


class Leaders(NamedTuple):
    """Each state's best action, and for how long it is sure to stay so."""

    actions: Actions
    until: Floats
    """The drift at which another may catch up."""

    @classmethod
    def of(cls, model: Model) -> "Leaders":
        return cls(np.zeros(len(model.ends), np.int32), np.zeros(len(model.ends)))


def backward_induction(model: Model, horizon: int) -> tuple[Floats, Actions, int, float]:
    """Values (horizon + 1, S), actions (horizon, S), the sweeps made, and a bound on the error."""
    states = len(model.ends)
    if not (isinstance(horizon, Integral) and 1 <= horizon <= MOST_ENTRIES // states):
        most = MOST_ENTRIES // states
        raise InputError(f"the horizon must be a whole number from 1 to {most:,}, not {horizon!r}")
    values, actions = np.empty((horizon + 1, states)), np.empty((horizon, states), np.int32)
    values[horizon] = 0
    return values, actions, *_induce(model, values, actions, Leaders.of(model))


@jit(error_model="numpy", _nrt=False, fastmath={"reassoc", "contract"})
def look_ahead(
    model: Model, later: Floats, values: Floats, leaders: Leaders, drift: float
) -> tuple[float, float, float]:
    """One sweep. Returns the least and the greatest change, and the largest value's size.

    From one sweep to the next, an action can gain on another by no more than the spread of the
    changes. `drift` is the sum of those so far.
    """
    least, greatest, size = np.inf, -np.inf, 0.0
    for state in range(len(values)):
        rows, best, second, choice = rows_of(model, state), MISSING, MISSING, 0
        if drift < leaders.until[state]:
            row = rows.start + leaders.actions[state]
            best = model.rewards[row] + model.gamma * expectation(model, row, later)
        else:
            for row in rows:
                worth = model.rewards[row] + model.gamma * expectation(model, row, later)
                choice = row - rows.start if worth > best else choice
                best, second = max(best, worth), max(second, min(best, worth))
            leaders.actions[state], leaders.until[state] = choice, drift + (best - second)
        values[state] = best
        least, greatest = min(least, best - later[state]), max(greatest, best - later[state])
        size = max(size, abs(best))
    return least, greatest, size


@kernel
def _induce(model: Model, values: Floats, actions: Actions, leaders: Leaders) -> tuple[int, float]:
    """Once a sweep changes every value alike, so does each after it, and no choice changes."""
    bound, size, sweeps, change, spread = 0.0, 0.0, 0, 0.0, np.inf
    drift = 0.0
    for step in range(len(actions) - 1, -1, -1):
        if spread > 4 * model.rounding * size:
            least, greatest, size = look_ahead(
                model, values[step + 1], values[step], leaders, drift
            )
            change, spread, sweeps = (least + greatest) / 2, greatest - least, sweeps + 1
            bound = model.gamma * bound + 2 * model.rounding * (size + abs(change) + spread)
            drift += spread + 8 * model.rounding * (size + drift)
        else:
            change *= model.gamma
            for state in range(values.shape[1]):
                values[step, state] = values[step + 1, state] + change
            size += abs(change)
            bound += spread + 4 * model.rounding * size
        for state in range(values.shape[1]):
            actions[step, state] = leaders.actions[state]
    return sweeps, bound
