"""Reading the three pieces under the board.

They are the first row of things below it. Each is centred in its slot and made of equal tiles,
of about half a board cell. Lengths here are in board cells unless they say otherwise.
"""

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
    steps,
    tiles,
)

SLOTS = 3
SLOT_MIDDLES = (1.35, 4.0, 6.65)
CELL = 48  # pixels to a board cell, in the strip that is searched
START, DEPTH = (
    SIDE + 0.45,
    5.0,
)  # where that strip starts, clear of the board's frame, and its height
GAP = 0.12  # things further apart than this are separate
SPECK = 0.28  # things smaller than this are not pieces
FAINTEST_EDGE = 4.0  # levels

PITCHES = np.arange(0.34, 0.62, 0.01)
USUAL_PITCH = 0.45
SHADOW = (-0.22, 0.42)  # how far an outline may pass its last tile, in tiles
TILE = 16  # pixels a side; the slices below index a tile
BODY = slice(1, 15)
UNSHADED = slice(6, 14)  # out of reach of the shadow of the tile above or to the left
LEAST_LIKENESS = 0.7  # correlation

MISSING = "no pieces show below the board: they are cropped off, or the last one is in mid-drag"
CUT_OFF = "the pieces are cut off by the bottom of the picture"
UNCLEAR = "the pieces are not clear: one is in mid-drag, or something covers them"


class Piece(NamedTuple):
    shape: Mask
    grid: Grid
    likeness: float
    """The correlation of its tiles with each other, or 0 if one is neither block nor gap."""


class Hand(NamedTuple):
    pieces: tuple[Piece | None, ...]
    problem: str | None


class _Outline(NamedTuple):
    """A box, counted from the board's top left corner."""

    row: float
    col: float
    height: float
    width: float

    @property
    def middle(self) -> tuple[float, float]:
        return self.row + self.height / 2, self.col + self.width / 2


def read_hand(image: Image.Image, board: Grid) -> Hand:
    last_row = (image.height - board.top) / board.cell_height
    height = int(min(DEPTH, last_row - START) * CELL)
    if height < SPECK * CELL:
        return Hand((None,) * SLOTS, MISSING)
    edges = _edges(resample(image, board.box(START, 0, height / CELL, SIDE), SIDE * CELL, height))
    outlines = _first_row(edges)
    if not outlines:
        return Hand((None,) * SLOTS, MISSING)

    level = float(np.median([outline.middle[0] for outline in outlines]))
    pieces, clear = [], True
    for slot in range(SLOTS):
        inside = [outline for outline in outlines if outline.middle[1] * SLOTS // SIDE == slot]
        piece = _fit_piece(image, board, inside[0]) if inside else None
        pieces.append(piece)
        if not inside:
            clear &= _is_bare(edges, level, slot)
        else:
            clear &= len(inside) == 1 and _is_centred(inside[0], level, slot)
            clear &= piece is not None and piece.likeness > LEAST_LIKENESS
    if any(last_row - outline.row - outline.height < GAP / 2 for outline in outlines):
        return Hand(tuple(pieces), CUT_OFF)
    return Hand(tuple(pieces), None if clear else UNCLEAR)


def _is_centred(outline: _Outline, level: float, slot: int) -> bool:
    row, col = outline.middle
    # The outer slots lie further out on some screens.
    return abs(row - level) < 0.12 and abs(col - SLOT_MIDDLES[slot]) < (0.2 if slot == 1 else 0.45)


def _is_bare(edges: Mask, level: float, slot: int) -> bool:
    """Whether a slot lacks even the scraps of outline that a very faint piece would leave."""
    rows, cols = np.argwhere(edges).T / CELL
    near = (np.abs(START + rows - level) < 0.75) & (np.abs(cols - SLOT_MIDDLES[slot]) < 0.75)
    return bool(near.sum() < SPECK * CELL)


def _first_row(edges: Mask) -> list[_Outline]:
    """The outlines of the highest row of things under the board, from left to right."""
    for top, bottom in _runs(edges.any(axis=1)):
        row = edges[top:bottom]
        outlines = [
            _Outline(
                START + (top + first) / CELL,
                left / CELL,
                (last - first) / CELL,
                (right - left) / CELL,
            )
            for left, right in _runs(row.any(axis=0))
            for first, last in _runs(row[:, left:right].any(axis=1))
        ]
        if outlines:
            return outlines
    return []


def _edges(strip: Floats) -> Mask:
    """Edges that stand out where they are: a greyed piece counts, and JPEG's echoes do not."""
    change = np.maximum(steps(strip, axis=0), steps(strip, axis=1))
    nearby = change
    for axis in (0, 1):
        for reach in (1, 3, 6):
            rolled = [np.roll(nearby, shift, axis) for shift in (-reach, 0, reach)]
            nearby = np.max(rolled, axis=0)
    noise = max(FAINTEST_EDGE, 4 * float(np.median(change)))
    return change > np.maximum(noise, 0.2 * nearby)


def _runs(marked: Mask) -> list[tuple[int, int]]:
    """The stretches, larger than a speck, that are `marked` with no gap."""
    found = np.flatnonzero(marked)
    groups = np.split(found, np.flatnonzero(np.diff(found) > GAP * CELL) + 1)
    # An edge marks a pixel on either side of it.
    runs = [(int(group[0]) + 1, int(group[-1])) for group in groups if len(group)]
    return [(start, stop) for start, stop in runs if stop - start > SPECK * CELL]


def _fit_piece(image: Image.Image, board: Grid, outline: _Outline) -> Piece | None:
    """Cut `outline` into tiles of each size that fills it, and keep the most alike."""
    around = board.box(
        outline.row - GAP, outline.col - GAP, outline.height + 2 * GAP, outline.width + 2 * GAP
    )
    colours = resample(image, around, 32, 32)
    backdrop = np.median(
        np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]]), axis=0
    )
    left, top, *_ = board.box(outline.row, outline.col)
    fits = []
    # Nearest the usual size first: that settles the tie for a piece of one tile.
    for pitch in sorted(PITCHES, key=lambda pitch: abs(pitch - USUAL_PITCH)):
        counts, spare = np.divmod(np.array([outline.height, outline.width]) / pitch - SHADOW[0], 1)
        if counts.min() >= 1 and counts.max() <= SIDE and spare.max() < SHADOW[1] - SHADOW[0]:
            rows, cols = map(int, counts)
            grid = Grid(left, top, pitch * board.cell_width, pitch * board.cell_height, rows, cols)
            fits.append(_read_piece(image, grid, backdrop))
    return max(fits, key=lambda piece: round(piece.likeness, 3), default=None)


def _read_piece(image: Image.Image, grid: Grid, backdrop: Floats) -> Piece:
    cells = tiles(image, grid, TILE)
    contrast = length(cells[:, :, UNSHADED, UNSHADED] - backdrop).mean(axis=(2, 3))
    share = contrast / (contrast.max() + 1e-3)
    shape = share >= min(0.4, share.max())
    decided = not ((share > 0.25) & (share < 0.55)).any()
    tight = shape.any(axis=0).all() and shape.any(axis=1).all()
    looks = pattern(cells[shape][:, BODY, BODY, 0].reshape(shape.sum(), -1))
    likeness = float((looks @ looks.T).mean())
    return Piece(shape, grid, likeness if decided and tight else 0.0)
