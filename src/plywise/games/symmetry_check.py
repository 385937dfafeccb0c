"""Testing a game's symmetries: the image of a game must be a game, with the same end."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.position import Position
from plywise.games.twoplayer import Symmetry

MOST_IMAGES, FOLLOWED_EVENTS = 1024, 12
MOST_BOARDS = 4
MOST_OTHER_NUMBERS = 32
"""A state is searched for that many boards in a row, after that many other numbers."""


class Fault(NamedTuple):
    cause: str
    history: tuple[int, ...]


def symmetry_fault(line: Sequence[Position], symmetries: Sequence[Symmetry]) -> Fault | None:
    """A symmetry need not keep the start: in Othello, a quarter turn does not."""
    start, untested = line[0], []
    for number, symmetry in enumerate(symmetries, 1):
        if start.is_chance or _shows(start, start, symmetry[0]):
            faults = [_replay(line, start, symmetry)]
        else:
            faults = [_replay(line, image, symmetry) for image in _images(start, symmetry[0])]
        if not faults:
            untested.append((number, symmetry))
        elif all(faults) and faults[0]:
            return faults[0]._replace(cause=f"its entry {number}: {faults[0].cause}")
    # Two of those together may bring the start back.
    for (first, one), (second, other) in product(untested, repeat=2):
        both = one[0][other[0]], one[1][other[1]]
        if _shows(start, start, both[0]) and (fault := _replay(line, start, both)):
            return fault._replace(cause=f"its entry {first} or {second}: {fault.cause}")
    return None


def _shows(image: Position, position: Position, cells: NDArray[np.int64]) -> bool:
    seen, original = (each.planes().reshape(-1, len(cells)) for each in (image, position))
    return np.allclose(seen, original[:, cells])


def _images(start: Position, cells: NDArray[np.int64]) -> Iterator[Position]:
    """The turned start, wherever the state holds the board cell by cell."""
    for boards, offset in product(range(1, MOST_BOARDS + 1), range(MOST_OTHER_NUMBERS + 1)):
        state = start.state.copy()
        if len(part := state[offset : offset + boards * len(cells)]) == boards * len(cells):
            part[:] = part.reshape(boards, -1)[:, cells].ravel()
            with suppress(ArithmeticError, LookupError, ValueError):  # It may be no position.
                if _shows(image := Position(start.game, state), start, cells):
                    yield image


def _replay(line: Sequence[Position], image: Position, symmetry: Symmetry) -> Fault | None:
    """A symmetry says nothing of events, so after one, each event's position may be the image."""
    (cells, actions), images = symmetry, [image]
    for position, following in pairwise(line):
        if position.is_chance:
            images = [
                each.after(event) for each in images if each.is_chance for event in each.options()
            ]
            if len(images) > MOST_IMAGES or following.events > FOLLOWED_EVENTS:
                return None
            continue
        images = [
            each for each in images if np.array_equal(each.legal(), position.legal()[actions])
        ]
        if not images:
            return Fault("the image has other legal moves", position.history)
        if not (images := [each for each in images if _shows(each, position, cells)]):
            return Fault("the image has other planes", position.history)
        images = [each.after(int(actions.argsort()[following.history[-1]])) for each in images]
    if not any(_ending(each) == _ending(line[-1]) for each in images):
        return Fault("the image has other results", line[-1].history)
    return None


def _ending(position: Position) -> tuple[object, ...]:
    return position.score, *(position.payoffs() if position.is_over else ())
