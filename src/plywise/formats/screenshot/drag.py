"""Spotting a piece in mid-drag that is well off the grid, anywhere in the picture.

A lifted piece is drawn at the board's scale, so it shows as squares the size of a cell that are
shaded as the other blocks are. Neither sign is enough alone: the only blocks to compare with may
be the hand's small, blurred ones, and the score may lie behind the piece.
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
    saturate,
    slopes,
    steps,
    tiles,
)

CELL = 24  # pixels, as are the next three
INSET = 2  # of a block's border, which is left out since its neighbours tint it
CORNER = 4  # of a block's side, which may be rounded off
HIDDEN = range(4, 17, 4)  # of a block, by the top of the picture

FARTHEST = 9  # cells from the board; any more of the picture is a border around the screen
OFF_THE_GRID = 0.25  # cells; nearer than this is for `alignment`
LEAST_SHADING = 2.0  # levels
OUTLINE_WEIGHT = 0.75
# The least evidence. Blocks and adverts have squares too, and four of the hand's tiles make one.
ABOVE_THE_BOARD, IN_THE_HAND, ELSEWHERE = 0.91, 1.25, 1.08
HAND_DEPTH = 3.5  # cells


def has_stray_blocks(image: Image.Image, board: Grid, taken: Mask, pieces: Sequence[Piece]) -> bool:
    """Whether anything like the `taken` cells, or the tiles of `pieces`, is off the grid."""
    top, rows = _span(board.top, board.cell_height, image.height, margin=0)
    left, cols = _span(board.left, board.cell_width, image.width, margin=0.5)
    area = resample(image, board.box(top, left, rows, cols), cols * CELL, rows * CELL)
    samples = [tiles(image, board, CELL)[taken], *(piece.blocks(image, CELL) for piece in pieces)]
    blocks = np.stack([np.median(sample[..., 0], axis=0) for sample in samples if len(sample)])

    evidence = _evidence(area, blocks)
    row = top + np.arange(evidence.shape[0])[:, None] / CELL
    col = left + np.arange(evidence.shape[1]) / CELL
    astray = np.maximum(*(abs(at - at.round().clip(0, SIDE - 1)) for at in (row, col)))
    in_hand = (row > SIDE) & (row < SIDE + HAND_DEPTH)
    least = np.select([row < -OFF_THE_GRID, in_hand], [ABOVE_THE_BOARD, IN_THE_HAND], ELSEWHERE)
    if ((evidence > least) & (astray > OFF_THE_GRID)).any():
        return True
    # After a close crop, what the top of the picture cuts is the board's own first row.
    return top < -1 / 3 and any(
        _evidence(area[: CELL - hidden + HIDDEN.step], blocks[:, hidden:]).max() > ABOVE_THE_BOARD
        for hidden in HIDDEN
    )


def _span(start: float, cell: float, size: int, margin: float) -> tuple[float, int]:
    """Where the search begins, in cells from the board's `start`, and how many cells it takes."""
    first = -min(FARTHEST, start / cell + margin)
    last = min(SIDE + FARTHEST, (size - start) / cell + margin)
    return first, int(np.ceil(last - first))


def _evidence(area: Floats, blocks: Floats) -> Floats:
    """For the window at each pixel: its best correlation with `blocks`, plus its outline."""
    inner = np.s_[..., INSET:-INSET, INSET:-INSET]
    each_way = map(_correlation, slopes(area[..., 0][inner], 2), slopes(blocks[inner], 2))
    likeness = np.minimum(*each_way).max(axis=0)
    return np.asarray(likeness + OUTLINE_WEIGHT * _outline(area, blocks.shape[1]))


def _correlation(area: Floats, blocks: Floats) -> Floats:
    """The correlation with each of `blocks` of the window that starts at each pixel of `area`."""
    count, height, width = blocks.shape

    def window_sums(values: Floats) -> Floats:
        sums = np.pad(values, (1, 0)).cumsum(axis=0, dtype=float).cumsum(axis=1)
        bands = sums[height:] - sums[:-height]
        return np.asarray(bands[:, width:] - bands[:, :-width], np.float32)

    spread = window_sums(area * area) - window_sums(area) ** 2 / (height * width)
    weights = pattern(blocks.reshape(count, -1)).reshape(blocks.shape)
    # A whole number of cells has small factors, which the transform needs to be quick.
    padded = [side + -side % CELL for side in area.shape]
    spectra = np.fft.rfft2(area, padded) * np.fft.rfft2(weights, padded).conj()
    products = np.fft.irfft2(spectra, padded)[:, : len(spread), : spread.shape[1]]
    return np.asarray(products / np.sqrt(np.maximum(spread, LEAST_SHADING**2 * height * width)))


def _outline(area: Floats, height: int) -> Floats:
    """From 0 to 1, how unbroken the sides of each window are. One that is cut off has no top."""
    whole = height == CELL
    left, right = _sides(area, height, CELL, CORNER if whole else 0)
    top, bottom = (side.T for side in _sides(area.swapaxes(0, 1), CELL, height, CORNER))
    sides = [left, right, bottom, top] if whole else [left, right, bottom]
    return np.asarray(np.prod(sides, axis=0) ** (1 / len(sides)))


def _sides(area: Floats, height: int, width: int, start: int) -> tuple[Floats, Floats]:
    """The weakest edge along the left and the right side of each window, from its row `start`."""
    edges = saturate(steps(area, axis=1) / np.float32(3))
    windows = len(edges) - height + 1
    weakest = np.min([edges[row : row + windows] for row in range(start, height - CORNER)], axis=0)
    near = np.maximum(weakest[:, :-1], weakest[:, 1:])
    return near[:, : 2 - width], near[:, width - 2 :]
