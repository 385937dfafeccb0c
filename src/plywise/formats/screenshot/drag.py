"""Spotting a piece in mid-drag that spoils no cell: above the board, or nearly in line with it.

A lifted piece is drawn at the board's scale, so it shows as blocks that are off the grid.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from plywise.formats.screenshot.piece import Piece
from plywise.formats.screenshot.pixels import (
    SIDE,
    Floats,
    Grid,
    Mask,
    pattern,
    resample,
    slopes,
    tiles,
)

CELL = 32  # pixels
INSET = 2  # pixels of a block's border that are left out, since its neighbours tint them
ABOVE, AROUND = 5, 1  # cells that are searched beyond the board
LEAST_LIKENESS = 0.85  # correlation
LEAST_SHADING = 2.0  # levels
OFF_THE_GRID, OUT_OF_LINE = 0.12, 0.1  # cells: from the ruling, and from the other blocks


def has_stray_blocks(image: Image.Image, board: Grid, taken: Mask, pieces: Sequence[Piece]) -> bool:
    """Whether anything like the `taken` cells, or the tiles of `pieces`, is off the grid."""
    rows, cols = ABOVE + SIDE + AROUND, SIDE + 2 * AROUND
    area = resample(image, board.box(-ABOVE, -AROUND, rows, cols), cols * CELL, rows * CELL)
    samples = [tiles(image, board, CELL)[taken], *(piece.blocks(image, CELL) for piece in pieces)]
    blocks = [sample[:, INSET:-INSET, INSET:-INSET, 0].mean(0) for sample in samples if len(sample)]
    return any(_strays(area[..., 0], block) for block in blocks)


def _strays(area: Floats, block: Floats) -> bool:
    likeness = np.minimum(*map(_correlation, slopes(area, 3), slopes(block, 3)))
    places = (_peaks(likeness) - INSET) / CELL - (ABOVE, AROUND)
    if not len(places):
        return False
    nearest = places.round().clip(0, SIDE - 1)
    offsets = places - nearest
    return bool(np.abs(offsets).max() > OFF_THE_GRID or np.ptp(offsets, axis=0).max() > OUT_OF_LINE)


def _correlation(area: Floats, block: Floats) -> Floats:
    """The correlation with `block` of the window that starts at each pixel of `area`."""

    def window_sums(values: Floats, weights: Floats) -> Floats:
        spectrum = np.fft.rfft2(values) * np.fft.rfft2(weights, values.shape).conj()
        sums = np.fft.irfft2(spectrum, values.shape)
        return np.asarray(sums[: -len(block), : -len(block)], np.float32)

    ones = np.ones_like(block)
    spread = window_sums(area * area, ones) - window_sums(area, ones) ** 2 / block.size
    products = window_sums(area, pattern(block.ravel()).reshape(block.shape))
    return np.asarray(products / np.sqrt(np.maximum(spread, LEAST_SHADING**2 * block.size)))


def _peaks(likeness: Floats) -> Floats:
    """The best matches, as rows and columns of pixels. No two overlap by much."""
    places = np.argwhere(likeness > LEAST_LIKENESS)
    places = places[np.argsort(-likeness[tuple(places.T)])]
    peaks = []
    while len(places):
        peaks.append(places[0])
        places = places[np.abs(places - places[0]).max(axis=1) > 0.75 * CELL]
    return np.array(peaks, np.float32).reshape(-1, 2)
