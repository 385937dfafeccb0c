"""Finding the three slots under the board, and checking that what lies there is a hand.

The hand is the first row of things below the board, and each piece is centred in its slot.
Lengths here are in board cells, counted from the board's top left corner.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from plywise.formats.screenshot.piece import Outline, Piece, fit_piece
from plywise.formats.screenshot.pixels import SIDE, Floats, Grid, Mask, resample, steps

SLOT_MIDDLES = (1.35, 4.0, 6.65)
SLOTS = len(SLOT_MIDDLES)
CELL = 48  # pixels, in the strip that is searched
START, DEPTH = SIDE + 0.45, 5.0  # that strip begins clear of the board's frame
ROW_GAP, GAP = 0.36, 0.12  # the space that parts two rows of things, and two things in a row
SPARK = 0.28  # anything smaller is no part of a piece
FAINTEST_EDGE = 4.0  # levels

MISSING = "no pieces show below the board: they are cropped off, or the last one is in mid-drag"
CUT_OFF = "the pieces are cut off by the bottom of the picture"
UNCLEAR = "the pieces are not clear: one is in mid-drag, or they are covered or blurred"


class Hand(NamedTuple):
    pieces: tuple[Piece | None, ...]
    problem: str | None


def read_hand(image: Image.Image, board: Grid) -> Hand:
    picture_end = (image.height - board.top) / board.cell_height
    height = int(min(DEPTH, picture_end - START) * CELL)
    if height < SPARK * CELL:
        return Hand((None,) * SLOTS, MISSING)
    strip = resample(image, board.box(START, 0, height / CELL, SIDE), SIDE * CELL, height)
    change = np.maximum(steps(strip, axis=0), steps(strip, axis=1))
    outlines = _first_row(change)
    if not outlines:
        return Hand((None,) * SLOTS, MISSING)

    fitted = {slot: fit_piece(image, board, outline) for slot, outline in outlines.items()}
    pieces = tuple(fitted.get(slot) for slot in range(SLOTS))
    if any(picture_end - outline.bottom < GAP for outline in outlines.values()):
        return Hand(pieces, CUT_OFF)
    level = float(np.median([outline.middle[0] for outline in outlines.values()]))
    in_place = all(
        _is_centred(outlines[slot], level, slot) and _is_whole(change, outlines[slot])
        if slot in outlines
        else _is_bare(change, level, slot)
        for slot in range(SLOTS)
    )
    sure = all(piece and piece.is_sure for piece in fitted.values())
    pitches = [piece.grid.cell_width for piece in pieces if piece and piece.shape.size > 1]
    one_scale = not pitches or max(pitches) < 1.1 * min(pitches)
    return Hand(pieces, None if in_place and sure and one_scale else UNCLEAR)


def _is_centred(outline: Outline, level: float, slot: int) -> bool:
    row, col = outline.middle
    # The outer slots lie further out on some screens.
    return abs(row - level) < 0.1 and abs(col - SLOT_MIDDLES[slot]) < (0.15 if slot == 1 else 0.45)


def _is_whole(change: Floats, outline: Outline) -> bool:
    """Whether no tile was left out: no edges like the piece's own lie just outside it."""
    strong = change > 0.6 * np.quantile(change[_window(outline, 0)], 0.95)
    strong[_window(outline, GAP)] = False
    # A neighbouring piece may be closer than a tile, so the search is narrower to the sides.
    return bool(strong[_window(outline, 0.45)[0], _window(outline, 0.2)[1]].sum() < SPARK * CELL)


def _is_bare(change: Floats, level: float, slot: int) -> bool:
    """Whether a slot lacks even the scraps of outline that a very faint piece would leave."""
    middle = Outline(level, SLOT_MIDDLES[slot], level, SLOT_MIDDLES[slot])
    return bool((change[_window(middle, 0.75)] > _noise(change)).sum() < SPARK * CELL)


def _window(outline: Outline, margin: float) -> tuple[slice, slice]:
    """The pixels of the strip that lie within `margin` of `outline`."""
    grown = np.add(outline, (-START - margin, -margin, margin - START, margin))
    top, left, bottom, right = (grown * CELL).round().clip(0).astype(int)
    return slice(top, bottom), slice(left, right)


def _noise(change: Floats) -> float:
    return max(min(FAINTEST_EDGE, 0.06 * float(change.max())), 4 * float(np.median(change)), 1.5)


def _edges(change: Floats) -> Mask:
    """Edges that stand out where they are: a greyed piece counts, and JPEG's echoes do not."""
    strongest_near = change
    for axis in (0, 1):
        for reach in (1, 3, 6):
            rolled = [np.roll(strongest_near, shift, axis) for shift in (-reach, 0, reach)]
            strongest_near = np.max(rolled, axis=0)
    faintest = max(FAINTEST_EDGE, _noise(change), 0.06 * float(change.max()))
    return np.asarray(change > np.maximum(faintest, 0.2 * strongest_near))


def _first_row(change: Floats) -> dict[int, Outline]:
    """The highest row of things, as one outline for each slot that holds any."""
    edges = _edges(change)
    for top, bottom in _runs(edges, 0, ROW_GAP):
        slots: dict[int, Outline] = {}
        for left, right in _runs(edges[top:bottom], 1, GAP):
            for first, last in _runs(edges[top:bottom, left:right], 0, GAP):
                part = _outline(change, slice(top + first, top + last), slice(left, right))
                if min(part.size) > GAP and max(part.size) > SPARK:
                    slot = int(part.middle[1] * SLOTS / SIDE)
                    slots[slot] = part.joined(slots.get(slot, part))
        if any(outline.size[0] > SPARK for outline in slots.values()):
            return slots
    return {}


def _outline(change: Floats, rows: slice, cols: slice) -> Outline:
    """The thing in this part of the strip, less the faint marks that JPEG leaves around it."""
    spans = []
    for axis, start in ((1, rows.start), (0, cols.start)):
        strongest = change[rows, cols].max(axis=axis)
        kept = start + np.flatnonzero(strongest >= 0.3 * np.quantile(strongest, 0.7))
        # An edge marks a pixel on either side of it.
        spans.append((float(kept[0] + 1) / CELL, float(kept[-1]) / CELL))
    (top, bottom), (left, right) = spans
    return Outline(START + top, left, START + bottom, right)


def _runs(edges: Mask, axis: int, gap: float) -> list[tuple[int, int]]:
    """The stretches along `axis`, in pixels, that hold edges with no `gap` between them."""
    found = np.flatnonzero(edges.any(axis=1 - axis))
    groups = np.split(found, np.flatnonzero(np.diff(found) > gap * CELL) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups if len(group)]
