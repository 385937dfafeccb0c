"""The shape of one piece: its outline, cut into the equal tiles that fill it best."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from plywise.formats.screenshot.pixels import (
    SIDE,
    Floats,
    Grid,
    Mask,
    length,
    pattern,
    resample,
    slopes,
    tiles,
)

PITCHES = np.arange(0.37, 0.555, 0.01)  # sizes of a tile, in board cells
SHORTEST, LONGEST = -0.2, 0.4  # how far an outline, shadow and all, passes its last tile, in tiles
MARGIN = 0.12  # board cells; the backdrop's colour is taken this far from the outline
LEAST_LIKENESS = 0.65  # correlation

TILE = 16  # pixels a side; the next two index a tile
BODY = slice(1, 15)
UNSHADED = slice(6, 14)  # out of reach of the shadow of the tile above or to the left


class Outline(NamedTuple):
    """A box, in board cells from the board's top left corner."""

    top: float
    left: float
    bottom: float
    right: float

    @property
    def middle(self) -> tuple[float, float]:
        return (self.top + self.bottom) / 2, (self.left + self.right) / 2

    @property
    def size(self) -> tuple[float, float]:
        return self.bottom - self.top, self.right - self.left

    def joined(self, other: "Outline") -> "Outline":
        return Outline(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Piece(NamedTuple):
    shape: Mask
    grid: Grid
    likeness: float
    """The mean correlation between its tiles, or 0 if some tile is neither block nor gap."""

    @property
    def is_sure(self) -> bool:
        return self.likeness >= LEAST_LIKENESS

    def blocks(self, image: Image.Image, size: int) -> Floats:
        """Its tiles that are not gaps, as (count, size, size, 3)."""
        return tiles(image, self.grid, size)[self.shape]


def fit_piece(image: Image.Image, board: Grid, outline: Outline) -> Piece | None:
    """The best reading of `outline`, or None if no size of tile fills it."""
    size = np.array(outline.size)
    around = board.box(outline.top - MARGIN, outline.left - MARGIN, *(size + 2 * MARGIN))
    colours = resample(image, around, 32, 32)
    backdrop = np.median([colours[0], colours[-1], colours[:, 0], colours[:, -1]], axis=(0, 1))
    left, top, _, _ = board.box(outline.top, outline.left)
    fits = []
    # The size nearest the usual one comes first, and so wins the tie for a lone tile.
    for pitch in sorted(PITCHES.tolist(), key=lambda pitch: abs(pitch - 0.45)):
        counts, spare = np.divmod(size / pitch - SHORTEST, 1)
        if counts.min() >= 1 and counts.max() <= SIDE and spare.max() < LONGEST - SHORTEST:
            rows, cols = map(int, counts)
            grid = Grid(left, top, pitch * board.cell_width, pitch * board.cell_height, rows, cols)
            fits.append(_cut(image, grid, backdrop))
    return max(fits, key=lambda piece: piece.likeness, default=None)


def _cut(image: Image.Image, grid: Grid, backdrop: Floats) -> Piece:
    cells = tiles(image, grid, TILE)
    contrast = length(cells[:, :, UNSHADED, UNSHADED] - backdrop).mean(axis=(2, 3))
    strongest = contrast.max()
    shape = contrast >= 0.4 * strongest
    undecided = (contrast > 0.25 * strongest) & (contrast < 0.55 * strongest)
    has_margin = not (shape[[0, -1]].any(axis=1).all() and shape[:, [0, -1]].any(axis=0).all())
    if undecided.any() or has_margin:
        return Piece(shape, grid, 0.0)
    if shape.size == 1:
        # With nothing to be compared to, it yields to any sure reading as several tiles.
        return Piece(shape, grid, LEAST_LIKENESS)
    return Piece(shape, grid, min(map(_likeness, slopes(cells[shape][:, BODY, BODY, 0], 2))))


def _likeness(blocks: Floats) -> float:
    looks = pattern(blocks.reshape(len(blocks), -1))
    return float((looks @ looks.T)[np.triu_indices(len(looks), 1)].mean())
