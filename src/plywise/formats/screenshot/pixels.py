"""Grids laid over a picture, and the few measures of pixels that the reader needs.

Colours are YCbCr floats. JPEG keeps brightness sharp and smears the rest, so shapes are judged
by brightness, and the two colour channels count for less.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""

SIDE = 8
_CHANNEL_WEIGHTS = np.array([1.0, 0.6, 0.6], np.float32)


class Grid(NamedTuple):
    """Where some rows and columns of cells lie in a picture, in pixels."""

    left: float
    top: float
    cell_width: float
    cell_height: float
    rows: int
    cols: int

    def box(self, row: float, col: float, rows: float = 1, cols: float = 1) -> Box:
        """The area of `rows` × `cols` cells from (row, col), which may lie outside the grid."""
        left, top = self.left + col * self.cell_width, self.top + row * self.cell_height
        return left, top, left + cols * self.cell_width, top + rows * self.cell_height

    @property
    def bounds(self) -> Box:
        return self.box(0, 0, self.rows, self.cols)


def resample(image: Image.Image, box: Box, width: int, height: int) -> Floats:
    """The area `box` as (height, width, 3). Past the picture's edge, that edge repeats."""
    left, top, right, bottom = box
    step_x, step_y = (right - left) / width, (bottom - top) / height
    # How many of the result's columns and rows lie outside, before and after.
    x0, x1 = (max(0, int(np.ceil(out / step_x - 0.5))) for out in (-left, right - image.width))
    y0, y1 = (max(0, int(np.ceil(out / step_y - 0.5))) for out in (-top, bottom - image.height))
    inside = (
        max(0, left + x0 * step_x),
        max(0, top + y0 * step_y),
        min(image.width, right - x1 * step_x),
        min(image.height, bottom - y1 * step_y),
    )
    part = image.resize((width - x0 - x1, height - y0 - y1), Image.Resampling.BILINEAR, inside)
    colours = np.asarray(part.convert("YCbCr"), np.float32) * _CHANNEL_WEIGHTS
    return np.pad(colours, ((y0, y1), (x0, x1), (0, 0)), mode="edge")


def tiles(image: Image.Image, grid: Grid, size: int) -> Floats:
    """Each cell of `grid`, as (rows, cols, size, size, 3)."""
    whole = resample(image, grid.bounds, grid.cols * size, grid.rows * size)
    return whole.reshape(grid.rows, size, grid.cols, size, 3).swapaxes(1, 2)


def length(colours: Floats) -> Floats:
    """The size of each colour difference, in levels of brightness."""
    lengths: Floats = np.sqrt(np.einsum("...c,...c->...", colours, colours))
    return lengths


def steps(colours: Floats, axis: int) -> Floats:
    """How far the colour changes across each pixel, along `axis`."""
    along = colours.swapaxes(0, axis)
    change = np.zeros(along.shape[:-1], np.float32)
    change[1:-1] = length(along[2:] - along[:-2])
    return change.swapaxes(0, axis)


def saturate(change: Floats) -> Floats:
    """From 0 to 1, so that a long faint line outweighs a short bright one."""
    return change / (change + np.float32(4))


def slopes(brightness: Floats, reach: int) -> tuple[Floats, Floats]:
    """The change over `reach` pixels, down and across.

    Any slice of a long bar or a straight edge matches a block one way. Only a block matches both.
    """
    here = brightness[..., :-reach, :-reach]
    return brightness[..., reach:, :-reach] - here, brightness[..., :-reach, reach:] - here


def pattern(brightness: Floats) -> Floats:
    """Each row with mean 0 and length 1, so that the product of two is their correlation."""
    centred = brightness - brightness.mean(axis=-1, keepdims=True)
    scaled: Floats = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-3)
    return scaled
