"""Telling the board's blocks from its free cells, and both from whatever covers them.

Free cells are flat and share one colour. Blocks share one pattern of light and shade, whatever
their colours, with each other and with the pieces. A cell that is neither is doubtful.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from plywise.formats.screenshot.hand import Piece
from plywise.formats.screenshot.pixels import SIDE, Floats, Grid, Mask, length, pattern, tiles

TILE = 24  # pixels a side; the next three index a tile
FACE = slice(3, 21)  # clear of the ruling, and of JPEG's echo of a bright neighbour
BODY = slice(1, 23)
RIM = [1, 2, 3, 4, 19, 20, 21, 22]  # the rows that a badge or a gem leaves alone

SAME_COLOUR = 9.0  # levels
GLOW = 25.0  # levels by which the floor may change across the board
SPARKS = 0.06  # the share of a free cell that sparks may cover
LIKE_OTHER_BLOCKS, LIKE_THE_PIECES = 0.75, 0.5  # correlations


class Cells(NamedTuple):
    taken: Mask
    doubtful: Mask


def read_cells(image: Image.Image, board: Grid, pieces: Sequence[Piece]) -> Cells:
    """Read the board. `pieces` are those of the hand that are beyond doubt."""
    cells = tiles(image, board, TILE).reshape(SIDE * SIDE, TILE, TILE, 3)
    faces = cells[:, FACE, FACE].reshape(len(cells), -1, 3)
    colours = np.median(faces, axis=1)
    relief = np.quantile(length(faces - colours[:, None]), 1 - SPARKS, axis=1)
    # No line is ever full, so at least 8 cells are free: the flattest.
    flattest = np.argsort(relief)[:SIDE]
    tolerance = max(SAME_COLOUR, 2 * np.median(relief[flattest]))
    flat = relief < tolerance
    plain = np.median(colours[flattest], axis=0)
    floor = plain + _glow(colours - plain, flat)
    free = flat & (length(colours - floor) < SAME_COLOUR)

    block = _blocks(_rims(cells), ~free, [tiles(image, p.grid, TILE)[p.shape] for p in pieces])
    hidden = (length(faces - floor[:, None]) > tolerance).mean(axis=1) > 0.9
    taken, doubtful = block | (hidden & ~free), ~block & ~free
    return Cells(taken.reshape(SIDE, SIDE), doubtful.reshape(SIDE, SIDE))


def _glow(tints: Floats, flat: Mask) -> Floats:
    """The floor's tint under each cell: a smooth fit to the flat cells that are little tinted."""
    known = flat & (length(tints) < GLOW)
    y, x = np.indices((SIDE, SIDE)).reshape(2, -1) / (SIDE - 1) - 0.5
    terms = np.stack([np.ones_like(x), x, y, x * x, y * y], axis=1)
    weights = np.linalg.lstsq(terms[known], tints[known], rcond=0.05)[0]
    return (terms @ weights).astype(np.float32)


def _rims(cells: Floats) -> Floats:
    return cells[..., 0][:, RIM, BODY].reshape(len(cells), -1)


def _blocks(rims: Floats, suspects: Mask, pieces: Sequence[Floats]) -> Mask:
    """The cells that have the usual pattern of the `suspects`, if that is a block's pattern."""
    if not suspects.any():
        return suspects
    patterns = pattern(rims)
    usual = pattern(np.median(patterns[suspects], axis=0))
    if pieces:
        in_hand = pattern(np.median(pattern(_rims(np.concatenate(pieces))), axis=0))
        if usual @ in_hand < LIKE_THE_PIECES:
            return np.zeros_like(suspects)
    # A block with the floor's own colour is no suspect, but its rim still gives it away.
    depth = rims.std(axis=1)
    marked = suspects | (depth > 0.4 * np.median(depth[suspects]))
    blocks: Mask = marked & (patterns @ usual > LIKE_OTHER_BLOCKS)
    return blocks
