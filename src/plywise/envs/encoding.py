"""An environment's observations as a network takes them: a vector, or a picture."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate, pairwise, starmap
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from plywise.envs.states import place_among
from plywise.errors import InputError

SMALLEST_SIDE, LARGEST_SIDE = 5, 42
MOST_PLANES = 32
"""Numbers beside a picture become planes of it. With more than these, all is one vector."""
MOST_NUMBERS = 100_000

Array = NDArray[Any]


class _Part(NamedTuple):
    keys: tuple[Any, ...]
    shape: tuple[int, ...]
    encode: Callable[[Any], Array]


class Encoding:
    def __init__(self, space: spaces.Space[Any]) -> None:
        parts = list(_parts(space, ()))
        size = sum(math.prod(part.shape) for part in parts)
        if not 0 < size <= MOST_NUMBERS:
            raise InputError(f"an observation takes {size:,} numbers, not 1 to {MOST_NUMBERS:,}")
        sides = {part.shape[:2] for part in parts if len(part.shape) == 3}
        loose = sum(part.shape[0] for part in parts if len(part.shape) == 1)
        is_picture = len(sides) == 1 and loose <= MOST_PLANES
        widths = [part.shape[-1] if is_picture else math.prod(part.shape) for part in parts]
        self.shape: tuple[int, ...] = (*sides.pop(), sum(widths)) if is_picture else (size,)
        places = starmap(slice, pairwise(accumulate(widths, initial=0)))
        self._parts = list(zip(parts, places, strict=True))

    def write(self, observation: Any, out: NDArray[np.float32]) -> None:
        for (keys, _, encode), place in self._parts:
            numbers = encode(reduce(getitem, keys, observation))
            out[..., place] = numbers if numbers.ndim <= out.ndim else numbers.ravel()

    def __call__(self, observation: Any) -> NDArray[np.float32]:
        self.write(observation, out := np.zeros(self.shape, np.float32))
        return out


def _parts(space: Any, keys: tuple[Any, ...]) -> Iterator[_Part]:
    if isinstance(space, spaces.Tuple | spaces.Dict):
        for key, part in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            yield from _parts(part, (*keys, key))
    elif isinstance(space, spaces.Discrete):
        yield _Part(keys, (int(space.n),), lambda seen: _one_hot(space, seen))
    elif isinstance(space, spaces.Box | spaces.MultiBinary | spaces.MultiDiscrete):
        yield _picture(space.shape, keys) or _Part(keys, (math.prod(space.shape),), _flat)
    else:
        place = "".join(f"[{key!r}]" for key in keys)
        raise InputError(
            f"a network needs numbers, and its observation{place} is a {type(space).__name__} space"
            + "; Gymnasium's FilterObservation can leave that out" * bool(keys)
        )


def _flat(seen: Any) -> Array:
    return np.asarray(seen).ravel()


def _one_hot(space: Any, seen: Any) -> Array:
    numbers = np.zeros(space.n, np.float32)
    numbers[place_among(int(space.n), int(space.start), seen)] = 1
    return numbers


def _picture(shape: tuple[int, ...], keys: tuple[Any, ...]) -> _Part | None:
    """Its rows and columns are the two neighbouring axes that are alike, or else the longest."""
    pairs = [pair for pair in enumerate(pairwise(shape)) if min(pair[1]) >= SMALLEST_SIDE]
    if not pairs:
        return None
    first, sides = max(pairs, key=lambda pair: (len(set(pair[1])) == 1, math.prod(pair[1])))
    order = [first, first + 1, *range(first), *range(first + 2, len(shape))]
    block = math.ceil(max(sides) / LARGEST_SIDE)

    def encode(seen: Any) -> Array:
        picture = np.asarray(seen).transpose(order).reshape(*sides, -1)
        for axis in (0, 1) if block > 1 else ():
            starts = range(0, sides[axis], block)
            picture = np.add.reduceat(picture, starts, axis, np.float32) / block
        return picture

    return _Part(keys, encode(np.zeros(shape, np.uint8)).shape, encode)
