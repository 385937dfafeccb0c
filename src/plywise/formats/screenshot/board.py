"""Finding the board: the square with four unbroken sides that is ruled into 8 × 8."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plywise.formats.screenshot.pixels import SIDE, Floats, Grid, resample, saturate, steps

Indices = NDArray[np.intp]

SEARCH_PIXELS = 300_000
SMALLEST_BOARD = 64  # pixels of the shrunken picture that is searched
CANDIDATE_LINES = 64  # each way
STRETCH = 0.04  # how far a board may be from square
LEAST_SIDE = 0.45  # edge strength, from 0 to 1, along the weakest side
FINE_CELL = 48  # pixels


def find_board(image: Image.Image) -> Grid | None:
    rough = _search(image)
    return rough and _refine(image, rough)


def _search(image: Image.Image) -> Grid | None:
    """Try every square whose sides lie on the picture's longest lines."""
    shrink = max(1.0, (image.width * image.height / SEARCH_PIXELS) ** 0.5)
    width, height = round(image.width / shrink), round(image.height / shrink)
    if min(width, height) < SMALLEST_BOARD:
        return None
    colours = resample(image, (0, 0, *image.size), width, height)
    upright, level = _Lines(colours), _Lines(colours.swapaxes(0, 1))

    (left, right), (top, bottom) = upright.pairs(), level.pairs()
    widths, heights = (right - left)[:, None], bottom - top
    across, down = np.nonzero(np.abs(widths - heights) <= STRETCH * widths)
    xs, ys = np.stack([left, right])[:, across], np.stack([top, bottom])[:, down]
    weakest = np.minimum(upright.strength(xs, ys).min(0), level.strength(ys, xs).min(0))
    closed = weakest > LEAST_SIDE
    if not closed.any():
        return None

    xs, ys = xs[:, closed], ys[:, closed]
    ruled = np.minimum(upright.ruling(xs, ys), level.ruling(ys, xs))
    best = np.argmax((ruled + 0.25 * weakest[closed]) * np.sqrt(xs[1] - xs[0]))
    x0, x1 = (xs[:, best] + 0.5) * image.width / width
    y0, y1 = (ys[:, best] + 0.5) * image.height / height
    return Grid(x0, y0, (x1 - x0) / SIDE, (y1 - y0) / SIDE, SIDE, SIDE)


class _Lines:
    """The upright edges of a picture, summed so that any stretch of one costs two look-ups."""

    def __init__(self, colours: Floats) -> None:
        edges = saturate(steps(colours, axis=1))
        edges[:, [0, -1]] = 0.6  # A tight crop makes the picture's edge a side of the board.
        self.totals = edges.sum(axis=0)
        # A thin line has an edge on each side and none on itself.
        edges[:, 1:-1] = np.maximum(edges[:, 1:-1], np.maximum(edges[:, 2:], edges[:, :-2]))
        self.sums = edges.cumsum(axis=0)

    def pairs(self) -> tuple[Indices, Indices]:
        """The pairs of long lines that are far enough apart."""
        around = np.pad(self.totals, 1)
        peaks = np.flatnonzero((self.totals >= around[:-2]) & (self.totals > around[2:]))
        lines = peaks[np.argsort(-self.totals[peaks])[:CANDIDATE_LINES]]
        first, second = np.nonzero(lines - lines[:, None] >= SMALLEST_BOARD)
        return lines[first], lines[second]

    def strength(self, at: Indices, span: Indices) -> Floats:
        """The mean edge of the lines `at`, from `span[0]` to `span[1]`."""
        mean: Floats = (self.sums[span[1], at] - self.sums[span[0], at]) / (span[1] - span[0])
        return mean

    def ruling(self, sides: Indices, span: Indices) -> Floats:
        """How much more edge there is between the cells than through their middles."""
        halves = np.linspace(sides[0], sides[1], 2 * SIDE + 1).round().astype(np.intp)
        found = self.strength(halves[1:-1], span)
        excess: Floats = found[1::2].mean(axis=0) - found[::2].mean(axis=0)
        return excess


def _refine(image: Image.Image, rough: Grid) -> Grid:
    """Move each side onto the ruling, since the search may have found a frame around it."""
    size = (SIDE + 1) * FINE_CELL
    colours = resample(image, rough.box(-0.5, -0.5, SIDE + 1, SIDE + 1), size, size)
    (x0, x1), (y0, y1) = _fit_ruling(colours), _fit_ruling(colours.swapaxes(0, 1))
    left, top, right, bottom = rough.box(y0, x0, y1 - y0, x1 - x0)
    return Grid(left, top, (right - left) / SIDE, (bottom - top) / SIDE, SIDE, SIDE)


def _fit_ruling(colours: Floats) -> tuple[float, float]:
    """Where the first and the last of the nine upright lines lie, in cells."""
    margin = FINE_CELL // 2
    # Averaging along each row of cells brings faint lines out of JPEG's noise.
    rows = colours[margin:-margin].reshape(SIDE, FINE_CELL, -1, 3).mean(axis=1)
    edges = saturate(steps(rows, axis=1)).mean(axis=0)
    seams = _seams(rows[..., 0], 2) + np.convolve(_seams(rows[..., 0], 4), np.ones(3) / 3, "same")
    profile = np.convolve(edges, np.bartlett(9) / 4, "same") + seams
    shifts = np.arange(-0.35, 0.35, 0.01)
    first, last = (ends.ravel() for ends in np.meshgrid(shifts, SIDE + shifts))
    lines = np.linspace(first, last, SIDE + 1) * FINE_CELL + margin - 0.5
    best = np.interp(lines, np.arange(len(profile)), profile).sum(axis=0).argmax()
    return float(first[best]), float(last[best])


def _seams(rows: Floats, reach: int) -> Floats:
    """Lines that are lighter or darker than both their sides. A bevel's edge is only a step."""
    before, after = (rows - np.roll(rows, shift, axis=1) for shift in (reach, -reach))
    depth = np.minimum(abs(before), abs(after)) * (before * after > 0)
    return np.asarray(saturate(depth).mean(axis=0))
