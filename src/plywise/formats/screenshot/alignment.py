"""Spotting a piece in mid-drag that is only a pixel or two off the grid.

Placed blocks are in line with each other, and centred between the lines of the ruling. The first
is measured best, and the second is all there is when the board holds little but the piece.
The board's grid is too rough for either, so blocks and lines are located afresh.

Lengths are in samples, `CELL` to a cell. Each measure runs across; a transposed board gives it
downward.
"""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from plywise.formats.screenshot.pixels import SIDE, Floats, Grid, Mask, length, pattern, resample

CELL = 64
REACH, SIDE_REACH = 17, 10  # how far from their places a block and a side of one are sought
INSET = 5  # of a block's border, which is left out since its neighbours tint it
BANDS = 9  # the strips that the rest of a block is averaged into
STRAIGHT = slice(14, 50)  # the part of a side that is clear of rounded corners
ALIKE = 0.8  # correlation
FAINTEST_EDGE = 4.0  # levels
LONGEST_PIECE = 5  # cells
FEW_BLOCKS = 12  # among more, some are placed ones that a dragged piece can be compared with

# Tolerances, in the picture's pixels. A screen rounds each line of blocks to whole ones.
IN_ONE_LINE, BETWEEN_LINES = 1.0, 1.3
UP_OR_LEFT, DOWN_OR_RIGHT = 0.5, 1.2  # the ruling tends to be rounded up and to the left
FINEST_PIXEL = 0.42  # samples; smaller ones are not resolved
SAG = 1.0  # samples; the game draws its blocks up to this much lower than its ruling


def has_shifted_blocks(image: Image.Image, board: Grid, taken: Mask) -> bool:
    """Whether some of the `taken` cells' blocks are not quite where placed ones would be."""
    if not taken.any():
        return False
    size = (SIDE + 1) * CELL
    area = resample(image, board.box(-0.5, -0.5, SIDE + 1, SIDE + 1), size, size)
    across, down = _Axis(area, taken), _Axis(area.swapaxes(0, 1), taken.T)
    pixel = max(FINEST_PIXEL, CELL / board.cell_width)
    if max(across.disorder(), down.disorder()) > pixel:
        return True
    return bool(taken.sum() <= FEW_BLOCKS) and any(
        _overhangs(np.array([across.gaps(blocks), down.gaps(blocks.T)]), pixel)
        for blocks in (taken, *across.kinds())
    )


def _overhangs(gaps: Floats, pixel: float) -> bool:
    """Whether blocks with these gaps, [[left, right], [top, bottom]], are off centre."""
    # A side in the floor's own colour seems to lie further in, so the tighter axis sets the gap.
    usual = gaps.mean(axis=1).min()
    allowed = np.array([[UP_OR_LEFT, DOWN_OR_RIGHT]] * 2) * pixel
    allowed[1, 1] = max(allowed[1, 1], SAG)
    return bool((usual - gaps > allowed).any())


class _Axis:
    """Where the blocks and the upright lines lie. `area` has half a cell around the board."""

    def __init__(self, area: Floats, taken: Mask) -> None:
        self.rows = area[CELL // 2 : -CELL // 2].reshape(SIDE, CELL, -1, 3)
        self.taken = taken
        self.shifts, self.alike = _shifts(self._block_slopes())
        padded = np.pad(taken, ((0, 0), (1, 1)))
        self.taken_before, self.taken_after = padded[:, :-1], padded[:, 1:]

    def disorder(self) -> float:
        """The worst shift between two like blocks, as a share of its tolerance."""
        _, cols = np.nonzero(self.taken)
        apart = (cols[:, None] - cols)[self.alike]
        if len(set(cols)) > LONGEST_PIECE:
            # They hide the ruling, but are too widely spread for one piece to sway their spacing.
            stretches = np.arange(-1, 1, 0.02)
        else:
            stretches = self._lines[1] - self._lines[0] + np.array([-0.03, 0, 0.03])
        errors = abs(self.shifts[self.alike] - stretches[:, None] * apart)
        return float((errors / np.where(apart, BETWEEN_LINES, IN_ONE_LINE)).max(1, initial=0).min())

    def kinds(self) -> Mask:
        """The sets of blocks that likeness links, as (sets, 8, 8). A badge sets a block apart."""
        links = self.alike | self.alike.T | np.eye(len(self.alike), dtype=bool)
        members = np.unique(np.linalg.matrix_power(links, 8), axis=0)
        kinds = np.zeros((len(members), SIDE, SIDE), bool)
        kinds[:, self.taken] = members
        return kinds

    def gaps(self, blocks: Mask) -> tuple[float, ...]:
        """From the ruling to the open sides of `blocks`, left and right. NaN if there are none."""
        near = slice(CELL // 2 - SIDE_REACH, CELL // 2 + SIDE_REACH)
        change = length(self._crossings - self._bare)[..., near]
        lines = np.broadcast_to(self._lines, change.shape[:2])
        chosen = np.pad(blocks, ((0, 0), (1, 1)))
        left, right = chosen[:, 1:] & ~self.taken_before, chosen[:, :-1] & ~self.taken_after
        sides = _onsets(change[left]) - lines[left], _onsets(change[right][:, ::-1]) + lines[right]
        return tuple(float(np.median(side)) if len(side) else np.nan for side in sides)

    def _block_slopes(self) -> Floats:
        """The change in brightness across each block and `REACH` beyond, as (blocks, BANDS, x)."""
        brightness = self.rows[:, INSET:-INSET, :, 0]
        bands = brightness.reshape(SIDE, BANDS, -1, brightness.shape[-1]).mean(axis=2)
        windows = sliding_window_view(np.gradient(bands, axis=2), CELL + 2 * (REACH - INSET), 2)
        rows, cols = np.nonzero(self.taken)
        return np.asarray(windows[rows, :, cols * CELL + CELL // 2 + INSET - REACH])

    @cached_property
    def _crossings(self) -> Floats:
        """The colours across each line in each row of cells, as (8, 9, CELL, 3)."""
        return np.asarray(self.rows[:, STRAIGHT].mean(axis=1).reshape(SIDE, SIDE + 1, CELL, 3))

    @cached_property
    def _bare(self) -> Floats:
        """The colours across each line where no block touches it, as (9, CELL, 3)."""
        clear = (~self.taken_before & ~self.taken_after)[..., None, None]
        return np.asarray((self._crossings * clear).sum(axis=0) / clear.sum(axis=0).clip(1))

    @cached_property
    def _lines(self) -> Floats:
        """How far each of the nine lines is from its place: the best even spacing of the inner."""
        profiles = self._bare[1:-1, :, 0]
        places = np.arange(-6, 6, 0.1)
        distances = np.arange(CELL)[:, None] - (CELL - 1) / 2 - places
        strengths = (profiles - np.median(profiles, 1, keepdims=True)) @ np.exp(-0.3 * distances**2)
        first, last = np.meshgrid(places, places)
        spacings = np.linspace(first.ravel(), last.ravel(), SIDE + 1)
        found = [np.interp(spacings[n], places, line) for n, line in enumerate(strengths, 1)]
        return np.asarray(spacings[:, abs(np.sum(found, axis=0)).argmax()])


def _shifts(blocks: Floats) -> tuple[Floats, Mask]:
    """For each two blocks: how far the first lies to the right, and whether they look alike."""
    slid = sliding_window_view(blocks, CELL - 2 * INSET, axis=2).swapaxes(1, 2)
    looks = pattern(slid.reshape(*slid.shape[:2], -1))
    likeness = looks @ looks[:, REACH].T
    best = likeness.argmax(axis=1, keepdims=True).clip(1, 2 * REACH - 1)
    before, at, after = (np.take_along_axis(likeness, best + k, 1)[:, 0] for k in (-1, 0, 1))
    # The top of the parabola through those three.
    fraction = (after - before) / np.maximum(2 * (2 * at - before - after), 1e-6)
    return best[:, 0] - REACH + fraction.clip(-1, 1), at > ALIKE


def _onsets(change: Floats) -> Floats:
    """Where each row first rises, from its middle, or `SIDE_REACH` if it never does.

    An edge is taken at its foot, which depends least on whether the block is lit or shaded there.
    """
    places, rows = np.arange(change.shape[1]), np.arange(len(change))
    echoes = np.maximum(FAINTEST_EDGE, 0.2 * change.max(axis=1, keepdims=True))
    edge = (change > echoes).argmax(axis=1, keepdims=True)
    foot = 0.3 * np.where(places <= edge + 2, change, 0).max(axis=1)
    past = ((change >= foot[:, None]) & (places >= edge - 2)).argmax(axis=1).clip(1)
    high, low = change[rows, past], change[rows, past - 1]
    back = ((high - foot) / np.maximum(high - low, 1e-3)).clip(0, 1)
    return np.where((change > echoes).any(axis=1), past - back - places.mean(), SIDE_REACH)
