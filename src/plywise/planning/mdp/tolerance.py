"""How close to the true values an answer must be proved to lie."""

from typing import NamedTuple

import numpy as np

from plywise.errors import InputError
from plywise.planning.mdp.bellman import best_rows
from plywise.planning.mdp.model import Floats, Model, available

TOLERANCE = 1e-6
LARGE = 1e9
"""From this size on, a value's last digits are themselves worth about TOLERANCE."""
SHARE_OF_LARGE = 1e-12
SMALLEST_SIZE = 1e-150


class Tolerance(NamedTuple):
    aim: float
    limit: float
    """Where rounding puts the aim out of reach, a bound up to this is still an answer."""


def check_tolerance(given: float | None) -> None:
    if given is not None and not 0 < given < np.inf:
        raise InputError(f"the tolerance must be a number above 0, not {given}")


def tolerance_for(given: float | None, model: Model, values: Floats | None = None) -> Tolerance:
    """One that is given is absolute. The default follows the size of the values."""
    if given is not None:
        return Tolerance(given, given)
    size = 0.0 if values is None else max(float(values.max()), -float(values.min()))
    size = max(size or _size_of_rewards(model), SMALLEST_SIZE)
    aim = SHARE_OF_LARGE * size if size >= LARGE else TOLERANCE * min(size, 1)
    return Tolerance(aim, TOLERANCE * max(size, 1))


def _size_of_rewards(model: Model) -> float:
    """The largest value after one sweep, which is at most twice the largest true value.

    If that is zero then so is every value, and the least cost is what a policy has to notice.
    """
    best = model.rewards[best_rows(model, model.rewards)[~model.ends]]
    if size := float(np.abs(best).max(initial=0)):
        return size
    return -float(model.rewards[available(model) & (model.rewards < 0)].max(initial=-1))
