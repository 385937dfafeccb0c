"""Numbering the observations of an environment that has few."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

from plywise.errors import InputError

MOST_STATES = 1_000_000


class Numbering:
    """For `Discrete` spaces, and for tuples, dicts and arrays of them."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        self.count, self._number = _numbering(space)
        if self.count > MOST_STATES:
            raise InputError(f"it has over {MOST_STATES:,} states, too many for a table; use dqn")

    def __call__(self, observation: Any) -> int:
        return self._number(observation)


def place_among(count: int, start: int, seen: Any) -> int:
    if not 0 <= (place := int(seen) - start) < count:
        raise _outside(seen)
    return place


def _outside(seen: Any) -> InputError:
    return InputError(f"the observation {seen!r:.60} is outside its own space")


def _numbering(space: Any) -> tuple[int, Callable[[Any], int]]:
    if isinstance(space, spaces.Discrete):
        return int(space.n), partial(place_among, int(space.n), int(space.start))
    if isinstance(space, spaces.Tuple | spaces.Dict):
        keys: list[Any] = list(
            space.keys() if isinstance(space, spaces.Dict) else range(len(space))
        )
        parts = [(key, *_numbering(space[key])) for key in keys]

        def number(seen: Any) -> int:
            state = 0
            for key, count, part in parts:
                state = state * count + part(seen[key])
            return state

        return math.prod(count for _, count, _ in parts), number
    low: Any
    if isinstance(space, spaces.MultiDiscrete):
        low, sizes = space.start.ravel(), space.nvec.ravel().tolist()
    elif isinstance(space, spaces.MultiBinary):
        low, sizes = 0, [2] * math.prod(space.shape)
    elif isinstance(space, spaces.Box) and space.dtype.kind in "iub":
        low = space.low.ravel().astype(np.int64)
        sizes = [
            int(high) - int(least) + 1 for least, high in zip(low, space.high.ravel(), strict=True)
        ]
    else:
        raise InputError(
            f"a table needs observations that can be counted, not {space!r:.60}; use dqn"
        )
    count = math.prod(min(size, MOST_STATES + 1) for size in sizes[:64]) if max(sizes) > 1 else 1

    def number_of_array(seen: Any) -> int:
        try:
            return int(np.ravel_multi_index(np.ravel(seen) - low, sizes))
        except ValueError:
            raise _outside(seen) from None

    return count, number_of_array
