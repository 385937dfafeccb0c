"""Telling the board's blocks from its free cells, and both from whatever covers them.

Free cells are flat and share one colour. Blocks share one pattern of light and shade, whatever
their colours, with each other and with the pieces. A cell that is neither is doubtful.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from plywise.formats.screenshot.piece import Piece
from plywise.formats.screenshot.pixels import SIDE, Floats, Grid, Mask, length, pattern, tiles

Part = tuple[Sequence[int], Sequence[int]]
"""Some rows and columns of a tile."""

TILE = 24  # pixels a side; the next three index a tile
FACE = slice(3, 21)  # clear of the ruling, and of JPEG's echo of a bright neighbour
BODY = (range(2, 22), range(2, 22))
RIM = ((1, 2, 3, 20, 21, 22), range(1, 23))  # what a badge or a gem leaves alone

SAME_COLOUR = (2.5, 9.0)  # levels: at the lowest contrast, and usually
GLOW = 2.5  # across the board, the floor may change by so many times that
SPARKS = 0.06  # the share of a free cell that sparks may cover
LIKE_OTHER_BLOCKS, LIKE_THE_PIECES = 0.75, 0.5  # correlations
QUORUM = 16  # so many equal cells cannot be one dragged piece, or a pop-up


class Cells(NamedTuple):
    taken: Mask
    doubtful: Mask


def read_cells(image: Image.Image, board: Grid, pieces: Sequence[Piece]) -> Cells:
    """Read the board. `pieces` are those of the hand that are beyond doubt."""
    cells = tiles(image, board, TILE).reshape(SIDE * SIDE, TILE, TILE, 3)
    samples = [piece.blocks(image, TILE) for piece in pieces]
    faces, colours, relief = _faces(cells)
    # In a washed-out picture the blocks are nearly flat too. The pieces show how nearly.
    shading = max((float(_faces(sample)[2].max()) for sample in samples), default=np.inf)
    same = float(np.clip(0.4 * shading, *SAME_COLOUR))
    # No line is ever full, so at least 8 cells are free: the flattest.
    flattest = np.argsort(relief)[:SIDE]
    grain = max(same, 2 * float(np.median(relief[flattest])))
    flat = relief < grain
    plain = np.median(colours[flattest], axis=0)
    floor = plain + _glow(colours - plain, flat & (length(colours - plain) < GLOW * same))
    floor_coloured = length(colours - floor) < same
    plainly_free = flat & floor_coloured

    suspects = ~plainly_free
    alike = _alike(cells, suspects, samples, BODY) | _alike(cells, suspects, samples, RIM)
    # A blurred ruling repeats from cell to cell too, but more faintly than a block's shading.
    block = alike & (~floor_coloured | (relief > 0.6 * shading))
    free = plainly_free & ~alike
    hidden = (length(faces - floor[:, None]) > grain).mean(axis=1) > 0.9
    taken, doubtful = block | (hidden & ~free), ~block & ~free
    return Cells(taken.reshape(SIDE, SIDE), doubtful.reshape(SIDE, SIDE))


def _faces(cells: Floats) -> tuple[Floats, Floats, Floats]:
    """For each cell: the pixels of its face, their usual colour, and how far they stray from it."""
    faces = cells[:, FACE, FACE].reshape(len(cells), -1, 3)
    colours = np.median(faces, axis=1)
    return faces, colours, np.quantile(length(faces - colours[:, None]), 1 - SPARKS, axis=1)


def _glow(tints: Floats, known: Mask) -> Floats:
    """The floor's tint under each cell: a smooth fit to the `known` ones."""
    y, x = np.indices((SIDE, SIDE)).reshape(2, -1) / (SIDE - 1) - 0.5
    terms = np.stack([np.ones_like(x), x, y, x * x, y * y], axis=1)
    weights = np.linalg.lstsq(terms[known], tints[known], rcond=0.05)[0]
    return np.asarray(terms @ weights, np.float32)


def _alike(cells: Floats, suspects: Mask, samples: Sequence[Floats], part: Part) -> Mask:
    """The cells whose `part` has the usual pattern of the `suspects`, if that is a block's."""

    def brightness(tiles: Floats) -> Floats:
        return tiles[..., 0].take(part[0], 1).take(part[1], 2).reshape(len(tiles), -1)

    if not suspects.any():
        return suspects
    patterns = pattern(brightness(cells))
    usual = pattern(np.median(patterns[suspects], axis=0))
    if samples and suspects.sum() < QUORUM:
        in_hand = pattern(np.median(pattern(brightness(np.concatenate(samples))), axis=0))
        if usual @ in_hand < LIKE_THE_PIECES:
            return np.zeros_like(suspects)
    # A block with the floor's own colour is no suspect, but its shading still gives it away.
    depth = brightness(cells).std(axis=1)
    shaded = depth > 0.4 * np.median(depth[suspects])
    alike: Mask = (suspects | shaded) & (patterns @ usual > LIKE_OTHER_BLOCKS)
    return alike
