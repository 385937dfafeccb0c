"""The 41 standard pieces, and any other shapes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plywise.compiled.bits import signed
from plywise.errors import InputError
from plywise.games.blockblast.board import SIZE, Cells, unpack

FAMILIES = (
    *("#", "##", "###", "####", "#####"),
    *("##/##", "###/###", "###/###/###"),
    *("##/#.", "###/#../#..", "###/#..", "###/.#.", ".##/##."),
    *("#./.#", "#../.#./..#"),
)
MAX_PIECES = 128


class PieceSet(NamedTuple):
    words: NDArray[np.int64]
    chances: NDArray[np.float64]
    """Each piece's chance of being drawn: a family uniformly, then one of its orientations."""


def trim(shape: Cells) -> Cells:
    """The shape without its empty margins."""
    rows, columns = np.nonzero(shape)
    if not rows.size:
        raise InputError("a piece needs at least one cell")
    return shape[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def piece_word(shape: ArrayLike) -> int:
    """The word for a 2-D array of any shape that could lie on the board."""
    cells = np.asarray(shape, bool)
    if cells.ndim != 2:
        raise InputError(f"a piece must be a 2-D array, not one of shape {cells.shape}")
    cells = trim(cells)
    height, width = cells.shape
    if max(height, width) > SIZE:
        raise InputError(f"a piece of {height}×{width} cells is larger than the board")
    return signed(sum(1 << SIZE * row + col for row, col in np.argwhere(cells).tolist()))


def piece_shape(word: int) -> Cells:
    return trim(unpack(word))


def orientations(family: str) -> list[int]:
    """The different rotations and mirror images of a shape written like `##/#.`."""
    rows = family.split("/")
    if set(family) - set("#./") or len(set(map(len, rows))) > 1:
        raise InputError(f"{family!r} is not a shape: write equal rows of # and ., with / between")
    shape = np.array([[cell == "#" for cell in row] for row in rows])
    turned = [np.rot90(side, -turns) for side in (shape, shape[:, ::-1]) for turns in range(4)]
    return list(dict.fromkeys(map(piece_word, turned)))


def piece_set(families: Sequence[str]) -> PieceSet:
    """Every orientation of each family. A family listed twice comes twice as often."""
    chances: dict[int, float] = {}
    for words in map(orientations, families):
        for word in words:
            chances[word] = chances.get(word, 0) + 1 / len(words) / len(families)
        if len(chances) > MAX_PIECES:
            raise InputError(f"a piece set holds at most {MAX_PIECES} pieces, with rotations")
    if not chances:
        raise InputError("a piece set needs at least one shape")
    return PieceSet(np.array(list(chances), np.int64), np.array(list(chances.values())))


STANDARD = piece_set(FAMILIES)
PIECES = tuple(piece_shape(word) for word in STANDARD.words.tolist())
"""The standard pieces as 2-D boolean arrays. A hand holds indices into this."""
for _piece in PIECES:
    _piece.flags.writeable = False
